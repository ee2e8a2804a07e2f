"""The window's connection to the hub."""

import asyncio
import socket
import sys
from collections.abc import Callable
from itertools import count

from canvas.base import folders
from canvas.base.errors import CanvasError
from canvas.protocol import client
from canvas.protocol.operations import AnyOperation, Open, Result
from canvas.protocol.screen import ScreenEvent, ScreenRequest
from canvas.protocol.views import SettingsChanged, Snapshot, Stopping, Update
from canvas.protocol.wire import Answer, Hello, Unpacker, pack

Event = Snapshot | Update | SettingsChanged | Stopping | ScreenEvent

_NO_HUB = Result(error="the hub is not running")


class Link(asyncio.Protocol):
    """Opens by blocking, so that a refusal comes before any screen does; then runs on the loop."""

    def __init__(self, connection: socket.socket, opening: Open, folder: str) -> None:
        """Raises CanvasError."""
        self._socket = connection
        self._unpacker: Unpacker[Hello | Answer | Event] = Unpacker(
            Hello | Answer | Event, sys.maxsize
        )
        self._early: list[Event] = []
        self._numbers = count(1)
        self._waiting: dict[int, asyncio.Future[Result]] = {}
        self._transport: asyncio.WriteTransport | None = None
        try:
            self.opened = self._open(opening, folder)
        except CanvasError:
            connection.close()
            raise

    def _open(self, opening: Open, folder: str) -> Result:
        result: Result | None = None
        try:
            while data := self._socket.recv(1 << 18):
                for message in self._unpacker.feed(data):
                    if isinstance(message, Hello):
                        client.check(message)
                        self._socket.sendall(pack(client.make_call(0, opening, folder)))
                    elif isinstance(message, Answer):
                        result = message.result
                    else:
                        self._early.append(message)
                if result and any(isinstance(event, Snapshot) for event in self._early):
                    return result
                if result and result.error:
                    raise CanvasError(result.error)
        except ConnectionError:
            pass
        raise CanvasError(f"the hub ended before it answered; see {folders.log_file()}")

    async def start(
        self, on_events: Callable[[list[Event]], None], on_lost: Callable[[], object]
    ) -> None:
        self._on_events, self._on_lost = on_events, on_lost
        await asyncio.get_running_loop().create_unix_connection(lambda: self, sock=self._socket)

    def send(self, request: ScreenRequest) -> None:
        if self._transport:
            self._transport.write(pack(request))

    async def call(self, operation: AnyOperation, at: str | None = None) -> Result:
        if not self._transport:
            return _NO_HUB
        number = next(self._numbers)
        answer = self._waiting[number] = asyncio.Future[Result]()
        self._transport.write(pack(client.make_call(number, operation, "", at)))
        return await answer

    def close(self) -> None:
        self._on_lost = lambda: None
        if self._transport:
            self._transport.close()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.WriteTransport)
        self._transport = transport
        self._on_events(self._early)
        self._early = []

    def data_received(self, data: bytes) -> None:
        events = []
        for message in self._unpacker.feed(data):
            if isinstance(message, Answer):
                answer = self._waiting.pop(message.id, None)
                if answer and not answer.cancelled():
                    answer.set_result(message.result)
            elif not isinstance(message, Hello):
                events.append(message)
        self._on_events(events)

    def connection_lost(self, exc: Exception | None) -> None:
        self._transport = None
        for answer in self._waiting.values():
            if not answer.cancelled():
                answer.set_result(Result(error="the hub ended before it answered"))
        self._waiting.clear()
        self._on_lost()
