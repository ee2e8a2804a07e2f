"""What a terminal and a transcript have in common: numbered lines to scroll and select."""

from abc import ABC, abstractmethod

from widgets.rows import Row, restyle

Place = tuple[int, int]
"""A line number and a column."""


class Scrollback(ABC):
    """Lines keep their numbers as more arrive, so a scrolled view and a selection stay put."""

    def __init__(self) -> None:
        self.width = self.height = 0
        self.oldest = 0
        self.scroll: int | None = None
        """The first line on show, or None while the view follows the output."""
        self.selection: tuple[Place, Place] | None = None
        """The first cell, and the place after the last."""
        self.found = False
        """The selection is a search's match."""
        self.anchor: tuple[Place, bool] | None = None
        """Where the keyboard began to select, and whether it takes whole rows."""
        self._caret: Place | None = None

    @property
    @abstractmethod
    def live(self) -> int:
        """The first line on show while the view follows the output."""

    @abstractmethod
    def line(self, number: int) -> Row | None:
        """A row as wide as the view, or None if it has yet to be fetched."""

    @property
    def first(self) -> int:
        return self.live if self.scroll is None else min(max(self.scroll, self.oldest), self.live)

    def scroll_to(self, number: int) -> None:
        number = max(number, self.oldest)
        self.scroll = number if number < self.live else None

    def follow(self) -> None:
        self.scroll = self.selection = self.anchor = self._caret = None
        self.found = False

    @property
    def caret(self) -> Place:
        """The keyboard's place. Scrolling by other means takes it along."""
        last = self.first + self.height - 1
        line, column = self._caret or (last, 0)
        return max(min(line, last), self.first), max(min(column, self.width - 1), 0)

    def move_caret(self, line: int, column: int) -> None:
        """Scroll as far as that takes, and stretch a selection that the keyboard began."""
        self.scroll_to(max(min(self.first, line), line - self.height + 1))
        self._caret = line, column
        self.selection, self.found = None, False
        if self.anchor:
            self.scroll = self.first  # New output must not carry off what is being selected.
            place, whole = self.anchor
            (top, start), (bottom, end) = sorted((place, self.caret))
            start, end = (0, self.width) if whole else (start, end + 1)
            self.selection = (top, start), (bottom, end)

    def shown(self, y: int, selected: str) -> Row | None:
        """The row at a height in the view, with its selected cells in that style."""
        number = self.first + y
        row = self.line(number)
        if row is None or not self.selection:
            return row
        (top, start), (bottom, end) = self.selection
        if not top <= number <= bottom:
            return row
        return restyle(
            row, start if number == top else 0, end if number == bottom else self.width, selected
        )

    def thumb(self) -> range:
        """The heights that a scroll bar's thumb covers; none while the view follows."""
        if self.scroll is None or self.live <= self.oldest:
            return range(0)
        span = self.live - self.oldest
        length = max(1, self.height**2 // (span + self.height))
        start = (self.height - length) * (self.first - self.oldest) // span
        return range(start, start + length)
