"""The `opencode` provider: its launch, and Canvas's end of the socket to its plugins."""

import asyncio
import contextlib
import json
import logging
import re
from collections.abc import Mapping
from typing import Any

from canvas.protocol.program import Delivery
from canvas.providers.agent_cli import AgentCli, paste
from canvas.providers.interface import Host, Launch
from canvas.providers.opencode.config import CONFIG, TUI_CONFIG, plugin_variables
from canvas.providers.opencode.turns import Message, Turns

log = logging.getLogger(__name__)

_LONGEST_LINE = 64 * 2**20
_BAR = "┃  "
_PLACEHOLDER = re.compile(r'Ask anything… ".*')


class OpenCode(AgentCli):
    executable = "opencode"
    install = "npm install -g opencode-ai"
    tested_version = "1.19.5"
    delivery_path = "a plugin, loaded per launch"
    start_patience = 30

    def __init__(self, launch: Launch, host: Host) -> None:
        super().__init__(launch, host)
        self._turns = Turns(self)
        self._listener: asyncio.Server | None = None
        self._server_loaded = False
        self._tui: asyncio.StreamWriter | None = None
        self._view: Message = {}
        self._refused = self._entering = False
        self._calls_from_subagents: dict[str, bool] = {}

    async def start(self) -> None:
        launch = self.launch
        socket = launch.scratch / "plugins.sock"
        variables = plugin_variables(launch.environment, launch.folder, socket)
        (launch.scratch / "canvas.md").write_text(launch.primer, encoding="utf-8")
        self._listener = await asyncio.start_unix_server(self._accept, socket, limit=_LONGEST_LINE)
        argv = [*launch.command, *launch.args]
        if launch.model:
            argv += ["--model", launch.model]
        if launch.memory:
            argv += ["--session", launch.memory]
        self.open_terminal(argv, self.environment() | variables)
        self.host.run_task(self._become_ready())

    async def send(self, delivery: Delivery) -> bool:
        self._refused = False
        if not self._tell_tui({"type": "wake", "text": delivery.text}):
            return False
        await self.until(lambda: self._refused or not self.under_way, self.receipt_patience)
        return not self._refused

    def withdraw(self, delivery: Delivery) -> bool:
        return self._refused

    def occupied(self) -> bool:
        return self._entering or self.memory in self._turns.running

    def keystrokes(self, delivery: Delivery) -> bytes:
        if delivery.kind != "slash":
            return super().keystrokes(delivery)
        self._entering = True
        self.host.run_task(self._enter_command())
        return paste(delivery.text)

    async def interrupt(self) -> None:
        turn = {"sessionID": self._turns.session, "dialogs": list(self._turns.dialogs.values())}
        if not self.busy or self._tell_tui({"type": "abort", **turn}):
            return
        for _ in range(2):
            if self.busy and not self.dialog:
                self.terminal.write(b"\x1b")
                await self.until(lambda: not self.busy, self.settling)

    def prompt_is_empty(self) -> bool:
        """The composer is a bar beside padding, its text, padding, and the mode and model."""
        emulator = self.terminal.emulator
        left, y = emulator.cursor.x - len(_BAR), emulator.cursor.y
        if left < 0 or y < 2 or emulator.cursor.hidden:
            return False
        # Further right there may be a sidebar.
        rows = [row[left : left + 60].rstrip() for row in emulator.lines()[y - 2 : y + 3]]
        match [_PLACEHOLDER.sub("", row).rstrip() for row in rows]:
            case [above, "┃", "┃", "┃", label]:
                return not above.startswith("┃") and label.startswith(_BAR) and "Shell" not in label
        return False

    async def is_subagent(self, tool: str, meta: Mapping[str, Any]) -> bool:
        return self._calls_from_subagents.pop(f"canvas_{tool}", False)

    async def close(self) -> None:
        if self._listener:
            self._listener.close()

    async def _enter_command(self) -> None:
        """Enter picks from a list of commands, and is lost if it comes before that is drawn."""
        keys: list[bytes] = []
        self.terminal.on_input.append(keys.append)
        await self.until(lambda: keys or not self.prompt_is_empty(), self.receipt_patience)
        await self.until(lambda: keys, self.settling)
        self.terminal.on_input.remove(keys.append)
        if not keys and not self.dialog:
            view = self._view
            self.terminal.write(b"\r")
            # /compact says "busy" late, and would swallow a message that came before that.
            await self.until(
                lambda: self.memory in self._turns.running or self.busy or self._view != view,
                self.receipt_patience,
            )
        self._entering = False
        self.changed()

    async def _become_ready(self) -> None:
        """It draws its composer after loading its plugins, so one that is missing then stays so."""
        await self.until(lambda: self._view or (not self._tui and self.prompt_is_empty()))
        if not await self.until(lambda: self._server_loaded, self.receipt_patience):
            self.dialog_opened("runs without plugins (--pure?), so Canvas cannot reach it")
            await self.until(lambda: self._server_loaded)
        if self._view.get("login"):
            self.dialog_opened("needs a provider: log in")
            await self.until(lambda: not self._view["login"])
        self.ready()

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.host.run_task(self._serve(reader, writer))

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer), contextlib.suppress(ConnectionError):
            while (line := await reader.readline()).endswith(b"\n"):
                message = json.loads(line)
                if message["type"] == "tui":
                    self._tui = writer
                elif (answer := await self._handle(message)) is not None:
                    _write(writer, {"type": "answer", "id": message["id"], **answer})
                self.changed()

    async def _handle(self, message: Message) -> Message | None:
        match message["type"]:
            case "server":
                self._server_loaded = True
                return self._settings()
            case "prompt":
                self._turns.prompted(message)
                context = "" if message["subagent"] else await self.take_context()
                return {"context": context and f"<system-reminder>\n{context}\n</system-reminder>"}
            case "calling":
                by_subagent = message["sessionID"] != self._turns.session
                self._calls_from_subagents[message["tool"]] = by_subagent
                return {}
            case "refused":
                log.warning("%s took no message: %s", self.launch.name, message["reason"])
                self._refused = True
            case "view":
                # Leaving a conversation for the start screen is /new.
                if message.get("sessionID") or self._view.get("sessionID"):
                    self.remember(message.get("sessionID", ""))
                self._view = message
            case _:
                self._turns.handle(message)
                if self.busy and not self._view:
                    self.remember(self._turns.session)
        self._follow_mode()
        return None

    def _follow_mode(self) -> None:
        """A turn keeps the agent that it began with, whatever is selected meanwhile."""
        selected = self._view.get("agent", self._turns.agent)
        agents = {selected, self._turns.agent if self.busy else selected}
        self.mode_changed(not agents.isdisjoint(["plan", *self._view.get("readOnly", ())]))

    def _settings(self) -> Message:
        launch = self.launch
        return {
            "url": f"{launch.url}/mcp",
            "token": launch.token,
            "primer": str(launch.scratch / "canvas.md"),
            "shell": {name: launch.environment.get(name, "") for name in (CONFIG, TUI_CONFIG)},
        }

    def _tell_tui(self, message: Message) -> bool:
        if self._tui is None or self._tui.is_closing():
            return False
        _write(self._tui, message)
        return True


def _write(writer: asyncio.StreamWriter, message: Message) -> None:
    writer.write(json.dumps(message).encode() + b"\n")
