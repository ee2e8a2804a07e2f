"""Text for display. Other people's is kept from acting on a terminal."""

_VISIBLE = {
    **{code: 0x2400 + code for code in range(0x20) if chr(code) not in "\n\t"},
    0x7F: 0x2421,
    # C1 controls, and the overrides that make text read in another order than it runs.
    **dict.fromkeys([*range(0x80, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A)], 0xFFFD),
}


def plain(text: str) -> str:
    """The text with each control character, except newline and tab, as a visible symbol."""
    return text.replace("\r\n", "\n").translate(_VISIBLE)


def one_line(text: str, width: int = 120) -> str:
    """The start of the text as one plain line of at most `width` characters."""
    line = " ".join(plain(text.lstrip()[: width * 8]).split())
    return line if len(line) <= width else line[: width - 1] + "…"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
