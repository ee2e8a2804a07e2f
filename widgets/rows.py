"""Rows of styled text: the one form in which terminals and the chrome around them are drawn."""

from rich.cells import cell_len, set_cell_size, split_text

Row = list[tuple[str, str]]
"""Runs of (text, style). A style is the parameters of an SGR sequence; a link follows a NUL."""

Placed = tuple[int, int, Row]
"""A row at a column and a line of the screen."""


def width_of(row: Row) -> int:
    return sum(cell_len(text) for text, _ in row)


def text_of(row: Row) -> str:
    return "".join(text for text, _ in row)


def cut(row: Row, start: int, end: int) -> Row:
    """The cells from `start` up to `end`. Half of a wide character becomes a space."""
    part: Row = []
    column = 0
    for text, style in row:
        if column >= end:
            break
        after = column + cell_len(text)
        if after > end:
            text = split_text(text, end - column)[0]
        if column < start < min(after, end):
            text = split_text(text, start - column)[1]
        if min(after, end) > start:
            part.append((text, style))
        column = after
    return part


def fit(row: Row, width: int, fill: str = " ", style: str = "") -> Row:
    """The row cropped or padded to the width."""
    missing = width - width_of(row)
    return [*row, (fill * missing, style)] if missing > 0 else cut(row, 0, width)


def shorten(row: Row, width: int) -> Row:
    """The row, ending in an ellipsis if it is wider than the width."""
    if width_of(row) <= width:
        return row
    part = cut(row, 0, width - 1)
    return [*part, ("…", part[-1][1])] if part else []


def spread(left: Row, right: Row, width: int, fill: str = " ", style: str = "") -> Row:
    """One part at each end of the width. The left one gives way."""
    room = max(0, width - width_of(right))
    return fit(fit(shorten(left, room), room, fill, style) + right, width)


def restyle(row: Row, start: int, end: int, extra: str) -> Row:
    """The row with more SGR parameters on some of its cells."""
    width = width_of(row)
    marked = []
    for text, style in cut(row, start, end):
        own = style.partition("\0")[0]
        marked.append((text, f"{own};{extra}" if own else extra))
    return cut(row, 0, start) + marked + cut(row, end, width)


def wrap(text: str, width: int) -> list[str]:
    """Rows of at most `width` cells, broken after a space if there is one. Nothing is dropped."""
    rows = []
    for line in text.expandtabs(4).split("\n"):
        start, narrow = 0, line.isascii()
        while True:
            row = line[start : start + width]
            if not narrow and cell_len(row) > width:
                row = row[: _fitting(row, width)]
            if start + len(row) >= len(line):
                rows.append(row)
                break
            row = row[: row.rfind(" ") + 1] or row
            rows.append(row)
            start += len(row)
    return rows


def _fitting(row: str, width: int) -> int:
    """How many of the row's characters fit."""
    cut = set_cell_size(row, width)
    # Half of a wide character has become a space.
    return max(len(cut) if row.startswith(cut) else len(cut) - 1, 1)
