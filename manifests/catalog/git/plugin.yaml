name: git
title: Git
version: 2026.10.19
author: Model Context Protocol project
description: Status, diffs, history, branches and commits in one Git repository
requires: {python: ">=3.10"}
server:
  command: uvx
  args: [mcp-server-git==2026.10.19, --repository, "${REPOSITORY}"]
config:
  - name: REPOSITORY
    description: The repository's folder, or the project that your AI client has open
    type: directory
    required: true
permissions:
  - write: ${REPOSITORY}
