"""The person's decision on a pending question, and taking back an Always."""

from canvas.base.errors import CanvasError
from canvas.protocol import operations as op
from canvas.protocol.operations import Result
from canvas.store.tables import Agent, Approval, Conversation, Message
from canvas.team import (
    answers,
    approvals,
    authority,
    bringing,
    context,
    conversations,
    lifecycle,
    messages,
    names,
    views,
)
from canvas.team.authority import Standing
from canvas.team.ledger import Ledger


def decide(ledger: Ledger, standing: Standing, decision: op.Decide) -> Result:
    approval = ledger.approvals.get(decision.approval)
    if not approval or not (agent := ledger.agent(approval.agent_id)):
        raise CanvasError(f"question {decision.approval} is not pending")
    held = approvals.held_by(ledger, approval)
    conversation = ledger.session.get(Conversation, approval.conversation_id or 0)
    if not decision.allow:
        _refuse(ledger, approval, agent, conversation)
        return Result(f"refused {agent.name}")
    if decision.always:
        if approval.kind not in ("line", "bring_in"):
            raise CanvasError(
                f"question {approval.id} can be allowed only once: "
                "always is for an agent's lines and colleagues"
            )
        agent.always_allowed = [*agent.always_allowed, approval.kind]
    if approval.kind == "question":
        messages.check_text(answer := decision.answer or "Yes.", "answer")
        answers.finish(ledger, held[0], answer)
    elif conversation and approval.kind == "conversation":
        partner = _partner(ledger, conversation, decision.agent)
        conversations.begin(ledger, conversation, partner)
        lifecycle.start(ledger, partner)
        conversations.cross(ledger, conversation, agent, held[0])
        ledger.move(held[0], "queued")
    elif conversation:
        conversation.budget += ledger.world.settings().conversation_budget
        left = conversation.budget - conversation.used
        answers.finish(ledger, held[0], f"Allowed. Messages left: {left}.")
        for side in conversations.sides(ledger, conversation):
            ledger.touch(side)
    elif approval.kind == "line":
        for message in list(ledger.pending.values()) if decision.always else held:
            question = ledger.approvals.get(message.approval_id or 0)
            mine = question and question.kind == "line" and question.agent_id == agent.id
            if mine and _still_allowed(ledger, agent, message):
                ledger.move(message, "queued")
    else:
        if approvals.TASK_BRAKE in approval.subject:
            ledger.recent_tasks[agent.project_id].clear()
        tasks = [message for message in held if _still_allowed(ledger, agent, message)]
        bringing.admit(ledger, approvals.proposed_by(ledger, approval), tasks)
    approvals.close(ledger, approval)
    return Result(f"{'answered' if approval.kind == 'question' else 'allowed'} {agent.name}")


def revoke(ledger: Ledger, standing: Standing, operation: op.Revoke) -> Result:
    agent = names.find(ledger, standing.project, operation.name)
    if not agent.always_allowed:
        raise CanvasError(f"{agent.name} has not been allowed anything always")
    agent.always_allowed = []
    return Result(f"{agent.name} has to ask again; what is queued already stays")


def _still_allowed(ledger: Ledger, origin: Agent, message: Message) -> bool:
    recipient = ledger.agent(message.recipient_id)
    why = "it is gone"
    if recipient:
        why = authority.link_refusal(ledger, origin, recipient, message.kind)
        why = why or messages.obstacle(ledger, recipient, message.kind)
    if why:
        answers.fail(ledger, message, why)
    return not why


def _partner(ledger: Ledger, conversation: Conversation, chosen: str | None) -> Agent:
    project = ledger.projects[conversation.partner_project_id]
    if chosen:
        return names.find(ledger, project, chosen)
    if named := ledger.agent(conversation.partner_id):
        return named
    choices = views.cast(ledger, project.id)
    if len(choices) != 1:
        some = ", ".join(choice.name for choice in choices[:20]) or "it has none yet"
        raise CanvasError(f"pick the agent of {project.name} that should answer (--agent): {some}")
    return names.find(ledger, project, choices[0].name)


def _refuse(
    ledger: Ledger, approval: Approval, agent: Agent, conversation: Conversation | None
) -> None:
    if conversation and approval.kind == "more":
        conversations.close(ledger, conversation, "the person refused more messages")
        return
    reason = "the person refused it"
    if conversation:
        conversation.status = "refused"
        agent.refused = [*agent.refused, conversation.partner_project_id]
        reason = "the person refused this conversation. Go on without it, and do not ask again"
    elif approval.kind == "question":
        reason = "the person chose not to answer"
    elif not any(message.expected for message in approvals.held_by(ledger, approval)):
        context.tell(ledger, agent, f"The person refused this:\n{approval.text[:500]}")
    approvals.withdraw(ledger, approval, reason, "failed")
