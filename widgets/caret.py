"""Where the keys of a selection made with the keyboard lead."""

import re

from rich.cells import cell_len

from widgets.rows import text_of
from widgets.scrollback import Place, Scrollback

_WORD = re.compile(r"""[^\s"'`()\[\]{}<>|│,;]+""")
_STEPS = {"left": (0, -1), "h": (0, -1), "right": (0, 1), "l": (0, 1)}
_STEPS |= {"up": (-1, 0), "k": (-1, 0), "down": (1, 0), "j": (1, 0)}


def words(view: Scrollback, line: int) -> list[tuple[int, int]]:
    """The columns of each word in a row, and of the cell after it. A path is one word."""
    text = text_of(view.line(line) or [])
    return [(cell_len(text[: w.start()]), cell_len(text[: w.end()])) for w in _WORD.finditer(text)]


def motion(view: Scrollback, place: Place, key: str) -> Place | None:
    """Where one of vi's keys leads from a place, which may lie outside the view."""
    line, column = place
    if key in _STEPS:
        return line + _STEPS[key][0], column + _STEPS[key][1]
    if key == "0":
        return line, 0
    if key == "$":
        return line, cell_len(text_of(view.line(line) or []).rstrip()) - 1
    if key in ("w", "e"):
        stops = [
            (n, w[0] if key == "w" else w[1] - 1) for n in (line, line + 1) for w in words(view, n)
        ]
        return next((stop for stop in stops if stop > place), (line + 1, 0))
    if key == "b":
        stops = [(n, start) for n in (line - 1, line) for start, _ in words(view, n)]
        return next((stop for stop in reversed(stops) if stop < place), (line - 1, 0))
    return None
