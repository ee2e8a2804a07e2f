"""Tells what a line is: an operation, a window's command, or something for a program."""

import difflib
import re
from collections.abc import Callable
from dataclasses import dataclass

from canvas.base.errors import CanvasError
from canvas.base.text import one_line
from canvas.commands.recipients import recipients
from canvas.commands.table import COMMANDS, LAYOUTS, Command
from canvas.commands.words import split_words
from canvas.protocol import operations as op


@dataclass(frozen=True)
class WindowCommand:
    name: str
    """Without its colon."""
    argument: str = ""


@dataclass(frozen=True)
class ShellLine:
    text: str
    """Without its `!`."""


@dataclass(frozen=True)
class SlashLine:
    text: str


@dataclass(frozen=True)
class Prompt:
    text: str


Parsed = op.AnyOperation | WindowCommand | ShellLine | SlashLine | Prompt

_FIRST_WORD = re.compile(r"\s*+(\S*+)\s*+(.*)", re.DOTALL)
# The text starts after the blanks that follow the kind, or on the next line with its indent.
_MESSAGE = re.compile(r"(\S++)\s++(\S++)[ \t]*+(?:\r?\n)?(.*)", re.DOTALL)
_SLASH = re.compile(r"/[^\W\d][\w:-]*+")
_LET = re.compile(r"(\S++)\s++talk\s++to\s++(\S++)\s++on\s++(?:the\s++)?(\S.*)", re.I | re.DOTALL)
_ABOUT = re.compile(r"\sabout(?:\s|$)", re.I)

_PLAIN: dict[str, Callable[[], op.AnyOperation]] = {
    ":timeline": op.Timeline, ":halt": op.Halt, ":resume": op.Resume, ":approvals": op.Approvals,
    ":conversations": op.Conversations, ":stop": op.Stop, ":queue": op.Queue, ":cancel": op.Cancel,
}  # fmt: skip
_NAMING: dict[str, Callable[[str], op.AnyOperation]] = {
    ":recall": op.Recall, ":forget": op.Forget, ":diff": op.Diff, ":wake": op.Wake,
    ":queue": op.Queue, ":cancel": op.Cancel, ":revoke": op.Revoke,
}  # fmt: skip


def parse(line: str, is_agent: Callable[[str], bool]) -> Parsed:
    """Raises CanvasError, with the usage, for a command that is written wrongly."""
    first, rest = _split(line)
    if first in ("msg", "broadcast"):
        return _message(COMMANDS[first], rest)
    if first.startswith(":"):
        return _command(_find(first), rest.rstrip())
    if first.startswith("!"):
        if text := line.lstrip()[1:].lstrip():
            return ShellLine(text)
        raise CanvasError("usage: !COMMAND")
    if _SLASH.fullmatch(first):
        return SlashLine(line.strip())
    return (first.lower() == "let" and _let(rest, is_agent)) or Prompt(line)


def describe(line: str, is_agent: Callable[[str], bool], shell: bool) -> str:
    """A few words on what Enter would do. `shell`: the focused agent takes command lines."""
    first, _ = _split(line)
    if not first:
        return ""
    if first.startswith(":"):
        known = any(name.startswith(first.lower()) for name in COMMANDS)
        return "canvas command" if known else "unknown command"
    if first.startswith("!"):
        return "shell command"
    try:
        parsed = parse(line, is_agent)
    except CanvasError:
        return "message" if first == "msg" else first
    match parsed:
        case op.Send():
            return one_line(f"{parsed.kind} → {', '.join(parsed.to)}", 40)
        case op.Let():
            return "conversation"
        case SlashLine() if not shell:
            return "slash command"
    return "command line" if shell else "prompt"


def _split(line: str) -> tuple[str, str]:
    match = _FIRST_WORD.match(line)
    assert match
    return match[1], match[2]


def _misuse(command: Command, cause: str = "") -> CanvasError:
    return CanvasError(f"{cause}{'; ' if cause else ''}usage: {command.usage}")


def _find(name: str) -> Command:
    if command := COMMANDS.get(name.lower()):
        return command
    typed = one_line(name, 40)
    begun = [known for known in COMMANDS if len(typed) > 1 and known.startswith(typed.lower())]
    close = begun or difflib.get_close_matches(typed.lower(), COMMANDS, n=1)
    hint = f"did you mean {' or '.join(close)}?" if close else ":help lists them"
    raise CanvasError(f"there is no command {typed}; {hint}")


def _message(command: Command, rest: str) -> op.Send:
    match = _MESSAGE.fullmatch(rest)
    if not match:
        raise _misuse(command)
    targets, word, text = match.groups()
    kind = op.KINDS.get(word.lower())
    if not kind:
        raise _misuse(command, f"'{one_line(word, 40)}' is not a kind of message")
    if not text.strip():
        raise _misuse(command, "the text is missing")
    return op.Send(recipients(targets, command.name == "broadcast"), kind, text)


def _let(rest: str, is_agent: Callable[[str], bool]) -> op.Let | None:
    match = _LET.fullmatch(rest)
    if not match or not is_agent(match[1].lower()):
        return None
    project, *subject = _ABOUT.split(match[3], maxsplit=1)
    return op.Let(match[1].lower(), match[2].lower(), project.strip(), "".join(subject).strip())


def _command(command: Command, argument: str) -> op.AnyOperation | WindowCommand:
    name, words = command.name, argument.split()
    if command.needs_argument and not argument:
        raise _misuse(command)
    if command.window:
        # `:help` has one page, whatever it is asked about.
        if argument and not command.arguments and name != ":help":
            raise _misuse(command)
        if name == ":layout" and argument not in ("", *LAYOUTS):
            raise _misuse(command)
        return WindowCommand(name[1:], argument)
    match name, words:
        case _, [] if name in _PLAIN:
            return _PLAIN[name]()
        case _, [word] if name in _NAMING:
            return _NAMING[name](word)
        case ":cast", _:
            return op.Cast(argument)
        case ":dismiss", _:
            return op.Dismiss(argument.replace(",", " ").split())
        case ":conversations", ["close", number] if re.fullmatch(r"[0-9]{1,9}", number):
            return op.CloseConversation(int(number))
        case ":spawn" | ":read", _:
            return _with_options(command, argument)
    raise _misuse(command)


def _with_options(command: Command, argument: str) -> op.AnyOperation:
    # Imported here so that neither the hub nor a window loads click to start.
    import click

    from canvas.commands import options

    parser = options.spawn if command.name == ":spawn" else options.read
    try:
        with parser.make_context(None, split_words(argument), help_option_names=[]) as context:
            operation: op.AnyOperation = parser.invoke(context)
    except (ValueError, click.UsageError) as error:
        cause = error.format_message() if isinstance(error, click.UsageError) else str(error)
        raise _misuse(command, one_line(cause).rstrip(".")) from None
    return operation
