"""Calls an agent's MCP tools over one open connection, in the form that Claude Code uses."""

import http.client
import json

PROTOCOL = "2026-07-28"
_META = {
    "io.modelcontextprotocol/protocolVersion": PROTOCOL,
    "io.modelcontextprotocol/clientInfo": {"name": "benchmark", "version": "1"},
    "io.modelcontextprotocol/clientCapabilities": {},
}


class Tools:
    def __init__(self, url, token):
        self._link = http.client.HTTPConnection(url.removeprefix("http://"))
        self._link.connect()
        self._headers = {
            "Authorization": f"Bearer {token}",
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
            "MCP-Protocol-Version": PROTOCOL,
            "Mcp-Method": "tools/call",
        }

    def call(self, tool, /, **arguments):
        params = {"name": tool, "arguments": arguments, "_meta": _META}
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        headers = {**self._headers, "Mcp-Name": tool}
        self._link.request("POST", "/mcp", json.dumps(body).encode(), headers)
        result = json.load(self._link.getresponse())["result"]
        text = result["content"][0]["text"]
        if result.get("isError"):
            raise RuntimeError(f"{tool}: {text}")
        return text
