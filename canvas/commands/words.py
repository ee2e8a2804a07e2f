"""Splits a line into words as a shell does. `shlex` takes quadratic time over one long word."""

import re

_PIECE = re.compile(
    r"""([ \t\r\n]++)|([^ \t\r\n'"\\]++)|'([^']*+)'|\\(.)|"((?:[^"\\]++|\\.)*+)"|(.)""", re.DOTALL
)
_ESCAPED = re.compile(r'\\(["\\])')


def split_words(line: str) -> list[str]:
    """Raises ValueError if a quote is left open, or the line ends in a backslash."""
    words: list[list[str]] = [[]]
    for piece in _PIECE.finditer(line):
        blanks, *_, quoted, unfinished = piece.groups()
        if unfinished:
            raise ValueError(
                "nothing follows \\" if unfinished == "\\" else "a quote is not closed"
            )
        if blanks:
            words.append([])
        elif quoted:
            words[-1].append(_ESCAPED.sub(r"\1", quoted))
        else:
            words[-1].append("".join(piece.groups("")))
    return ["".join(word) for word in words if word]
