"""Setting up Tab completion of the `canvas` command in the person's shell."""

import os
import shlex
from pathlib import Path

import click
from click.shell_completion import get_completion_class

from canvas.base import folders
from canvas.base.errors import CanvasError

_SHELLS = ("bash", "zsh", "fish")


@click.command()
@click.argument("shell", type=click.Choice(_SHELLS), required=False)
@click.option("--install", is_flag=True, help="Save it where new shells will find it.")
@click.pass_context
def completion(ctx: click.Context, shell: str | None, install: bool) -> None:
    """Print or install the script that makes Tab complete commands and agents."""
    shell = shell or os.path.basename(os.environ.get("SHELL", ""))
    completer = get_completion_class(shell)
    if shell not in _SHELLS or completer is None:
        raise click.UsageError(f"name your shell: {', '.join(_SHELLS)}")
    script = completer(ctx.find_root().command, {}, "canvas", "_CANVAS_COMPLETE").source()
    if shell == "zsh":
        script = f"(( $+functions[compdef] )) || {{ autoload -Uz compinit && compinit }}\n{script}"
    elif shell == "fish":  # click's script would cut `bilal,cavus` at its comma.
        script = script.replace('string split ","', 'string split --max 1 ","')
    else:  # The bash of macOS lacks this option, and would complain at each start.
        script = script.replace("-o nosort ", "")
    if not install:
        click.echo(script)
        return
    try:
        changed = _install(shell, script)
    except OSError as error:
        raise CanvasError(f"cannot write {error.filename}: {error.strerror}") from None
    click.echo(f"Completion is set up in {changed}. New shells will have it.")


def _install(shell: str, script: str) -> Path:
    """The script is saved, so that starting a shell does not start Python."""
    if shell == "fish":
        config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
        saved = config / "fish/completions/canvas.fish"
    else:
        saved = Path(folders.private(folders.data_folder()), f"completion.{shell}")
    saved.parent.mkdir(parents=True, exist_ok=True)
    saved.write_text(script)
    if shell == "fish":
        return saved
    folder = os.environ.get("ZDOTDIR") if shell == "zsh" else None
    startup = Path(folder or Path.home(), f".{shell}rc")
    line = os.fsencode("[ -f {0} ] && . {0}\n".format(shlex.quote(str(saved))))
    with startup.open("ab+") as file:
        file.seek(0)
        if line not in file.read():
            file.write(b"\n# Tab completion for canvas\n" + line)
    return startup
