"""Looking at agents and their past: the cast, `read`, and transcripts."""

from msgspec.structs import replace
from sqlmodel import col, func, select
from sqlmodel.sql.expression import SelectOfScalar

from canvas.base.errors import CanvasError
from canvas.base.text import counted, one_line
from canvas.protocol import operations as op
from canvas.protocol.operations import Result
from canvas.protocol.views import AgentView, Line, Reading
from canvas.store.search import search
from canvas.store.tables import Agent, Entry, Turn, Work
from canvas.team import names, views, wording
from canvas.team.authority import Standing
from canvas.team.ledger import Ledger

_PAGE = 20
_LAST_PAGE = 1_000_000
_DISMISSED_FOR_MODELS = 30
_LONGEST_FOR_MODELS = 1500
_LAST_WORDS_FOR_MODELS = 5000
"""Bytes: enough for a report in most languages."""
_MOST_LINES = 2000


def cast(ledger: Ledger, standing: Standing, operation: op.Cast) -> Result:
    project, origin = standing.project, standing.origin
    if query := operation.query.strip():
        # A path may be given in full, but is stored from the top of the checkout.
        words = query.replace(standing.folder + "/", "").replace(project.root + "/", "")
        ledger.session.flush()
        hits = search(ledger.session.connection(), project.id, words)
        if named := names.lookup(ledger, project, query):
            hits = {named.id: [], **hits}
        agents = [
            replace(views.agent(ledger, agent), evidence=[one_line(hit, 200) for hit in evidence])
            for number, evidence in hits.items()
            if (agent := ledger.agent(number))
        ]
    else:
        agents = views.cast(ledger, project.id)
    shown = agents
    if origin and origin.has_turns:
        shown = agents[: sum(a.state != "dismissed" for a in agents) + _DISMISSED_FOR_MODELS]
    lines = _table(shown, origin) or [
        "no agent matches" if query else f"{project.name} has no agents"
    ]
    if more := len(agents) - len(shown):
        lines.append(f"and {more} more; search them with a query")
    if others := [other.name for other in ledger.projects.values() if other.id != project.id]:
        lines.append(f"other projects: {', '.join(others)}")
    return Result("\n".join(lines), agents)


def _table(agents: list[AgentView], reader: Agent | None) -> list[str]:
    person = "the person" if reader else "you"
    rows = [
        (
            agent.name + " (you)" * (reader is not None and reader.id == agent.id),
            agent.provider,
            agent.state,
            f"by {agent.parent or person}",
        )
        for agent in agents
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for agent, row in zip(agents, rows, strict=True):
        lines.append("  ".join([*map(str.ljust, row, widths), agent.mission[:100]]).rstrip())
        lines += [f"    {evidence}" for evidence in agent.evidence]
    return lines


def _entries(project_id: int, agent_id: int | None) -> SelectOfScalar[Entry]:
    query = select(Entry).where(Entry.agent_id == agent_id, Entry.project_id == project_id)
    return query.order_by(col(Entry.id).desc())


def transcript(ledger: Ledger, standing: Standing, operation: op.Transcript) -> Result:
    agent = names.find(ledger, standing.project, operation.name) if operation.name else None
    query = _entries(standing.project.id, agent.id if agent else None)
    if operation.before:
        query = query.where(Entry.id < operation.before)
    entries = ledger.session.exec(query.limit(max(0, min(operation.count, _MOST_LINES)))).all()
    return Result(data=[views.line(entry, views.LONGEST_SHOWN) for entry in reversed(entries)])


def _work(ledger: Ledger, agent: Agent, kind: str, count: int, skip: int) -> list[str]:
    """Its latest work of one kind, newest first."""
    query = select(Work.text).where(Work.agent_id == agent.id, Work.kind == kind)
    return list(ledger.session.exec(query.order_by(col(Work.id).desc()).offset(skip).limit(count)))


def read(ledger: Ledger, standing: Standing, operation: op.Read) -> Result:
    agent = names.find(ledger, standing.project, operation.name)
    if not 1 <= operation.page <= _LAST_PAGE:
        raise CanvasError("pages are numbered from 1")
    skip = (operation.page - 1) * _PAGE
    pages = {k: _work(ledger, agent, k, _PAGE + 1, skip) for k in ("command", "edited", "read")}
    entries = _entries(agent.project_id, agent.id).offset(skip).limit(_PAGE + 1)
    lines = [views.line(entry) for entry in reversed(ledger.session.exec(entries).all())]
    tasks, said = (_work(ledger, agent, kind, 2, operation.page - 1) for kind in ("task", "said"))
    waiting = next((m.text for m in ledger.queues[agent.id].values() if m.kind == "request"), "")
    turns = select(func.count()).select_from(Turn).where(Turn.agent_id == agent.id)
    reading = Reading(
        agent=views.agent(ledger, agent),
        task=tasks[0] if tasks else waiting,
        turns=ledger.session.exec(turns).one(),
        commands=pages["command"][:_PAGE][::-1],
        files=list(dict.fromkeys([*pages["edited"][:_PAGE], *pages["read"][:_PAGE]])),
        last_words=agent.last_words if operation.page == 1 else "".join(said[:1]),
        transcript=lines[-_PAGE:],
        more=max(len(lines), *map(len, pages.values())) > _PAGE or max(len(tasks), len(said)) > 1,
    )
    brief = standing.origin is not None and standing.origin.has_turns
    if brief:
        words = wording.cut(ledger.world, reading.last_words, _LAST_WORDS_FOR_MODELS)
        reading = replace(reading, last_words=words)
    return Result(_render(reading, operation.page, brief), reading)


def _render(reading: Reading, page: int, brief: bool) -> str:
    agent = reading.agent
    facts = [agent.provider, agent.state, counted(reading.turns, "turn"), agent.folder]
    if agent.parent:
        facts.insert(2, f"brought in by {agent.parent}")
    if agent.branch:
        facts.append(f"branch {agent.branch}")
    task = reading.task
    if brief and len(task) > _LONGEST_FOR_MODELS:
        task = task[:_LONGEST_FOR_MODELS] + "…"
    sections = {
        "note": agent.note,
        "task": task,
        "commands": "\n".join(one_line(command, 160) for command in reading.commands),
        "files": ", ".join(reading.files),
        "last words": reading.last_words,
        "transcript": "\n".join(_entry(line, brief) for line in reading.transcript),
    }
    parts = [f"{agent.name}: {', '.join(facts)}"]
    for title, text in sections.items():
        if text:  # Indented, so that no text can pass for a section of its own.
            parts.append(f"{title}:\n  " + text.replace("\n", "\n  "))
    if reading.more:
        parts.append(f"(older work is on page {page + 1})")
    return "\n".join(parts)


def _entry(line: Line, brief: bool) -> str:
    if brief:
        return f"{line.heading}: {one_line(line.text, 160)}".removeprefix(": ")
    text = line.text.replace("\n", "\n  ")
    if line.kind in ("response", "output"):
        return f"{line.heading}\n  {text}"
    return f"{line.heading}: {text}".removeprefix(": ")
