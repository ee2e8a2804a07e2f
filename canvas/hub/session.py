"""One launch of one agent: its program, its processes, and its events on their way to the rules."""

import asyncio
import json
import logging
import os
import secrets
import shutil
import sys
import tempfile
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from canvas.base import folders, worktrees
from canvas.base.errors import CanvasError
from canvas.base.marker import MARKER
from canvas.base.text import one_line
from canvas.hub.children import Children, Family
from canvas.hub.rules import Rules
from canvas.hub.screens import Screens
from canvas.hub.surroundings import Surroundings
from canvas.hub.tools import PRIMER
from canvas.protocol.program import (
    Context,
    Delivery,
    Event,
    Interrupted,
    Ready,
    TurnEnded,
    TurnFailed,
)
from canvas.providers.interface import Launch, Program
from canvas.store.database import StoreError
from canvas.store.tables import Agent
from canvas.team import context, files, lifecycle, queues, team, turns
from canvas.team.effects import Start
from canvas.team.ledger import Ledger
from canvas.terminal.terminal import Terminal

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Services:
    rules: Rules
    screens: Screens
    children: Children
    surroundings: Surroundings
    endpoint_url: Callable[[], Awaitable[str]]
    git_lock: asyncio.Lock
    start_lock: asyncio.Lock = field(default_factory=asyncio.Lock)


def scratch_root() -> str:
    return os.path.join(folders.socket_folder(), "run")


def _storable(event: Event) -> Event:
    """A CLI that cuts text inside an emoji reports half a character, which UTF-8 cannot hold."""
    fields = json.dumps(msgspec.to_builtins(event), ensure_ascii=False)
    return type(event)(**json.loads(fields.encode(errors="replace")))


class Session:
    """The `Host` of one program. Whatever goes wrong in it fails this agent and no other."""

    program: Program

    def __init__(self, start: Start, services: Services, before: Awaitable[None] | None) -> None:
        self.start = start
        self.token = secrets.token_urlsafe(32)
        self.terminal: Terminal | None = None
        self.started = False
        self._services = services
        self._family = Family(start.agent)
        self._folder, self._base = start.folder, start.base
        self._scratch: str | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._backlog: asyncio.Task[None] | None = None
        self._was_ready = self._lost_track = False
        self._informed, self._found_none_at = 0, -1
        """How often context has been added, and that count when none was last found pending."""
        self._ending: asyncio.Task[None] | None = None
        self.run_task(self._launch(before, services.screens.has_windows))

    @property
    def live(self) -> bool:
        return self.started and not self._ending

    def is_token(self, token: str) -> bool:
        return secrets.compare_digest(token.encode(errors="replace"), self.token.encode())

    async def _launch(self, before: Awaitable[None] | None, beside_keys: bool) -> None:
        if before:  # The last launch must have let go of the conversation.
            await asyncio.shield(before)
        if beside_keys:
            async with self._services.start_lock:
                await asyncio.sleep(0)  # A fork holds up the loop, so keys get a turn between two.
        start, surroundings = self.start, self._services.surroundings
        provider = surroundings.provider(start.root, start.provider, start.command, start.folder)
        if start.wants_worktree and not self._base:
            await asyncio.shield(self._add_worktree())
        if not os.path.isdir(self._folder):
            raise CanvasError(f"its folder {self._folder} is gone")
        self._scratch = tempfile.mkdtemp(prefix="", dir=folders.private(scratch_root()))
        environment = {**surroundings.environment(start.root, self._folder), **provider.env}
        launch = Launch(
            name=start.name,
            folder=Path(self._folder),
            project=Path(start.root),
            environment={**environment, MARKER: self._family.marker},
            scratch=Path(self._scratch),
            command=provider.command,
            args=provider.args,
            model=start.model or provider.model,
            prompt=provider.prompt,
            memory=start.memory,
            url=await self._services.endpoint_url() if provider.program.has_turns else "",
            token=self.token,
            primer=f"You are {start.name}. {PRIMER}",
        )
        self.program = provider.program(launch, self)
        self.started = True
        await self.program.start()
        self.program.inform()

    async def _add_worktree(self) -> None:
        start, surroundings = self.start, self._services.surroundings
        environment = surroundings.environment(start.root, start.root)
        async with self._services.git_lock:
            made = await asyncio.to_thread(
                worktrees.add_worktree,
                start.root,
                start.name,
                environment,
                surroundings.settings().worktree_files,
            )
        self._folder, self._base = made.folder, made.base
        self._services.rules.post(lambda ledger: files.moved_in(ledger, start.agent, made))

    # The program's host

    def emit(self, event: Event) -> None:
        if not self._ending:
            event = _storable(event)
            self._was_ready |= isinstance(event, Ready)
            if isinstance(event, TurnEnded):
                self.look_at_worktree()
            self._tell(lambda ledger, agent: turns.handle(ledger, agent, event))
            if isinstance(event, TurnEnded | TurnFailed | Interrupted) and self.program.has_turns:
                self._informed += 1  # Info may have been queued behind that turn.
                self.run_task(self._look_ahead())

    async def _look_ahead(self) -> None:
        await self.context(sys.maxsize)

    async def stored(self) -> None:
        await self.caught_up()
        await self._services.rules.stored()

    async def context(self, limit: int) -> Context | None:
        # Every prompt asks, and its model request waits for the answer. Mostly there is none.
        if self._informed == self._found_none_at:
            return None
        agent, informed = self.start.agent, self._informed
        await self.caught_up()
        try:
            found = await self._services.rules.run(lambda x: context.for_model(x, agent, limit))
        except StoreError:
            return None  # It stays pending. A full disk is no reason to end the agent.
        if not found:
            self._found_none_at = informed
        return found

    def open_terminal(self, argv: Sequence[str], environment: Mapping[str, str]) -> Terminal:
        screens, agent = self._services.screens, self.start.agent
        self.terminal = terminal = Terminal(
            argv,
            {**environment, MARKER: self._family.marker},
            self._folder,
            screens.size_for(agent),
            self._services.surroundings.settings().scrollback,
            screens.colours,
        )
        terminal.on_fault = self._note_fault
        self._services.children.add(self._family, terminal.pid)
        screens.add(agent, terminal)
        self.run_task(self._watch(terminal))
        return terminal

    async def start_helper(
        self, argv: Sequence[str], environment: Mapping[str, str]
    ) -> asyncio.subprocess.Process:
        helper = await self._services.children.start(self._family, argv, environment, self._folder)
        self.run_task(self._watch_helper(helper))
        return helper

    def run_task(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._task_done)
        if self._ending:
            task.cancel()
        return task

    # What the hub asks of it

    def deliver(self, delivery: Delivery) -> asyncio.Task[None]:
        return self.run_task(self._deliver(delivery))

    async def _deliver(self, delivery: Delivery) -> None:
        try:
            await self.program.deliver(delivery)
        except CanvasError as error:
            reason = str(error)
            self._tell(lambda ledger, _: queues.undelivered(ledger, delivery.id, reason))

    async def on_hook(self, payload: dict[str, Any], headers: Mapping[str, str]) -> dict[str, Any]:
        try:
            return await self.program.on_hook(payload, headers)
        except Exception as error:
            self._note_fault(error)
            return {}

    def inform(self) -> None:
        async def tell() -> None:
            self.program.inform()

        self._informed += 1
        if self.live:
            self.run_task(tell())

    def look_at_worktree(self) -> None:
        """Have the rules know what has changed there, before any later event."""
        if self._base:
            self._in_order(self._note_changes)

    async def _note_changes(self) -> None:
        try:
            paths = await asyncio.to_thread(worktrees.changed_files, self._folder, self._base or "")
        except CanvasError as error:
            log.warning("%s: %s", self.start.name, error)
        else:
            agent = self.start.agent
            self._services.rules.post(lambda ledger: files.worktree_changed(ledger, agent, paths))

    async def caught_up(self) -> None:
        """Returns once every event so far is on its way to the rules."""
        if self._backlog and not self._backlog.done():
            await asyncio.shield(self._backlog)

    def end(self) -> asyncio.Task[None]:
        """End the program with all its processes. Its last screen stays readable."""
        if not self._ending:
            self._ending = asyncio.create_task(self._end())
            for task in self._tasks:
                task.cancel()
        return self._ending

    async def _end(self) -> None:
        children = self._services.children
        try:
            await asyncio.gather(*self._tasks, return_exceptions=True)
            await asyncio.gather(*map(children.end, children.of_agent(self.start.agent)))
            if self.terminal:
                self.terminal.close()
            if self.started:
                await self.program.close()
            self.look_at_worktree()
            await self.caught_up()
        except Exception:
            log.exception("%s did not end cleanly", self.start.name)
        finally:
            if self._scratch:
                shutil.rmtree(self._scratch, ignore_errors=True)

    # Telling the rules

    def _tell(self, change: Callable[[Ledger, Agent], None]) -> None:
        start, rules = self.start, self._services.rules

        def if_still_running(ledger: Ledger) -> None:
            if agent := team.launched(ledger, start.agent, start.launch):
                change(ledger, agent)

        async def later() -> None:
            rules.post(if_still_running)

        if self._backlog and not self._backlog.done():
            self._in_order(later)
        else:
            rules.post(if_still_running)

    def _in_order(self, step: Callable[[], Awaitable[None]]) -> None:
        async def after(earlier: asyncio.Task[None] | None) -> None:
            if earlier:
                await asyncio.wait([earlier])
            await step()

        self._backlog = asyncio.create_task(after(self._backlog))

    def _ended(self, reason: str, failed: bool) -> None:
        if not self._ending:
            self._tell(lambda ledger, agent: lifecycle.ended(ledger, agent, reason, failed))

    def _task_done(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if task.cancelled() or not (error := task.exception()):
            return
        self._ended(f"{self._trouble()}: {self._explain(error)}", failed=True)

    def _note_fault(self, error: Exception) -> None:
        """Something that the program did was missed. That is no reason to end its work."""
        if not self._lost_track:
            self._lost_track, why = True, self._explain(error)
            self._tell(lambda ledger, agent: lifecycle.lost_track(ledger, agent, why))

    def _explain(self, error: BaseException) -> str:
        if isinstance(error, CanvasError):
            return str(error)
        log.error("%s failed", self.start.name, exc_info=error)
        return f"{type(error).__name__} in its provider; see {folders.log_file()}"

    def _trouble(self) -> str:
        if self._was_ready:
            return "broke down"
        return "could not be resumed" if self.start.memory else "could not start"

    async def _watch(self, terminal: Terminal) -> None:
        status = await asyncio.shield(terminal.exited)
        how = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
        if not self._was_ready:
            last = " ".join(
                [line.strip() for line in terminal.emulator.lines() if line.strip()][-3:]
            )
            self._ended(f"{self._trouble()}: it {how}. {one_line(last, 300)}".strip(), failed=True)
        else:
            self._ended(how, failed=status < 0 or (status > 0 and self.program.has_turns))

    async def _watch_helper(self, helper: asyncio.subprocess.Process) -> None:
        raise CanvasError(f"its helper server exited with status {await helper.wait()}")
