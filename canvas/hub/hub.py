"""Wires the rules to the programs and the windows, and carries out the rules' effects."""

import asyncio
import gc
import importlib
import socket
from collections.abc import Coroutine, Mapping
from dataclasses import dataclass
from typing import Any, assert_never

from sqlalchemy import Engine

from canvas.base import worktrees
from canvas.hub import shell_line
from canvas.hub.children import Children
from canvas.hub.doors import Doors, as_result
from canvas.hub.rules import Rules
from canvas.hub.screens import Screens
from canvas.hub.session import Services, Session
from canvas.hub.surroundings import Surroundings
from canvas.hub.windows import Windows
from canvas.protocol.operations import Operation, Result
from canvas.protocol.views import Stopping, Update
from canvas.providers.interface import Program
from canvas.store.database import checkpoint
from canvas.team import effects, lifecycle, queues
from canvas.team.team import Team


@dataclass(frozen=True)
class _Bearer:
    """An agent CLI, as the endpoint knows it by its token."""

    session: Session
    doors: Doors

    @property
    def program(self) -> Program:
        return self.session.program

    async def on_hook(self, payload: dict[str, Any], headers: Mapping[str, str]) -> dict[str, Any]:
        return await self.session.on_hook(payload, headers)

    async def perform(self, operation: Operation) -> Result:
        return await self.doors.perform(effects.Caller(self.session.start.agent), operation)


class Hub:
    def __init__(self, engine: Engine) -> None:
        self.surroundings = Surroundings()
        self.screens = Screens()
        self.windows = Windows()
        self.rules = Rules(Team(engine, self.surroundings), self._carry_out)
        self.children = Children(self.rules)
        self._sessions: dict[int, Session] = {}
        self.doors = Doors(self.rules, self._sessions, self.windows, self.ended)
        self._services = Services(
            self.rules, self.screens, self.children, self.surroundings, self._url, asyncio.Lock()
        )
        self._tasks: set[asyncio.Task[Any]] = set()
        self._by_message: dict[int, asyncio.Task[None]] = {}
        self._endings: dict[int, asyncio.Task[None]] = {}
        self._listener: socket.socket | None = None
        self._stopping = False

    async def recover(self) -> None:
        await self.rules.run(lifecycle.recover)
        await self.children.end_leftovers()

    async def stop(self) -> None:
        """End every program. The database stays as after a crash, and is recovered the same way."""
        self._stopping = True
        self.windows.send_all(Stopping())
        for task in self._by_message.values():
            task.cancel()
        endings = [session.end() for session in self._sessions.values()]
        await asyncio.gather(self.children.end_all(), *endings, *self._endings.values())
        await asyncio.wait([self.rules.run(lambda ledger: checkpoint(ledger.session))])

    def _carry_out(self, effect: effects.Effect) -> None:
        if self._stopping:
            return
        match effect:
            case Update():
                self.windows.send_all(effect)
            case effects.Show(to, snapshot):
                to(snapshot)
            case effects.Arrived(agent):
                self.doors.arrived(agent)
            case effects.Start():
                before = self._endings.get(effect.agent)
                self._sessions[effect.agent] = Session(effect, self._services, before)
            case effects.End(agent, close):
                self._end(agent, close)
            case effects.Deliver(agent, delivery):
                self._track(delivery.id, self._sessions[agent].deliver(delivery))
            case effects.Withdraw(message):
                if task := self._by_message.get(message):
                    task.cancel()
            case effects.Interrupt(agent):
                if (session := self._sessions.get(agent)) and session.live:
                    session.run_task(session.program.interrupt())
            case effects.Inform(agent):
                if session := self._sessions.get(agent):
                    session.inform()
            case effects.RunShell() | effects.Perform():
                self._track(effect.message, asyncio.create_task(self._run_line(effect)))
            case effects.RemoveWorktree():
                self._beside(self._remove_worktree(effect))
            case _:
                assert_never(effect)

    def _beside(self, work: Coroutine[Any, Any, Any]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _track(self, message: int, task: asyncio.Task[None]) -> None:
        self._by_message[message] = task
        task.add_done_callback(lambda _: _drop(self._by_message, message, task))

    def _end(self, agent: int, close: bool) -> None:
        if session := self._sessions.get(agent):
            ending = self._endings[agent] = session.end()
            ending.add_done_callback(lambda _: _drop(self._endings, agent, ending))
        if close:
            self._sessions.pop(agent, None)
            self.screens.remove(agent)

    async def ended(self) -> None:
        """Returns once the programs that are being ended have gone."""
        if self._endings:
            await asyncio.wait(self._endings.values())

    async def _run_line(self, line: effects.RunShell | effects.Perform) -> None:
        status = None
        if isinstance(line, effects.Perform):
            result = await self.doors.perform(line.caller, line.operation)
        else:
            try:
                environment = self.surroundings.environment(line.root, line.folder)
                output, status = await shell_line.run(self.children, line, environment)
                result = Result(output)
            except Exception as error:
                result = as_result(error)
        self.rules.post(lambda ledger: queues.line_finished(ledger, line.message, result, status))

    async def _remove_worktree(self, tree: effects.RemoveWorktree) -> None:
        await self.ended()
        try:
            async with self._services.git_lock:
                await asyncio.to_thread(
                    worktrees.remove_worktree, tree.root, tree.folder, tree.branch, tree.base
                )
        except Exception as error:
            self.windows.send_all(Update(notices=[as_result(error).error]))

    async def _url(self) -> str:
        """The port is open at once, so an agent CLI starts while the endpoint is being imported."""
        if self._listener is None:
            # Unless the protocol is named, asyncio leaves Nagle's delay on.
            listener = socket.socket(proto=socket.IPPROTO_TCP)
            listener.bind(("127.0.0.1", 0))
            listener.listen()
            self._listener = listener
            self._beside(self._serve_endpoint(listener))
        return f"http://127.0.0.1:{self._listener.getsockname()[1]}"

    async def _serve_endpoint(self, listener: socket.socket) -> None:
        module = await asyncio.to_thread(importlib.import_module, "canvas.hub.endpoint")
        gc.freeze()  # Or each full collection would walk those modules while keystrokes wait.
        await module.Endpoint(self._bearer).start(listener)

    def _bearer(self, token: str) -> _Bearer | None:
        for session in self._sessions.values():
            if session.live and session.is_token(token):
                return _Bearer(session, self.doors)
        return None


def _drop(tasks: dict[int, asyncio.Task[None]], key: int, task: asyncio.Task[None]) -> None:
    if tasks.get(key) is task:
        del tasks[key]
