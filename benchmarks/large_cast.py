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
        start = rng.randrange(len(pool) - count)
        return " ".join(pool[start : start + count])

    def path() -> str:
        return f"src/{rng.choice(pool)}/{rng.choice(words)}.py"

    fixed = {"project_id": 1, "kind": "received", "heading": "← you (info)", "time": 0}
    entries = (
        {**fixed, "agent_id": n * agents // lines + 1, "text": text(12)} for n in range(lines)
    )
    cast, work = [], []
    for number in range(1, agents + 1):
        mission, files = f"{rng.choice(_VERBS)} the {text(5)}", [path() for _ in range(6)]
        cast.append(
            {"name": f"past{number}", "mission": mission, "files": files, "updated": number}
        )
        done = [("task", mission), ("said", text(40))]
        done += [(rng.choice(["read", "edited"]), file) for file in files]
        done += [("command", f"pytest {path()} -k {text(1)}") for _ in range(12)]
        work += [{"project_id": 1, "agent_id": number, "kind": k, "text": t} for k, t in done]

    engine = open_database(data / "canvas.db")
    with engine.begin() as connection:
        project = Project(id=1, root=str(folder), name=folder.name)
        connection.execute(insert(Project), [project.model_dump()])
        agent = Agent(
            project_id=1, name="", provider="shell", folder=str(folder), has_turns=False,
            phase="dismissed",
        ).model_dump()  # fmt: skip
        connection.execute(insert(Agent), [agent | own | {"id": None} for own in cast])
        _insert_plainly(connection, Entry, entries)
        _insert_plainly(connection, Work, work)
    engine.dispose()
    return words


def _insert_plainly(connection, table, rows):
    """Past SQLAlchemy, which would take three times as long over so many rows."""
    defaults = table().model_dump() | {"id": None}
    names = list(table.model_fields)
    columns, places = ", ".join(f'"{name}"' for name in names), ", ".join(f":{n}" for n in names)
    statement = f"INSERT INTO {table.__tablename__} ({columns}) VALUES ({places})"
    connection.connection.executemany(statement, (defaults | row for row in rows))
