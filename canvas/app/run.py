"""Opens a window on a project, and runs it until it closes."""

import socket
import sys
import traceback

from canvas.app.link import Link
from canvas.app.theming import load_theme
from canvas.app.window import Window
from canvas.base.settings import load_settings
from canvas.protocol.operations import NewAgent, Open


def run_window(link: socket.socket, folder: str, team: list[NewAgent], layout: str | None) -> int:
    """Returns the exit status. Raises CanvasError, before drawing, if the hub refuses."""
    palette = load_theme(load_settings().theme)
    colours = (palette.foreground, palette.background)
    known = not palette.terminal_colours and all(colour.startswith("#") for colour in colours)
    opening = Open(team=team, colours=colours if known else None)
    window = Window(Link(link, opening, folder), palette, layout)
    window.run()
    if window.failure:
        traceback.print_exception(window.failure)
        print("canvas: the window failed. The agents keep running.", file=sys.stderr)
        return 1
    return window.return_code or 0
