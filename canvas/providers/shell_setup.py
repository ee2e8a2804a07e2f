"""Starts a shell so that it marks its prompts, and finds the keys that make it run a text.

A mark is `OSC 133 ; LETTER ; KEY ; DETAIL`. The key is new for each launch and is not exported, so
the marks of a nested shell, of ssh or in a command's output count for nothing.

B: the prompt is drawn. Its detail lists what holds there:
    announces  a C mark will tell when a command starts
    edits      a line editor is reading, so all that was typed ahead gets drawn
    paste      a pasted line runs as written
    forgiving  no key waits for a second one
    draft      the line is not empty
C: a command starts. Its detail is `:` and the command line, or `taken` from `canvas_take`.
D: a command has ended, with that status.
P: the line is not a whole command.
"""

import re
import shlex
from importlib.resources import files
from pathlib import Path

from canvas.base.errors import CanvasError
from canvas.base.text import plain
from canvas.providers.interface import Launch

_DIALECTS = {"bash": "bash", "zsh": "zsh", "fish": "fish", "sh": "sh", "dash": "sh", "ash": "sh"}
_WITHOUT_START_UP_FILES = {"-c", "-f", "--no-rcs", "--posix"}
_LOGIN = {"-l", "--login"}

_LONGEST_TYPED = 1000
_SHOWN_LINES, _SHOWN_CHARACTERS = 20, 2000

# Lines that are whole commands in every dialect, with nothing that an interactive shell rewrites.
# Groups are atomic: early releases of Python 3.11 keep half a match of a possessive one, `(...)*+`.
_VARIABLE = r"\$[A-Za-z_]"
_WORD = rf"""(?>(?:[\w@%+=:,./~*-]|{_VARIABLE}|'[^'\\!]*'|"(?>(?:[^"\\!`$]|{_VARIABLE})*)")+)"""
_KEYWORDS = (
    "and|begin|break|case|continue|coproc|do|done|elif|else|end|esac|exec|fi|for|foreach|function"
    "|if|in|not|or|repeat|return|select|switch|then|time|until|while"
)
_COMMAND = rf"(?!(?:{_KEYWORDS})\b)[\w./~][\w./+-]*+(?>(?: ++(?:2>&1|(?:2?>>? ?)?{_WORD}))*)"
_SIMPLE = re.compile(rf"{_COMMAND}(?>(?: *+(?:\|\|?|&&|;) *+{_COMMAND})*)", re.ASCII)


def dialect_of(launch: Launch) -> str | None:
    """Which marks suit the shell, or None if it cannot be marked."""
    program, *args = [*launch.command, *launch.args]
    if _WITHOUT_START_UP_FILES.intersection(args):
        return None
    return _DIALECTS.get(re.split(r"[-.\d]", Path(program).name)[0])


def prepare(launch: Launch, dialect: str, key: str) -> tuple[list[str], dict[str, str]]:
    """Write the start-up file, and return the arguments and environment that make it read."""
    program, *args = [*launch.command, *launch.args]
    environment = dict(launch.environment)
    file = launch.scratch / (".zshenv" if dialect == "zsh" else "marks")
    marks = (files("canvas.providers") / "shell_marks" / f"marks.{dialect}").read_text()
    own = f"__canvas_key={key} __canvas_folder={shlex.quote(str(launch.scratch))}\n{marks}"
    if dialect == "bash":
        script = _bash_files(args) + own
        args = ["--rcfile", str(file), *(a for a in args if a not in {*_LOGIN, "--norc"})]
    elif dialect == "zsh":
        script = own + _borrow(environment, "ZDOTDIR", launch.scratch)
        script += _source('"${ZDOTDIR:-$HOME}/.zshenv"')
    elif dialect == "sh":
        script = _borrow(environment, "ENV", file) + _source('"${ENV-}"') + own
    else:
        folder = _fish_quote(str(launch.scratch))
        script = f"set -g __canvas_key {key}\nset -g __canvas_folder {folder}\n{marks}"
        args = ["--init-command", f"source {_fish_quote(str(file))}", *args]
    _write(file, script)
    return [program, *args], environment


def keystrokes(text: str, scratch: Path, dialect: str, paste: bool) -> bytes:
    """What runs the text at an empty prompt, as one command.

    A simple line is pasted. Any other could be changed by the line editor, split at its newlines
    or left waiting for more, so the shell reads it from a file and shows it.
    """
    if paste and len(text) <= _LONGEST_TYPED and text.isprintable() and _SIMPLE.fullmatch(text):
        return f"\x1b[200~{text}\x1b[201~\r".encode()
    whole = plain(text[: _SHOWN_CHARACTERS + 1])
    shown = "\n".join(whole[:_SHOWN_CHARACTERS].split("\n")[:_SHOWN_LINES])
    _write(scratch / "line", text)
    _write(scratch / "shown", shown if shown == whole else f"{shown} …")
    if dialect == "sh":
        return b' canvas_take; command eval "$canvas_line"; canvas_done\r'
    # A paste also gets past vi's command mode.
    line = b' canvas_take; eval "$canvas_line"'
    return b"\x1b[200~%b\x1b[201~\r" % line if paste else line + b"\r"


def _bash_files(args: list[str]) -> str:
    """What bash would have read by itself. Those who have only a profile, as on macOS, get that."""
    if "--norc" in args:
        return ""
    names = ("~/.bash_profile", "~/.bash_login", "~/.profile")
    if _LOGIN.intersection(args):
        return _source("/etc/profile") + _source(*names)
    return _source("~/.bashrc", "~/.bash_profile")


def _source(*candidates: str) -> str:
    """Shell code that reads the first of these files that exists."""
    return "el".join(f"if [ -r {file} ]; then . {file}; " for file in candidates) + "fi\n"


def _borrow(environment: dict[str, str], variable: str, value: Path) -> str:
    """Set the variable for the start, and return shell code that gives the person's back."""
    theirs = environment.get(variable)
    environment[variable] = str(value)
    return f"unset {variable}\n" if theirs is None else f"{variable}={shlex.quote(theirs)}\n"


def _fish_quote(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def _write(file: Path, text: str) -> None:
    try:
        file.write_text(text, encoding="utf-8", errors="surrogateescape")
    except OSError as error:
        raise CanvasError(f"cannot write {file}: {error.strerror}") from error
