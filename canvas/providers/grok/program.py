"""The `grok` provider: chooses a mode, and gives the hub one face for both."""

import asyncio
import contextlib
import os
import signal
import uuid
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from canvas.protocol.program import Delivery, Informed
from canvas.providers.agent_cli import AgentCli
from canvas.providers.grok import screen
from canvas.providers.grok.info import as_aside, without_mentions
from canvas.providers.grok.leader import LeaderMode
from canvas.providers.grok.plain import PLAIN_VARIABLES, PlainMode
from canvas.providers.grok.setup import Setup
from canvas.providers.grok.turns import Turns
from canvas.providers.interface import Host, Launch


class Grok(AgentCli):
    executable = "grok"
    install = "npm install -g @xai-official/grok"
    tested_version = "1.0.41"
    delivery_path = "a relay to its own leader; typed with a sandbox or deny flags"
    inherited = frozenset({"GROK_LEADER_SOCKET"})
    context_limit = 9_000

    def __init__(self, launch: Launch, host: Host) -> None:
        super().__init__(launch, host)
        self._turns = Turns(self)
        self._mode: LeaderMode | PlainMode | None = None

    async def start(self) -> None:
        setup, environment = Setup(self.launch), self.environment()
        argv = setup.command(new_session=str(uuid.uuid4()))
        self._turns.always_read_only = "read-only" in setup.sandboxes()
        server = {
            "type": "http",
            "url": f"{self.launch.url}/mcp",
            "headers": [{"name": "Authorization", "value": f"Bearer {self.launch.token}"}],
        }
        if await setup.can_use_leader(environment):
            self._mode = LeaderMode(self, self._turns, server)
            argv += await self._mode.start(environment)
        else:
            self._mode = PlainMode(self, self._turns, server)
            argv += self._mode.start(setup, environment)
            environment = PLAIN_VARIABLES | environment
        self.open_terminal(argv, environment)
        self.host.run_task(self._watch_start_screens())
        self.host.run_task(self._repeat_size())

    async def deliver(self, delivery: Delivery) -> None:
        if delivery.kind == "slash":
            return await super().deliver(delivery)
        text, folder = delivery.text, self.launch.folder
        if delivery.kind == "message":
            text = without_mentions(text, folder)
        if context := await self.host.context(self.context_limit):
            text += "\n\n" + as_aside(context.text, folder)
        await super().deliver(replace(delivery, text=text))
        if context:
            self.host.emit(Informed(context.upto))
        return None

    async def send(self, delivery: Delivery) -> bool:
        if screen.shows_home(self.terminal.emulator):  # the turn would run unseen, dialogs and all
            return False
        return isinstance(self._mode, LeaderMode) and await self._mode.send(delivery)

    def withdraw(self, delivery: Delivery) -> bool:
        return isinstance(self._mode, LeaderMode) and self._mode.refused

    def occupied(self) -> bool:
        return isinstance(self._mode, LeaderMode) and bool(self._mode.running)

    def prompt_is_empty(self) -> bool:
        return screen.prompt_is_empty(self.terminal.emulator)

    async def interrupt(self) -> None:
        if self._mode and self.busy:
            self._mode.interrupt()

    def on_tools_listed(self) -> None:
        if self._mode:
            self._mode.tools_listed = True
            self.changed()

    async def is_subagent(self, tool: str, meta: Mapping[str, Any]) -> bool:
        """The agent's own calls are announced by a hook. A subagent's may not be."""
        announced = f"canvas__{tool}" in self._turns.own_calls
        self._turns.own_calls.discard(f"canvas__{tool}")
        return not announced

    async def close(self) -> None:
        if self._mode:
            self._mode.close()

    async def _watch_start_screens(self) -> None:
        while not self.started:
            if reason := screen.start_screen(self.terminal.emulator):
                self.dialog_opened(reason)
            await self.next_change()

    async def _repeat_size(self) -> None:
        """It can miss a resize while it starts, and then has no room for its composer.

        Nothing shows when it begins to listen, but it does by the end of its first turn.
        """
        await self.until(lambda: self.busy)
        await self.until(lambda: not self.busy)
        await asyncio.sleep(self.settling)
        with contextlib.suppress(OSError):
            os.killpg(self.terminal.pid, signal.SIGWINCH)
