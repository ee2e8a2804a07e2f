"""Text as a string with one character per cell, by the widths that the window draws with."""

import re
from collections.abc import Iterator

from rich.cells import get_character_cell_size

TAIL = "\0"
"""The second cell of a wide character."""
MARK = "\1"
"""Stands for a character that takes no cell."""
JOINER = "\u200d"

_MOST_CHARACTERS = 16_384
# Latin, box drawing and Braille: most text is cleared by this one search.
_MAYBE_NOT_NARROW = re.compile("[^ -~\xa0-\xac\xae-\u02ff\u2500-\u25fc\u2800-\u28ff]").search
_FLAG_LETTERS = "".join(map(chr, range(0x1F1E6, 0x1F200)))
"""Each takes one cell, and two make a flag."""
has_pairs = re.compile(f"[{TAIL}{_FLAG_LETTERS}]").search
"""Whether some cells must stay together in one row."""


class _Cells(dict[int, str]):
    def __missing__(self, code: int) -> str:
        if len(self) >= _MOST_CHARACTERS:
            self.clear()
        character = chr(code)
        self[code] = cells = (MARK, character, character + TAIL)[get_character_cell_size(character)]
        return cells


_CELLS = _Cells()


def to_cells(text: str) -> str:
    """The text with TAIL after each wide character, and MARK in place of each zero-width one."""
    return text.translate(_CELLS) if _MAYBE_NOT_NARROW(text) else text


def splits_flag(row: str, following: str) -> bool:
    """Whether the row's last cell and the one that follows are the two letters of a flag."""
    return following in _FLAG_LETTERS and (len(row) - len(row.rstrip(_FLAG_LETTERS))) % 2 == 1


def breaks(cells: str, columns: int) -> Iterator[int]:
    """Where each row after the first starts when the cells are wrapped."""
    start = columns
    while start < len(cells):
        start -= cells[start] == TAIL or splits_flag(cells[start - columns : start], cells[start])
        yield start
        start += columns


def count_rows(lines: list[str], columns: int) -> int:
    """How many rows the lines of cells take when they are wrapped."""
    return len(lines) + sum(
        len([*breaks(cells, columns)]) if has_pairs(cells) else (len(cells) - 1) // columns
        for cells in lines
        if len(cells) > columns
    )
