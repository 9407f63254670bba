"""An MCP server that lists as many tools as its argument says."""

import json
import sys

TOPICS = "weather ledger calendar postgres browser invoice kubernetes translate".split()
SCHEMA = {"type": "object", "properties": {"id": {"type": "string"}}}


def tool(number):
    topic = TOPICS[number % len(TOPICS)]
    return {"name": f"{topic}_{number}", "description": f"Looks up one {topic} record", "inputSchema": SCHEMA}


def answer(method, params):
    if method == "initialize":
        server = {"name": "bench", "version": "1.0.0"}
        return {"protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}}, "serverInfo": server}
    if method == "tools/list":
        return {"tools": [tool(number) for number in range(int(sys.argv[1]))]}
    return {}


for line in sys.stdin:
    request = json.loads(line)
    if "id" in request:
        result = answer(request["method"], request.get("params"))
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
