"""The grid and the cursor: pyte's screen, on rows that are quick to write and to scroll."""

import pyte
from pyte.charsets import LAT1_MAP
from rich.cells import cell_len

from canvas.terminal.cells import JOINER, MARK, TAIL, splits_flag, to_cells
from canvas.terminal.history import History
from canvas.terminal.line import Line
from canvas.terminal.modes import Modes
from canvas.terminal.styles import BACKGROUND, Style, unpack

_MOST_MARKS = 15
_EMOJI_FORM = "\ufe0f"
_FIRST_PICTOGRAPH = "\u2190"


class Screen(pyte.Screen):
    """`lines` is the height, as in pyte. The cursor is at x == columns while a wrap is due."""

    def __init__(self, columns: int, lines: int, scrollback: int) -> None:
        self.history = History(columns, scrollback)
        super().__init__(columns, lines)

    def reset(self) -> None:
        self.modes = Modes()
        self.grid = [Line() for _ in range(self.lines)]
        self.cursor = pyte.screens.Cursor(0, 0)
        self.tabstops = set(range(8, self.columns, 8))
        self.written = ""
        """Ends with the last character that was drawn."""
        self._joining = False
        """Whether a zero-width joiner waits for the next character."""
        self.reset_drawing()

    def reset_drawing(self) -> None:
        self.pen = 0
        self.link = ""
        self.top, self.bottom = 0, self.lines - 1
        self.charset = 0
        self.g0_charset = self.g1_charset = LAT1_MAP
        self.modes.autowrap, self.modes.origin, self.modes.insert = True, False, False
        self.note_drawing()

    def note_drawing(self) -> None:
        """Call after a change to anything that keeps text from being written as it comes."""
        self.glyphs = self.g1_charset if self.charset else self.g0_charset
        special = self.modes.insert or not self.modes.autowrap or self.glyphs is not LAT1_MAP
        self.plain_columns = 0 if special or self.link or self._joining else self.columns
        """Up to this column, text only has to be put into its row."""

    # Text

    def write(self, cells: str, starts: list[int], styles: list[Style]) -> None:
        """Write runs of text that end within `plain_columns`."""
        cursor = self.cursor
        self.grid[cursor.y].write(cursor.x, cells, starts, styles)
        cursor.x += len(cells)
        self.written = cells

    def draw(self, data: str) -> None:
        if self.glyphs is not LAT1_MAP:
            data = data.translate(self.glyphs)
        cells = to_cells(data)
        if MARK not in cells and not self._joining:
            self._draw_cells(cells)
            return
        position = 0
        for index, piece in enumerate(cells.split(MARK)):
            if index:
                self._add_mark(data[position])
                position += 1
            position += len(piece) - piece.count(TAIL)
            if piece and self._joining:
                if piece[0] >= _FIRST_PICTOGRAPH and self._attach(piece[0], JOINER):
                    piece = piece[1:].removeprefix(TAIL)
                self._joining = False
            if piece:
                self._draw_cells(piece)
        self.note_drawing()

    def _draw_cells(self, cells: str, marks: str = "") -> None:
        cursor, columns, modes = self.cursor, self.columns, self.modes
        style: Style = (self.pen, self.link, marks) if self.link or marks else self.pen
        self.written = cells
        position = 0
        while position < len(cells):
            end = position + columns - cursor.x
            end -= cells[end : end + 1] == TAIL
            if end > position:
                piece = cells[position:end]
                if modes.insert:
                    self.insert_characters(len(piece))
                self.grid[cursor.y].put(cursor.x, piece, style)
                cursor.x = min(cursor.x + len(piece), columns - (not modes.autowrap))
                position = end
            elif modes.autowrap:
                self._wrap(cells[position])
            else:
                position += 1 + (cells[position + 1 : position + 2] == TAIL)

    def _wrap(self, following: str) -> None:
        """Go on in the next row, taking along a flag's first letter if its second follows."""
        cursor, last = self.cursor, self.columns - 1
        line, letter = self.grid[cursor.y], None
        if len(line.cells) > last and splits_flag(line.cells, following):
            letter = line.cut(last, self.columns)
            line.erase_from(last, line.fill)
        line.wrapped = True
        cursor.x = 0
        self._next_row(0)
        if letter:
            self.grid[cursor.y].paste(0, letter)
            cursor.x = 1

    def _add_mark(self, mark: str) -> None:
        self._joining = mark >= "\xa0" and self._attach(mark) and mark == JOINER

    def _attach(self, character: str, after: str = "") -> bool:
        """Add to the grapheme before the cursor if it ends in `after`, and widen it if need be."""
        line, end = self.grid[self.cursor.y], self.cursor.x
        if not 0 < end <= len(line.cells) or line.cells[end : end + 1] == TAIL:
            return False
        x = end - 1 - (line.cells[end - 1] == TAIL)
        attributes, link, marks = unpack(line.style_at(x))
        if len(marks) >= _MOST_MARKS or not marks.endswith(after):
            return False
        marks = (marks if after else marks.rstrip(JOINER)) + character
        cells = line.cells[x:end]
        width = cell_len(cells[0] + marks) if character == _EMOJI_FORM else len(cells)
        if width == len(cells):
            line.put(x, cells, (attributes, link, marks))
        elif width == 2:
            line.erase(x, end, line.fill)
            self.cursor.x = x
            self._draw_cells(cells + TAIL, marks)
            self.written = ""
        return width <= 2

    def repeat_character(self, count: int = 0) -> None:
        """REP. It stops at the end of the row, so that a few bytes cannot ask for much work."""
        character = self.written[-2:] if self.written.endswith(TAIL) else self.written[-1:]
        if character and (room := (self.columns - self.cursor.x) // len(character)):
            self._draw_cells(character * min(count or 1, room))

    def define_charset(self, code: str, mode: str) -> None:
        super().define_charset("0" if code == "0" else "B", mode)
        self.note_drawing()

    def shift_in(self) -> None:
        super().shift_in()
        self.note_drawing()

    def shift_out(self) -> None:
        super().shift_out()
        self.note_drawing()

    # The cursor

    def cursor_position(self, line: int | None = None, column: int | None = None) -> None:
        self.cursor.x = min(column or 1, self.columns) - 1
        self.cursor_to_line(line)

    def cursor_to_line(self, line: int | None = None) -> None:
        if self.modes.origin:
            self.cursor.y = min(self.top + (line or 1) - 1, self.bottom)
        else:
            self.cursor.y = min(line or 1, self.lines) - 1

    def cursor_up(self, count: int | None = None) -> None:
        cursor = self.cursor
        cursor.y = max(cursor.y - (count or 1), self.top if cursor.y >= self.top else 0)
        cursor.x -= cursor.x == self.columns

    def cursor_down(self, count: int | None = None) -> None:
        cursor = self.cursor
        last = self.bottom if cursor.y <= self.bottom else self.lines - 1
        cursor.y = min(cursor.y + (count or 1), last)
        cursor.x -= cursor.x == self.columns

    def cursor_back(self, count: int | None = None) -> None:
        self.cursor.x = max(0, self.cursor.x - (count or 1))

    def backspace(self) -> None:
        cursor = self.cursor
        if cursor.x:
            cursor.x -= 1
        elif cursor.y and self.grid[cursor.y - 1].wrapped:
            cursor.x, cursor.y = self.columns - 1, cursor.y - 1

    def tab(self, count: int = 0) -> None:
        x, last = self.cursor.x, self.columns - 1
        for _ in range(min(count or 1, last - x)):
            x += 1
            while x < last and x not in self.tabstops:
                x += 1
            self.cursor.x = min(x, last)

    def tab_back(self, count: int = 0) -> None:
        x = min(self.cursor.x, self.columns - 1)
        stops = [0, *sorted(stop for stop in self.tabstops if stop < x)]
        self.cursor.x = stops[-min(count or 1, len(stops))]

    # Scrolling

    def set_margins(self, top: int | None = None, bottom: int | None = None) -> None:
        top, bottom = (top or 1) - 1, min(bottom or self.lines, self.lines) - 1
        if top < bottom:
            self.top, self.bottom = top, bottom
            self.cursor_position()

    def index(self) -> None:
        self._next_row(self.pen & BACKGROUND)

    def linefeed(self) -> None:
        self.written = ""
        self._next_row(self.pen & BACKGROUND)
        if self.modes.newline:
            self.cursor.x = 0

    def next_line(self) -> None:
        self.cursor.x, self.written = 0, ""
        self._next_row(self.pen & BACKGROUND)

    def _next_row(self, fill: int) -> None:
        y = self.cursor.y
        if y == self.bottom:
            self._scroll(fill)
        elif y < self.lines - 1:
            self.cursor.y = y + 1

    def _scroll(self, fill: int) -> None:
        line = self.grid.pop(self.top)
        self.grid.insert(self.bottom, Line(fill))
        if not self.top and not self.modes.alternate_screen:
            self.history.add(line)

    def reverse_index(self) -> None:
        if self.cursor.y == self.top:
            self.scroll_down()
        elif self.cursor.y:
            self.cursor.y -= 1

    def scroll_up(self, count: int = 0) -> None:
        for _ in range(min(count or 1, self.bottom - self.top + 1)):
            self._scroll(self.pen & BACKGROUND)

    def scroll_down(self, count: int = 0) -> None:
        self._shift_rows(self.top, count or 1)

    def insert_lines(self, count: int | None = None) -> None:
        if self.top <= self.cursor.y <= self.bottom:
            self._shift_rows(self.cursor.y, count or 1)
            self.cursor.x = 0

    def delete_lines(self, count: int | None = None) -> None:
        if self.top <= self.cursor.y <= self.bottom:
            self._shift_rows(self.cursor.y, -(count or 1))
            self.cursor.x = 0

    def _shift_rows(self, top: int, down: int) -> None:
        rows = self.grid[top : self.bottom + 1]
        blank = self._blank_rows(min(abs(down), len(rows)))
        rows = blank + rows[:-down] if down > 0 else rows[-down:] + blank
        self.grid[top : self.bottom + 1] = rows
        rows[-1].wrapped = False
        if top:
            self.grid[top - 1].wrapped = False

    def _blank_rows(self, count: int) -> list[Line]:
        return list(map(Line, [self.pen & BACKGROUND] * count))

    # Erasing and editing

    def erase_in_line(self, how: int = 0, private: bool = False) -> None:
        line, x, fill = self.grid[self.cursor.y], self.cursor.x, self.pen & BACKGROUND
        if how == 0:
            if x < self.columns:
                line.erase_from(x, fill)
        elif how == 1:
            line.erase(0, min(x + 1, self.columns), fill)
        elif how == 2:
            line.erase_from(0, fill)

    def erase_in_display(self, how: int = 0, *args: object, **kwargs: object) -> None:
        y = self.cursor.y
        if how == 2 or how == y == self.cursor.x == 0:
            self.clear()
        elif how == 0:
            self.erase_in_line(0)
            self.grid[y].wrapped = False
            self.grid[y + 1 :] = self._blank_rows(self.lines - y - 1)
        elif how == 1:
            self.erase_in_line(1)
            self.grid[:y] = self._blank_rows(y)
        elif how == 3:
            self.history.clear()

    def clear(self) -> None:
        self.grid = self._blank_rows(self.lines)

    def erase_characters(self, count: int | None = None) -> None:
        x = self.cursor.x
        if x < self.columns:
            end = min(x + (count or 1), self.columns)
            self.grid[self.cursor.y].erase(x, end, self.pen & BACKGROUND)

    def insert_characters(self, count: int | None = None) -> None:
        line, x = self.grid[self.cursor.y], self.cursor.x
        if count := min(count or 1, self.columns - x):
            moved, wrapped = line.cut(x, self.columns - count), line.wrapped
            line.erase_from(x, line.fill)
            line.erase(x, x + count, self.pen & BACKGROUND)
            line.paste(x + count, moved)
            line.wrapped = wrapped

    def delete_characters(self, count: int | None = None) -> None:
        line, x = self.grid[self.cursor.y], self.cursor.x
        if count := min(count or 1, self.columns - x):
            moved = line.cut(x + count, self.columns)
            line.erase_from(x, line.fill)
            line.paste(x, moved)
            line.erase_from(self.columns - count, self.pen & BACKGROUND)

    def alignment_display(self) -> None:
        for line in self.grid:
            line.put(0, "E" * self.columns, 0)
        self.set_margins()


def used_rows(grid: list[Line]) -> int:
    """How many rows there are down to the last that has text."""
    return next((y for y in range(len(grid), 0, -1) if grid[y - 1].cells), 0)
