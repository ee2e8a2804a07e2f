"""Turns a provider's name into the program to start."""

import importlib
import os
import pwd
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import cast

from canvas.base.errors import CanvasError
from canvas.base.settings import AGENT_CLIS, BASES, Base, ProviderSettings, Settings
from canvas.base.text import one_line
from canvas.providers.interface import Program


class _BuiltIn(Mapping[str, type[Program]]):
    """Each is the class of that name in the module of that name, imported when first asked for."""

    def __getitem__(self, name: str) -> type[Program]:
        if name not in BASES:
            raise KeyError(name)
        members = vars(importlib.import_module(f"canvas.providers.{name}"))
        return next(
            member
            for key, member in members.items()
            if key.lower() == name and isinstance(member, type)
        )

    def __contains__(self, name: object) -> bool:
        return name in BASES

    def __iter__(self) -> Iterator[str]:
        return iter(BASES)

    def __len__(self) -> int:
        return len(BASES)


BUILT_IN: Mapping[str, type[Program]] = _BuiltIn()


@dataclass(frozen=True)
class Provider:
    name: str
    program: type[Program]
    command: list[str]
    """It starts with the executable's whole path."""
    args: list[str]
    env: dict[str, str]
    model: str | None
    prompt: str | None
    agents_may_use: bool
    takes_lines: bool


def provider_names(settings: Settings) -> list[str]:
    return list(dict.fromkeys([*BASES, *settings.providers]))


def default_provider(settings: Settings, environment: Mapping[str, str]) -> str:
    """The person's choice, else the first agent CLI on PATH, else their shell."""
    installed = (name for name in AGENT_CLIS if _find(name, environment, "/"))
    return settings.default_provider or next(installed, "shell")


def resolve(
    name: str,
    settings: Settings,
    environment: Mapping[str, str],
    command: Sequence[str] = (),
    folder: str = ".",
) -> Provider:
    """`command` replaces the provider's own, and a relative path in it starts at `folder`."""
    name = name.lower()
    if name in settings.providers:
        entry = settings.providers[name]
    elif name in BASES:
        entry = ProviderSettings(base=cast(Base, name), agents_may_use=name != "command")
    else:
        known = ", ".join(provider_names(settings))
        raise CanvasError(f"there is no provider named {one_line(name, 40)}; there are: {known}")
    program = BUILT_IN[entry.base]
    environment = {**environment, **entry.env}
    usual = _login_shell(environment) if entry.base == "shell" else program.executable
    wanted, *arguments = command or entry.command or [usual]
    if not wanted:
        raise CanvasError(f"{name} needs a program to run: canvas spawn NAME -- PROGRAM ARG...")
    executable = _find(wanted, environment, folder)
    if not executable:
        problem = "is not a program that can be run" if os.sep in wanted else "is not on PATH"
        remedy = f"; install it with: {program.install}" if program.install else ""
        raise CanvasError(f"{one_line(wanted)} {problem}{remedy or '; install it or fix its name'}")
    return Provider(
        name=name,
        program=program,
        command=[executable, *arguments],
        args=entry.args,
        env=entry.env,
        model=entry.model,
        prompt=entry.prompt,
        agents_may_use=entry.agents_may_use,
        takes_lines=entry.base != "command" or bool(entry.prompt),
    )


def _login_shell(environment: Mapping[str, str]) -> str:
    try:
        return environment.get("SHELL") or pwd.getpwuid(os.getuid()).pw_shell or "/bin/sh"
    except KeyError:  # a container may run as a user that it does not list
        return "/bin/sh"


def _find(program: str, environment: Mapping[str, str], folder: str) -> str | None:
    if program.startswith("~/"):
        program = environment.get("HOME", "~") + program[1:]
    if os.sep in program:
        return shutil.which(os.path.abspath(os.path.join(folder, program)))
    places = (os.path.abspath(os.path.join(folder, p)) for p in os.get_exec_path(environment))
    return next(filter(None, (shutil.which(os.path.join(p, program)) for p in places)), None)
