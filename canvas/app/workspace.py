"""Which panels are on screen and where, and which of them is focused."""

from collections import Counter
from collections.abc import Callable, Iterator

import msgspec
from textual.geometry import Region

from canvas.app import layout
from canvas.app.board import Board
from canvas.app.connection import Connection
from canvas.app.panels import Panels
from canvas.commands.table import LAYOUTS
from canvas.protocol.operations import SaveLayout
from canvas.protocol.views import Line
from widgets.empty import empty_rows
from widgets.look import Look
from widgets.panel import Panel
from widgets.roster import Member, Roster
from widgets.rows import Placed, Row
from widgets.status_line import hint_row
from widgets.transcript import TranscriptView

_DIALOG_ROWS = 16
"""In a shorter terminal, an agent CLI may leave out part of its dialog, or all of it."""

_EMPTY = "No agent is open here."
_STARTERS = [
    (":spawn", "opens an agent"),
    (":cast", "brings back an earlier one"),
    (":help", "lists the keys and commands"),
]


class Workspace:
    def __init__(
        self, board: Board, hub: Connection, look: Look, changed: Callable[[], None]
    ) -> None:
        self.look = look
        self.area = Region()
        self.arrangement = layout.Arrangement()
        self.plan = layout.Plan({}, [], Region())
        self.panels = Panels(board, hub, self.arrange)
        self.roster = Roster()
        self.resizing = False
        """A border is being dragged."""
        self.drop_target: int | None = None
        """The panel that a dragged header is over."""
        self._board, self._hub, self.changed = board, hub, changed
        self._saving = 0
        self._own_transcript = TranscriptView(look)

    @property
    def focused(self) -> Panel | None:
        focus = self.arrangement.focus
        return None if focus is None else self.panels.get(focus)

    def open_project(self) -> None:
        self.panels.start_over()
        self._own_transcript = TranscriptView(self.look)
        self.arrangement = self._stored()

    def adopt_stored(self) -> None:
        """Follow another window's layout. The focus and the zoom stay this window's own."""
        if not self._saving and self._board.project.layout:
            mine, stored = self.arrangement, self._stored()
            mine.name, mine.shares = stored.name, stored.shares
            mine.order = stored.order or mine.order

    def match_board(self) -> None:
        self.panels.match_board(self.look)
        mine = self.arrangement
        order = list(dict.fromkeys(a for a in (*mine.order, *self.panels) if a in self.panels))
        if mine.focus not in order:
            place = mine.order.index(mine.focus) if mine.focus in mine.order else 0
            mine.focus = order[max(0, min(place, len(order)) - 1)] if order else None
            mine.zoom = False
        mine.order = order
        self.arrange()

    def take_lines(self, lines: list[Line]) -> None:
        for line in lines:
            if line.agent is None and line.project == self._board.project.id:
                self._own_transcript.add(self._board.entry(line))
            elif line.agent is not None and line.agent in self.panels:
                self.panels[line.agent].transcript.add(self._board.entry(line))
        self.arrange()  # A panel's first line makes room for its transcript.

    def arrange(self) -> None:
        self._place(self.arrangement)
        if self._may_hide_a_dialog():  # Enter would answer a question that the person cannot read.
            self._place(msgspec.structs.replace(self.arrangement, zoom=True), with_transcript=False)
        self.changed()

    def _place(self, arrangement: layout.Arrangement, with_transcript: bool = True) -> None:
        self.plan = layout.plan(arrangement, arrangement.order, self.area)
        for agent, region in self.plan.panels.items():
            self.panels[agent].place(region, self.look, with_transcript)

    def _may_hide_a_dialog(self) -> bool:
        panel, agent = self.focused, self._board.agents.get(self.arrangement.focus or 0)
        return bool(panel and agent and agent.dialog and panel.terminal_size[1] < _DIALOG_ROWS)

    def focus(self, agent: int) -> None:
        mine = self.arrangement
        if agent in self.panels and agent != mine.focus:
            if left := self.focused:
                left.terminal.selection = left.transcript.selection = None
            mine.focus = agent
            if agent not in self.plan.panels:
                mine.guest = agent
            self.save()

    def choose(self, name: str) -> None:
        """Lay out afresh. In `main`, the large panel goes to whoever leads the most colleagues."""
        mine = self.arrangement
        mine.name, mine.zoom, mine.shares = name, False, {}
        if name == "main" and mine.order:
            agents = self._board.agents
            led = Counter(agent.parent for agent in self._board.here())
            lead = max(mine.order, key=lambda agent: led[agents[agent].name])
            mine.order.sort(key=lambda a: (a != lead, agents[a].parent != agents[lead].name))
        self.save()

    def swap(self, one: int, other: int) -> None:
        mine = self.arrangement
        exchange = {one: other, other: one}
        mine.order = [exchange.get(agent, agent) for agent in mine.order]
        if mine.guest is not None:
            mine.guest = exchange.get(mine.guest, mine.guest)
        self.save()

    def save(self) -> None:
        self.arrange()
        self._saving += 1
        self._hub.background(self._store(SaveLayout(msgspec.to_builtins(self.arrangement))))

    def agent_at(self, x: int, y: int) -> int | None:
        return next((a for a, region in self.plan.panels.items() if region.contains(x, y)), None)

    def rows(self, typing: bool) -> Iterator[Placed]:
        """Everything in the area. `typing`: the focused terminal has the keyboard."""
        mine = self.arrangement
        if not self.panels:
            yield from empty_rows(_EMPTY, _STARTERS, self._own_transcript, self.area, self.look)
        elif not self.plan.panels:
            yield from empty_rows("Too small", [], TranscriptView(self.look), self.area, self.look)
        members = []
        for number, agent in enumerate(mine.order, 1):
            panel, on_screen = self.panels[agent], agent in self.plan.panels
            parent = self._board.agents[agent].parent
            members.append(Member(agent, number, panel.header, parent, on_screen))
            if on_screen:
                focused = agent in (mine.focus, self.drop_target)
                tip = self._tip(agent, panel)
                yield from panel.rows(number, focused, typing and agent == mine.focus, tip)
        self.roster.show(members, self.plan.roster, mine.focus)
        yield from self.roster.rows(self.look)

    def _tip(self, agent: int, panel: Panel) -> Row:
        hints = []
        if agent == self.drop_target:
            hints = [("Release", "to swap with this panel")]
        elif not self._board.agents[agent].active and panel.header.state in ("exited", "failed"):
            name = panel.header.name
            hints = [(f":recall {name}", "restarts"), (f":dismiss {name}", "closes")]
        elif len(self.panels) == 1:
            hints = [(":spawn", "in the bar adds an agent"), (":help", "explains the rest")]
        elif self.arrangement.zoom:
            hints = [(":zoom", "brings the others back")]
        return hint_row(hints, panel.region.width - 6, self.look)

    def _stored(self) -> layout.Arrangement:
        """One that another version saved in another shape is not worth an error."""
        try:
            stored = msgspec.convert(self._board.project.layout, layout.Arrangement)
        except msgspec.ValidationError:
            return layout.Arrangement()
        return stored if stored.name in LAYOUTS else layout.Arrangement()

    async def _store(self, operation: SaveLayout) -> None:
        await self._hub.call(operation)
        self._saving -= 1
