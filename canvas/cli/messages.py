"""Sending messages, waiting for them, and managing the queues."""

import click

from canvas.cli.door import door
from canvas.cli.names import ACTIVE, AGENT, KIND, TARGETS
from canvas.cli.words import WithText, text_argument
from canvas.commands.recipients import recipients
from canvas.protocol import operations as op


def _seconds(ctx: click.Context, param: click.Parameter, value: float | None) -> float | None:
    if value is not None and not 0 <= value <= 1e9:
        raise click.BadParameter("give a number of seconds, from 0 to 1e9.")
    return value


_kind = click.argument("kind", type=KIND, metavar="KIND")
_wait = click.option("--wait", is_flag=True, help="Print the responses; exit 1 if one failed.")
_timeout = click.option(
    "--timeout", type=float, callback=_seconds, metavar="S", help="Wait at most S seconds."
)


def _send(to: list[str], kind: str, text: str, wait: bool, timeout: float | None) -> op.Send:
    return op.Send(to, op.KINDS[kind], text, wait or timeout is not None, timeout)


@door
@click.command(cls=WithText)
@click.argument("agent", type=ACTIVE)
@_kind
@text_argument()
@_wait
@_timeout
def msg(agent: str, kind: str, text: str, wait: bool, timeout: float | None) -> op.Send:
    """Message one agent.

    KIND is info (i): only adds to its context; request (r): runs there and is answered; or
    command (c): runs there with no response. A TEXT of - is read from standard input.
    """
    return _send(recipients(agent, several=False), kind, text, wait, timeout)


@door
@click.command(cls=WithText)
@click.argument("targets", type=TARGETS)
@_kind
@text_argument()
@_wait
@_timeout
def broadcast(targets: str, kind: str, text: str, wait: bool, timeout: float | None) -> op.Send:
    """Message several agents.

    TARGETS is all, or names with commas between. KIND and TEXT are as for msg.
    """
    return _send(recipients(targets, several=True), kind, text, wait, timeout)


@door
@click.command()
@_timeout
def wait(timeout: float | None) -> op.Wait:
    """In a panel: wait for its open requests, or else its next message."""
    return op.Wait(timeout)


@door
@click.command(cls=WithText)
@text_argument("summary")
@click.option("--status", type=click.Choice(["done", "failed", "blocked"]), default="done")
@click.option(
    "--file",
    "files",
    type=click.Path(readable=False),
    multiple=True,
    help="A file that the work is in. May be repeated.",
)
def report(summary: str, status: op.ReportStatus, files: tuple[str, ...]) -> op.Report:
    """In a panel: answer the task that it is working on."""
    return op.Report(summary, status, list(files))


@door
@click.command()
@click.argument("agent", type=AGENT, required=False)
def queue(agent: str | None) -> op.Queue:
    """List unfinished messages, of one agent or the project."""
    return op.Queue(agent)


@door
@click.command()
@click.argument("target", type=AGENT, required=False, metavar="[NUMBER|AGENT]")
def cancel(target: str | None) -> op.Cancel:
    """Withdraw a message by its number, or an agent's oldest one."""
    return op.Cancel(target)


@door
@click.command()
@click.argument("agent", type=ACTIVE)
def wake(agent: str) -> op.Wake:
    """Give a waiting agent the answers so far."""
    return op.Wake(agent)


@door
@click.command()
def halt() -> op.Halt:
    """Interrupt every agent of the project and pause delivery."""
    return op.Halt()


@door
@click.command()
def resume() -> op.Resume:
    """Deliver messages again after halt."""
    return op.Resume()
