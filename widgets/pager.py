"""Long text that scrolls. It wraps, so no part of a line lies out of sight to one side."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from textual.content import Content
from textual.geometry import Size

from widgets.rows import wrap
from widgets.scroller import BAR_WIDTH, Scroller


class Block(NamedTuple):
    """Plain text of any length in one style, or a single row of Content, which is not wrapped."""

    text: str | Content
    style: str = ""
    margin: Content = Content()
    """Begins every row."""
    label: Content | None = None
    """Begins the first row instead, and is as wide."""


def quoted(text: str, colour: str = "$line", style: str = "") -> Block:
    """Someone else's words. Each row carries a bar, so none can pass for one of Canvas's own."""
    return Block(text, style, Content.styled("┃ ", colour))


class Pager(Scroller):
    def __init__(self, blocks: Sequence[Block] = ()) -> None:
        super().__init__()
        self._blocks = blocks
        self._width = 0
        self._rows: list[Sequence[str | Content]] = []
        self._starts = [0]

    def fill(self, blocks: Sequence[Block], top: int = 0) -> None:
        self._blocks = blocks
        self._width = 0
        self.show_from(top)

    def press(self, key: str) -> bool:
        steps = {"up": -1, "down": 1, "pageup": -self.page, "pagedown": self.page}
        steps |= {"home": -self.count(), "end": self.count()}
        if key in steps:
            self.show_from(self.top + steps[key])
        return key in steps

    def _lay_out(self, width: int) -> None:
        if width in (0, self._width):
            return
        self._width = width
        self._rows = [
            wrap(text, max(width - BAR_WIDTH - margin.cell_length, 2))
            if isinstance(text, str)
            else [text]
            for text, _, margin, _ in self._blocks
        ]
        self._starts = [0, *accumulate(map(len, self._rows))]

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        self._lay_out(width)
        return self._starts[-1]

    def count(self) -> int:
        self._lay_out(self.size.width)
        return self._starts[-1]

    def row(self, index: int, width: int) -> Content:
        at = bisect_right(self._starts, index) - 1
        block, line = self._blocks[at], index - self._starts[at]
        margin = block.label if block.label and line == 0 else block.margin
        return margin + Content.assemble(self._rows[at][line]).stylize_before(block.style)
