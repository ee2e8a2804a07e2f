"""Makes a function that builds an operation into a command that runs it and prints the result."""

import copy
from typing import Any

import click
from msgspec import json

from canvas.base.errors import CanvasError
from canvas.base.text import plain
from canvas.cli.names import AGENT, Name
from canvas.protocol import client
from canvas.protocol.operations import Result

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
_as_option = click.option(
    "--as", "at", type=AGENT, metavar="AGENT", help="Run it at that agent. Only for the person."
)
NUMBER = click.IntRange(0, 10**15)
"""The id of a conversation or an approval."""


def door(command: click.Command, **types: Name) -> click.Command:
    """A copy of the command, with `--json` and `--as`, and the given parameters' types replaced."""
    build = command.callback
    assert build

    @click.pass_context
    def run(ctx: click.Context, /, as_json: bool, at: str | None, **params: Any) -> None:
        at = at or ctx.find_root().params["at"]
        show(client.call(build(**params), at=at), as_json)

    command = copy.copy(command)
    command.callback = run
    command.params = [copy.copy(param) for param in command.params]
    for param in command.params:
        param.type = types.get(param.name or "", param.type)
    return json_option(_as_option(command))


def show(result: Result, as_json: bool) -> None:
    """Print what succeeded, and then raise what did not."""
    if not as_json:
        if result.text:
            click.echo(plain(result.text).removesuffix("\n").encode())
    elif result.data is not None:
        click.echo(json.encode(result.data))
    elif not result.error:
        click.echo(json.encode({"text": result.text}))
    if result.error:
        raise CanvasError(result.error)
