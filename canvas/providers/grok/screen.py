"""The few things that only Grok's screen tells."""

import re

from canvas.terminal.emulator import Emulator

# A short panel squeezes the box's lower edge out, and then draws its upper one through the text.
# If that hides lines of the draft, a scroll bar stands in the row.
_COMPOSER = re.compile(r"(?:╭─.*╮\n *│ |│─)❯(?P<draft>.*(?:\n *│.*)*)")
_HOME = re.compile(r"Resume session {2,}ctrl\+r")
_START_SCREENS = {
    "Do you trust the contents": "asks whether you trust this folder",
    "ctrl+q  quit": "needs you to log in",
}


def draft(emulator: Emulator) -> str | None:
    """What stands in the composer, or None while there is no composer."""
    boxes = list(_COMPOSER.finditer("\n".join(emulator.lines())))
    return boxes[-1]["draft"].replace("│", "").strip(" ─") if boxes else None


def shows_dialog(emulator: Emulator) -> bool:
    """A dialog takes the composer's place, but for that of a plan, which labels it."""
    return draft(emulator) is None or any("· plan approval ─" in row for row in emulator.lines())


def shows_home(emulator: Emulator) -> bool:
    """The welcome screen, which /home opens in front of the conversation."""
    return any(_HOME.search(row) for row in emulator.lines())


def prompt_is_empty(emulator: Emulator) -> bool:
    """The cursor is shown only while the composer has the keyboard."""
    cursor = emulator.cursor
    at_start = emulator.lines()[cursor.y][: cursor.x].strip() in ("│ ❯", "│─❯")
    return not cursor.hidden and at_start and draft(emulator) == ""


def start_screen(emulator: Emulator) -> str:
    """Why a Grok that has not started yet needs the person, or ""."""
    shown = "\n".join(emulator.lines())
    return next((reason for sign, reason in _START_SCREENS.items() if sign in shown), "")


def stop_button(emulator: Emulator) -> tuple[int, int] | None:
    """Its column and row. It ends the status line, below the conversation."""
    for y, row in reversed(list(enumerate(emulator.lines()))):
        if row.endswith("[stop]"):
            return row.rindex("stop"), y
    return None
