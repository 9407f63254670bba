name: filesystem
title: Files
version: 2026.8.31
author: Model Context Protocol project
description: Read, search and edit files in the folders that you choose
requires: {node: ">=18"}
server:
  command: npx
  args: [-y, "@modelcontextprotocol/server-filesystem@2026.8.31", "${FOLDERS}"]
config:
  - name: FOLDERS
    description: Folders that it may read and change, or the project that your AI client has open
    type: directory
    multiple: true
    required: true
permissions:
  - write: ${FOLDERS}
