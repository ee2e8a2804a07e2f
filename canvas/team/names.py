"""Making, checking and looking up names."""

import difflib
import random
import re
import unicodedata
from collections.abc import Collection, Iterable

from canvas.base.errors import CanvasError
from canvas.base.text import one_line
from canvas.store.tables import Agent, Project
from canvas.team.ledger import Ledger

_VALID = re.compile(r"[^\W_][\w.-]{0,31}")
_RESERVED = ("all", "you")
_NAMES = [
    "ada",
    "alba",
    "arlo",
    "bea",
    "bruno",
    "cleo",
    "dara",
    "elio",
    "enzo",
    "faye",
    "gala",
    "hugo",
    "ida",
    "iris",
    "juno",
    "kai",
    "lena",
    "leo",
    "lumi",
    "mara",
    "milo",
    "nadia",
    "nico",
    "noor",
    "olga",
    "otto",
    "pia",
    "quinn",
    "remi",
    "rosa",
    "sami",
    "suki",
    "tao",
    "tova",
    "uma",
    "vera",
    "wren",
    "yara",
    "yuki",
    "zeno",
]


def normal(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip()).lower()


def checked(name: str) -> str:
    name = normal(name)
    if name in _RESERVED:
        raise CanvasError(f"the name {name} is reserved")
    if not _VALID.fullmatch(name):
        raise CanvasError(
            f'"{one_line(name, 40)}" cannot be a name: use up to 32 letters, digits, "-", "_" '
            'and ".", starting with a letter or digit'
        )
    return name


def invent(ledger: Ledger, project_id: int, taken: Collection[str]) -> str:
    """A free name: from the list while it lasts, then made of syllables."""
    tries = 0
    while True:
        tries += 1
        if tries <= 12:
            name = random.choice(_NAMES)
        else:
            syllables = range(2 if tries <= 24 else 3)
            name = "".join(
                random.choice("bdfklmnrstvz") + random.choice("aeiou") for _ in syllables
            )
        if name not in taken and not ledger.named(project_id, name):
            return name


def lookup(ledger: Ledger, project: Project, name: str) -> Agent | None:
    agent = ledger.named(project.id, normal(name))
    return agent if agent and agent.phase != "proposed" else None


def find(ledger: Ledger, project: Project, name: str) -> Agent:
    if agent := lookup(ledger, project, name):
        return agent
    raise CanvasError(f"{one_line(name, 40)}: {unknown(ledger, project, name)}")


def unknown(ledger: Ledger, project: Project, name: str) -> str:
    if normal(name) == "you":
        return "that is the person, not an agent; a report or a question reaches them"
    near = _hint(name, (agent.name for agent in ledger.panels(project.id)))
    return f"no such agent in {project.name}{near}"


def find_project(ledger: Ledger, name: str) -> Project:
    known = {normal(project.name): project for project in ledger.projects.values()}
    if project := known.get(normal(name)):
        return project
    listed = ", ".join(project.name for project in known.values()) or "none"
    raise CanvasError(f'there is no project "{one_line(name, 60)}"; the projects are: {listed}')


def find_elsewhere(ledger: Ledger, home: Project, where: str, name: str) -> Agent:
    """An agent of another project, which the end of its path names. Several may have that end."""
    ending = "/" + normal(where).strip("/")
    alike = [p for p in ledger.projects.values() if normal(p.root).endswith(ending)]
    others = [p for p in alike or [find_project(ledger, where)] if p.id != home.id]
    if not others:
        raise CanvasError(f"{home.name} is this project; `let` is for two projects")
    fitting = [project for project in others if lookup(ledger, project, name)] or others[:1]
    fitting = [project for project in fitting if project.root == where] or fitting
    if len(fitting) > 1:
        choices = " or ".join(f"`on {project.root}`" for project in fitting)
        raise CanvasError(f"which {one_line(where, 60)} do you mean? Say {choices}")
    return find(ledger, fitting[0], name)


def _hint(name: str, known: Iterable[str]) -> str:
    near = difflib.get_close_matches(normal(name)[:64], list(known), 1)
    return f" (did you mean {near[0]}?)" if near else ""
