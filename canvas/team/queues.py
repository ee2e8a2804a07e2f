"""Each recipient's queue: first in, first out, one message at a time."""

from canvas.base.errors import CanvasError
from canvas.base.text import one_line
from canvas.commands import grammar
from canvas.protocol import operations as op
from canvas.protocol.operations import Result
from canvas.protocol.program import Delivery
from canvas.store.tables import Agent, Message, Project
from canvas.team import answers, context, messages, names, wording
from canvas.team.authority import NO_PROJECT, Standing
from canvas.team.effects import Caller, Deliver, Interrupt, Perform, RunShell, Withdraw
from canvas.team.ledger import ACTIVE, Ledger


def holdup(ledger: Ledger, agent: Agent) -> str:
    """Why a message that needs the program would have to wait, or nothing."""
    if ledger.projects[agent.project_id].halted:
        return "halted until :resume"
    if agent.phase not in ACTIVE:
        return f"{agent.name} is not active"
    if agent.dialog:
        return f"{agent.name} needs you"
    if agent.phase == "starting":
        return f"{agent.name} is starting"
    if agent.current_id or agent.id in ledger.turns:
        return f"{agent.name} is busy"
    return "an interrupted task is open" if agent.paused_id else ""


def advance(ledger: Ledger, agent: Agent) -> None:
    queue = ledger.queues[agent.id]
    if ledger.projects[agent.project_id].halted or agent.phase in ("dismissed", "proposed"):
        return
    while queue and not agent.current_id:
        if agent.paused_id:
            # Only the person's own words get past an interrupted task: they continue it.
            head = next((message for message in queue.values() if message.form == "bar"), None)
            if head and agent.phase == "running" and not agent.dialog:
                _run(ledger, agent, head)
            return
        head = next(iter(queue.values()))
        if context.is_passive(agent, head):
            context.absorb(ledger, agent, head)
        elif holdup(ledger, agent):
            return
        else:
            _run(ledger, agent, head)


def _run(ledger: Ledger, agent: Agent, message: Message) -> None:
    project = ledger.projects[agent.project_id]
    if message.form not in ("shell", "operation"):
        ledger.move(message, "sent")
        ledger.effects.append(Deliver(agent.id, _delivery(agent, message)))
        agent.current_id = message.id
        return
    context.note_receipt(ledger, agent, message)
    try:
        parsed = messages.parse(ledger, project, message.text)
    except CanvasError as error:
        answers.fail(ledger, message, str(error))
        return
    if isinstance(parsed, grammar.ShellLine):
        run = RunShell(message.id, message.origin_id, parsed.text, project.root, agent.folder)
        ledger.effects.append(run)
    elif isinstance(parsed, op.AnyOperation):
        caller = Caller(
            message.origin_id, project.root, agent.folder, agent.name, message.relays + 1
        )
        ledger.effects.append(Perform(message.id, caller, parsed))
    else:
        answers.fail(ledger, message, "the agent that this line names is gone")
        return
    ledger.move(message, "running")
    agent.current_id = message.id


def _delivery(agent: Agent, message: Message) -> Delivery:
    if not agent.has_turns:
        return Delivery(message.id, "line", message.text, message.sender)
    if message.form == "slash":
        return Delivery(message.id, "slash", message.text.strip(), message.sender)
    if message.form == "bar":
        return Delivery(message.id, "prompt", message.text, "you")
    origin = "you" if message.origin_id is None and message.kind != "wake" else message.sender
    return Delivery(message.id, "message", wording.delivery(message), origin)


def free(ledger: Ledger, message: Message) -> None:
    """The message no longer holds its recipient's queue."""
    agent = ledger.agent(message.recipient_id)
    if agent and agent.current_id == message.id:
        agent.current_id = None
        ledger.touch(agent)


def line_finished(ledger: Ledger, number: int, result: Result, exit_status: int | None) -> None:
    """What Canvas ran itself, a `!` line or an operation, has ended."""
    if not (message := ledger.task(number)):
        return
    text = wording.cut(ledger.world, "\n".join(filter(None, [result.text, result.error])))
    outcome = "failed" if result.error and not result.text else "done"
    if message.form == "shell":
        shown = wording.output(text, outcome, exit_status)
        heading = one_line(message.text)
        ledger.write(message.project_id, message.recipient_id, "output", heading, shown)
        if agent := ledger.agent(message.recipient_id):
            ledger.record(agent, "command", message.text.strip().removeprefix("!"))
    answers.finish(ledger, message, text, outcome, exit_status)
    free(ledger, message)


def undelivered(ledger: Ledger, number: int, reason: str) -> None:
    message = ledger.task(number)
    if not message or message.status != "sent":
        return
    if message.kind == "wake":
        _keep_for_later(ledger, message, reason)
    answers.fail(ledger, message, "it was not delivered" if message.kind == "ask" else reason)
    free(ledger, message)


def _keep_for_later(ledger: Ledger, wake: Message, reason: str) -> None:
    """The answers in a wake that will not happen reach the model with its next turn."""
    if agent := ledger.agent(wake.recipient_id):
        context.tell(ledger, agent, wake.text)
        ledger.note(agent, f"was not woken: {reason}", "error")
        if task := ledger.task(wake.task_id):
            answers.fail(ledger, task, f"{agent.name} was not woken: {reason}")


def unfinished(ledger: Ledger, standing: Standing, name: str | None) -> list[Message]:
    """The project's unfinished messages, or one recipient's, the one under way first."""
    order = {"running": 0, "sent": 0, "queued": 1, "pending": 2}
    found = [message for message in ledger.messages.values() if message.status in order]
    if name:
        agent = names.find(ledger, standing.project, name)
        found = [message for message in found if message.recipient_id == agent.id]
    else:
        found = [message for message in found if _concerns(ledger, standing.project, message)]
    return sorted(found, key=lambda m: (m.recipient_id or 0, order[m.status], m.position))


def _concerns(ledger: Ledger, project: Project, message: Message) -> bool:
    """Whether it comes from the project or, in a conversation, goes there."""
    recipient = ledger.agent(message.recipient_id)
    return project.id in (message.project_id, recipient and recipient.project_id)


def cancel(ledger: Ledger, standing: Standing, operation: op.Cancel) -> Result:
    target = operation.target or (standing.at.name if standing.at else "")
    if not target:
        raise CanvasError("name a message by its number, or its recipient; :queue lists them")
    number = target.removeprefix("#")
    if (
        number.isdecimal()
        and len(number) < 18
        and not names.lookup(ledger, standing.project, target)
    ):
        message = ledger.task(int(number))
        if not message or not _concerns(ledger, standing.project, message):
            raise CanvasError(
                f"{standing.project.name} has no message {number} that waits or runs; "
                ":queue lists them"
            )
    else:
        agent = names.find(ledger, standing.project, target)
        waiting = unfinished(ledger, standing, target)
        first = next((message for message in waiting if message.kind != "response"), None)
        if not (message := ledger.task(agent.paused_id) or first):
            raise CanvasError(f"{agent.name} has no message to cancel")
    withdraw(ledger, message, "cancelled by the person")
    return Result(f"cancelled message {message.id} to {message.recipient}")


def withdraw(ledger: Ledger, message: Message, reason: str) -> None:
    """Cancel a message, stopping whatever it has set going."""
    turn = ledger.turns.get(message.recipient_id or 0)
    if turn and message.id in (turn.cause_id, turn.task_id):
        ledger.effects.append(Interrupt(turn.agent_id))
    elif message.status in ("sent", "running"):
        ledger.effects.append(Withdraw(message.id))
        free(ledger, message)
    if message.kind == "wake" and message.status != "running":
        _keep_for_later(ledger, message, reason)
    answers.fail(ledger, message, reason, "cancelled")


def halt(ledger: Ledger, standing: Standing, operation: op.Halt | op.Resume) -> Result:
    project = standing.project
    if project.id == NO_PROJECT:
        raise CanvasError(f"{project.name} has no agents; run this in their project's folder")
    project.halted = isinstance(operation, op.Halt)
    ledger.changed_projects[project.id] = project
    for agent in ledger.panels(project.id):
        ledger.touch(agent)
        current = ledger.task(agent.current_id)
        if not project.halted:
            continue
        if agent.id in ledger.turns:
            ledger.effects.append(Interrupt(agent.id))
        elif current and current.unsent:
            ledger.effects.append(Withdraw(current.id))
            ledger.put_back(current)
            free(ledger, current)
        elif current and current.form == "shell":
            withdraw(ledger, current, "halted by the person")
    if project.halted:
        return Result(f"halted {project.name}: nothing is delivered until :resume")
    if paused := ",".join(agent.name for agent in ledger.panels(project.id) if agent.paused_id):
        advice = f"`broadcast {paused} c go on` continues, :cancel NAME ends a task"
        return Result(f"resumed {project.name}; interrupted tasks wait for you: {advice}")
    return Result(f"resumed {project.name}")
