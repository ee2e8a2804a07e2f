"""Sending: `msg`, `broadcast`, lines from the bar, and reports."""

from canvas.base.errors import CanvasError
from canvas.base.text import one_line
from canvas.commands import grammar
from canvas.protocol import operations as op
from canvas.protocol.operations import Result
from canvas.protocol.views import Sent
from canvas.store.tables import Agent, Approval, Message, Project
from canvas.team import answers, approvals, authority, names, wording
from canvas.team.authority import Standing
from canvas.team.effects import RunShell
from canvas.team.ledger import ACTIVE, Ledger

LONGEST_QUEUE = 1000
MOST_RELAYS = 8
LONGEST_REPORT = 4000

Parsed = op.Operation | grammar.ShellLine | grammar.SlashLine | grammar.Prompt


def check_text(text: str, what: str = "message") -> None:
    if not text.strip():
        raise CanvasError(f"the {what} is empty")
    if (size := len(text.encode())) > op.LARGEST_MESSAGE:
        raise CanvasError(f"the {what} is {size:,} bytes, and the limit is 256 KB")


def parse(ledger: Ledger, project: Project, line: str) -> Parsed:
    parsed = grammar.parse(line, lambda name: names.lookup(ledger, project, name) is not None)
    if isinstance(parsed, grammar.WindowCommand):
        raise CanvasError(f":{parsed.name} works only in the command bar")
    return parsed


def _form(parsed: Parsed) -> str:
    forms = {grammar.ShellLine: "shell", grammar.SlashLine: "slash", grammar.Prompt: "prompt"}
    return forms.get(type(parsed), "operation")


def obstacle(ledger: Ledger, recipient: Agent, kind: str) -> str:
    """Why the recipient cannot take this kind of message, or nothing."""
    if kind != "info" and not recipient.takes_lines:
        return (
            "its provider has no `prompt` pattern to show when it is ready, so it takes only info"
        )
    if len(ledger.queues[recipient.id]) >= LONGEST_QUEUE:
        return f"it has {LONGEST_QUEUE:,} messages queued, which is the limit"
    return ""


def refusal(ledger: Ledger, origin: Agent | None, recipient: Agent, kind: str) -> str:
    if why := authority.link_refusal(ledger, origin, recipient, kind):
        return why
    waits_for_recall = origin and origin.parent_id == recipient.id
    if recipient.phase == "stopped" and not waits_for_recall:
        return "not active since the hub restarted; it comes back when a window opens its project"
    if recipient.phase not in ACTIVE and not waits_for_recall:
        return f"not active ({recipient.state})"
    return obstacle(ledger, recipient, kind)


def expect(ledger: Ledger, agent: Agent | None, message: Message, batch: int | None) -> None:
    """Have the answer come back: in a wake, if it is an agent CLI that asks for itself."""
    message.expected = True
    if agent and agent.has_turns and agent.id == message.origin_id:
        turn = ledger.turns.get(agent.id)
        message.task_id = turn.task_id if turn else None
        message.batch = turn.id if turn and message.kind == "request" else batch


def next_batch(ledger: Ledger) -> int:
    """A batch for the messages of one call, where no turn gathers them."""
    return -ledger.last_ids["message"] - 1


def _continues(standing: Standing, to: Agent, kind: str, form: str) -> bool:
    """The person's words go on with an interrupted task, from whichever panel they are sent."""
    return bool(to.paused_id) and not standing.origin and (kind, form) == ("command", "prompt")


def compose(
    ledger: Ledger, standing: Standing, to: Agent, kind: str, text: str, form: str, batch: int
) -> Message:
    """Store a message and note it in the sender's transcript. It is not yet queued."""
    message = Message(
        project_id=standing.project.id,
        kind=kind,
        text=text,
        form="bar" if _continues(standing, to, kind, form) else form,
        header=f"{kind} from {wording.source(standing.origin, standing.at)}",
        origin_id=standing.origin.id if standing.origin else None,
        sender_id=standing.at_id,
        sender=standing.at.name if standing.at else "you",
        recipient_id=to.id,
        recipient=to.name,
        relays=standing.relays,
    )
    if kind == "request":
        expect(ledger, standing.at, message, batch)
    ledger.write(
        standing.project.id, standing.at_id, "sent", f"→ {to.name} ({kind})", text, peer=to.name
    )
    return ledger.post(message, "pending")


def _recipients(
    ledger: Ledger, standing: Standing, operation: op.Send
) -> tuple[list[Agent], dict[str, str]]:
    project, origin = standing.project, standing.origin
    found: dict[str, Agent | None] = {}
    for name in map(names.normal, operation.to):
        if name in ("all", "*"):
            everyone = authority.links(ledger, origin) if origin else ledger.active(project.id)
            found |= {agent.name: agent for agent in everyone if agent is not standing.at}
        elif name:
            found[name] = names.lookup(ledger, project, name)
    recipients, refused = [], {}
    for name, agent in found.items():
        if not agent:
            refused[one_line(name, 40)] = names.unknown(ledger, project, name)
        elif agent is standing.at:
            if len(found) == 1:
                hint = "" if origin else "; a line in the bar is sent from the focused panel"
                refused[name] = f"it is the sender, which cannot message or wait on itself{hint}"
        elif why := refusal(ledger, origin, agent, operation.kind):
            refused[name] = why
        else:
            recipients.append(agent)
    return recipients, refused


def send(ledger: Ledger, standing: Standing, operation: op.Send) -> Result:
    kind, text, origin = operation.kind, operation.text, standing.origin
    check_text(text)
    if standing.relays > MOST_RELAYS:
        raise CanvasError(f"this line has been relayed {MOST_RELAYS} times, which is the limit")
    parsed = grammar.Prompt(text) if kind == "info" else parse(ledger, standing.project, text)
    if not origin and isinstance(parsed, op.Stop | op.Forget):
        raise CanvasError(f"{text.split()[0]} asks first, so it cannot be sent")
    form = _form(parsed)
    recipients, refused = _recipients(ledger, standing, operation)
    if not recipients and not refused:
        raise CanvasError("there is no one to send it to")
    if kind != "info":
        approvals.check_room(ledger, origin)
    batch = next_batch(ledger)
    sent = [compose(ledger, standing, agent, kind, text, form, batch) for agent in recipients]
    brake = approvals.task_brake(ledger, origin, 0 if kind == "info" else len(sent))
    if brake and origin:
        to = ", ".join(message.recipient for message in sent)
        question = Approval(kind="brake", agent_id=origin.id, subject=brake, text=text, partner=to)
        approvals.ask(ledger, origin, question, sent)
    for message in sent:
        message.awaited = operation.wait and message.expected
        if not brake:
            approvals.release(ledger, message)
    return _sent(ledger, sent, refused)


def _sent(ledger: Ledger, sent: list[Message], refused: dict[str, str]) -> Result:
    reached = [message.recipient for message in sent if message.status != "pending"]
    pending = [message.recipient for message in sent if message.status == "pending"]
    lines = [f"sent to {', '.join(reached)}"] if reached else []
    if pending:
        lines.append(f"pending for {', '.join(pending)}: the person has to approve it first")
    for message in sent:
        to = ledger.agent(message.recipient_id)
        if to and to.paused_id and message.form != "bar" and message.kind != "info":
            lines.append(f"for {to.name}, it waits behind a task that the person has interrupted")
    return Result(
        "\n".join([*lines, *wake_notice(sent)]),
        Sent(reached, pending, refused, [message.id for message in sent]),
        "\n".join(f"{name}: {why}" for name, why in refused.items()),
    )


def wake_notice(sent: list[Message]) -> list[str]:
    if any(message.batch is not None and not message.awaited for message in sent):
        return ["End your turn now: you will be woken once, with all the answers."]
    return []


def run_line(ledger: Ledger, standing: Standing, operation: op.RunLine) -> Result | op.Operation:
    """A line from the bar. One that spells an operation is handed back to be performed."""
    check_text(operation.line, "line")
    parsed = parse(ledger, standing.project, operation.line)
    if isinstance(parsed, op.Operation):
        return parsed
    agent = standing.at
    message = Message(
        project_id=standing.project.id,
        kind="command",
        text=operation.line,
        form="bar" if isinstance(parsed, grammar.Prompt) else _form(parsed),
        recipient_id=standing.at_id,
        recipient=agent.name if agent else "you",
    )
    if isinstance(
        parsed, grammar.ShellLine
    ):  # It needs nothing of the program, so it does not wait.
        ledger.post(message, "running")
        folder = agent.folder if agent else standing.folder
        ledger.effects.append(
            RunShell(message.id, None, parsed.text, standing.project.root, folder)
        )
        return Result()
    if not agent:
        raise CanvasError("there is no panel to take that line; open one with :spawn")
    if why := refusal(ledger, None, agent, "command"):
        raise CanvasError(f"{agent.name}: {why}")
    message.sender_id = agent.id  # So that a failure shows in this panel's transcript.
    ledger.post(message, "queued")
    return Result()


def report(ledger: Ledger, standing: Standing, operation: op.Report) -> Result:
    agent = standing.agent("report")
    if len(operation.summary) > LONGEST_REPORT:
        raise CanvasError(
            f"the summary has {len(operation.summary):,} characters, and the limit is "
            f"{LONGEST_REPORT:,}; put the detail in a file and name it in `files`"
        )
    check_text(operation.summary, "summary")
    text = operation.summary + (f"\nfiles: {', '.join(operation.files)}" if operation.files else "")
    check_text(text, "report")
    agent.last_words = operation.summary
    ledger.record(agent, "said", text)
    if task := ledger.request_of(ledger.turns.get(agent.id)):
        heading = f"→ {task.sender} (report)"
        ledger.write(agent.project_id, agent.id, "sent", heading, text, peer=task.sender)
        answers.finish(ledger, task, text, operation.status, status="answered")
        return Result(f"reported to {task.sender if task.origin_id else 'the person'}")
    text = wording.output(text, operation.status)
    if parent := ledger.agent(agent.parent_id):
        result = send(ledger, standing, op.Send([parent.name], "info", text))
        return (
            result if result.error else Result(f"no task is open, so {parent.name} got it as info")
        )
    ledger.write(agent.project_id, agent.id, "sent", "→ you (report)", text)
    return Result("no task is open, so it is in your transcript for the person")
