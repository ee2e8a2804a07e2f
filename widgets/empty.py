"""What stands in for the panels while a project has none."""

from collections.abc import Iterator

from textual.geometry import Region

from widgets.look import Look
from widgets.rows import Placed, Row, fit, width_of
from widgets.status_line import Hint
from widgets.transcript import TranscriptView


def empty_rows(
    title: str, hints: list[Hint], transcript: TranscriptView, region: Region, look: Look
) -> Iterator[Placed]:
    """A notice in the middle and, below it, the end of the person's own transcript."""
    column = max((len(key) for key, _ in hints), default=0) + 3
    lines: list[Row] = [[(title, "1")], []]
    lines += [[(key.ljust(column), look.key), (meaning, look.muted)] for key, meaning in hints]
    margin = (" " * max(0, (region.width - max(map(width_of, lines))) // 2), "")
    below = max(0, region.height - len(lines) - 2) if transcript.entries else 0
    above = region.height - below
    top = (above - len(lines)) // 2
    for y in range(above):
        row = [margin, *lines[y - top]] if 0 <= y - top < len(lines) else []
        yield region.x, region.y + y, fit(row, region.width)
    transcript.place(region.width, below, look)
    for y in range(below):
        yield region.x, region.y + above + y, transcript.line(transcript.first + y)
