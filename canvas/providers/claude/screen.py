"""What Claude Code's screen tells: above all, the input box between two rules."""

import re

from canvas.terminal.emulator import Emulator

_RULE = "─"
_CARET = "❯"
_INTERRUPTION = re.compile(r"\s*[∷⎿]\s+Interrupted ·")
_QUESTION = re.compile(rf" +({_CARET} \d\. |[Ee]nter to confirm)")


def input_row(lines: list[str]) -> int | None:
    """The first row of the input box, if that is on screen. A dialog takes its place."""
    rules = [y for y, line in enumerate(lines) if line.startswith(_RULE)]
    if len(rules) >= 2 and lines[rules[-2] + 1].startswith(_CARET):
        return rules[-2] + 1
    return None


def input_is_empty(emulator: Emulator) -> bool:
    """True also under a suggestion, which is dim, but not if that addresses a subagent."""
    lines = emulator.lines()
    y = input_row(lines)
    if y is None or not lines[y + 1].startswith(_RULE) or "Message @" in lines[y]:
        return False
    written = "".join(text for text, style in emulator.row(y) if not _is_dim(style))
    # The cursor may be drawn over a suggestion's first letter. After a typed one it stands behind.
    rest = written.removeprefix(_CARET).strip()
    suggested = len(lines[y].rstrip()) > len(written.rstrip())
    return (emulator.cursor.x, emulator.cursor.y) == (2, y) and len(rest) <= suggested


def shows_bypass_mode(lines: list[str]) -> bool:
    y = input_row(lines)
    return y is not None and any("⏵⏵ bypass" in line for line in lines[y + 2 :])


def shows_question(lines: list[str]) -> bool:
    """Whether a start-up screen, such as the one about an API key, offers a choice."""
    return input_row(lines) is None and any(map(_QUESTION.match, lines))


def shows_interruption(lines: list[str]) -> bool:
    """Whether the conversation on screen ends with an interrupted turn."""
    y = input_row(lines)
    entries = [line for line in lines[: (y or 1) - 1] if line[:3].strip()]
    return bool(entries) and _INTERRUPTION.match(entries[-1]) is not None


def _is_dim(style: str) -> bool:
    attributes = style.partition("\0")[0].split(";")
    colour = next((i for i, code in enumerate(attributes) if code in ("38", "48", "58")), None)
    return "2" in attributes[:colour]
