"""One row of a terminal: its cells and the runs of style over them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator

from canvas.protocol.screen import Row
from canvas.terminal.cells import JOINER, TAIL
from canvas.terminal.styles import Style, describe, unpack


class Line:
    """`styles[i]` holds from cell `starts[i]` to the next start.

    `cells` ends where the text does; blanks in the style `fill` follow. `wrapped` says that
    the text goes on in the next row.
    """

    __slots__ = ("cells", "fill", "rendered", "starts", "styles", "wrapped")

    def __init__(self, fill: int = 0) -> None:
        self.cells = ""
        self.starts: list[int] = []
        self.styles: list[Style] = []
        self.fill = fill
        self.wrapped = False
        self.rendered: Row | None = None

    def write(self, x: int, cells: str, starts: list[int], styles: list[Style]) -> None:
        """Put cells at column `x`. `starts` count from the row's first column."""
        self.rendered = None
        old = self.cells
        size = len(old)
        if x >= size:
            if x > size:
                self._pad(x)
            self.cells += cells
            self.starts += starts
            self.styles += styles
            return
        end = x + len(cells)
        if TAIL in old:
            self._split(x)
            self._split(end)
            old = self.cells
        first = bisect_left(self.starts, x)
        if end >= size:
            self.cells = old[:x] + cells
            self.starts[first:] = starts
            self.styles[first:] = styles
        else:
            last = bisect_right(self.starts, end)
            self.cells = f"{old[:x]}{cells}{old[end:]}"
            self.starts[first:last] = [*starts, end]
            self.styles[first:last] = [*styles, self.styles[last - 1]]

    def put(self, x: int, cells: str, style: Style) -> None:
        self.write(x, cells, [x], [style])

    def paste(self, x: int, other: "Line") -> None:
        if other.cells:
            self.write(x, other.cells, [start + x for start in other.starts], other.styles)

    def cut(self, start: int, end: int) -> "Line":
        """A copy of some columns, with a blank for each half of a wide character."""
        part = Line()
        if cells := self.cells[start:end]:
            first, last = bisect_right(self.starts, start), bisect_left(self.starts, end)
            part.cells = cells
            part.starts = [0, *(x - start for x in self.starts[first:last])]
            part.styles = self.styles[first - 1 : last]
            if cells[0] == TAIL:
                part.cells = " " + cells[1:]
            if self.cells[end : end + 1] == TAIL:
                part.put(len(cells) - 1, " ", 0)
        return part

    def within(self, columns: int) -> "Line":
        """The row itself, or a copy without the blanks that lie past the width."""
        if len(self.cells) <= columns:
            return self
        part = self.cut(0, columns)
        part.fill = self.fill
        return part

    def erase_from(self, x: int, fill: int) -> None:
        if x < len(self.cells):
            if self.cells[x] == TAIL:
                self._split(x)
            first = bisect_left(self.starts, x)
            self.cells = self.cells[:x]
            del self.starts[first:], self.styles[first:]
        elif fill != self.fill and x > len(self.cells):
            self._pad(x)
        self.fill = fill
        self.wrapped = False
        self.rendered = None

    def erase(self, start: int, end: int, fill: int) -> None:
        if end >= len(self.cells) and fill == self.fill:
            self.erase_from(start, fill)
        else:
            self.put(start, " " * (end - start), fill)

    def style_at(self, x: int) -> Style:
        return self.styles[bisect_right(self.starts, x) - 1]

    def text_end(self) -> int:
        """The column at which the trailing blanks start. One that carries a mark is text."""
        end = len(self.cells.rstrip(" "))
        if end < len(self.cells) and tuple in map(type, self.styles):
            return next(
                (x for x in range(len(self.cells), end, -1) if unpack(self.style_at(x - 1))[2]), end
            )
        return end

    def text(self, start: int = 0, end: int | None = None) -> str:
        """The plain text of some columns."""
        if start or end is not None:
            start -= self.cells[start : start + 1] == TAIL
            end = len(self.cells) if end is None else end + (self.cells[end : end + 1] == TAIL)
            return self.cut(start, end).text()
        if tuple in map(type, self.styles):
            return "".join(_marked(cells, unpack(style)[2]) for cells, style in self._runs())
        return self.cells.replace(TAIL, "")

    def render(self, columns: int) -> Row:
        """The row as a window gets it. The same list is returned until the row changes."""
        if self.rendered is not None:
            return self.rendered
        row: Row = []
        previous = None
        runs = [*self._runs(), (" " * (columns - len(self.cells)), self.fill)]
        for cells, style in runs:
            if isinstance(style, int):
                text, name = cells.replace(TAIL, ""), describe(style)
            else:
                attributes, link, marks = style
                # A joiner with nothing to join would take in the next cell's character.
                text = _marked(cells, marks.rstrip(JOINER))
                name = f"{describe(attributes)}\0{link}" if link else describe(attributes)
            if name == previous:
                row[-1] = (row[-1][0] + text, name)
            elif text:
                row.append((text, name))
                previous = name
        self.rendered = row
        return row

    def _runs(self) -> Iterator[tuple[str, Style]]:
        pieces = map(slice, self.starts, [*self.starts[1:], None])
        return zip(map(self.cells.__getitem__, pieces), self.styles, strict=True)

    def _pad(self, size: int) -> None:
        self.starts.append(len(self.cells))
        self.styles.append(self.fill)
        self.cells = self.cells.ljust(size)

    def _split(self, x: int) -> None:
        """Blank the wide character that lies across the start of column `x`, if there is one."""
        if self.cells[x : x + 1] == TAIL:
            self.cells = f"{self.cells[:x]} {self.cells[x + 1 :]}"
            self.put(x - 1, "  ", 0)


def _marked(cells: str, marks: str) -> str:
    return marks.join(cells.replace(TAIL, "")) + marks if cells != TAIL else ""


def join_text(pieces: Iterable[tuple[str, bool]]) -> str:
    """Rows of (text, wrapped) as text: wrapped rows are joined, and lines lose trailing blanks."""
    text = "".join(text if wrapped else text + "\n" for text, wrapped in pieces)
    return "\n".join(line.rstrip(" ") for line in text.removesuffix("\n").split("\n"))
