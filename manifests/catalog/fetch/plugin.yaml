name: fetch
title: Fetch
version: 2026.10.24
author: Model Context Protocol project
description: Fetch a web page and turn it into text that a model can read
requires: {python: ">=3.10"}
server:
  command: uvx
  args: [mcp-server-fetch==2026.10.24]
  env:
    # If it finds Node.js it runs `npm install` at its first page. Without it, it uses its own HTML reader.
    PATH: ${PLUGIN_ROOT}
permissions:
  - network: "*"
