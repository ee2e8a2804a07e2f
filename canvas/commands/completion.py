"""What Tab does in the bar."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from canvas.commands.table import COMMANDS, LAYOUTS, Argument
from canvas.protocol.operations import KINDS

_WORD = re.compile(r"(?:\\.|\S)+")
_SPAWN_OPTIONS = ("--provider", "--model", "--task", "--worktree")
_LET_WORDS = {2: "talk", 3: "to", 5: "on"}


@dataclass(frozen=True)
class Names:
    """What there is to complete."""

    active: list[str] = field(default_factory=list)
    dismissed: list[str] = field(default_factory=list)
    providers: list[str] = field(default_factory=list)
    projects: list[str] = field(default_factory=list)
    themes: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    folder: str = "."
    """Where relative paths start."""
    focused: str | None = None
    """The sender of a message, so offered as its recipient only when nobody else matches."""


@dataclass(frozen=True)
class Completion:
    line: str
    cursor: int
    matches: list[str]
    """All that matched; worth listing when there are several."""


@dataclass(frozen=True)
class _Offer:
    typed: str
    """The text before the cursor that a match replaces."""
    matches: list[str]
    ending: str = " "


def complete(line: str, cursor: int, names: Names) -> Completion:
    """One match completes the word before the cursor; several extend it as far as they agree."""
    before, after = line[:cursor], line[cursor:]
    words = _WORD.findall(before)
    word = words.pop() if words and before.endswith(words[-1]) else ""
    offer = _offer(before, words, word, names)
    if len(offer.matches) == 1:
        text = offer.matches[0] + offer.ending
        after = after.removeprefix(offer.ending)
    else:
        text = os.path.commonprefix(offer.matches)  # noqa: RUF071 (by character is the point)
        text = text if len(text) > len(offer.typed) else offer.typed
    before = before[: len(before) - len(offer.typed)] + text
    return Completion(before + after, len(before), offer.matches)


def _starting(typed: str, choices: Iterable[str]) -> list[str]:
    return sorted({choice for choice in choices if choice.lower().startswith(typed.lower())})


def _offer(before: str, words: list[str], word: str, names: Names) -> _Offer:
    if not words:
        commands = _starting(word, COMMANDS)
        if commands or word.startswith(":"):
            return _Offer(word, commands)
        return _paths(word.removeprefix("!"), names.folder)
    name = words[0].lower() if words[0].startswith(":") else words[0]
    if name not in COMMANDS:
        return _paths(word, names.folder)
    match name:
        case "let":
            return _let(words, word, names)
        case ":spawn":
            return _spawn(words, word, names)
        case ":dismiss":
            return _Offer(word, _starting(word, set(names.active) - set(map(str.lower, words))))
        case ":project" | ":theme":  # Their one argument may have spaces in it.
            word, words = before.lstrip()[len(name) :].lstrip(), words[:1]
    arguments = COMMANDS[name].arguments
    kind = arguments[len(words) - 1] if len(words) <= len(arguments) else None
    if kind == "text" or (kind is None and "text" in arguments):
        return _paths(word, names.folder)
    if kind == "targets":
        *listed, word = word.split(",")
        others = {*names.active, "all"} - set(map(str.lower, listed))
        return _Offer(word, _recipients(word, others, names), ending="")
    if name == "msg" and kind == "active":
        return _Offer(word, _recipients(word, names.active, names))
    return _Offer(word, _starting(word, _choices(kind, names)))


def _choices(kind: Argument | None, names: Names) -> Iterable[str]:
    choices: dict[Argument | None, Iterable[str]] = {
        "active": names.active,
        "dismissed": names.dismissed,
        "agent": names.active + names.dismissed,
        "kind": KINDS.values(),
        "project": names.projects,
        "theme": names.themes,
        "layout": LAYOUTS,
        "key": names.keys,
    }
    return choices.get(kind, ())


def _recipients(word: str, choices: Iterable[str], names: Names) -> list[str]:
    matches = _starting(word, choices)
    return [name for name in matches if name != names.focused] or matches


def _let(words: list[str], word: str, names: Names) -> _Offer:
    position = len(words)
    if position == 1:
        return _Offer(word, _starting(word, names.active))
    if words[1].lower() not in names.active or (position > 2 and words[2] != "talk"):
        return _paths(word, names.folder)  # An ordinary sentence.
    if position in _LET_WORDS:
        return _Offer(word, _starting(word, [_LET_WORDS[position]]))
    if words[5:] in (["on"], ["on", "the"]):
        return _Offer(word, _starting(word, names.projects))
    return _Offer(word, _starting(word, ["about"] if position > 6 and "about" not in words else []))


def _spawn(words: list[str], word: str, names: Names) -> _Offer:
    if "--" not in words:
        if words[-1] == "--provider":
            return _Offer(word, _starting(word, names.providers))
        if word.startswith("--provider="):
            word = word.partition("=")[2]
            return _Offer(word, _starting(word, names.providers))
        if word.startswith("-") or (not word and words[-1] not in ("--model", "--task")):
            return _Offer(word, _starting(word, set(_SPAWN_OPTIONS) - set(words)))
        if "--task" not in words[:-1] and words[-1] != "--task":
            return _Offer(word, [])
    return _paths(word, names.folder)


def _paths(word: str, folder: str) -> _Offer:
    """Completes the last part of a path, with a backslash before what a shell would act on."""
    parent, slash, typed = word.lstrip("@\"'").rpartition("/")
    parent, start = (re.sub(r"\\(.)", r"\1", part) for part in (parent + slash, typed))
    matches = []
    try:
        with os.scandir(os.path.join(folder, os.path.expanduser(parent))) as entries:
            for entry in entries:
                hidden = entry.name.startswith(".") and not start
                if entry.name.startswith(start) and not hidden and entry.name.isprintable():
                    name = re.sub(r"""[ \\'"`$&;|<>()\[\]{}*?!#]""", r"\\\g<0>", entry.name)
                    matches.append(name + ("/" if os.path.isdir(entry) else ""))
    except (OSError, ValueError):
        return _Offer(typed, [])
    return _Offer(typed, sorted(matches), "" if matches and matches[0].endswith("/") else " ")
