"""Finds the sub-command, importing only its module, and turns errors into exit statuses."""

import importlib

import click

from canvas.base.errors import CanvasError
from canvas.base.text import plain

# Heading in the help -> sub-command -> module in this package.
SECTIONS: dict[str, dict[str, str]] = {
    "Workspace": {
        "open": "window", "status": "hub", "stop": "hub", "doctor": "doctor", "demo": "demo",
        "completion": "completion",
    },
    "Agents": dict.fromkeys(
        ("spawn", "cast", "read", "diff", "dismiss", "recall", "forget"), "agents"
    ),
    "Messages": dict.fromkeys(
        ("msg", "broadcast", "wait", "report", "queue", "cancel", "wake", "halt", "resume"),
        "messages",
    ),
    "Other projects and approvals": dict.fromkeys(
        ("ask", "reply", "more", "ask-person", "let", "conversations", "approvals", "allow",
         "refuse", "revoke"),
        "conversations",
    ),
}  # fmt: skip
_MODULES = {name: module for section in SECTIONS.values() for name, module in section.items()}


class _Lazy(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        members = vars(importlib.import_module(f"canvas.cli.{_MODULES[cmd_name]}")).values()
        return next(m for m in members if isinstance(m, click.Command) and m.name == cmd_name)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _MODULES and not ctx.resilient_parsing:
            import difflib

            close = difflib.get_close_matches(args[0], _MODULES, n=1)
            hint = f"Did you mean {close[0]!r}?" if close else "To open a folder: canvas open DIR"
            ctx.fail(f"No such command {args[0]!r}. {hint}")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, names in SECTIONS.items():
            commands = filter(None, (self.get_command(ctx, name) for name in names))
            with formatter.section(heading):
                formatter.write_dl([(f"{c.name:13}", c.get_short_help_str(80)) for c in commands])


@click.group(
    "canvas",
    cls=_Lazy,
    invoke_without_command=True,
    subcommand_metavar="[COMMAND [ARGS]...]",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.option("--as", "at", metavar="AGENT", help="Run the command at that agent.")
@click.version_option(package_name="canvas-workspace", message="canvas %(version)s")
@click.pass_context
def canvas(ctx: click.Context, at: str | None) -> None:
    """A terminal workspace for several coding agents at once. With no command, opens it here."""
    if ctx.invoked_subcommand is None:
        from canvas.cli.window import open_window

        ctx.invoke(open_window)


def run(args: list[str]) -> int:
    try:
        status: int | None = canvas.main(args, prog_name="canvas", standalone_mode=False)
    except (CanvasError, OSError) as error:
        click.echo(f"canvas: {plain(str(error))}", err=True)
        return 1
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort:
        return 130
    return status or 0
