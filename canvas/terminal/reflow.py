"""Wrapping rows again at another width."""

from collections.abc import Iterator
from itertools import pairwise

from canvas.terminal.cells import breaks
from canvas.terminal.line import Line


def paragraphs(lines: list[Line]) -> Iterator[list[Line]]:
    """The rows, grouped into the lines that the program printed."""
    start = 0
    for end, line in enumerate(lines, 1):
        if not line.wrapped or end == len(lines):
            yield lines[start:end]
            start = end


def outline(lines: list[Line]) -> list[str]:
    """The cells of each printed line, without its trailing blanks."""
    return [_trimmed("".join([line.cells for line in rows]), rows) for rows in paragraphs(lines)]


def _trimmed(cells: str, rows: list[Line]) -> str:
    end = len(cells)
    if not rows[-1].wrapped:
        for line in reversed(rows):
            end -= len(line.cells) - (kept := line.text_end())
            if kept:
                break
    return cells[:end]


def _wrap(rows: list[Line], columns: int, least: int = 0) -> list[Line]:
    """One printed line at a new width. Trailing blanks past cell `least` start no new row.

    They overhang the last one, so that the result does not depend on the widths in between.
    """
    if len(rows) == 1 and len(rows[0].cells) <= columns:
        rows[0].rendered = None
        return rows
    whole = Line()
    whole.cells = "".join([line.cells for line in rows])
    offset = 0
    for line in rows:
        whole.starts += [start + offset for start in line.starts]
        whole.styles += line.styles
        offset += len(line.cells)
    starts = [0, *breaks(max(_trimmed(whole.cells, rows), whole.cells[:least], key=len), columns)]
    wrapped = [whole.cut(*span) for span in pairwise([*starts, len(whole.cells)])]
    for line in wrapped:
        line.wrapped = True
    wrapped[-1].wrapped, wrapped[-1].fill = rows[-1].wrapped, rows[-1].fill
    return wrapped


def reflow(lines: list[Line], columns: int) -> list[Line]:
    return [line for rows in paragraphs(lines) for line in _wrap(rows, columns)]


def reflow_around(lines: list[Line], columns: int, x: int, y: int) -> tuple[list[Line], int, int]:
    """A screen's rows at a new width, and where the cursor at (x, y) is among them."""
    first = y
    while first and lines[first - 1].wrapped:
        first -= 1
    rows = next(paragraphs(lines[first:]))
    x += sum(len(line.cells) for line in lines[first:y])
    before, own = reflow(lines[:first], columns), _wrap(rows, columns, x)
    y = 0
    while y < len(own) - 1 and x >= len(own[y].cells):
        x -= len(own[y].cells)
        y += 1
    after = reflow(lines[first + len(rows) :], columns)
    x = min(x, columns - (len(own[y].cells) < columns))
    return [line.within(columns) for line in before + own + after], x, len(before) + y
