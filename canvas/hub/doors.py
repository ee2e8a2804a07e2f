"""Performs an operation for any door: a window, the `canvas` command, MCP or a message."""

import asyncio
import logging
import os
from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import TypeVar

from msgspec.structs import replace

from canvas.base import folders, worktrees
from canvas.base.errors import CanvasError
from canvas.base.settings import load_settings, save_setting
from canvas.hub.rules import Rules
from canvas.hub.session import Session
from canvas.hub.windows import Windows
from canvas.protocol import operations as op
from canvas.protocol.operations import Result
from canvas.protocol.views import Response, Sent, SettingsChanged
from canvas.team import authority, files, names, team, waiting
from canvas.team.authority import Standing
from canvas.team.effects import Caller
from canvas.team.ledger import ACTIVE, Ledger

T = TypeVar("T")

log = logging.getLogger(__name__)

# A broken settings file is named when something is about to depend on it.
_NEED_SETTINGS = (op.Spawn, op.Recall, op.AskProject, op.AskMore, op.Let)


def as_result(error: Exception) -> Result:
    if isinstance(error, CanvasError):
        return Result(error=str(error))
    log.error("an operation failed", exc_info=error)
    return Result(error=f"the hub hit a {type(error).__name__}; see {folders.log_file()}")


class Doors:
    def __init__(
        self,
        rules: Rules,
        sessions: Mapping[int, Session],
        windows: Windows,
        ended: Callable[[], Awaitable[None]],
    ) -> None:
        self._ended = ended
        self.stop_wanted = asyncio.Event()
        self.stopped = asyncio.Event()
        self._rules = rules
        self._sessions = sessions
        self._windows = windows
        self._waiters: dict[int | None, set[asyncio.Event]] = defaultdict(set)

    async def perform(self, caller: Caller, operation: op.Operation) -> Result:
        try:
            return await self._perform(caller, operation)
        except Exception as error:
            return as_result(error)

    def arrived(self, agent: int | None) -> None:
        for waiter in self._waiters.get(agent, ()):
            waiter.set()

    async def _perform(self, caller: Caller, operation: op.Operation) -> Result:
        if session := self._sessions.get(caller.origin or 0):
            if isinstance(operation, op.Report):
                session.look_at_worktree()
            await session.caught_up()
        if isinstance(operation, _NEED_SETTINGS):
            load_settings()

        def look(question: Callable[[Ledger, Standing], T]) -> asyncio.Future[T]:
            return self._rules.run(lambda x: question(x, authority.stand(x, caller, operation)))

        match operation:
            case op.Send(wait=True) | op.Wait():
                return await self._wait(caller, operation)
            case op.Read(name, screen=True):
                return self._screen(
                    name, await look(lambda x, s: names.find(x, s.project, name).id)
                )
            case op.Diff(name):
                where = await look(lambda x, s: files.to_compare(x, names.find(x, s.project, name)))
                diff = await asyncio.to_thread(worktrees.diff, *where) if where else ""
                return Result(diff or f"{name} has no changes", {"diff": diff})
            case op.SetSetting(key, value):
                await look(lambda *_: None)
                await asyncio.to_thread(save_setting, key, value)
                self._windows.send_all(SettingsChanged())
                return Result(f"{key} is now {value}")
            case op.Status():
                return await look(self._status)
            case op.Stop():
                if caller.origin:  # The person can stop it even when the database is failing.
                    await look(lambda *_: None)
                self.stop_wanted.set()
                await self.stopped.wait()
                return Result("stopped the hub and every agent", {"pid": os.getpid()})
        result = await self._rules.run(lambda ledger: team.perform(ledger, caller, operation))
        if isinstance(operation, op.Dismiss):
            await self._ended()
        return result if isinstance(result, Result) else await self._perform(caller, result)

    def _screen(self, name: str, agent: int) -> Result:
        session = self._sessions.get(agent)
        if not session or not session.terminal:
            raise CanvasError(f"{name} has no screen, as its program is not running")
        rows = session.terminal.emulator.lines()
        return Result("\n".join(rows), {"rows": rows})

    def _status(self, ledger: Ledger, standing: Standing) -> Result:
        counts = {
            "projects": len(ledger.projects),
            "agents": sum(agent.phase in ACTIVE for agent in ledger.agents.values()),
            "windows": len(self._windows),
        }
        text = ", ".join(f"{name}: {count}" for name, count in counts.items())
        return Result(
            f"the hub is running (pid {os.getpid()}); {text}", {"pid": os.getpid(), **counts}
        )

    async def _wait(self, caller: Caller, operation: op.Send | op.Wait) -> Result:
        """The answers go to this call. If it is given up, they go their usual way instead."""
        claimed: list[int] = []
        try:
            agent, sending = await self._rules.run(
                lambda ledger: waiting.begin(ledger, caller, operation, claimed)
            )
            if isinstance(operation, op.Send) and not claimed:
                return sending
            also = agent if isinstance(operation, op.Wait) else None
            responses, late = await self._collect(agent, claimed, also, operation.timeout)
        finally:
            self._rules.post(lambda ledger: waiting.release(ledger, claimed))
        sent = sending.data
        data = replace(sent, responses=responses) if isinstance(sent, Sent) else responses
        return waiting.result(responses, [sending.error, late], data)

    async def _collect(
        self, agent: int | None, claimed: list[int], also: int | None, timeout: float | None
    ) -> tuple[list[Response], str]:
        news = asyncio.Event()
        self._waiters[agent].add(news)
        loop = asyncio.get_running_loop()
        deadline = None if timeout is None else loop.time() + timeout
        try:
            while True:
                news.clear()
                last = deadline is not None and loop.time() >= deadline
                found, missing = await self._rules.run(
                    partial(waiting.collect, claimed=claimed, agent_id=also, last=last)
                )
                if not missing:
                    return found, ""
                if last:
                    return found, f"timed out after {timeout:g} s, waiting for {missing}"
                with suppress(TimeoutError):
                    async with asyncio.timeout_at(deadline):
                        await news.wait()
        finally:
            self._waiters[agent].discard(news)
