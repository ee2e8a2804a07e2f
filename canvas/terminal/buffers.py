"""The main and alternate screens, saved cursors, resizing, and capturing across all of those."""

from typing import NamedTuple

from pyte.charsets import LAT1_MAP

from canvas.terminal.capture import Capture
from canvas.terminal.history import PackedPage
from canvas.terminal.line import Line
from canvas.terminal.reflow import reflow_around
from canvas.terminal.screen import Screen, used_rows


class Saved(NamedTuple):
    x: int = 0
    y: int = 0
    pen: int = 0
    origin: bool = False
    charsets: tuple[int, str, str] = (0, LAT1_MAP, LAT1_MAP)


class Buffers(Screen):
    _capture: Capture | None = None

    def reset(self) -> None:
        super().reset()
        self._saved = {False: Saved(), True: Saved()}
        """What DECSC saved, by whether it was on the alternate screen."""
        self._hidden_grid: list[Line] = []
        self._hidden_cursor = (0, 0)

    def save_cursor(self) -> None:
        charsets = self.charset, self.g0_charset, self.g1_charset
        saved = Saved(self.cursor.x, self.cursor.y, self.pen, self.modes.origin, charsets)
        self._saved[self.modes.alternate_screen] = saved

    def restore_cursor(self) -> None:
        x, y, self.pen, self.modes.origin, charsets = self._saved[self.modes.alternate_screen]
        self.charset, self.g0_charset, self.g1_charset = charsets
        self.cursor.x, self.cursor.y = min(x, self.columns - 1), min(y, self.lines - 1)
        self.note_drawing()

    def use_alternate(self, wanted: bool) -> None:
        if wanted == self.modes.alternate_screen:
            return
        self.modes.alternate_screen = wanted
        if wanted:
            self._hidden_grid, self.grid = self.grid, [Line() for _ in range(self.lines)]
            self._hidden_cursor = self.cursor.x, self.cursor.y
        else:
            self.grid, self._hidden_grid = self._hidden_grid, []
        self.ensure_hbounds()

    def _main(self) -> tuple[list[Line], int, int]:
        """The main screen's rows and cursor, whichever screen is shown."""
        if self.modes.alternate_screen:
            return self._hidden_grid, *self._hidden_cursor
        return self.grid, self.cursor.x, self.cursor.y

    def clear(self) -> None:
        """What is cleared from the main screen stays in history, but not in a capture."""
        if not self.modes.alternate_screen:
            if self._capture:
                self._capture.pause()
            rows = self.grid[: used_rows(self.grid)]
            for line in rows:
                line.wrapped &= line is not rows[-1]
                self.history.add(line)
            if self._capture:
                self._capture.resume(self.history.end, 0)
        super().clear()

    # Capturing

    def start_capture(self) -> None:
        _, x, y = self._main()
        self._capture = Capture(self.history, self.history.end + y, x)

    def end_capture(self) -> str:
        capture, self._capture = self._capture, None
        if capture is None:
            return ""
        grid, _, y = self._main()
        self._pause_capture(capture, grid[: max(y + 1, used_rows(grid))])
        return capture.text()

    def _pause_capture(self, capture: Capture, rows: list[Line]) -> None:
        capture.pause()
        capture.take(self.history.end, PackedPage(rows, self.columns))

    # Resizing

    def resize(self, lines: int | None = None, columns: int | None = None) -> None:
        lines, columns = lines or self.lines, columns or self.columns
        if (lines, columns) == (self.lines, self.columns):
            return
        grid, x, y = self._main()
        if self._capture:
            self._pause_capture(self._capture, grid[:y])
            uncaptured = x - self._capture.column_in(self.history.end + y)
        grid, new_x, new_y = self._fit_main(grid, x, y, columns, lines)
        if self._capture:
            row, column = divmod(new_x - max(0, uncaptured), columns)
            self._capture.resume(self.history.end + new_y + row, column)
        if self._saved[False][:2] == (x, y):
            self._saved[False] = self._saved[False]._replace(x=new_x, y=new_y)
        if self.modes.alternate_screen:
            self._hidden_grid, self._hidden_cursor = grid, (new_x, new_y)
            self._crop(columns, lines)
        else:
            self.grid, self.cursor.x, self.cursor.y = grid, new_x, new_y
        self.tabstops |= {stop for stop in range(8, columns, 8) if stop >= self.columns}
        self.columns, self.lines = columns, lines
        self.top, self.bottom = 0, lines - 1
        self.note_drawing()

    def _fit_main(
        self, grid: list[Line], x: int, y: int, columns: int, lines: int
    ) -> tuple[list[Line], int, int]:
        history = self.history
        rows = grid[: max(y + 1, used_rows(grid))]
        was_full = len(rows) == self.lines
        if columns != self.columns:
            # A line that starts in history is wrapped as a whole.
            above = []
            while (line := history.last()) and line.wrapped:
                above.append(line)
                history.pop()
            rows, x, y = reflow_around(above[::-1] + rows, columns, x, y + len(above))
            history.fit(columns)
        while was_full and len(rows) < lines and (line := history.pop()):
            rows.insert(0, line)
            y += 1
        surplus = min(max(0, len(rows) - lines), y)
        for line in rows[:surplus]:
            history.add(line)
        rows = rows[surplus : surplus + lines]
        return rows + [Line() for _ in range(lines - len(rows))], x, y - surplus

    def _crop(self, columns: int, lines: int) -> None:
        """Fit the alternate screen, which its program will draw again."""
        surplus = max(0, self.cursor.y + 1 - lines)
        rows = self.grid[surplus : surplus + lines]
        for line in rows:
            line.erase_from(columns, line.fill)
        self.grid = rows + [Line() for _ in range(lines - len(rows))]
        self.cursor.x, self.cursor.y = min(self.cursor.x, columns - 1), self.cursor.y - surplus
