"""The official MCP client, as plain calls."""

import asyncio

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client


class McpClient:
    def __init__(self, url, token, mode="legacy"):
        self.url = url + "/mcp"
        self.token = token
        self.mode = mode

    def tools(self):
        return asyncio.run(self._use(lambda client: client.list_tools())).tools

    def call(self, tool, /, meta=None, **arguments):
        """The result's text, and whether it is an error."""
        result = asyncio.run(self._use(lambda client: client.call_tool(tool, arguments, meta=meta)))
        return result.content[0].text, result.is_error

    async def _use(self, action):
        headers = {"Authorization": f"Bearer {self.token}"}
        async with (
            httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http,
            Client(streamable_http_client(self.url, http_client=http), mode=self.mode) as client,
        ):
            return await action(client)
