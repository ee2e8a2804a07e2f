"""An MCP server of the person's own, on stdio, with one tool."""

import json
import sys

PING = {"name": "ping", "description": "Answer with a pong.", "inputSchema": {"type": "object"}}


def answer(request):
    match request["method"]:
        case "initialize":
            result = {
                "protocolVersion": request["params"]["protocolVersion"],
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "own", "version": "1"},
            }
        case "tools/list":
            result = {"tools": [PING]}
        case "tools/call":
            result = {"content": [{"type": "text", "text": "pong from my own server"}]}
        case _:
            return {"error": {"code": -32601, "message": "Method not found"}}
    return {"result": result}


if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            reply = {"jsonrpc": "2.0", "id": request["id"], **answer(request)}
            print(json.dumps(reply), flush=True)
