"""The rows that have scrolled off the screen, kept in compact pages."""

import copy
import marshal
from abc import ABC, abstractmethod
from array import array
from collections import deque
from collections.abc import Callable, Iterator

from canvas.terminal.cells import count_rows, has_pairs
from canvas.terminal.line import Line
from canvas.terminal.reflow import outline, reflow

PAGE_ROWS = 128
_LONGEST_PAGE = 16 * PAGE_ROWS
"""A page ends with a printed line, so that it can be reflowed alone, unless it grows this long."""


class Page(ABC):
    """Rows in a compact form. `count` is their number at the width they were last fitted to."""

    runs_on = False
    """Whether the last row is wrapped into the next page."""

    def __init__(self, data: bytes, columns: int, count: int) -> None:
        self.data = data
        self.count = count
        self._written_columns = self._columns = columns
        self._refitted = False
        self._lengths: array[int] | None = None
        """Of the printed lines, once they are known to have no wide characters or flags."""

    @abstractmethod
    def written(self) -> list[Line]:
        """The rows at the width at which they were written."""

    def outline(self) -> list[str]:
        """The cells of each printed line, without its trailing blanks."""
        return outline(self.written())

    def fit(self, columns: int) -> None:
        self._columns, self._refitted = columns, True
        if self._lengths is not None:
            self.count = sum([(size - 1) // columns + 1 or 1 for size in self._lengths])
        else:
            lines = self.outline()
            self.count = count_rows(lines, columns)
            if not has_pairs("".join(lines)):
                self._lengths = array("I", map(len, lines))

    def pieces(self) -> list[tuple[str, bool]]:
        """The plain text, as `join_text` takes it."""
        return [(line.text(), line.wrapped) for line in self.written()]

    def as_it_is(self) -> "Page":
        """The page at its present width, whatever it is fitted to later."""
        return copy.copy(self)

    def lines(self) -> list[Line]:
        lines = self.written()
        return reflow(lines, self._columns) if self._refitted else lines


class PackedPage(Page):
    def __init__(self, lines: list[Line], columns: int) -> None:
        rows = [(line.cells, line.starts, line.styles, line.fill, line.wrapped) for line in lines]
        super().__init__(marshal.dumps(rows), columns, len(lines))
        self.runs_on = bool(lines) and lines[-1].wrapped

    def written(self) -> list[Line]:
        lines = []
        for row in marshal.loads(self.data):
            line = Line()
            line.cells, line.starts, line.styles, line.fill, line.wrapped = row
            lines.append(line)
        return lines


class History:
    """Rows are numbered from the terminal's first; `end` is the number of the screen's top row."""

    def __init__(self, columns: int, limit: int) -> None:
        self.columns = columns
        self.limit = limit
        self.on_page: Callable[[int, Page], None] | None = None
        """Told of each new page and the number of its first row, whatever the limit."""
        self._pages: deque[Page] = deque()
        self._recent: list[Line] = []
        self._pages_start = self._pages_end = 0
        self._opened: tuple[Page, list[Line]] | None = None

    @property
    def end(self) -> int:
        return self._pages_end + len(self._recent)

    @property
    def oldest(self) -> int:
        return max(self._pages_start, self.end - self.limit)

    def add(self, line: Line) -> None:
        recent = self._recent
        recent.append(line)
        if len(recent) >= PAGE_ROWS and (not line.wrapped or len(recent) >= _LONGEST_PAGE):
            self.pack()

    def pack(self) -> None:
        """Make a page of the rows that are not in one yet."""
        if self._recent:
            lines, self._recent = self._recent, []
            self.add_page(PackedPage(lines, self.columns))

    def add_page(self, page: Page) -> None:
        self.pack()
        if self.on_page:
            self.on_page(self._pages_end, page)
        self._pages.append(page)
        self._pages_end += page.count
        while self._pages and self._pages_start + self._pages[0].count <= self.oldest:
            self._pages_start += self._pages.popleft().count

    def last(self) -> Line | None:
        if self.end == self.oldest:
            return None
        if not self._recent:
            self._recent = self._pages.pop().lines()
            self._pages_end -= len(self._recent)
        return self._recent[-1]

    def pop(self) -> Line | None:
        """Take the newest row back."""
        return self.last() and self._recent.pop().within(self.columns)

    def clear(self) -> None:
        self.pack()
        self._pages.clear()
        self._pages_start = self._pages_end
        self._opened = None

    def fit(self, columns: int) -> None:
        """Change the width. Rows are only counted here, and wrapped when they are read."""
        self._recent = reflow(self._recent, columns)
        self.columns = columns
        self._opened = None
        for page in self._pages:
            page.fit(columns)
        self._pages_end = self._pages_start + sum(page.count for page in self._pages)

    def pages(self) -> Iterator[tuple[int, Page]]:
        """Each page, after the number of its first row."""
        number = self._pages_start
        for page in self._pages:
            yield number, page
            number += page.count

    def read(self, start: int, end: int) -> list[Line]:
        """The rows from `start` up to `end`, as far as they are kept."""
        start, lines = max(start, self.oldest), []
        for number, page in self.pages():
            if number < end and number + page.count > start:
                if self._opened is None or self._opened[0] is not page:
                    self._opened = page, page.lines()
                lines += self._opened[1][max(0, start - number) : end - number]
        offset = self._pages_end
        lines += self._recent[max(0, start - offset) : max(0, end - offset)]
        return [line.within(self.columns) for line in lines]
