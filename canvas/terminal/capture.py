"""The plain text that a program prints between two moments."""

from collections import deque

from canvas.terminal.history import History, Page
from canvas.terminal.line import join_text

KEPT_BYTES = 1024 * 1024
"""Of a longer capture, about this much of the start and as much of the end are kept."""

_Part = tuple[Page, int, int]
"""A page, with the row and the column in it where the captured text starts."""


class Capture:
    """Collects pages as they leave the screen, and reads them only when it ends."""

    def __init__(self, history: History, line: int, column: int) -> None:
        self._history = history
        self._head: list[_Part] = []
        self._tail: deque[_Part] = deque()
        self._head_bytes = self._tail_bytes = self._rows_left_out = 0
        self.resume(line, column)

    def resume(self, line: int, column: int) -> None:
        """Take text from this line number and column on."""
        self._line, self._column = line, column
        self._history.on_page = self.take

    def pause(self) -> None:
        self._history.pack()
        self._history.on_page = None

    def column_in(self, line: int) -> int:
        """The first column of a line that is still to be taken."""
        return self._column if line == self._line else 0

    def take(self, number: int, page: Page) -> None:
        """Keep what is new of a page whose first row has this number."""
        if number + page.count <= self._line:
            return
        skipped = self._line - number
        part = page.as_it_is(), max(0, skipped), self._column if skipped >= 0 else 0
        self._line, self._column = number + page.count, 0
        if self._head_bytes < KEPT_BYTES:
            self._head.append(part)
            self._head_bytes += _size(page)
            return
        self._tail.append(part)
        self._tail_bytes += _size(page)
        while self._tail_bytes - _size(self._tail[0][0]) >= KEPT_BYTES:
            dropped = self._tail.popleft()[0]
            self._tail_bytes -= _size(dropped)
            self._rows_left_out += dropped.count

    def text(self) -> str:
        rows = [row for part in self._head for row in _rows(*part)]
        if self._rows_left_out:
            rows[-1] = rows[-1][0], False
            rows.append((f"[… {self._rows_left_out:,} rows of output left out …]", False))
        rows += [row for part in self._tail for row in _rows(*part)]
        return join_text(rows)


def _size(page: Page) -> int:
    """Rows count too, because it takes time to read even an empty one."""
    return len(page.data) + 8 * page.count


def _rows(page: Page, row: int, column: int) -> list[tuple[str, bool]]:
    if row == column == 0:
        return page.pieces()
    lines = page.lines()[row:]
    return [(line.text(0 if y else column), line.wrapped) for y, line in enumerate(lines)]
