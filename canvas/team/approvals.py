"""Holding things for the person: the gates, and the questions that they raise."""

from canvas.base.errors import CanvasError
from canvas.store.tables import Agent, Approval, Message
from canvas.team import answers
from canvas.team.ledger import Ledger

BRAKE_SECONDS = 600
MOST_QUESTIONS = 100
TASK_BRAKE = "tasks"


def ask(ledger: Ledger, agent: Agent, approval: Approval, held: list[Message]) -> Approval:
    ledger.add(approval)
    ledger.approvals[approval.id] = approval
    ledger.approvals_changed = True
    for message in held:
        message.approval_id = approval.id
        message.held = "waits for the person"
    ledger.touch(agent)
    return approval


def check_room(ledger: Ledger, agent: Agent | None) -> None:
    if agent and sum(a.agent_id == agent.id for a in ledger.approvals.values()) >= MOST_QUESTIONS:
        raise CanvasError(
            f"{agent.name} has {MOST_QUESTIONS} questions for the person, which is the limit"
        )


def held_by(ledger: Ledger, approval: Approval) -> list[Message]:
    return [message for message in ledger.pending.values() if message.approval_id == approval.id]


def proposed_by(ledger: Ledger, approval: Approval) -> list[Agent]:
    """The agents that it would open or recall."""
    return [agent for agent in ledger.agents.values() if agent.approval_id == approval.id]


def close(ledger: Ledger, approval: Approval) -> None:
    del ledger.approvals[approval.id]
    ledger.session.flush()
    ledger.session.delete(approval)
    ledger.approvals_changed = True
    ledger.touch(ledger.agent(approval.agent_id))


def withdraw(ledger: Ledger, approval: Approval, reason: str, status: str = "cancelled") -> None:
    """Drop the question with all that it holds."""
    for message in held_by(ledger, approval):
        answers.fail(ledger, message, reason, status)
    for agent in proposed_by(ledger, approval):
        agent.approval_id = None
        if agent.phase == "proposed":
            ledger.session.flush()
            ledger.session.delete(agent)
            ledger.touched.pop(agent.id, None)
            ledger.unsettled.pop(agent.id, None)
        if agent.phase in ("proposed", "dismissed"):
            del ledger.agents[agent.id]
    close(ledger, approval)


def drop_empty(ledger: Ledger) -> None:
    """A question goes when all that it held was cancelled or has failed."""
    if ledger.approvals:
        holding = {message.approval_id for message in ledger.pending.values()}
        holding |= {agent.approval_id for agent in ledger.agents.values()}
        for approval in [a for a in ledger.approvals.values() if a.id not in holding]:
            close(ledger, approval)


def task_brake(ledger: Ledger, origin: Agent | None, count: int) -> str:
    """The brake's name if this many more tasks would pass it; else they are counted."""
    if not origin or not count:
        return ""
    recent = ledger.recent_tasks[origin.project_id]
    while recent and recent[0] < ledger.now - BRAKE_SECONDS:
        recent.popleft()
    most = ledger.world.settings().max_tasks
    if len(recent) + count > most:
        return f"more than {most} {TASK_BRAKE} sent by agents in 10 minutes"
    recent.extend([ledger.now] * count)
    return ""


def release(ledger: Ledger, message: Message) -> None:
    """Queue a message, unless Canvas itself would be executing an agent CLI's words."""
    origin, recipient = ledger.agent(message.origin_id), ledger.agent(message.recipient_id)
    executes = message.kind in ("request", "command") and (
        message.form in ("shell", "slash")
        or (message.form == "prompt" and recipient and not recipient.has_turns)
    )
    if executes and origin and origin.has_turns and "line" not in origin.always_allowed:
        line = Approval(
            kind="line", agent_id=origin.id, text=message.text, partner=message.recipient
        )
        ask(ledger, origin, line, [message])
    else:
        ledger.move(message, "queued")
