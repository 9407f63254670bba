name: everything
title: Everything
version: 2026.8.31
author: Model Context Protocol project
description: A server for trying out MCP, with a sample of every kind of tool
requires: {node: ">=18"}
server:
  command: npx
  args: [-y, "@modelcontextprotocol/server-everything@2026.8.31", stdio]
