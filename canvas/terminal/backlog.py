"""Scrolling output that is kept as the bytes it came in, and drawn only if someone looks.

Text, colours, tabs, carriage returns and erasures within a line cannot reach back to earlier
lines. So of a flood of those, only the last screenful has to be drawn. The rest is counted
and goes into history as it is.
"""

import re
from collections.abc import Callable

from canvas.terminal.cells import MARK, count_rows, to_cells
from canvas.terminal.device import Device
from canvas.terminal.history import Page
from canvas.terminal.line import Line
from canvas.terminal.stream import Stream, restyle
from canvas.terminal.styles import BACKGROUND

_STYLE = re.compile(rb"\x1b\[[0-9;:]{0,99}+m")
_STYLE_OR_ERASE = re.compile(rb"\x1b\[[0-9;:]{0,99}+[mK]")
_UNFINISHED = re.compile(rb"\x1b(?:\[[0-9;:]*)?\Z")
_NOT_CONTROLS = bytes(range(0x20, 0x7F)) + bytes(range(0x80, 0x100))
_LONGEST_LINE = 16 * 1024
_MOST_BYTES_PER_ROW = 1024
"""Output that mostly overwrites itself is drawn, so that history stays small."""


class RawPage(Page):
    """Whole lines of output, with the pen that they start with."""

    def __init__(self, data: bytes, columns: int, count: int, pen: int) -> None:
        super().__init__(data, columns, count)
        self.pen = pen

    def written(self) -> list[Line]:
        return _draw(self.data, self._written_columns, self._written_count, self.pen)

    def outline(self) -> list[str]:
        text = _STYLE.sub(b"", self.data).decode(errors="replace")
        lines = [to_cells(line).rstrip(" ") for line in text.split("\r\n")[:-1]]
        # Controls that are left, such as tabs, show as marks too: only drawing can place them.
        return super().outline() if MARK in "".join(lines) else lines


def _draw(data: bytes, columns: int, most_rows: int, pen: int) -> list[Line]:
    screen = Device(columns, most_rows + 1, 0)
    screen.pen, screen.grid[0].fill = pen, pen & BACKGROUND
    # One row high, so that each row is made by scrolling, as it would have been.
    screen.bottom = 0
    lines: list[Line] = []
    screen.history.add = lines.append  # type: ignore[method-assign, assignment]
    Stream(screen).feed(data.decode(errors="replace"))
    return lines


def _count_rows(data: bytes, columns: int) -> int | None:
    """The rows that whole lines take, or None if they do more than scrolling output may."""
    text = _STYLE_OR_ERASE.sub(b"", data) if b"\x1b" in data else data
    controls = text.translate(None, _NOT_CONTROLS)
    if controls.translate(None, b"\r\n\t"):
        return None
    lines = (text.expandtabs() if b"\t" in controls else text).split(b"\r\n")
    rows = len(lines) - 1
    if controls.count(b"\n") != rows:
        return None
    # No character takes more cells than bytes.
    if max(map(len, lines)) <= columns:
        return rows
    if len(controls) == 2 * rows and text.isascii():
        return rows + sum([(size - 1) // columns for size in map(len, lines) if size > columns])
    for line in text.split(b"\r\n"):
        if len(line.expandtabs()) > columns:
            rows += _count_wraps(line, columns)
    return rows


def _count_wraps(line: bytes, columns: int) -> int:
    if max(map(len, line.expandtabs().split(b"\r"))) <= columns:
        return 0
    cells = to_cells(line.decode(errors="replace"))
    if MARK in cells:
        return len(_draw(line + b"\r\n", columns, 0, 0)) - 1
    return count_rows([cells], columns) - 1


def _pen_after(data: bytes, pen: int) -> int:
    start = max(0, data.rfind(b"\x1b[0m"), data.rfind(b"\x1b[m", -256))
    # Only the last use of each sequence counts.
    for sequence in reversed(dict.fromkeys(reversed(_STYLE.findall(data, start)))):
        pen = restyle(pen, sequence.decode())
    return pen


class Backlog:
    """Holds output from a moment when the cursor is at the start of a new bottom row."""

    def __init__(self, screen: Device, draw: Callable[[bytes], None]) -> None:
        self._screen, self._draw = screen, draw
        self._pages: list[RawPage] = []
        self._open_line = b""
        self._pen = 0
        self.active = False

    def can_start(self) -> bool:
        screen = self._screen
        return (
            screen.cursor.y == screen.bottom == screen.lines - 1
            and screen.top == screen.cursor.x == 0
            and screen.plain_columns > 0
            and not screen.modes.alternate_screen
            and not screen.grid[-1].cells
            and screen.grid[-1].fill == screen.pen & BACKGROUND
            and screen.tabstops == set(range(8, screen.columns, 8))
        )

    def take(self, data: bytes) -> bool:
        """Hold the data, if it is all scrolling output."""
        data = self._open_line + data
        end = data.rfind(b"\n") + 1
        lines, rest = data[:end], data[end:]
        shown = _STYLE_OR_ERASE.sub(b"", _UNFINISHED.sub(b"", rest))
        if len(rest) > _LONGEST_LINE or shown.translate(None, _NOT_CONTROLS).strip(b"\r\t"):
            return False
        if not self.active:
            self._pen = self._screen.pen
        if lines:
            rows = _count_rows(lines, self._screen.columns)
            if rows is None or len(lines) > rows * _MOST_BYTES_PER_ROW:
                return False
            self._pages.append(RawPage(lines, self._screen.columns, rows, self._pen))
            self._pen = _pen_after(lines, self._pen)
            self._shelve()
        self._open_line, self.active = rest, True
        return True

    def settle(self) -> None:
        """Bring the screen up to date."""
        self.active = False
        if self._pages:
            self._split_first()
            self._shelve()
        data = b"".join(page.data for page in self._pages) + self._open_line
        self._pages, self._open_line = [], b""
        self._draw(data)

    def _split_first(self) -> None:
        """Part the oldest page where the lines that will be on screen start."""
        page, columns = self._pages[0], self._screen.columns
        wanted = self._screen.lines - sum(later.count for later in self._pages[1:])
        head, *shown = page.data.rsplit(b"\n", wanted + 1)
        if len(shown) > wanted > 0:
            head, tail = page.data[: len(head) + 1], page.data[len(head) + 1 :]
            rows = _count_rows(tail, columns) or 0
            self._pages[:1] = [
                RawPage(head, columns, page.count - rows, page.pen),
                RawPage(tail, columns, rows, _pen_after(head, page.pen)),
            ]

    def _shelve(self) -> None:
        """Move into history the screen and the pages that later ones will have scrolled off."""
        screen, pages = self._screen, self._pages
        while sum([page.count for page in pages[1:]]) >= screen.lines:
            if screen.cursor.y:
                for line in screen.grid[: screen.cursor.y]:
                    screen.history.add(line)
                screen.grid, screen.cursor.y = [Line() for _ in screen.grid], 0
            screen.history.add_page(pages.pop(0))
            screen.pen = pages[0].pen
            screen.grid[0].fill = screen.pen & BACKGROUND
