"""Opening the full-screen app."""

import gc
import os

import click
from msgspec.structs import asdict

from canvas.base.errors import CanvasError
from canvas.base.settings import load_settings
from canvas.base.team_file import Team, load_team
from canvas.protocol import client
from canvas.protocol.operations import NewAgent


@click.command("open")
@click.argument("folder", type=click.Path(file_okay=False), default=".", metavar="[DIR]")
@click.option("--team", type=click.Path(), metavar="FILE", help="Open the agents that it lists.")
@click.pass_context
def open_window(ctx: click.Context, folder: str, team: str | None) -> None:
    """Open the workspace on a folder's project."""
    if not os.path.isdir(folder) or not os.stat(folder).st_nlink:
        raise CanvasError(f"there is no folder {folder}")
    members = load_team(team) if team else Team()
    load_settings()
    if not (os.isatty(0) and os.isatty(1)) or os.environ.get("TERM") == "dumb":
        raise CanvasError("the workspace needs a terminal; `canvas --help` lists what does not")
    link = client.connect()  # A new hub loads while this process imports Textual.

    from canvas.app.run import run_window

    gc.freeze()
    gc.enable()
    agents = [NewAgent(**asdict(agent)) for agent in members.agents]
    ctx.exit(run_window(link, os.path.realpath(folder), agents, members.layout))
