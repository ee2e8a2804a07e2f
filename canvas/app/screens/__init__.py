"""The dialogs and screens that open over the panels. Each is imported when first shown."""

from canvas.app.desk import Desk
from canvas.app.screens.questions import Questions

__all__ = ["Questions", "open_palette"]


def open_palette(desk: Desk) -> None:
    """From this call on, keys go to the palette."""
    from canvas.app.screens.palette import Palette

    if not isinstance(desk.app.screen, Palette):
        desk.app.push_screen(Palette(desk))
