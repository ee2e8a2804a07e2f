"""Answers to programs' questions about colours. What is not known is not answered."""

from pyte.graphics import FG_BG_256

from canvas.protocol.screen import Colours

QUERIES = (4, 10, 11, 12)
"""The OSC numbers that ask for the palette, the foreground, the background and the cursor."""
_FIXED_PALETTE = {index: f"#{FG_BG_256[index]}" for index in range(16, 256)}


def answers(colours: Colours | None, code: int, text: str) -> list[str]:
    """The body of each OSC reply to a request, which may hold several questions."""
    fields = text.split(";")
    if code == 4:
        palette = _FIXED_PALETTE | (colours.ansi if colours else {})
        known = {f"4;{index}": colour for index, colour in palette.items()}
        questions = zip((f"4;{index}" for index in fields[::2]), fields[1::2], strict=False)
    else:
        known = {}
        if colours:
            known = {"10": colours.foreground, "11": colours.background, "12": colours.foreground}
        questions = zip(map(str, range(code, 13)), fields, strict=False)
    asked = dict.fromkeys(name for name, value in questions if value == "?" and name in known)
    return [
        f"{name};rgb:" + "/".join(f"{part:02x}" * 2 for part in _parts(known[name]))
        for name in asked
    ]


def scheme_report(colours: Colours) -> str:
    """The report that says whether the background is dark or light."""
    red, green, blue = _parts(colours.background)
    return f"\x1b[?997;{1 if 299 * red + 587 * green + 114 * blue < 128_000 else 2}n"


def _parts(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])
