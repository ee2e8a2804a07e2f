"""Which lines open a screen instead of going to the hub."""

from canvas.app.desk import Desk
from canvas.app.screens import open_palette
from canvas.commands.grammar import Parsed, WindowCommand
from canvas.protocol import operations as op


async def open_screen(desk: Desk, parsed: Parsed) -> bool:
    """False if the line is not one of those. Raises CanvasError."""
    match parsed:
        case WindowCommand("palette"):
            open_palette(desk)
        case WindowCommand("help"):
            from canvas.app.screens.help import show_help

            show_help(desk)
        case WindowCommand("theme", name) if name:
            from canvas.app.screens.settings import set_theme

            await set_theme(desk, name)
        case WindowCommand("settings" | "theme" as key):
            from canvas.app.screens.settings import SettingsScreen

            desk.app.push_screen(SettingsScreen(desk, key))
        case op.Cast():
            from canvas.app.screens.cast import show_cast

            await show_cast(desk, parsed)
        case op.Read():
            from canvas.app.screens.reading import show_reading

            await show_reading(desk, parsed)
        case op.Diff():
            from canvas.app.screens.reading import show_diff

            await show_diff(desk, parsed)
        case op.Queue():
            from canvas.app.screens.queue import show_queue

            await show_queue(desk, parsed)
        case op.Conversations():
            from canvas.app.screens.conversations import show_conversations

            await show_conversations(desk)
        case op.Timeline():
            from canvas.app.screens.timeline import show_timeline

            await show_timeline(desk)
        case op.Approvals() if desk.approvals:
            desk.questions.show_next()
        case op.Forget(name):
            from canvas.app.screens.confirmations import confirm_forget

            await confirm_forget(desk, name)
        case op.Stop():
            from canvas.app.screens.confirmations import confirm_stop

            confirm_stop(desk)
        case _:
            return False
    return True
