"""Finds and reads themes, and turns one into Textual's."""

from pathlib import Path

from msgspec.structs import replace
from textual.theme import Theme

import themes
from canvas.base.errors import CanvasError
from canvas.base.folders import config_folder
from canvas.base.yaml_file import read_yaml
from themes import Palette


def _files() -> dict[str, Path]:
    """Each theme's file. One of the person's own replaces a built-in one of the same name."""
    folders = Path(themes.__file__).parent, Path(config_folder(), "themes")
    return {path.stem: path for folder in folders for path in sorted(folder.glob("*.yaml"))}


def theme_names() -> list[str]:
    return list(_files())


def load_theme(name: str) -> Palette:
    files = _files()
    if name not in files:
        raise CanvasError(f"there is no theme named {name!r}; there are {', '.join(files)}")
    return replace(read_yaml(str(files[name]), Palette), name=name)


def textual_theme(palette: Palette) -> Theme:
    """Besides Textual's own variables: $line, $muted, $selection, and $agent-0 and up."""
    variables = {
        "line": palette.border,
        "muted": palette.muted,
        "selection": palette.selection,
        "screen-selection-background": palette.selection,
        "screen-selection-foreground": palette.foreground,
        "scrollbar": palette.border,
        "scrollbar-background": palette.background,
        # Textual's own stylesheets ask for these two whenever the terminal's colours are in use.
        "ansi-background": palette.background,
        "ansi-foreground": palette.foreground,
        **{f"agent-{index}": colour for index, colour in enumerate(palette.agents)},
    }
    return Theme(
        name=palette.name,
        primary=palette.accent,
        accent=palette.accent,
        success=palette.success,
        warning=palette.warning,
        error=palette.error,
        foreground=palette.foreground,
        background=palette.background,
        surface=palette.surface,
        dark=palette.dark,
        ansi=palette.terminal_colours,
        variables=variables,
    )


def agent_colour(theme: Theme, colour: int) -> str:
    """The style of an agent's `colour` in one of the themes above."""
    count = sum(name.startswith("agent-") for name in theme.variables)
    return f"$agent-{colour % count}"
