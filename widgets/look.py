"""A theme as the styles that rows carry."""

from themes import Palette
from widgets.rows import Row

_NAMES = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
_SYMBOLS = {"starting": "◌", "working": "●", "waiting": "◐", "failed": "✗", "exited": "■"}


def sgr(colour: str, background: bool = False) -> str:
    """The SGR parameters for one of a palette's colours."""
    base = 40 if background else 30
    if colour.startswith("#"):
        return f"{base + 8};2;" + ";".join(map(str, bytes.fromhex(colour[1:])))
    if colour == "ansi_default":
        return str(base + 9)
    return str(base + _NAMES.index(colour.rpartition("_")[2]) + 60 * ("bright" in colour))


class Look:
    def __init__(self, palette: Palette) -> None:
        self.border = sgr(palette.border)
        self.muted = sgr(palette.muted)
        self.accent = sgr(palette.accent)
        self.warning = sgr(palette.warning)
        self.error = sgr(palette.error)
        self.key = f"1;{self.accent}"
        if palette.terminal_colours:  # Their background is unknown, so these set both colours.
            self.alert, self.selection = f"30;{sgr(palette.warning, True)}", "7;39"
        else:
            self.alert, self.selection = f"1;7;{self.warning}", sgr(palette.selection, True)
        self._agents = [sgr(colour) for colour in palette.agents]
        self._states = {
            "working": sgr(palette.success),
            "waiting": self.accent,
            "failed": f"1;{self.error}",
        }

    def agent(self, colour: int | None) -> str:
        """The style of an agent's name; None for someone who has no panel."""
        return "1" if colour is None else f"1;{self._agents[colour % len(self._agents)]}"

    def state(self, state: str) -> Row:
        """A state as a symbol and a word, so that it reads without colour."""
        if state == "needs-you":
            return [(" ! needs-you ", self.alert)]
        return [(f"{_SYMBOLS.get(state, '○')} {state}", self._states.get(state, self.muted))]
