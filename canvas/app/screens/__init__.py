"""The dialogs and screens that open over the panels. Each is imported when first shown."""

from canvas.app.desk import Desk
from canvas.app.screens.questions import Questions

__all__ = ["Questions", "open_palette"]


def open_palette(desk: Desk) -> None:
    """From this call on, keys go to the palette. It replaces any screen, but not a question."""
    from canvas.app.screens.palette import Palette
    from widgets.sheet import Sheet

    if not isinstance(desk.app.screen, Palette):
        while isinstance(sheet := desk.app.screen, Sheet) and not desk.questions.on_show():
            sheet.close()
        desk.app.push_screen(Palette(desk))
