"""Writes rows straight to the outer terminal, around whatever Textual has drawn over them."""

import re
from collections.abc import Iterable

from rich.cells import cell_len
from textual.geometry import Region

from canvas.app.pens import Pens
from widgets.rows import Placed, Row, cut, width_of

# Terminals disagree on how wide these are: flags, joined and varied emoji, and Indic scripts.
_DISPUTED = re.compile("[\u0900-\u109f\u200d\ufe0f\U0001f000-\U0001faff]")
_CLUSTER = re.compile(
    "([\U0001f1e6-\U0001f1ff]{2}"
    "|[\u0900-\u109f][\u0900-\u109f\u200c\u200d]*"
    "|.(?:[\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]|\u200d.)+"
    "|[\U0001f000-\U0001faff])"
)


class Painter:
    def __init__(self, pens: Pens) -> None:
        self.pens = pens
        self._holes: list[Region] = []
        self._faded: str | None = None
        self._shown: dict[tuple[int, int], Row] = {}

    def cover(self, holes: list[Region], faded: str | None) -> None:
        """Keep out of the holes. Behind a dialog, `faded` is the one style of all the rest."""
        self._holes = holes
        if faded != self._faded:
            self._faded = faded
            self.forget()

    def covers(self, x: int, y: int) -> bool:
        return any(hole.contains(x, y) for hole in self._holes)

    def forget(self) -> None:
        """The screen no longer shows what was painted."""
        self._shown.clear()

    def paint(self, rows: Iterable[Placed]) -> list[str]:
        """The output for each row that is not on screen already."""
        output = []
        for x, y, row in rows:
            if self._shown.get((x, y)) == row:
                continue
            self._shown[x, y] = row
            if self._faded is not None:
                row = [(text, self._faded) for text, _ in row]
            if not self._holes:
                output.append(self._encode(x, y, row))
                continue
            for start, end in self._gaps(x, x + width_of(row), y):
                output.append(self._encode(start, y, cut(row, start - x, end - x)))
        return output

    def _gaps(self, start: int, end: int, y: int) -> list[tuple[int, int]]:
        gaps = []
        for left, right in sorted(h.column_span for h in self._holes if h.y <= y < h.bottom):
            gaps.append((start, min(left, end)))
            start = max(start, right)
        return [(left, right) for left, right in [*gaps, (start, end)] if left < right]

    def _encode(self, x: int, y: int, row: Row) -> str:
        pen = self.pens.pen
        body = "".join(
            [
                pen(style) + text if "\0" not in style else self._run(text, style)
                for text, style in row
            ]
        )
        if _DISPUTED.search(body):
            body = self._pinned(x, row)
        return f"\x1b[{y + 1};{x + 1}H{body}"

    def _run(self, text: str, style: str) -> str:
        style, _, link = style.partition("\0")
        if link:
            text = f"\x1b]8;;{link}\x1b\\{text}\x1b]8;;\x1b\\"
        return self.pens.pen(style) + text

    def _pinned(self, x: int, row: Row) -> str:
        """Blank each disputed cluster's cells first, and go to the right column after it."""
        runs = []
        for text, style in row:
            pieces = _CLUSTER.split(text)
            for index, piece in enumerate(pieces):
                width = cell_len(piece)
                if index % 2:
                    pieces[index] = f"{' ' * width}\x1b[{x + 1}G{piece}\x1b[{x + width + 1}G"
                x += width
            runs.append(self._run("".join(pieces), style))
        return "".join(runs)
