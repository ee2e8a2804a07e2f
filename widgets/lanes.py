"""A picture of teamwork: a lane for each agent, and the messages that passed between lanes."""

import time
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from textual import events
from textual.content import Content
from textual.geometry import Size
from textual.message import Message

from widgets.scroller import BAR_WIDTH, Scroller, fit

_NAME_WIDTH = 13
_TICK_WIDTH = 16

Cell = tuple[str, str]
"""A character and its style."""


class Stretch(NamedTuple):
    start: float
    end: float
    cell: Cell


class Lane(NamedTuple):
    name: str
    colour: str
    stretches: Sequence[Stretch]


class Arrow(NamedTuple):
    source: int
    target: int
    time: float
    answer: bool


class Lanes(Scroller):
    """The top row in view tells the time. Long gaps are squeezed, so a night's pause hides no work;
    what is still too wide pans to the selected arrow."""

    class Picked(Message):
        def __init__(self, arrow: int) -> None:
            super().__init__()
            self.arrow = arrow

    def __init__(self) -> None:
        super().__init__()
        self._left = 0
        self.fill((), (), 0)

    def fill(self, lanes: Sequence[Lane], arrows: Sequence[Arrow], now: float) -> None:
        self._lanes, self._arrows = lanes, arrows
        self._selected: int | None = None
        edges = (edge for lane in lanes for part in lane.stretches for edge in part[:2])
        self._times = sorted({now, *edges, *(arrow.time for arrow in arrows)})
        # A column for each arrow at least, so that no two cover each other.
        marked = {arrow.time for arrow in arrows}
        self._own = [0, *accumulate(2 * (moment in marked) for moment in self._times[1:])]
        self._share = [0.0, *accumulate((b - a) ** 0.5 for a, b in pairwise(self._times))]
        self._columns: dict[float, int] = {}
        self._room = 0
        self.refresh(layout=True)

    def select(self, arrow: int, reveal: bool) -> None:
        self._selected = arrow
        if reveal:
            source, target = (2 * lane + 2 for lane in self._arrows[arrow][:2])
            top = max(min(self.top, source - 2), source - self.page)
            self.show_from(max(min(top, target - 2), target - self.page))

    def count(self) -> int:
        return 2 * len(self._lanes) + 1

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return self.count()

    def _lay_out(self) -> None:
        room = max(self.size.width - BAR_WIDTH - _NAME_WIDTH, 1)
        if room != self._room:
            self._room = room
            needed = self._own[-1]
            spare = room - 1 - needed if needed < room * 0.75 else needed // 2
            scale = spare / (self._share[-1] or 1)
            self._columns = {
                moment: own + int(share * scale)
                for moment, own, share in zip(self._times, self._own, self._share, strict=True)
            }
        last = max(self._columns[self._times[-1]] + 1 - room, 0)
        self._left = min(self._left, last)
        if self._selected is None:
            self._left = last
        elif not 0 <= (at := self._columns[self._arrows[self._selected].time]) - self._left < room:
            self._left = max(min(at - room // 2, last), 0)

    def _column(self, moment: float) -> int:
        return self._columns[moment] - self._left

    def _axis(self) -> Content:
        text = ""
        for column in range(0, self._room - 9, _TICK_WIDTH):
            at = min(bisect_left(self._times, column, key=self._column), len(self._times) - 1)
            start = self._column(self._times[at])
            if len(text) <= start < self._room - 9:
                clock = time.strftime("%H:%M:%S", time.localtime(self._times[at]))
                text = f"{text.ljust(start)}╷{clock} "
        return Content.styled(("‹" if self._left else "").ljust(_NAME_WIDTH) + text, "$muted")

    def row(self, index: int, width: int) -> Content:
        self._lay_out()
        if index == self.top:
            return self._axis()
        cells: list[Cell] = [(" ", "")] * self._room
        name = Content()
        if index % 2 == 0:
            lane = self._lanes[index // 2 - 1]
            name = Content.styled(lane.name, f"bold {lane.colour}")
            for part in lane.stretches:
                start = self._column(part.start)
                end = min(max(self._column(part.end), start + 1), self._room)
                for column in range(max(start, 0), end):
                    cells[column] = part.cell
        selected = [] if self._selected is None else [self._selected]
        for number in (*range(len(self._arrows)), *selected):
            column = self._column(self._arrows[number].time)
            if 0 <= column < self._room and (cell := self._arrow_cell(number, index)):
                cells[column] = cell
        return Content.assemble(fit(name, _NAME_WIDTH - 1), " ", *cells)

    def _arrow_cell(self, number: int, row: int) -> Cell | None:
        arrow = self._arrows[number]
        source, target = 2 * arrow.source + 2, 2 * arrow.target + 2
        if not min(source, target) <= row <= max(source, target):
            return None
        selected = number == self._selected
        style = "bold $foreground" if selected else self._lanes[arrow.source].colour
        if row == target:
            mark = ("△▽" if arrow.answer else "▲▼")[target > source]
        elif row == source:
            mark = "○" if arrow.answer else "●"
        else:
            return ("┃" if selected else "╎" if arrow.answer else "│"), style
        return mark, f"reverse {style}" if selected else style

    def on_click(self, event: events.Click) -> None:
        column, row = event.x - _NAME_WIDTH, self.top + event.y
        if self._arrows and column >= 0 and not self.over_bar(event):

            def distance(number: int) -> tuple[int, bool]:
                across = abs(self._column(self._arrows[number].time) - column)
                return across, self._arrow_cell(number, row) is None

            self.post_message(self.Picked(min(range(len(self._arrows)), key=distance)))
