"""`settings.yaml`: its keys, their defaults, reading and saving."""

import os
import re
import shlex
from functools import lru_cache
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from canvas.base import folders
from canvas.base.errors import CanvasError

BUDGETS = (2, 4, 6, 10, 20)

Base = Literal["claude", "codex", "grok", "opencode", "shell", "command"]
BASES: tuple[str, ...] = get_args(Base)
"""The built-in providers, each a module of `canvas.providers`."""
AGENT_CLIS = BASES[: BASES.index("shell")]

Name = Annotated[str, str.lower]
Words = Annotated[list[str], shlex.split]
"""A list, or one text that is split as a shell would."""


def _budget(messages: int) -> int:
    if messages not in BUDGETS:
        raise ValueError(f"{messages} is not offered; use one of: {', '.join(map(str, BUDGETS))}")
    return messages


def _pattern(text: str) -> str:
    try:
        re.compile(text)
    except (re.error, OverflowError) as error:
        raise ValueError(
            f"not a regular expression ({error}); put \\ before a sign that stands for itself"
        ) from error
    return text


def _variable(name: str) -> str:
    if not name or "=" in name:
        raise ValueError("not the name of a variable; write `NAME: value`")
    return name


class ProviderSettings(Struct, frozen=True):
    """One of the person's own providers: a built-in one with other flags, model or environment."""

    base: Base
    args: Words = []
    env: dict[Annotated[str, _variable], str] = {}
    model: str | None = None
    command: Words = []
    prompt: Annotated[str, _pattern] | None = None
    agents_may_use: bool = False


class Settings(Struct, frozen=True):
    theme: str = "dark"
    keys: dict[Name, list[str]] = {}
    """Binding id -> the keys that replace its default ones."""
    default_provider: Name | None = None
    conversation_budget: Annotated[int, _budget] = 4
    max_agents: Annotated[int, Meta(ge=0)] = 12
    """Brake: active agents brought in by agents, per project."""
    max_tasks: Annotated[int, Meta(ge=0)] = 60
    """Brake: tasks sent by agents in ten minutes, per project."""
    scrollback: Annotated[int, Meta(ge=0, le=1_000_000)] = 10_000
    worktree_files: list[str] = []
    """Patterns of ignored files to copy into a new worktree."""
    providers: dict[Name, ProviderSettings] = {}


def load_settings() -> Settings:
    """The settings as the file has them now; cheap while it is unchanged. Raises CanvasError."""
    path = folders.settings_file()
    try:
        status = os.stat(path)
    except FileNotFoundError:
        return Settings()
    except OSError as error:
        raise CanvasError(f"cannot read {path}: {error.strerror}") from error
    settings = _read(path, (status.st_ino, status.st_size, status.st_ctime_ns))
    if isinstance(settings, str):
        raise CanvasError(settings)
    return settings


@lru_cache(maxsize=1)
def _read(path: str, version: object) -> Settings | str:
    """The settings, or what is wrong with them. `version` only keys the cache."""
    from canvas.base.yaml_file import read_yaml

    try:
        return read_yaml(path, Settings)
    except CanvasError as error:
        return str(error)


def save_setting(key: str, value: str | int | None) -> None:
    """Set one top-level key, keeping all else that the person wrote. Raises CanvasError."""
    from canvas.base.yaml_file import set_key

    set_key(folders.settings_file(), Settings, key, value)
    _read.cache_clear()
