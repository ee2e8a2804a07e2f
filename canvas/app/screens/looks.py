"""How names, states, times and others' words look on every screen."""

import re
import time

from textual.content import Content

from canvas.app.desk import Desk
from canvas.app.theming import agent_colour
from canvas.base.text import one_line, plain
from canvas.protocol.views import AgentView
from widgets.pager import Block, quoted
from widgets.scroller import fit

GAP = Block("")

_STATE_STYLES = {
    "working": "$success",
    "needs-you": "bold $warning",
    "waiting": "$primary",
    "failed": "$error",
}
# Printable by Unicode's rules, yet drawn as nothing: fillers, variation selectors, a blank.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\U000e0100-\U000e01ef]"
)
# Joiners, the emoji selector and wide or unbreakable spaces belong in ordinary writing.
_IN_PROSE = "\t\u00a0\u200c\u200d\u3000\ufe0f"


def spelled(text: str, exact: bool = False) -> str:
    """Plain text in which whatever would be invisible is written out as its code point."""
    text = plain(text.replace("\r", "␍").replace("\t", "⇥") if exact else text)
    kept = "\n" if exact else "\n" + _IN_PROSE
    return text.translate(
        {
            ord(each): f"‹U+{ord(each):04X}›"
            for each in set(text)
            if each not in kept and (not each.isprintable() or _BLANK.match(each))
        }
    )


def colour(desk: Desk, agent: AgentView) -> str:
    return agent_colour(desk.app.current_theme, agent.colour)


def find(desk: Desk, name: str, project: str | None = None) -> AgentView | None:
    """An agent on screen, in the named project or the one on show."""
    project = project or desk.project.name
    for agent in desk.agents.values():
        if agent.name == name and desk.projects[agent.project].name == project:
            return agent
    return None


def colour_of(desk: Desk, name: str, project: str | None = None) -> str:
    agent = find(desk, name, project)
    return colour(desk, agent) if agent else "$foreground"


def local(desk: Desk, name: str) -> str:
    """Without its `@project`, if that is the project on show."""
    return name.removesuffix(f"@{desk.project.name}")


def cell(text: str, width: int, style: str = "") -> Content:
    """One column of a list's row, and the space after it."""
    return fit(Content.styled(one_line(text, max(width, 1)), style), width) + " "


def state_style(state: str) -> str:
    return _STATE_STYLES.get(state, "$muted")


def heading(text: str, note: str = "", style: str = "$foreground") -> Block:
    note = f"  {one_line(note, 300)}" if note else ""
    return Block(Content.assemble((one_line(text), f"bold {style}"), (note, "$muted")))


def said(text: str, colour: str = "$line") -> Block:
    return quoted(plain(text).strip("\n"), colour)


def clock(moment: float) -> str:
    """The time of day, with the date unless it is today."""
    then = time.localtime(moment)
    return time.strftime("%H:%M:%S" if then[:3] == time.localtime()[:3] else "%b %d %H:%M", then)


def gauge(left: int, budget: int) -> Content:
    """A mark for each message of a budget, hollow once it is spent."""
    spent = min(budget - left, max(20 - left, 0))
    return Content.assemble(("○" * spent, "$muted"), ("●" * min(left, 20), "$primary"))
