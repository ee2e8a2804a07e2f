"""An agent's messages: a digest of a few rows, or all of them to scroll through."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from widgets.look import Look
from widgets.rows import Row, cut, fit, shorten, text_of, width_of, wrap
from widgets.scrollback import Place, Scrollback

KEPT = 400
"""Entries held while nobody scrolls. Earlier ones are fetched again."""


class Entry(NamedTuple):
    """Its texts hold no control character but newline."""

    id: int
    kind: str
    heading: str
    text: str
    colour: int | None
    """That of the agent at the other end."""

    @property
    def is_block(self) -> bool:
        return self.kind in ("response", "output")


class _Laid(NamedTuple):
    row: Row
    margin: int
    """The cells at its left that are not text."""
    continues: bool
    """It is the rest of the row above."""


class TranscriptView(Scrollback):
    """Only the entries that are looked at get wrapped, from the newest backwards."""

    def __init__(self, look: Look) -> None:
        super().__init__()
        self.entries: list[Entry] = []
        self.complete = False
        """There is nothing before the first entry."""
        self._look = look
        self._laid: list[_Laid] = []
        self._unlaid = 0
        self._digest: list[Row] = []

    def place(self, width: int, height: int, look: Look) -> None:
        stale = width != self.width or look is not self._look
        if stale or height != self.height:
            self._digest = []
        self.width, self.height, self._look = width, height, look
        if stale:
            self._start_over()

    def add(self, entry: Entry) -> None:
        if self.entries and entry.id <= self.entries[-1].id:
            return
        self.entries.append(entry)
        self._digest = []
        if self.scroll is not None or self.selection:
            self._laid += self._lay_out(entry)
            return
        if len(self.entries) > KEPT:
            del self.entries[:-KEPT]
            self.complete = False
        self._start_over()

    def add_earlier(self, entries: list[Entry]) -> None:
        earlier = [entry for entry in entries if not self.entries or entry.id < self.entries[0].id]
        self.entries[:0] = earlier
        self._unlaid += len(earlier)
        self._digest = []

    @property
    def wants_earlier(self) -> bool:
        return not self.complete and not self._unlaid and self.first - self.oldest < self.height

    @property
    def live(self) -> int:
        end = self.oldest + len(self._laid)
        self._reach(end - self.height)
        return max(self.oldest, end - self.height)

    def scroll_to(self, number: int) -> None:
        self._reach(number)
        super().scroll_to(number)

    def line(self, number: int) -> Row:
        index = number - self.oldest
        return fit(self._laid[index].row if 0 <= index < len(self._laid) else [], self.width)

    def text(self, start: Place, end: Place) -> str:
        """What lies between two places, with wrapped rows joined."""
        text = ""
        for number in range(start[0], min(end[0] + 1, self.oldest + len(self._laid))):
            row, margin, continues = self._laid[number - self.oldest]
            left = max(margin, start[1] if number == start[0] else 0)
            text += "" if continues or number == start[0] else "\n"
            text += text_of(cut(row, left, end[1] if number == end[0] else self.width))
        return text

    def digest(self) -> list[Row]:
        """The newest entries. Responses that came together share the rows; older ones get one."""
        if self._digest:
            return self._digest
        newest = self.entries[: -self.height - 1 : -1]
        together = max(1, len(list(takewhile(lambda entry: entry.kind == "response", newest))))
        rows: list[Row] = []
        for index, entry in enumerate(newest):
            if (room := self.height - len(rows)) > 0:
                rows[:0] = self._abridge(
                    entry, room // (together - index) if index < together else 1
                )
        self._digest = [fit(row, self.width) for row in rows + [[]] * (self.height - len(rows))]
        return self._digest

    def _abridge(self, entry: Entry, height: int) -> list[Row]:
        start = entry._replace(text=entry.text[: self.width * (height + 1)])
        rows = [laid.row for laid in self._lay_out(start)]
        if len(rows) <= height:
            return rows
        if height == 1:
            text = start.text.strip().replace("\n", " ↵ ")
            return [
                shorten([(" ", ""), *self._heading(entry), (text, self._ink(entry))], self.width)
            ]
        last, more = rows[height - 1], [(" … ", self._look.muted)]
        return [*rows[: height - 1], fit(last, self.width - width_of(more)) + more]

    def _start_over(self) -> None:
        self.follow()
        self._laid, self._unlaid, self.oldest = [], len(self.entries), 0

    def _reach(self, number: int) -> None:
        while self._unlaid and self.oldest > number:
            self._unlaid -= 1
            laid = self._lay_out(self.entries[self._unlaid])
            self._laid[:0] = laid
            self.oldest -= len(laid)

    def _ink(self, entry: Entry) -> str:
        return {"note": self._look.muted, "error": self._look.error}.get(entry.kind, "")

    def _heading(self, entry: Entry, colon: str = ": ") -> Row:
        style = self._ink(entry) or self._look.agent(entry.colour)
        return [(entry.heading + colon, style)] if entry.heading else []

    def _lay_out(self, entry: Entry) -> list[_Laid]:
        width, ink = max(self.width - 4, 8), self._ink(entry)
        if entry.is_block:
            bar = (" ▏ ", self._look.agent(entry.colour))
            heading = shorten([(" ", ""), *self._heading(entry, "")], self.width)
            body = [
                _Laid([bar, (piece, ink)], 3, continues)
                for piece, continues in _pieces(entry.text, width)
            ]
            return [_Laid(heading, 1, False), *body] if entry.heading else body
        lead = self._heading(entry)
        unused = len(text_of(lead))
        laid: list[_Laid] = []
        for piece, continues in _pieces(text_of(lead) + entry.text, width):
            margin = 3 if laid else 1
            head = [(piece[:unused], lead[0][1])] if unused else []
            laid.append(
                _Laid([(" " * margin, ""), *head, (piece[unused:], ink)], margin, continues)
            )
            unused = max(0, unused - len(piece))
        return laid


def _pieces(text: str, width: int) -> Iterator[tuple[str, bool]]:
    """Pieces no wider than the width, each with whether it continues the one before."""
    for line in text.rstrip().splitlines():
        for index, piece in enumerate(wrap(line, width)):
            yield piece, index > 0
