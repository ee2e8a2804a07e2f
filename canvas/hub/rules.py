"""Runs the team's rules on a thread of their own, so that the database never delays a keystroke."""

import asyncio
import logging
import queue
import threading
from collections import deque
from collections.abc import Callable
from typing import Any, TypeVar

from canvas.protocol.views import Update
from canvas.store.database import StoreError
from canvas.team.effects import Effect
from canvas.team.ledger import Ledger
from canvas.team.team import Team

T = TypeVar("T")
Change = Callable[[Ledger], Any]

log = logging.getLogger(__name__)

_RETRY_SECONDS = 1.0
"""Nothing announces that a disk has room again or a lock is gone."""


class Rules:
    """Changes are made in the order given, and their effects are carried out in that order."""

    def __init__(self, team: Team, carry_out: Callable[[Effect], None]) -> None:
        self._team = team
        self._carry_out = carry_out
        self._loop = asyncio.get_running_loop()
        self._jobs: queue.SimpleQueue[tuple[Change, asyncio.Future[Any] | None]] = (
            queue.SimpleQueue()
        )
        self._unstored: deque[Change] = deque()
        self._failing = False
        threading.Thread(target=self._work, name="rules", daemon=True).start()

    def run(self, change: Callable[[Ledger], T]) -> asyncio.Future[T]:
        """For what someone waits on: it is stored, or they get the error."""
        future: asyncio.Future[T] = self._loop.create_future()
        self._jobs.put((change, future))
        return future

    def post(self, change: Change) -> None:
        """For what has happened already: it is kept until the database takes it."""
        self._jobs.put((change, None))

    async def stored(self) -> None:
        """Returns once the database has taken all that was posted, however long that takes."""
        while True:
            try:
                return await self.run(lambda _: None)
            except StoreError:
                await asyncio.sleep(_RETRY_SECONDS)

    def _work(self) -> None:
        while True:
            try:
                change, future = self._jobs.get(timeout=_RETRY_SECONDS if self._failing else None)
            except queue.Empty:
                self._catch_up()
                continue
            if future is None:
                self._unstored.append(change)
                if self._jobs.empty():
                    self._catch_up()
                continue
            try:
                if error := self._catch_up():
                    raise error
                value, effects = self._team.transact(change)
            except Exception as error:
                self._loop.call_soon_threadsafe(_fail, future, error)
            else:
                self._loop.call_soon_threadsafe(self._finish, effects, future, value)

    def _catch_up(self) -> StoreError | None:
        """Store what has happened: all in one transaction or, if a rule breaks, one by one."""
        count = len(self._unstored)
        while self._unstored:
            changes = [self._unstored.popleft() for _ in range(count)]
            try:
                effects = self._team.transact_all(changes)
            except StoreError as error:
                self._unstored.extendleft(reversed(changes))
                if not self._failing:
                    log.error("%s", error)
                    self._loop.call_soon_threadsafe(self._carry_out, Update(notices=[str(error)]))
                self._failing = True
                return error
            except Exception:
                log.exception("an event could not be handled")
                if count > 1:
                    self._unstored.extendleft(reversed(changes))
                count = 1
            else:
                self._loop.call_soon_threadsafe(self._finish, effects)
        self._failing = False
        return None

    def _finish(
        self, effects: list[Effect], future: asyncio.Future[T] | None = None, value: Any = None
    ) -> None:
        for effect in effects:
            try:
                self._carry_out(effect)
            except Exception:
                log.exception("%s could not be carried out", type(effect).__name__)
        if future and not future.done():
            future.set_result(value)


def _fail(future: asyncio.Future[Any], error: Exception) -> None:
    if not future.done():
        future.set_exception(error)
