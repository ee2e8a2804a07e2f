"""Looking at the hub and ending it. Neither starts one."""

import click

from canvas.cli.door import json_option, show
from canvas.protocol import client
from canvas.protocol.operations import Result, Status, Stop


@click.command()
@json_option
def status(as_json: bool) -> None:
    """Show whether the hub runs; exit 1 if not."""
    show(client.call(Status(), start=False), as_json)


@click.command()
@json_option
def stop(as_json: bool) -> None:
    """End every agent of every project, and the hub."""
    try:
        result = client.call(Stop(), start=False)
    except client.NoHub as error:
        result = Result(str(error))
    show(result, as_json)
