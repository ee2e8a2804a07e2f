"""Opening, finding, reading and closing agents."""

import click

from canvas.base.errors import CanvasError
from canvas.cli.door import door
from canvas.cli.names import ACTIVE, AGENT, INACTIVE, PROVIDER
from canvas.commands import options
from canvas.protocol import operations as op

spawn = door(options.spawn, provider=PROVIDER)
read = door(options.read, agent=AGENT)


@door
@click.command()
@click.argument("query", nargs=-1)
def cast(query: tuple[str, ...]) -> op.Cast:
    """List the agents, or find who worked on some words or a path."""
    return op.Cast(" ".join(query))


@door
@click.command()
@click.argument("agent", type=AGENT)
def diff(agent: str) -> op.Diff:
    """Show an agent's changes."""
    return op.Diff(agent)


@door
@click.command()
@click.argument("agents", type=ACTIVE, nargs=-1, required=True, metavar="AGENT...")
def dismiss(agents: tuple[str, ...]) -> op.Dismiss:
    """Close agents' panels and end their programs; their memory stays."""
    return op.Dismiss(list(agents))


@door
@click.command()
@click.argument("agent", type=INACTIVE)
def recall(agent: str) -> op.Recall:
    """Bring back a dismissed agent, with its memory."""
    return op.Recall(agent)


@door
@click.command()
@click.argument("agent", type=INACTIVE)
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
def forget(agent: str, yes: bool) -> op.Forget:
    """Delete a dismissed agent's record."""
    try:
        if yes or click.confirm(f"Delete the record and transcript of {agent} for good?", err=True):
            return op.Forget(agent)
    except click.Abort:
        click.echo(err=True)
    raise CanvasError(f"{agent} is kept; --yes forgets without asking")
