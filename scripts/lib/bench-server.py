"""An MCP server that starts quickly, with one tool that times a download from a loopback port."""

import json
import socket
import sys
import time


def download(port):
    buffer, received, start = bytearray(1 << 20), 0, time.perf_counter()
    with socket.create_connection(("127.0.0.1", port)) as connection:
        while count := connection.recv_into(buffer):
            received += count
    return {"bytes": received, "seconds": time.perf_counter() - start}


def answer(method, params):
    if method == "initialize":
        server = {"name": "bench", "version": "1.0.0"}
        return {"protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}}, "serverInfo": server}
    if method == "tools/list":
        return {"tools": [{"name": "download", "inputSchema": {"type": "object"}}]}
    return {"content": [], "structuredContent": download(params["arguments"]["port"])}


for line in sys.stdin:
    request = json.loads(line)
    if "id" in request:
        result = answer(request["method"], request.get("params"))
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
