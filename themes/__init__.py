"""The built-in themes, one YAML file each, and the shape that every theme has."""

import re
from typing import Annotated

from msgspec import Meta, Struct

_ANSI = "(bright_)?(black|red|green|yellow|blue|magenta|cyan|white)"


def _colour(text: str) -> str:
    if not re.fullmatch(f"#[0-9a-fA-F]{{6}}|ansi_(default|{_ANSI})", text):
        raise ValueError('not a colour; write "#rrggbb", or a name such as ansi_blue')
    return text


Colour = Annotated[str, _colour]


class Palette(Struct, frozen=True, kw_only=True):
    """A theme. Each colour is `#rrggbb`, or an `ansi_*` name for one of the outer terminal's."""

    name: str = ""
    """Always the name of its file."""
    dark: bool = True
    terminal_colours: bool = False
    """Programs draw in the outer terminal's own colours."""
    background: Colour
    foreground: Colour
    surface: Colour
    border: Colour
    muted: Colour
    accent: Colour
    success: Colour
    warning: Colour
    error: Colour
    selection: Colour
    agents: Annotated[list[Colour], Meta(min_length=1)]
    ansi: list[Colour] = []
    """The 16 colours that programs ask for by number; empty for the outer terminal's."""

    def __post_init__(self) -> None:
        if len(self.ansi) not in (0, 16):
            raise ValueError(f"`ansi` needs 16 colours or none, not {len(self.ansi)}")
