"""An MCP server that does as little as it can, so that what is around it is what gets measured.

With the arguments NAME and COUNT it lists that many tools, with definitions as long as a real server's.
"""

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


def describe(name, subject):
    properties = {
        "text": {"type": "string", "description": f"Words to look for in the titles and bodies of {subject}."},
        "state": {"type": "string", "enum": ["open", "closed", "all"], "description": "Which of them to include."},
        "labels": {"type": "array", "items": {"type": "string"}, "description": "Labels that each must have."},
        "limit": {"type": "integer", "minimum": 1, "maximum": 100, "description": "How many to return at most."},
        "cursor": {"type": "string", "description": "Where the previous page ended."},
    }
    return {
        "name": name,
        "description": f"Searches {subject}, newest first. Returns the title, author, state and address of each "
        "match, and a cursor when there are more. Narrow the search with labels before asking for more pages.",
        "inputSchema": {"type": "object", "properties": properties, "required": ["text"]},
    }


def definitions():
    if len(sys.argv) == 1:
        return [{"name": name, "inputSchema": {"type": "object"}} for name in TOOLS]
    owner, count = sys.argv[1:]
    names = [f"search_{number}" for number in range(1, int(count))] + ["echo"]
    return [describe(name, f"the records in project {number} of {owner}") for number, name in enumerate(names)]


def answer(method, params):
    if method == "initialize":
        server = {"name": "bench", "version": "1.0.0"}
        return {"protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}}, "serverInfo": server}
    if method == "tools/list":
        return {"tools": definitions()}
    if method == "tools/call":
        return TOOLS[params["name"]](**params["arguments"])
    return {} if method == "ping" else None


for line in sys.stdin:
    request = json.loads(line)
    if "id" in request:
        result = answer(request["method"], request.get("params"))
        reply = {"error": {"code": -32601, "message": "No such method"}} if result is None else {"result": result}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
