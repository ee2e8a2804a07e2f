"""The WebSocket between Codex's TUI and its app-server, with Canvas in the middle.

A second client of the server would not learn which thread the TUI shows, nor could it subscribe
to one that has had no turn. Here Canvas sees all that the TUI sees, and adds calls of its own.
"""

import asyncio
import contextlib
import itertools
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Protocol

import msgspec
from websockets.asyncio.client import ClientConnection, unix_connect
from websockets.asyncio.server import Server, ServerConnection, unix_serve
from websockets.exceptions import ConnectionClosed

log = logging.getLogger(__name__)

Json = dict[str, Any]

_LISTEN_RETRY = 0.02
"""Seconds. The server gives no sign when it starts to listen."""

_OPTIONS: Json = {
    "max_size": None,
    "compression": None,
    "ping_interval": None,
    "open_timeout": None,
    "logger": log.getChild("socket"),
}
_OPTIONS["logger"].setLevel(logging.WARNING)


class RefusedError(Exception):
    """The server answered a call with an error, so it did not act on it."""


class Observer(Protocol):
    async def on_request(self, link: "Link", method: str, params: Json) -> None:
        """The TUI makes a call. Changes to `params` are passed on."""

    def on_reply(self, link: "Link", request: Json, reply: Json) -> None: ...

    def on_notice(self, method: str, params: Json) -> None: ...

    def answer(self, method: str, params: Json) -> Json | None:
        """The result for a call from the server that the TUI is not to see."""


class Link:
    """One connection of the TUI, joined to one of the server."""

    def __init__(self, tui: ServerConnection, server: ClientConnection, observer: Observer) -> None:
        self._tui = tui
        self._server = server
        self._observer = observer
        self._numbers = itertools.count(1)
        self._own_calls: dict[str, asyncio.Future[Json]] = {}
        self._tui_calls: dict[str | int, Json] = {}

    async def call(self, method: str, **params: object) -> Any:
        """RefusedError means that nothing was done. ConnectionClosed leaves that open."""
        number = f"canvas-{next(self._numbers)}"
        answer = self._own_calls[number] = asyncio.get_running_loop().create_future()
        try:
            await self._to_server({"id": number, "method": method, "params": params})
        except ConnectionClosed as error:
            raise RefusedError(f"{method}: {error}") from error
        reply = await answer
        if "error" in reply:
            raise RefusedError(f"{method}: {reply['error']}")
        return reply["result"]

    async def run(self) -> None:
        pumps = [asyncio.create_task(pump) for pump in (self._from_tui(), self._from_server())]
        try:
            done, _ = await asyncio.wait(pumps, return_when=asyncio.FIRST_COMPLETED)
            with contextlib.suppress(ConnectionClosed):
                done.pop().result()
        finally:
            for pump in pumps:
                pump.cancel()
            for answer in self._own_calls.values():
                if not answer.done():
                    answer.set_exception(ConnectionClosed(None, None))

    async def _to_server(self, message: Json) -> None:
        await self._server.send(msgspec.json.encode(message), text=True)

    async def _from_tui(self) -> None:
        async for frame in self._tui:
            message = msgspec.json.decode(frame)
            if "method" in message and "id" in message:
                self._tui_calls[message["id"]] = message
                with _tolerated(message):
                    params = message.get("params") or {}
                    await self._observer.on_request(self, message["method"], params)
            await self._to_server(message)

    async def _from_server(self) -> None:
        async for frame in self._server:
            message = msgspec.json.decode(frame)
            with _tolerated(message):
                if await self._take(message):
                    continue
            await self._tui.send(frame)

    async def _take(self, message: Json) -> bool:
        """Show the server's message to the observer. True if it ends here."""
        number, params = message.get("id"), message.get("params") or {}
        if number is None:
            self._observer.on_notice(message["method"], params)
        elif "method" in message:
            if (result := self._observer.answer(message["method"], params)) is not None:
                await self._to_server({"id": number, "result": result})
                return True
        elif answer := self._own_calls.pop(number, None):
            if not answer.done():
                answer.set_result(message)
            return True
        elif request := self._tui_calls.pop(number, None):
            self._observer.on_reply(self, request, message)
        return False


@contextlib.contextmanager
def _tolerated(message: Json) -> Iterator[None]:
    """The protocol is experimental. A message of a new shape must still reach the other side."""
    try:
        yield
    except (LookupError, TypeError, AttributeError, RefusedError):
        log.exception("Codex's %s was not understood", message.get("method", "reply"))


async def serve(tui_socket: Path, server_socket: Path, observer: Observer) -> Server:
    """Listen for the TUI, as soon as the server listens too."""
    while not server_socket.exists():
        await asyncio.sleep(_LISTEN_RETRY)

    async def join(tui: ServerConnection) -> None:
        async with unix_connect(str(server_socket), **_OPTIONS) as server:
            await Link(tui, server, observer).run()

    return await unix_serve(join, str(tui_socket), **_OPTIONS)
