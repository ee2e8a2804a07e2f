"""How tasks end, and how their answers get back: as a response, or together in one wake."""

from collections import defaultdict

from canvas.base.errors import CanvasError
from canvas.base.text import one_line
from canvas.protocol import operations as op
from canvas.protocol.operations import Result
from canvas.store.tables import Agent, Message
from canvas.team import names, wording
from canvas.team.authority import Standing
from canvas.team.effects import Arrived
from canvas.team.ledger import FINISHED, Ledger

_MOST_FILES_NAMED = 40


def finish(
    ledger: Ledger,
    message: Message,
    text: str = "",
    outcome: str = "done",
    exit_status: int | None = None,
    status: str | None = None,
) -> None:
    """End a message with its answer. Only the first answer counts."""
    if message.status in FINISHED:
        return
    recipient = ledger.agent(message.recipient_id)
    was_running = message.status == "running"
    message.outcome, message.exit_status = outcome, exit_status
    message.answer = wording.cut(ledger.world, text) if message.expected else ""
    if recipient and recipient.branch and message.kind == "request" and was_running:
        message.answer = f"{message.answer}\n{_changes(recipient)}".lstrip()
    if recipient and recipient.paused_id == message.id:
        recipient.paused_id = None
    done = "answered" if message.expected else "delivered"
    ledger.move(message, status or ("failed" if outcome == "failed" else done))
    if message.expected:
        route(ledger, message)
    elif outcome == "failed" and message.kind == "command":
        failure = f"{one_line(message.text, 80)}: {text}"
        heading = f"→ {message.recipient} (command) failed"
        ledger.write(message.project_id, message.sender_id, "error", heading, failure)


def fail(ledger: Ledger, message: Message, reason: str, status: str = "failed") -> None:
    """End a message without an answer. The other side of a conversation learns only that."""
    if message.kind == "ask":
        message.header = f"no answer is coming in conversation {message.conversation_id}"
    finish(ledger, message, reason, "failed", status=status)


def route(ledger: Ledger, message: Message) -> None:
    """Send a finished message's answer on its way to the sender."""
    if message.awaited:
        ledger.effects.append(Arrived(message.sender_id))
    elif message.batch is not None:
        ledger.touch(ledger.agent(message.sender_id))
        show(ledger, message)
    elif message.sender_id is None:
        show(ledger, message)
        ledger.collect(message)
    else:
        response = Message(
            project_id=message.project_id,
            kind="response",
            text=message.answer,
            header=wording.answer_header(message),
            outcome=message.outcome,
            exit_status=message.exit_status,
            conversation_id=message.conversation_id,
            sender=message.recipient,
            recipient=message.sender,
            recipient_id=message.sender_id,
        )
        ledger.post(response, "queued")
        ledger.collect(message)


def show(ledger: Ledger, message: Message) -> None:
    """Put the answer in the sender's transcript, once."""
    if message.shown:
        return
    message.shown = True
    heading, text = f"response from {message.recipient}", wording.answer_text(message)
    ledger.write(
        message.project_id, message.sender_id, "response", heading, text, peer=message.recipient
    )


def _changes(agent: Agent) -> str:
    files = ", ".join(agent.changed[:_MOST_FILES_NAMED]) or "none"
    if (more := len(agent.changed) - _MOST_FILES_NAMED) > 0:
        files += f" and {more} more"
    return f"(branch {agent.branch}, in {agent.folder}; changed files: {files})"


# Batches


def batches(ledger: Ledger, agent: Agent) -> list[list[Message]]:
    found: dict[int, list[Message]] = defaultdict(list)
    for message in ledger.expected[agent.id].values():
        if message.batch is not None and not message.awaited:
            found[message.batch].append(message)
    return list(found.values())


def wake_when_answered(ledger: Ledger, agent: Agent) -> None:
    """Queue one wake for each batch that is complete. The turn under way may still add to its."""
    turn = ledger.turns.get(agent.id)
    questions: dict[int | None, list[Message]] = defaultdict(list)
    for batch in batches(ledger, agent):
        if not all(message.status in FINISHED for message in batch):
            continue
        if batch[0].kind != "request":
            questions[batch[0].task_id] += batch  # One decision can settle several.
        elif not (turn and turn.id == batch[0].batch):
            _wake_with(ledger, agent, batch)
    for answered in questions.values():
        _wake_with(ledger, agent, answered)


def _wake_with(ledger: Ledger, agent: Agent, batch: list[Message]) -> None:
    answered = [message for message in batch if message.status in FINISHED]
    parts = [wording.fenced(wording.answer_header(m), wording.answer_text(m)) for m in answered]
    if rest := [message.recipient for message in batch if message.status not in FINISHED]:
        opening = f"the answers so far. The rest ({', '.join(rest)}) will follow together"
        parts.insert(0, wording.fenced(opening, ""))
    elif batch[0].kind == "request":
        parts.insert(0, wording.fenced("every task that you handed out has its answer", ""))
    for message in answered:
        ledger.collect(message)
    wake(ledger, agent, "\n".join(parts), batch[0].task_id)


def wake(ledger: Ledger, agent: Agent, text: str, task_id: int | None) -> None:
    message = Message(
        project_id=agent.project_id,
        kind="wake",
        text=text,
        sender="canvas",
        recipient=agent.name,
        recipient_id=agent.id,
        task_id=task_id,
    )
    ledger.post(message, "queued")


def wake_now(ledger: Ledger, standing: Standing, operation: op.Wake) -> Result:
    agent = names.find(ledger, standing.project, operation.name)
    partial = [b for b in batches(ledger, agent) if any(m.status in FINISHED for m in b)]
    if not partial:
        raise CanvasError(f"there are no answers waiting for {agent.name}")
    for batch in partial:
        _wake_with(ledger, agent, batch)
    return Result(f"{agent.name} gets the answers so far")


# Open tasks


def awaited_by(ledger: Ledger, agent: Agent) -> list[Message]:
    """All that is going to wake the agent: what it has asked for, and wakes on their way."""
    on_the_way = (*ledger.queues[agent.id].values(), *ledger.running[agent.id].values())
    return [
        *(message for message in ledger.expected[agent.id].values() if message.batch is not None),
        *(message for message in on_the_way if message.kind == "wake"),
    ]


def answer_idle_tasks(ledger: Ledger, agent: Agent) -> None:
    """A task between turns that waits for nothing more is answered by its last words."""
    turn = ledger.turns.get(agent.id)
    busy = (agent.current_id, agent.paused_id, turn and turn.task_id)
    tasks = [
        task
        for task in ledger.running[agent.id].values()
        if task.kind == "request" and task.id not in busy and not task.background
    ]
    if tasks:
        waiting = {message.task_id for message in awaited_by(ledger, agent)}
        for task in tasks:
            if task.id not in waiting:
                finish(ledger, task, task.answer, exit_status=task.exit_status)
