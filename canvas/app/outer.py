"""What the window asks of the outer terminal besides drawing, as escape sequences."""

import base64
import os
import re

from canvas.base.text import one_line
from canvas.protocol.screen import Colours
from themes import Palette

# The alternate screen, no wrapping, all mouse events in SGR form, focus events, bracketed paste,
# and keys told apart: by kitty's protocol, or else by modifyOtherKeys and the application keypad.
# The title is saved.
ENTER = (
    "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1000h\x1b[?1002h\x1b[?1003h\x1b[?1006h\x1b[?1004h"
    "\x1b[?2004h\x1b[>4;2m\x1b[>5u\x1b=\x1b[22;0t"
)
LEAVE = (
    "\x1b[?2026l\x1b[23;0t\x1b>\x1b[<u\x1b[>4m\x1b[?2004l\x1b[?1004l\x1b[?1006l\x1b[?1003l"
    "\x1b[?1002l\x1b[?1000l\x1b[?7h\x1b[0m\x1b[0 q\x1b]112\x1b\\"
    "\x1b[?1049l\x1b[?25h"
)
# The last question sets a 24-bit colour and asks what was set, since SSH drops COLORTERM.
ASK_COLOURS = (
    "".join(f"\x1b]{n};?\x1b\\" for n in ["10", "11", *(f"4;{i}" for i in range(16))])
    + "\x1b[48;2;1;2;3m\x1bP$qm\x1b\\\x1b[0m"
)
_TRUECOLOUR = re.compile(rb"\x1bP1\$r.*48[:;]2[:;].*1[:;]2[:;]3m")

_COLOUR = re.compile(rb"\x1b\](10|11|4;\d{1,3});rgba?:" + rb"/".join([rb"([0-9a-fA-F]{1,4})"] * 3))


def title(text: str) -> str:
    return f"\x1b]2;{one_line(text)}\x1b\\"


def cursor_colour(palette: Palette) -> str:
    """The terminal's own cursor may not show on the theme's background."""
    if palette.terminal_colours or not palette.foreground.startswith("#"):
        return "\x1b]112\x1b\\"
    return f"\x1b]12;{palette.foreground}\x1b\\"


def clipboard(text: str) -> str:
    return f"\x1b]52;c;{base64.b64encode(text.encode()).decode()}\x1b\\"


def notification(text: str) -> str:
    """A desktop notification in the dialect of this terminal, and a bell for those without."""
    text, term = one_line(text, 200), os.environ.get("TERM", "")
    if "kitty" in term:
        return f"\x1b]99;;{text}\x1b\\\a"
    if term.startswith(("foot", "rxvt")):
        return f"\x1b]777;notify;Canvas;{text}\x1b\\\a"
    # The prefix matters: a leading number would make this one of ConEmu's commands.
    return f"\x1b]9;Canvas: {text}\x1b\\\a"


class OuterColours:
    """The outer terminal's answers to `ASK_COLOURS`."""

    def __init__(self) -> None:
        self._known: dict[str, str] = {}
        self.truecolour = os.environ.get("COLORTERM") in ("truecolor", "24bit")

    def learn(self, reply: bytes) -> bool:
        """False if the reply tells nothing new about colours."""
        if not self.truecolour and _TRUECOLOUR.match(reply):
            self.truecolour = True
            return True
        if match := _COLOUR.match(reply):
            levels = (
                int(level, 16) * 255 // (16 ** len(level) - 1) for level in match.groups()[1:]
            )
            self._known[match[1].decode()] = f"#{bytes(levels).hex()}"
        return bool(match)

    def seen_in(self, palette: Palette) -> Colours:
        """The colours that programs' text really gets."""

        def pick(themed: str, query: str, unknown: str = "") -> str:
            if themed.startswith("#") and not palette.terminal_colours:
                return themed
            return self._known.get(query, unknown)

        ink, paper = ("#ffffff", "#000000") if palette.dark else ("#000000", "#ffffff")
        ansi = {n: pick(colour, f"4;{n}") for n, colour in enumerate(palette.ansi or [""] * 16)}
        return Colours(
            pick(palette.foreground, "10", ink),
            pick(palette.background, "11", paper),
            {n: colour for n, colour in ansi.items() if colour},
        )
