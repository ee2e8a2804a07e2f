"""The window's copy of a terminal: its screen, and the part of its history that is on show."""

from widgets.rows import Row, fit
from widgets.scrollback import Scrollback


class TerminalView(Scrollback):
    """Another window may have set the terminal's size; then the view crops or pads it."""

    def __init__(self) -> None:
        super().__init__()
        self.size = (0, 0)
        self.cursor: tuple[int, int] | None = None
        self.cursor_shape = 0
        self.wants_mouse = False
        self.alternate = False
        self.top = 0
        """The number of the screen's first line."""
        self._screen: dict[int, Row] = {}
        self._history: dict[int, Row] = {}
        self._cursor_row = 0

    def update(
        self,
        size: tuple[int, int],
        rows: dict[int, Row],
        cursor: tuple[int, int] | None,
        alternate: bool,
        top: int,
        oldest: int,
    ) -> bool:
        """Take in changed rows. True if the view differs in no more than just those rows."""
        same = size == self.size and alternate == self.alternate
        if size[0] != self.size[0] or alternate != self.alternate or top < self.top:
            self.follow()
            self._history.clear()
        if size != self.size:
            self._screen = {y: row for y, row in self._screen.items() if y < size[1]}
        self._screen.update(rows)
        self.size, self.cursor, self.alternate = size, cursor, alternate
        self.top, self.oldest = top, top if alternate else oldest
        if cursor:
            self._cursor_row = cursor[1]
        plain = self.scroll is None and self.selection is None
        return same and plain and size[1] <= self.height

    @property
    def live(self) -> int:
        if self.size[1] <= self.height:
            return self.top
        return self.top + max(0, min(self._cursor_row + 3, self.size[1]) - self.height)

    def line(self, number: int) -> Row | None:
        if number < self.top:
            row = self._history.get(number)
            return None if row is None else fit(row, self.width)
        row = self._screen.get(number - self.top, [])
        return row if row and self.size[0] == self.width else fit(row, self.width)

    def cursor_on_show(self) -> tuple[int, int] | None:
        if self.cursor is None:
            return None
        x, y = self.cursor[0], self.top + self.cursor[1] - self.first
        return (x, y) if x < self.width and 0 <= y < self.height else None

    def missing(self) -> range:
        """The lines of history to fetch, a page to each side included; none if all are here."""
        first = self.first
        wanted = range(first, min(first + self.height, self.top))
        if all(number in self._history for number in wanted):
            return range(0)
        return range(max(first - self.height, self.oldest), min(first + 2 * self.height, self.top))

    def remember(self, start: int, rows: list[Row]) -> None:
        """Keep these lines of history in place of the last ones fetched."""
        self._history = dict(zip(range(start, self.top), rows, strict=False))
