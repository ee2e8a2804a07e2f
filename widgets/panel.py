"""One agent on screen: a frame with its header, around its terminal and its transcript."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from textual.geometry import Region

from widgets.header import Header, edges
from widgets.look import Look
from widgets.rows import Placed, Row, spread
from widgets.scrollback import Scrollback
from widgets.terminal_view import TerminalView
from widgets.transcript import TranscriptView


class _Box(NamedTuple):
    rule: str
    side: str
    top: str
    middle: str
    bottom: str


# The line itself tells who has the keyboard and who needs you, whatever the colours.
_PLAIN = _Box("─", "│", "╭╮", "├┤", "╰╯")
_TYPING = _Box("━", "┃", "┏┓", "┠┨", "┗┛")
_CALLING = _Box("═", "║", "╔╗", "╟╢", "╚╝")
LEAST_TERMINAL = 8
"""Rows. With fewer, an agent CLI cuts its input box off, and nothing can safely be typed there."""


class Panel:
    def __init__(self, header: Header, look: Look) -> None:
        self.header = header
        self.terminal = TerminalView()
        self.transcript = TranscriptView(look)
        self.expanded = False
        self.region = self.terminal_region = self.transcript_region = Region()
        self.terminal_size = (0, 0)
        """What the program is told. An expanded transcript covers rows, and takes none away."""
        self.links: list[tuple[Region, int]] = []
        """Where a click leads to another agent."""
        self._look = look
        self._side = (_PLAIN.side, look.border)

    def place(self, region: Region, look: Look, with_transcript: bool = True) -> None:
        self.region, self._look = region, look
        x, y, width, height = region.x + 1, region.y + 1, region.width - 2, region.height - 2
        roomy = height >= 6
        digest = min(max((height - 2) // 4, 1), 6) + 1 if self.transcript.entries and roomy else 0
        digest = min(digest, max(height - LEAST_TERMINAL, 2)) if with_transcript else 0
        taken = max(height * 3 // 4, digest) if self.expanded and roomy else digest
        self.terminal_size = (width, height - digest)
        self.terminal.width, self.terminal.height = width, height - taken
        self.terminal_region = Region(x, y, width, height - taken)
        self.transcript_region = Region(x, y + height - taken + 1, width, max(taken - 1, 0))
        self.transcript.place(*self.transcript_region.size, look)

    def toggle_transcript(self) -> None:
        self.expanded = not self.expanded
        self.transcript.follow()

    @property
    def scrolled(self) -> Scrollback:
        """What the keyboard scrolls."""
        return self.transcript if self.expanded else self.terminal

    def caret_on_screen(self) -> tuple[int, int]:
        region = self.transcript_region if self.expanded else self.terminal_region
        line, column = self.scrolled.caret
        return region.x + column, region.y + line - self.scrolled.first

    def rows(self, number: int, focused: bool, typing: bool, tip: Row) -> Iterator[Placed]:
        """The whole panel. `tip` goes in its lower edge."""
        look, (x, y, width, height) = self._look, self.region
        calling = self.header.state == "needs-you"
        box = _TYPING if typing else _CALLING if calling else _PLAIN
        ink = look.warning if calling else look.accent if focused else look.border
        self._side = (box.side, ink)
        if newer := self.terminal.live - self.terminal.first:
            tip = [(f"↓ {newer:,} newer line{'s' * (newer > 1)}", look.accent)]

        self.links = []
        upper, lower = edges(self.header, number, tip, width - 2, (box.rule, ink), look)
        for edge, corners, at in ((upper, box.top, y), (lower, box.bottom, y + height - 1)):
            yield x, at, [(corners[0], ink), *edge.row, (corners[1], ink)]
            self.links += [(Region(x + 1 + s.start, at, len(s), 1), to) for s, to in edge.links]
        yield from self.terminal_rows(range(self.terminal.height))
        if self.transcript_region.height:
            label = [("─", look.border), (" transcript ", look.muted)]
            handle = [(" ▾ less " if self.expanded else " ▴ more ", look.muted), ("─", look.border)]
            divider = spread(label, handle, width - 2, "─", look.border)
            top = self.transcript_region.y
            yield x, top - 1, [(box.middle[0], ink), *divider, (box.middle[1], ink)]
            if self.expanded:
                yield from self._framed(self.transcript, top, range(self.transcript.height))
            else:
                for at, row in enumerate(self.transcript.digest(), top):
                    yield x, at, [self._side, *row, self._side]

    def terminal_rows(self, heights: Iterable[int]) -> Iterator[Placed]:
        return self._framed(self.terminal, self.terminal_region.y, heights)

    def _framed(self, view: Scrollback, top: int, heights: Iterable[int]) -> Iterator[Placed]:
        thumb, side = view.thumb(), self._side
        selected = self._look.alert if view.found else self._look.selection
        for y in heights:
            if (row := view.shown(y, selected)) is not None:
                right = ("█", self._look.accent) if y in thumb else side
                yield self.region.x, top + y, [side, *row, right]
