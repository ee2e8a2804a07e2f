"""docs/commands.md says what the code does."""

import re
from pathlib import Path

import click

from canvas.cli.root import canvas
from canvas.commands.table import COMMANDS

PAGE = (Path(__file__).parents[2] / "docs/commands.md").read_text()


def table_under(heading):
    table = PAGE.split(f"\n## {heading}\n")[1].split("| Command | Does |")[1].split("\n\n")[0]
    return dict(re.findall(r"^\| `(.*?)` \| (.*) \|$", table.replace("\\|", "|"), re.MULTILINE))


def test_the_page_lists_the_bars_commands():
    assert table_under("The bar") == {c.usage: c.summary for c in COMMANDS.values()}


def test_the_page_lists_each_sub_command_with_its_options():
    documented = {
        usage.split()[1]: set(re.findall(r"--[a-z-]+", usage))
        for usage in table_under("The `canvas` command")
    }
    context = click.Context(canvas)
    assert documented == {
        name: {
            option
            for param in canvas.get_command(context, name).params
            for option in param.opts
            if option.startswith("--") and option not in ("--json", "--as")
        }
        for name in canvas.list_commands(context)
    }
