"""The hub's HTTP side, on loopback: the agents' MCP tools at /mcp and their CLIs' hooks at /hook.

Importing this module is slow, so the hub does it in a thread while the first agent CLI starts.
"""

import asyncio
import contextlib
import socket
from collections.abc import Callable, Mapping
from typing import Any, Protocol

import msgspec
import uvicorn
from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import RequestBodyLimitMiddleware
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.server import ServerState

from canvas.base.errors import CanvasError
from canvas.hub.tools import TOOLS, to_operation
from canvas.protocol.operations import Operation, Report, Result
from canvas.providers.interface import Program

MAX_CALL_BYTES = 4 * 1024 * 1024
MAX_HOOK_BYTES = 32 * 1024 * 1024
"""A hook carries whole tool results, images among them."""

# Closing an idle connection races with the client's next request on it, so that is left to them.
_KEEP_ALIVE_SECONDS = 365 * 24 * 3600

_SUBAGENT_REPORT = (
    "Only the agent itself can report, not its internal subagents. "
    "Give your result as your final message, and the agent that started you will report."
)

_TOOL_LIST = [
    types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=tool.schema,
        annotations=types.ToolAnnotations(read_only_hint=True) if tool.read_only else None,
    )
    for tool in TOOLS.values()
]


class Caller(Protocol):
    """The running agent that a token belongs to."""

    @property
    def program(self) -> Program: ...

    async def on_hook(self, payload: dict[str, Any], headers: Mapping[str, str]) -> dict[str, Any]:
        """The program's answer to a hook."""

    async def perform(self, operation: Operation) -> Result:
        """Carry out the operation with this agent as its origin."""


class Endpoint:
    def __init__(self, find: Callable[[str], Caller | None]) -> None:
        self._find = find
        self._hosts: set[str] = set()
        self._http = ServerState()
        self._running = contextlib.AsyncExitStack()
        server = Server(
            "canvas",
            on_list_tools=_list_tools,
            on_call_tool=_call_tool,
            get_tool_input_schema=lambda name: TOOLS[name].schema if name in TOOLS else None,
        )
        self._mcp = StreamableHTTPSessionManager(
            server, json_response=True, stateless=True, max_request_body_size=MAX_CALL_BYTES
        )
        self._routes: dict[str, ASGIApp] = {
            "/mcp": self._serve_mcp,
            "/hook": RequestBodyLimitMiddleware(_serve_hook, MAX_HOOK_BYTES),
        }

    async def start(self, listener: socket.socket) -> None:
        """Serve this socket on 127.0.0.1, where callers may be waiting already."""
        port = listener.getsockname()[1]
        self._hosts = {f"127.0.0.1:{port}", f"localhost:{port}"}
        started = asyncio.Event()
        sessions = asyncio.create_task(self._run_sessions(started))
        self._running.callback(sessions.cancel)
        await started.wait()

        # uvicorn's own server ticks ten times a second and takes the signals: use only its HTTP.
        config = uvicorn.Config(
            self._serve,
            interface="asgi3",
            http=H11Protocol,
            ws="none",
            lifespan="off",
            proxy_headers=False,
            log_config=None,
            access_log=False,
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        )
        server = await asyncio.get_running_loop().create_server(
            lambda: H11Protocol(config, self._http, {}), sock=listener
        )
        self._running.callback(server.close)

    async def close(self) -> None:
        await self._running.aclose()
        for connection in list(self._http.connections):
            connection.transport.abort()

    async def _run_sessions(self, started: asyncio.Event) -> None:
        # The SDK's task group has to be left by the task that entered it.
        async with self._mcp.run():
            started.set()
            await asyncio.Future()

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._route(scope)(scope, receive, send)

    def _route(self, scope: Scope) -> ASGIApp:
        headers = Headers(scope=scope)
        origins = {f"http://{host}" for host in self._hosts}
        if headers.get("host") not in self._hosts or set(headers.getlist("origin")) - origins:
            return PlainTextResponse("Requests from other sites are refused.", 403)
        if (route := self._routes.get(scope["path"])) is None:
            return PlainTextResponse("Not found.", 404)
        scheme, _, token = headers.get("authorization", "").partition(" ")
        caller = self._find(token) if token and scheme.lower() == "bearer" else None
        if caller is None:
            return PlainTextResponse("The token is missing, or its agent has ended.", 401)
        if scope["method"] != "POST":
            return PlainTextResponse("Only POST is served.", 405, {"Allow": "POST"})
        scope["state"]["caller"] = caller
        return route

    async def _serve_mcp(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._mcp.handle_request(scope, receive, send)
        if scope["state"].get("listed"):
            scope["state"]["caller"].program.on_tools_listed()


async def _serve_hook(scope: Scope, receive: Receive, send: Send) -> None:
    request = Request(scope, receive)
    caller: Caller = request.state.caller
    response: Response
    try:
        # Not msgspec's decoder: it refuses the half emoji that a CLI leaves when it cuts a text.
        payload = msgspec.convert(await request.json(), dict[str, Any])
    except (ValueError, msgspec.ValidationError, RecursionError, ClientDisconnect) as error:
        response = PlainTextResponse(f"A hook takes one JSON object: {error}", 400)
    else:
        response = JSONResponse(await caller.on_hook(payload, request.headers))
    await response(scope, receive, send)


async def _list_tools(
    context: ServerRequestContext[Any], params: types.PaginatedRequestParams | None
) -> types.ListToolsResult:
    assert context.request is not None
    context.request.state.listed = True
    return types.ListToolsResult(tools=_TOOL_LIST)


async def _call_tool(
    context: ServerRequestContext[Any], params: types.CallToolRequestParams
) -> types.CallToolResult:
    assert context.request is not None
    caller: Caller = context.request.state.caller
    try:
        operation = to_operation(params.name, params.arguments or {})
        meta = params.meta or {}
        if isinstance(operation, Report) and await caller.program.is_subagent(params.name, meta):
            raise CanvasError(_SUBAGENT_REPORT)
        result = await caller.perform(operation)
    except CanvasError as error:
        result = Result(error=str(error))
    text = "\n".join(filter(None, (result.text, result.error))) or "Done."
    return types.CallToolResult(
        content=[types.TextContent(text=text)], is_error=bool(result.error and not result.text)
    )
