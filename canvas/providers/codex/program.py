"""The `codex` provider: a TUI and a private app-server, or else one process with hooks."""

import asyncio
import contextlib
from collections.abc import Mapping
from subprocess import DEVNULL, PIPE
from typing import Any

from websockets.asyncio.server import Server

from canvas.base.errors import CanvasError
from canvas.protocol.program import Delivery
from canvas.providers.codex import flags, relay
from canvas.providers.codex.hooks import Hooks, hook_flags
from canvas.providers.codex.threads import UNSAVED, Threads
from canvas.providers.codex.trust import trust_flags
from canvas.providers.codex.tui import CodexTui
from canvas.providers.interface import Host, Launch

_SERVER_PATIENCE = 60
"""Seconds. An app-server that neither listens nor exits by then never will."""


class Codex(CodexTui):
    executable = "codex"
    install = "npm install -g @openai/codex"
    tested_version = "0.177.4"
    delivery_path = "a private app-server; guarded typing without one"
    pushes_context = True

    def __init__(self, launch: Launch, host: Host) -> None:
        super().__init__(launch, host)
        self._threads: Threads | None = None
        self._relay: Server | None = None
        self._hooks = Hooks(self)
        self._tools_listed = False

    async def start(self) -> None:
        launch = self.launch
        args = [*trust_flags(launch), *launch.args]
        given = flags.split(args)
        try:
            async with asyncio.timeout(_SERVER_PATIENCE):
                if given and await self._has_app_server():
                    options = await self._start_server(given)
                else:
                    options = [*args, *flags.tool_flags(launch.url), *hook_flags(launch.url)]
        except TimeoutError:
            raise CanvasError("Codex's app-server did not start") from None
        if model := launch.model or (self._threads and given and given.model):
            options.append(f"--model={model}")
        resume = ["resume", launch.memory] if launch.memory and launch.memory != UNSAVED else []
        self.open_terminal([*launch.command, *resume, *options], self.environment())
        self.watch_terminal()
        if not self._threads:
            self.host.run_task(self._become_ready())

    async def _has_app_server(self) -> bool:
        probe = await asyncio.create_subprocess_exec(
            *(*self.launch.command, "app-server", "--help"),
            env=self.environment(),
            cwd=self.launch.folder,
            stdin=DEVNULL,
            stdout=PIPE,
            stderr=DEVNULL,
        )
        try:
            return b"unix://" in (await probe.communicate())[0]
        finally:
            with contextlib.suppress(ProcessLookupError):
                probe.kill()

    async def _start_server(self, given: flags.Split) -> list[str]:
        """Start the app-server and the relay, and return the TUI's options."""
        launch = self.launch
        server, tui = launch.scratch / "server.sock", launch.scratch / "tui.sock"
        options = ["--listen", f"unix://{server}", *given.server, *flags.tool_flags(launch.url)]
        await self.host.start_helper([*launch.command, "app-server", *options], self.environment())
        self._threads = Threads(self, given.permissions)
        self._relay = await relay.serve(tui, server, self._threads)
        # Without -C it would skip the trust dialog, and fall back to a read-only sandbox.
        return [*given.tui, "--remote", f"unix://{tui}", "-C", str(launch.folder)]

    async def _become_ready(self) -> None:
        await self.until(lambda: self._tools_listed and self.prompt_is_empty())
        self.ready()

    async def close(self) -> None:
        if self._relay:
            self._relay.close()

    async def send(self, delivery: Delivery) -> bool:
        # If the person has begun a turn just now, this text would join it.
        if self._threads is None or self.busy:
            return False
        self.host.run_task(self._threads.start_turn(delivery))
        return True

    def withdraw(self, delivery: Delivery) -> bool:
        return self._threads is not None and self._threads.refused is delivery

    async def push_context(self, text: str) -> bool:
        if self._threads is None:
            return False
        if self.busy:
            self.inform()
            return False
        return await self._threads.add_context(text)

    async def interrupt(self) -> None:
        if self._threads:
            await self._threads.interrupt()
        elif self.busy and not self.dialog:
            self.terminal.write(b"\x1b")

    def on_tools_listed(self) -> None:
        self._tools_listed = True
        self.changed()

    def on_status(self, state: str) -> None:
        if self._threads is None:
            self._hooks.on_status(state)

    async def on_hook(self, payload: dict[str, Any], headers: Mapping[str, str]) -> dict[str, Any]:
        return await self._hooks.answer(payload)

    async def is_subagent(self, tool: str, meta: Mapping[str, Any]) -> bool:
        caller = meta.get("x-codex-turn-metadata", {}).get("thread_id")
        return caller not in (None, self._threads.shown if self._threads else self.memory)
