"""Finding text in history and on screen."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

from canvas.terminal.cells import MARK, to_cells
from canvas.terminal.history import History, Page
from canvas.terminal.line import Line
from canvas.terminal.reflow import paragraphs

Match = tuple[int, int, int]
"""(line number, column, cells)."""


def find(
    history: History,
    read: Callable[[int, int], list[Line]],
    span: range,
    text: str,
    start: tuple[int, int],
    backwards: bool,
) -> Match | None:
    """The nearest match beyond `start` among the line numbers in `span`, also across a wrap."""
    cells = to_cells(text).replace(MARK, "")
    if not cells:
        return None
    pattern = re.compile(re.escape(cells), re.IGNORECASE if text == text.lower() else 0)
    pages = {number: page for number, page in history.pages() if number + page.count > span.start}
    edges = sorted({span.start, span.stop, *(n + page.count for n, page in pages.items())})
    parts = [(*edge, pages.get(edge[0])) for edge in pairwise(edges)]
    matches = partial(_matches, pattern, read, span)
    if backwards:
        earlier = (part for part in reversed(parts) if part[0] <= start[0])
        return next((m for part in earlier for m in [*matches(*part)][::-1] if m[:2] < start), None)
    later = (part for part in parts if part[1] > start[0])
    return next((match for part in later for match in matches(*part) if match[:2] > start), None)


def _matches(
    pattern: re.Pattern[str],
    read: Callable[[int, int], list[Line]],
    span: range,
    number: int,
    end: int,
    page: Page | None,
) -> Iterator[Match]:
    """The matches that start in some rows. Most pages are ruled out without being drawn."""
    if page and not page.runs_on and not pattern.search(" \n".join(page.outline()) + " "):
        return
    # The rows that follow hold the rest of a match that starts in the last of these.
    beyond = min(span.stop, end + (len(pattern.pattern) if page is None or page.runs_on else 0))
    for rows in paragraphs(read(number, beyond)):
        y = offset = 0
        for match in pattern.finditer("".join([line.cells for line in rows])):
            while match.start() >= offset + len(rows[y].cells):
                offset += len(rows[y].cells)
                y += 1
            if number + y < end:
                yield number + y, match.start() - offset, len(match[0])
        number += len(rows)
