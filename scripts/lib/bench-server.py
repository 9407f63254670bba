"""An MCP server that does as little as it can, so that what is around it is what gets measured."""

import json
import socket
import sys
import time


def download(port):
    buffer, received, start = bytearray(1 << 20), 0, time.perf_counter()
    with socket.create_connection(("127.0.0.1", port)) as connection:
        while count := connection.recv_into(buffer):
            received += count
    return {"content": [], "structuredContent": {"bytes": received, "seconds": time.perf_counter() - start}}


def echo(text):
    return {"content": [{"type": "text", "text": text}]}


TOOLS = {"download": download, "echo": echo, "blob": lambda size: echo("x" * size)}


def answer(method, params):
    if method == "initialize":
        server = {"name": "bench", "version": "1.0.0"}
        return {"protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}}, "serverInfo": server}
    if method == "tools/list":
        return {"tools": [{"name": name, "inputSchema": {"type": "object"}} for name in TOOLS]}
    if method == "tools/call":
        return TOOLS[params["name"]](**params["arguments"])
    return {}


for line in sys.stdin:
    request = json.loads(line)
    if "id" in request:
        result = answer(request["method"], request.get("params"))
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
