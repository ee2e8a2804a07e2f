"""Fills a database with a long past: many dismissed agents, their transcripts and their work."""

import random
from pathlib import Path

from sqlalchemy import insert

from canvas.store.database import open_database
from canvas.store.tables import Agent, Entry, Project, Work

_VERBS = "fix review test refactor document profile migrate rename debug simplify".split()  # noqa: SIM905


def fill(data: Path, folder: Path, agents: int, lines: int) -> list[str]:
    """Gives the vocabulary, commonest word first; words are as unevenly common as in prose."""
    rng = random.Random(0)
    syllables = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]
    words = list(dict.fromkeys("".join(rng.choices(syllables, k=3)) for _ in range(4000)))
    pool = rng.choices(words, [1 / rank for rank in range(1, len(words) + 1)], k=50_000)

    def text(count: int) -> str:
        return " ".join(rng.choices(pool, k=count))

    def path() -> str:
        return f"src/{rng.choice(pool)}/{rng.choice(words)}.py"

    def row(table, **values):
        return table(**values).model_dump(exclude={"id"}) | {"id": None}

    agent = row(
        Agent, project_id=1, name="", provider="shell", folder=str(folder), has_turns=False,
        phase="dismissed",
    )  # fmt: skip
    entry = row(Entry, project_id=1, agent_id=0, kind="received", heading="← you (info)", text="")
    engine = open_database(data / "canvas.db")
    with engine.begin() as connection:
        connection.execute(insert(Project), [row(Project, root=str(folder), name=folder.name)])
        for number in range(1, agents + 1):
            mission, files = f"{rng.choice(_VERBS)} the {text(5)}", [path() for _ in range(6)]
            own = {"name": f"past{number}", "mission": mission, "files": files, "updated": number}
            connection.execute(insert(Agent), [agent | own])
            said = [entry | {"agent_id": number, "text": text(12)} for _ in range(lines // agents)]
            connection.execute(insert(Entry), said)
            work = [("task", mission), ("said", text(40))]
            work += [(rng.choice(["read", "edited"]), file) for file in files]
            work += [("command", f"pytest {path()} -k {text(1)}") for _ in range(12)]
            connection.execute(
                insert(Work),
                [
                    {"id": None, "project_id": 1, "agent_id": number, "kind": k, "text": t}
                    for k, t in work
                ],
            )
    engine.dispose()
    return words
