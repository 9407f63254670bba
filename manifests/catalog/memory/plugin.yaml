name: memory
title: Memory
version: 2026.8.31
author: Model Context Protocol project
description: A knowledge graph that your AI clients share, kept between conversations
requires: {node: ">=18"}
server:
  command: npx
  args: [-y, "@modelcontextprotocol/server-memory@2026.8.31"]
  env:
    MEMORY_FILE_PATH: ${PLUGIN_DATA}/memory.jsonl
