"""Keeps the window connected: a hub that dies is started again, unless the person stopped it."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from typing import Any

from canvas.app.board import Board
from canvas.app.link import Event, Link
from canvas.base.errors import CanvasError
from canvas.protocol import client
from canvas.protocol.operations import AnyOperation, Open, Result
from canvas.protocol.screen import ScreenRequest

_FIRST_RETRY, _LAST_RETRY = 0.5, 16.0
"""Seconds before starting a hub again. It doubles for as long as hubs keep dying young."""


class Connection:
    def __init__(
        self,
        link: Link,
        board: Board,
        on_events: Callable[[list[Event]], None],
        on_trouble: Callable[[str], None],
    ) -> None:
        self.lost = False
        self._link, self._board = link, board
        self._on_events, self._on_trouble = on_events, on_trouble
        self._tasks: set[asyncio.Task[None]] = set()
        self._retry = _FIRST_RETRY
        self._since = time.monotonic()

    async def start(self) -> None:
        self.lost, self._since = False, time.monotonic()
        await self._link.start(self._on_events, lambda: self.background(self._reconnect()))

    def send(self, request: ScreenRequest) -> None:
        self._link.send(request)

    async def call(self, operation: AnyOperation, at: str | None = None) -> Result:
        return await self._link.call(operation, at)

    def background(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run something that waits for the hub. It ends with the connection."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    def close(self) -> None:
        self._link.close()
        for task in self._tasks:
            task.cancel()

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled():
            task.result()  # A failure goes to the loop's exception handler.

    async def _reconnect(self) -> None:
        self.lost = True
        if time.monotonic() - self._since > _LAST_RETRY:
            self._retry = _FIRST_RETRY
        self._on_trouble("The hub ended unexpectedly. Starting it again; agents keep their memory.")
        opening = Open(project=self._board.project.name)
        while True:
            await asyncio.sleep(self._retry)
            self._retry = min(self._retry * 2, _LAST_RETRY)
            try:
                self._link = await asyncio.to_thread(lambda: Link(client.connect(), opening, "/"))
            except (CanvasError, OSError) as error:
                self._on_trouble(str(error))
            else:
                await self.start()
                return
