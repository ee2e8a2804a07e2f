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

_BYTE = rb"(?:1?[0-9]{1,2}|2[0-4][0-9]|25[0-5])"
_STYLE = re.compile(rb"(\x1b\[(?:([34]8);2;%b;%b;%bm|[0-9;:]{0,99}+m))" % (_BYTE, _BYTE, _BYTE))
"""An SGR sequence, and which colour it sets if all that it does is to set one by RGB."""
_STYLE_IN_TEXT = re.compile(r"\x1b\[[0-9;:]*+m")
_STYLE_OR_ERASE = re.compile(rb"\x1b\[[0-9;:]{0,99}+[mK]")
_UNFINISHED = re.compile(rb"\x1b(?:\[[0-9;:]*)?\Z")
_NOT_CONTROLS = bytes(range(0x20, 0x7F)) + bytes(range(0x80, 0x100))
_NEEDS_DRAWING = re.compile("[\t\r\x1b\u200d\ufe0f]").search
_SMALL_PAGE = 4096
_LONGEST_LINE = 16 * 1024
_MOST_BYTES_PER_ROW = 1024
"""Output that mostly overwrites itself is drawn, so that history stays small."""


class RawPage(Page):
    """Whole lines of output, with the pen that they start with."""

    def __init__(self, data: bytes, columns: int, count: int, pen: int) -> None:
        super().__init__(data, columns, count)
        self.pen = pen

    def written(self) -> list[Line]:
        return _Paper.print(self.data, self._written_columns, self.pen)

    def _text(self) -> str:
        """Without styles, and with tabs as blanks if their places are plain to see."""
        text = _unstyled(self.data)
        if "\t" in text and text.isascii():
            spaced = text.expandtabs()
            if max(map(len, spaced.split("\r\n"))) <= self._written_columns:
                return spaced
        return text

    def outline(self) -> list[str]:
        cells = [_cells(line) for line in self._text().split("\r\n")[:-1]]
        lines = [line.rstrip(" ") for line in cells if line is not None]
        return lines if len(lines) == self.data.count(b"\n") else super().outline()

    def pieces(self) -> list[tuple[str, bool]]:
        text = self._text()
        if MARK in to_cells(text.replace("\r\n", "")):
            return super().pieces()
        return [(text[:-2].replace("\r\n", "\n"), False)]


class _Paper(Device):
    """A screen of one row, which keeps all that scrolls off it."""

    rows: list[Line]

    @classmethod
    def print(cls, data: bytes, columns: int, pen: int = 0) -> list[Line]:
        paper = cls(columns, 1, 0)
        paper.rows, paper.pen, paper.grid[0].fill = [], pen, pen & BACKGROUND
        Stream(paper).feed(data.decode(errors="replace"))
        return paper.rows

    def _scroll(self, fill: int) -> None:
        self.rows.append(self.grid[0])
        self.grid[0] = Line(fill)


def _unstyled(data: bytes) -> str:
    return _STYLE_IN_TEXT.sub("", data.decode(errors="replace"))


def _cells(line: str) -> str | None:
    """The cells of a line, if they can be told without drawing it."""
    cells = to_cells(line)
    return None if _NEEDS_DRAWING(line) or f" {MARK}" in cells else cells.replace(MARK, "")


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
    for line, plain in zip(data.split(b"\n"), lines, strict=True):
        if len(plain) > columns and max(map(len, plain.split(b"\r"))) > columns:
            rows += _count_wraps(line, columns)
    return rows


def _count_wraps(line: bytes, columns: int) -> int:
    text = _unstyled(line.removesuffix(b"\r"))
    if (cells := _cells(text)) is not None:
        return count_rows([cells], columns) - 1
    # A mark widens its character by one cell at most.
    if "\t" not in text and len(to_cells(text)) <= columns:
        return 0
    return len(_Paper.print(line + b"\n", columns)) - 1


def _pen_after(data: bytes, pen: int) -> int:
    start = max(0, data.rfind(b"\x1b[0m"), data.rfind(b"\x1b[m", -256))
    last_uses: dict[bytes, bytes] = {}
    for sequence, colour in reversed(_STYLE.findall(data, start)):
        last_uses.setdefault(colour or sequence, sequence)
    for sequence in reversed(last_uses.values()):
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
            pen, self._pen = self._pen, _pen_after(lines, self._pen)
            if self._pages and len(self._pages[-1].data) < _SMALL_PAGE:
                small = self._pages.pop()
                lines, rows, pen = small.data + lines, small.count + rows, small.pen
            self._pages.append(RawPage(lines, self._screen.columns, rows, pen))
            self._shelve()
        self._open_line, self.active = rest, True
        return True

    def settle(self) -> None:
        """Bring the screen up to date."""
        self.active, screen = False, self._screen
        if self._pages:
            self._split_first()
            self._shelve()
            data = b"".join(page.data for page in self._pages)
            rows = screen.grid[:-1] + _Paper.print(data, screen.columns, self._pages[0].pen)
            rows.append(Line(self._pen & BACKGROUND))
            for line in rows[: -screen.lines]:
                screen.history.add(line)
            screen.grid, screen.pen, self._pages = rows[-screen.lines :], self._pen, []
        open_line, self._open_line = self._open_line, b""
        self._draw(open_line)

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
            for line in screen.grid[:-1]:
                screen.history.add(line)
            del screen.grid[:-1]
            screen.history.add_page(pages.pop(0))
