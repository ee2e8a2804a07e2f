"""What stands in for the panels while a project has none."""

from collections.abc import Iterator

from textual.geometry import Region

from widgets.look import Look
from widgets.rows import Placed, Row, fit, width_of
from widgets.status_line import Hint


def empty_rows(title: str, hints: list[Hint], region: Region, look: Look) -> Iterator[Placed]:
    column = max((len(key) for key, _ in hints), default=0) + 3
    lines: list[Row] = [[(title, "1")], []]
    lines += [[(key.ljust(column), look.key), (meaning, look.muted)] for key, meaning in hints]
    margin = (" " * max(0, (region.width - max(map(width_of, lines))) // 2), "")
    top = (region.height - len(lines)) // 2
    for y in range(region.height):
        row = [margin, *lines[y - top]] if 0 <= y - top < len(lines) else []
        yield region.x, region.y + y, fit(row, region.width)
