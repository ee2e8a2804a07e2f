"""The palette: one search over dismissed agents, agents on screen and commands."""

import asyncio
from typing import NamedTuple

from textual import events
from textual.content import Content

from canvas.app.bar import bar_of
from canvas.app.desk import Desk
from canvas.app.screens import calls, looks
from canvas.base.errors import CanvasError
from canvas.base.text import plain
from canvas.commands.completion import complete
from canvas.commands.table import COMMANDS, Command
from canvas.protocol.operations import Cast
from canvas.protocol.views import AgentView
from widgets.browser import Finder
from widgets.buttons import Button
from widgets.field import Field
from widgets.fuzzy import highlight
from widgets.picker import Picker

_NAME_WIDTH = 16


class Ready(NamedTuple):
    """A command with its argument filled in."""

    name: str
    line: str


Entry = AgentView | Command | Ready


class Palette(Finder[Entry]):
    DEFAULT_CSS = """
    Palette > #frame { max-width: 96; max-height: 22; }
    Palette > #frame > Picker { height: 1fr; max-height: 100%; }
    Palette Pager { display: none; }
    """

    def __init__(self, desk: Desk) -> None:
        field = Field(plain, hint="An agent, a mission, a file or a command")
        super().__init__("Go to, recall or run", field, "↑↓ move · Enter picks · Esc close")
        self._desk = desk
        self._cast: list[AgentView] = []
        self._loaded = asyncio.Event()
        self._command: Command | None = None
        """The command whose argument is being picked."""

    def on_mount(self) -> None:
        self._offer_all()
        self.run_worker(self._load())

    async def _load(self) -> None:
        try:
            self._cast = await calls.fetch(self._desk, Cast(), list[AgentView])
        except CanvasError as error:
            self.buttons.say(plain(str(error)), "$error")
        moved_to = self.picker.item if self.picker.index else None
        self._offer_all()
        if moved_to in self.picker.items:
            self.picker.move_to(self.picker.items.index(moved_to))
        self._loaded.set()

    def _dismissed(self) -> list[AgentView]:
        gone = [agent for agent in self._cast if agent.state == "dismissed"]
        return sorted(gone, key=lambda agent: -agent.updated)

    def _offer_all(self) -> None:
        here = self._desk.project.id
        on_screen = sorted(self._desk.agents.values(), key=lambda agent: agent.project != here)
        commands = [command for command in COMMANDS.values() if command.name != ":palette"]
        dismissed = self._dismissed()
        # Without a query, a long cast must not bury the commands.
        self.offer([*on_screen, *dismissed[:8], *commands, *dismissed[8:]])

    def keys(self, item: Entry) -> tuple[str, str]:
        if isinstance(item, AgentView):
            return item.name, " ".join((item.mission[:2000], item.provider, *item.files))
        return item.name, item.summary if isinstance(item, Command) else ""

    def draw(self, item: Entry, width: int) -> Content:
        if isinstance(item, Ready):
            return highlight(looks.cell(item.name, width - 1), self.field.text)
        state: str
        if isinstance(item, AgentView):
            name = looks.cell(item.name, _NAME_WIDTH, f"bold {looks.colour(self._desk, item)}")
            about, state = self._about(item), item.state
        else:
            name = looks.cell(item.name, _NAME_WIDTH)
            about, state = item.summary, "command"
        row = name + looks.cell(about, width - _NAME_WIDTH - 11, "$muted")
        return highlight(row, self.field.text) + (
            Content.styled(state.rjust(9), looks.state_style(state))
        )

    def _about(self, agent: AgentView) -> str:
        mission = agent.mission[:400].lower()
        words = [word for word in self.field.text.lower().split()[:8] if word not in mission]
        files = [path for path in agent.files if any(word in path.lower() for word in words)]
        elsewhere = agent.project != self._desk.project.id
        project = f"in {self._desk.projects[agent.project].name}" if elsewhere else ""
        return " · ".join(filter(None, (project, agent.provider, *files[:1], agent.mission[:400])))

    def actions(self, item: Entry) -> list[Button]:
        if isinstance(item, AgentView):
            return [Button("pick", "Recall" if item.state == "dismissed" else "Go to", "$primary")]
        return [Button("pick", "Run", "$primary")]

    def press(self, event: events.Key) -> bool:
        if self._command and event.key == "backspace" and not self.field.text:
            self._ask_for(None)
            self._offer_all()
            return True
        return super().press(event)

    def on_picker_clicked(self, message: Picker.Clicked) -> None:
        message.prevent_default()
        if not message.twice:
            self.act(None)

    def act(self, button: str | None) -> None:
        # In this screen's own queue, so that keys typed next wait until the focus has moved.
        self.call_next(self._pick)

    async def _pick(self) -> None:
        item = self.picker.item
        if not (isinstance(item, AgentView) and item.name == self.field.text.lower()):
            await self._loaded.wait()  # The best match may be among the dismissed.
            item = self.picker.item
        if item is None or (isinstance(item, Command) and self._narrow(item)):
            return
        self.close()
        bar = bar_of(self._desk)
        if isinstance(item, AgentView):
            await calls.attempt(self._desk, calls.go_to(self._desk, item))
        elif isinstance(item, Command) and item.needs_argument:
            bar.begin(f"{item.name} ")
        else:
            await bar.run(item.line if isinstance(item, Ready) else item.name)

    def _narrow(self, command: Command) -> bool:
        """List the command's arguments, if it takes one from a known few."""
        start = ":spawn --provider " if command.name == ":spawn" else f"{command.name} "
        if not start.startswith(":") or command.arguments in ((), ("text",)):
            return False
        if not command.needs_argument and command.arguments[0] in ("agent", "active"):
            return False
        names = bar_of(self._desk).names([agent.name for agent in self._dismissed()])
        matches = complete(start, len(start), names).matches
        if matches:
            self._ask_for(command)
            self.offer(Ready(match, start + match) for match in matches if match != "command")
        return bool(matches)

    def _ask_for(self, command: Command | None) -> None:
        self._command = command
        self.field.prompt = f"{command.name} › " if command else "› "
        self.field.hint = command.summary if command else ""
        self.field.put("")
