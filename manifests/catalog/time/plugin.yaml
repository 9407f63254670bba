name: time
title: Time
version: 2026.10.19
author: Model Context Protocol project
description: The current time anywhere, and conversion between time zones
requires: {python: ">=3.10"}
server:
  command: uvx
  args: [mcp-server-time==2026.10.19]
