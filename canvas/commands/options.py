"""The words that `:spawn` and `:read` share with `canvas spawn` and `canvas read`."""

from typing import Any

import click

from canvas.protocol.operations import NewAgent, Read, Spawn


class WithProgram(click.Command):
    """Takes all that follows `--` as `program`, so that the name before it can be left out."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        rest = super().parse_args(ctx, args[:end])
        ctx.params["program"] = args[end + 1 :]
        return rest

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "[-- PROGRAM ARG...]"]


@click.command(cls=WithProgram)
@click.argument("name", required=False)
@click.option("--provider", metavar="P", help="An agent CLI, shell, or one from settings.yaml.")
@click.option("--model", metavar="M", help="The model, as that provider names it.")
@click.option("--task", metavar="TEXT", help="What it starts on.")
@click.option("--worktree", is_flag=True, help="Give it a git worktree and branch of its own.")
def spawn(program: list[str], **agent: Any) -> Spawn:
    """Open a new agent, and print its name."""
    return Spawn([NewAgent(command=program, **agent)])


@click.command()
@click.argument("agent")
@click.option("--screen", is_flag=True, help="Just its visible rows, as plain text.")
@click.option(
    "--page", type=click.IntRange(1, 10**9), default=1, metavar="N", help="Higher is older."
)
def read(agent: str, screen: bool, page: int) -> Read:
    """Show an agent's task, work, last words and transcript."""
    return Read(agent, page, screen)
