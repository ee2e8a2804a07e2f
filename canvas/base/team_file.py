"""A team file: the agents that `canvas open --team FILE` opens."""

import os
from collections import Counter
from typing import Annotated, Literal

from msgspec import Struct

from canvas.base.settings import Name, Words
from canvas.base.text import one_line
from canvas.base.yaml_file import read_yaml


class TeamAgent(Struct, frozen=True):
    name: Name
    provider: Name | None = None
    model: str | None = None
    task: str | None = None
    command: Words = []
    worktree: bool = False


def _distinct(agents: list[TeamAgent]) -> list[TeamAgent]:
    for name, count in Counter(agent.name for agent in agents).items():
        if count > 1:
            raise ValueError(f"{count} are named `{one_line(name, 40)}`; give each its own name")
    return agents


class Team(Struct, frozen=True):
    agents: Annotated[list[TeamAgent], _distinct] = []
    layout: Literal["grid", "columns", "rows", "main"] | None = None


def load_team(path: str | os.PathLike[str]) -> Team:
    return read_yaml(path, Team)
