"""Calls an agent's MCP tools over one open connection, as an agent CLI does."""

import http.client
import json


class Tools:
    def __init__(self, url, token):
        self._link = http.client.HTTPConnection(url.removeprefix("http://"))
        self._link.connect()
        self._headers = {
            "Authorization": f"Bearer {token}",
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
        }

    def call(self, tool, /, **arguments):
        params = {"name": tool, "arguments": arguments}
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        self._link.request("POST", "/mcp", json.dumps(body).encode(), self._headers)
        result = json.load(self._link.getresponse())["result"]
        text = result["content"][0]["text"]
        if result.get("isError"):
            raise RuntimeError(f"{tool}: {text}")
        return text
