"""The person's views of a whole project: queues, questions, conversations and the timeline."""

from typing import cast

from sqlmodel import col, or_, select

from canvas.base.text import one_line
from canvas.protocol import operations as op
from canvas.protocol.operations import Result
from canvas.protocol.views import ConversationView, Said, Span, State, TimelineView
from canvas.store.tables import Conversation, Message, StateChange, Statement
from canvas.team import queues, views
from canvas.team.authority import Standing
from canvas.team.ledger import Ledger

_MOST_CONVERSATIONS = 100
_TIMELINE_MESSAGES = 300
_TIMELINE_CHANGES = 400
_TIMELINE_DISMISSED = 20


def queue(ledger: Ledger, standing: Standing, operation: op.Queue) -> Result:
    shown = [views.message(ledger, m) for m in queues.unfinished(ledger, standing, operation.name)]
    lines = [
        f"{m.id}  {m.sender} → {m.recipient} ({m.kind})  {m.status}"
        f"{f' ({m.held})' if m.held else ''}: {one_line(m.text, 80)}"
        for m in shown
    ]
    return Result("\n".join(lines) or "nothing is queued", shown)


def approvals(ledger: Ledger, standing: Standing, operation: op.Approvals) -> Result:
    pending = views.approvals(ledger)
    blocks = []
    for view in pending:
        to = "@".join(filter(None, [view.partner, view.partner_project]))
        heading = f"{view.id}  {view.kind}: {view.agent}@{view.project}{f' → {to}' if to else ''}"
        about = f" ({one_line(view.subject, 300)})" if view.subject else ""
        blocks.append(f"{heading}{about}\n  │ " + view.text.replace("\n", "\n  │ "))
    return Result("\n".join(blocks) or "nothing is waiting for you", pending)


def conversations(ledger: Ledger, standing: Standing, operation: op.Conversations) -> Result:
    here = standing.project.id
    query = (
        select(Conversation)
        .where(or_(Conversation.project_id == here, Conversation.partner_project_id == here))
        .where(col(Conversation.status).in_(("open", "closed")))
        .order_by(col(Conversation.id).desc())
        .limit(_MOST_CONVERSATIONS)
    )
    shown = [_conversation(ledger, row) for row in ledger.session.exec(query).all()]
    lines = []
    for c in shown:
        lines.append(
            f"{c.id}  {c.agent}@{c.project} ⇄ {c.partner}@{c.partner_project}, {c.status}, "
            f"{c.left} of {c.budget} left: {one_line(c.subject, 200)}"
        )
        for said in c.messages:
            lines.append(f"  {said.agent} ({said.topic}): " + said.text.replace("\n", "\n    "))
    return Result("\n".join(lines) or "there are no conversations", shown)


def _conversation(ledger: Ledger, row: Conversation) -> ConversationView:
    query = select(Statement).where(Statement.conversation_id == row.id).order_by(col(Statement.id))
    return ConversationView(
        id=row.id,
        agent=row.agent,
        project=ledger.projects[row.project_id].name,
        partner=row.partner,
        partner_project=ledger.projects[row.partner_project_id].name,
        subject=row.subject,
        status="open" if row.status == "open" else "closed",
        left=row.budget - row.used,
        budget=row.budget,
        messages=[
            Said(s.agent, ledger.projects[s.project_id].name, s.topic, s.text, s.time)
            for s in ledger.session.exec(query)
        ],
    )


def timeline(ledger: Ledger, standing: Standing, operation: op.Timeline) -> Result:
    project = standing.project
    agents = views.cast(ledger, project.id, _TIMELINE_DISMISSED)
    spans = []
    for agent in agents:
        changes = select(StateChange.state, StateChange.time).where(
            StateChange.agent_id == agent.id
        )
        end = ledger.now
        for state, start in ledger.session.exec(
            changes.order_by(col(StateChange.id).desc()).limit(_TIMELINE_CHANGES)
        ):
            spans.append(Span(agent.name, cast(State, state), start, end))
            end = start
    sent = ledger.session.exec(
        select(Message)
        .where(Message.project_id == project.id, Message.form != "bar")
        .where(col(Message.kind).in_(("request", "command", "info", "ask")))
        .order_by(col(Message.id).desc())
        .limit(_TIMELINE_MESSAGES)
    )
    messages = [views.message(ledger, message) for message in reversed(sent.all())]
    view = TimelineView(agents, sorted(spans, key=lambda span: span.start), messages, ledger.now)
    lines = [
        f"{m.sender} → {m.recipient} ({m.kind}, {m.status}): {one_line(m.text)}" for m in messages
    ]
    return Result("\n".join(lines) or "no messages yet", view)
