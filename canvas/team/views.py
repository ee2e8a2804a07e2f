"""Rows, as the protocol shows them."""

from typing import Any
from typing import cast as typed

from sqlalchemy import select
from sqlmodel import col

from canvas.base.text import one_line
from canvas.protocol.views import (
    AgentView,
    ApprovalKind,
    ApprovalView,
    Line,
    LineKind,
    MessageView,
    Partner,
    ProjectView,
    State,
)
from canvas.store.tables import Agent, Approval, Conversation, Entry, Message, Project
from canvas.team import queues, wording
from canvas.team.ledger import ACTIVE, FINISHED, Ledger

LONGEST_SHOWN = 20_000
"""Characters of one transcript entry that a panel gets."""

_SHOWN = (
    "id", "project_id", "name", "provider", "folder", "has_turns", "colour", "parent", "model",
    "mission", "branch", "files", "updated",
)  # fmt: skip


def state(ledger: Ledger, agent: Agent) -> tuple[State, str]:
    """The agent's state, and the note that explains it."""
    if agent.phase == "dismissed":
        return "dismissed", ""
    if agent.phase == "proposed":
        return "starting", "waits for the person's approval"
    if agent.phase == "stopped":
        return "exited", "comes back when a window opens its project"
    if agent.phase == "exited":
        return ("failed" if agent.failure else "exited"), agent.failure
    if agent.dialog:
        return "needs-you", agent.dialog
    if agent.phase == "starting":
        return "starting", ""
    current = ledger.messages.get(agent.current_id or 0)
    held = f"held: {current.held}" if current and current.held else ""
    if agent.id in ledger.turns or (agent.current_id and not held):
        return "working", held
    if agent.paused_id:
        return "needs-you", held or "interrupted: prompt it to go on, or :cancel"
    if ledger.queues[agent.id] and not held:
        held = f"held: {queues.holdup(ledger, agent)}"
    if agent.failure:
        return "failed", held or agent.failure
    if any(message.batch is not None for message in ledger.expected[agent.id].values()):
        return "waiting", held
    return ("working", held or "in the background") if agent.background else ("idle", held)


def _stored(row: Any, shown: State, **live: Any) -> AgentView:
    return AgentView(
        row.id, row.project_id, row.name, row.provider, shown, row.folder,
        shell=not row.has_turns, colour=row.colour, parent=row.parent, model=row.model,
        mission=row.mission, branch=row.branch, files=row.files, updated=row.updated, **live,
    )  # fmt: skip


def agent(ledger: Ledger, row: Agent) -> AgentView:
    shown, note = state(ledger, row)
    current = ledger.messages.get(row.current_id or 0)
    waits_for = (
        "you" if message.status == "pending" else message.recipient
        for message in ledger.expected[row.id].values()
        if message.status not in FINISHED
    )
    return _stored(
        row,
        shown,
        active=row.phase in ACTIVE,
        note=one_line(note, 300),
        dialog=bool(row.dialog),
        queued=len(ledger.queues[row.id]) + bool(current and current.held),
        waits_for=list(dict.fromkeys(waits_for)),
        partners=[
            _partner(ledger, conversation, row.id)
            for _, conversation in sorted(ledger.conversations.items())
            if row.id in (conversation.agent_id, conversation.partner_id)
        ],
    )


def _partner(ledger: Ledger, conversation: Conversation, agent_id: int) -> Partner:
    c = conversation
    if agent_id == c.agent_id:
        other, name, project_id = c.partner_id or 0, c.partner, c.partner_project_id
    else:
        other, name, project_id = c.agent_id, c.agent, c.project_id
    return Partner(c.id, other, name, ledger.projects[project_id].name, c.budget - c.used, c.budget)


def cast(ledger: Ledger, project_id: int, most_dismissed: int | None = None) -> list[AgentView]:
    """Those on screen, then the dismissed, latest first. There may be thousands of those."""
    dismissed = ledger.session.execute(
        select(*(getattr(Agent, name) for name in _SHOWN))
        .where(col(Agent.project_id) == project_id, col(Agent.phase) == "dismissed")
        .order_by(col(Agent.updated).desc())
        .limit(most_dismissed)
    )
    panels = [agent(ledger, row) for row in ledger.panels(project_id)]
    return [*panels, *(_stored(row, "dismissed") for row in dismissed)]


def project(row: Project) -> ProjectView:
    return ProjectView(row.id, row.name, row.root, row.halted, row.layout)


def line(entry: Entry, longest: int | None = None) -> Line:
    kind, text = typed(LineKind, entry.kind), wording.entry_text(entry)
    if longest and len(text) > longest:
        text = f"{text[:longest]}… (:read shows it whole)"
    return Line(
        entry.id,
        entry.project_id,
        entry.agent_id,
        kind,
        entry.heading,
        text,
        entry.peer,
        entry.time,
    )


def message(ledger: Ledger, row: Message, longest: int = 4000) -> MessageView:
    held = row.held
    if row.status == "queued" and (recipient := ledger.agent(row.recipient_id)):
        held = queues.holdup(ledger, recipient)
    status = {"pending": "queued", "sent": "queued", "running": "delivered"}.get(
        row.status, row.status
    )
    answer = wording.answer_text(row)[:longest] if row.finished else ""
    return MessageView(
        row.id, row.sender, row.recipient, row.kind, status, row.text[:longest], held, answer,
        row.created, row.finished,
    )  # fmt: skip


def approvals(ledger: Ledger) -> list[ApprovalView]:
    return [
        _approval(ledger, row, asker)
        for row in ledger.approvals.values()
        if (asker := ledger.agent(row.agent_id))
    ]


def _approval(ledger: Ledger, row: Approval, asker: Agent) -> ApprovalView:
    partner, partner_project, choices, budget = row.partner, None, [], 0
    if conversation := ledger.session.get(Conversation, row.conversation_id or 0):
        other = _partner(ledger, conversation, asker.id)
        named = ledger.agent(other.agent)
        partner, partner_project = named.name if named else None, other.project
        choices = [] if named else cast(ledger, conversation.partner_project_id)
        budget = ledger.world.settings().conversation_budget
    return ApprovalView(
        row.id, typed(ApprovalKind, row.kind), asker.name, ledger.projects[asker.project_id].name,
        row.text, row.subject, partner, partner_project, choices, budget, row.conversation_id,
    )  # fmt: skip
