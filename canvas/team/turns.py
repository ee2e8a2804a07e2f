"""What a program's events mean for its agent and its tasks."""

from canvas.base.text import one_line
from canvas.protocol import program as events
from canvas.store.tables import Agent, Message, Turn
from canvas.team import answers, context, files, queues, wording
from canvas.team.effects import Interrupt
from canvas.team.ledger import Ledger

_MISSION_WORDS = 4
"""A prompt shorter than this ("yes", "go on") does not replace the mission."""
_STEERED = "\n(the person steered this turn)"


def handle(ledger: Ledger, agent: Agent, event: events.Event) -> None:
    ledger.touch(agent)
    match event:
        case events.Ready():
            agent.phase, agent.dialog = "running", ""
        case events.NeedsYou(reason):
            agent.dialog = reason or "it needs you"
        case events.TurnStarted():
            _start(ledger, agent, event)
        case events.Receipt(number):
            if message := _sent(ledger, agent, number):
                context.note_receipt(ledger, agent, message)
                answers.finish(ledger, message, f"sent {one_line(message.text)}")
                queues.free(ledger, message)
        case events.Held(number, reason, sent):
            if message := _sent(ledger, agent, number):
                message.held, message.unsent = reason, bool(reason) and not sent
        case events.ToolUsed():
            ledger.record(agent, "command", event.command)
            files.used(ledger, agent, event.read, event.edited)
        case events.TurnEnded():
            _end(ledger, agent, event)
        case events.BackgroundEnded(work):
            waiters: list[Agent | Message] = [agent, *ledger.running[agent.id].values()]
            for waiter in waiters:
                waiter.background = [name for name in waiter.background if name not in work]
        case events.TurnFailed(reason):
            _fail(ledger, agent, reason)
        case events.Interrupted():
            _interrupt(ledger, agent)
        case events.Informed(upto):
            context.seen(ledger, agent.id, upto)
        case events.MemoryChanged(memory):
            agent.memory = memory or agent.memory
        case events.ModeChanged(read_only):
            agent.read_only = read_only


def _sent(ledger: Ledger, agent: Agent, number: int | None) -> Message | None:
    message = ledger.task(number)
    return message if message and message.status == "sent" and agent.current_id == number else None


def _start(ledger: Ledger, agent: Agent, event: events.TurnStarted) -> None:
    cause = _sent(ledger, agent, event.delivery)
    by_person = cause.form == "bar" if cause else not (event.by_itself or event.delivery)
    turn = ledger.turns.get(agent.id)
    if turn:
        turn.steered |= by_person or (cause is not None and turn.cause_id is None)
    else:
        turn = Turn(agent_id=agent.id, started=ledger.now)
        ledger.turns[agent.id] = ledger.add(turn)
        if by_person and agent.paused_id:
            turn.task_id, agent.paused_id = agent.paused_id, None
            turn.steered = True
            agent.current_id = agent.current_id or turn.task_id
        elif event.by_itself:
            waiting = (task for task in ledger.running[agent.id].values() if task.background)
            turn.task_id = next((task.id for task in waiting), None)
    agent.phase, agent.failure = "running", ""
    if cause:
        _confirm(ledger, agent, turn, cause)
    elif by_person and agent.has_turns:
        _assign(ledger, agent, event.prompt, is_mission=not turn.task_id, by_person=True)
    elif by_person:
        agent.refused = []
    if not by_person and ledger.projects[agent.project_id].halted:
        ledger.effects.append(Interrupt(agent.id))


def _confirm(ledger: Ledger, agent: Agent, turn: Turn, cause: Message) -> None:
    context.note_receipt(ledger, agent, cause)
    ledger.move(cause, "running")
    turn.cause_id = cause.id
    if cause.kind == "wake":
        turn.task_id = cause.task_id or turn.task_id
    elif cause.kind == "ask":
        cause.owed_since = ledger.last_ids["message"]
    else:
        _assign(ledger, agent, cause.text, not turn.task_id, by_person=cause.form == "bar")
        if cause.kind == "request":
            turn.task_id = cause.id


def _assign(ledger: Ledger, agent: Agent, text: str, is_mission: bool, by_person: bool) -> None:
    agent.refused = []
    ledger.record(agent, "task", text)
    passing = by_person and agent.mission and len(text.split(None, _MISSION_WORDS)) < _MISSION_WORDS
    if is_mission and text.strip() and not passing:
        agent.mission = one_line(text, 200)


def close(ledger: Ledger, agent: Agent) -> tuple[Turn | None, Message | None, Message | None]:
    """End the open turn, if any. Gives it, its cause and its task, as far as those are open."""
    agent.dialog = ""
    if not (turn := ledger.turns.pop(agent.id, None)):
        return None, None, None
    turn.ended = ledger.now
    if agent.current_id in (turn.cause_id, turn.task_id):
        agent.current_id = None
    return turn, ledger.task(turn.cause_id), ledger.request_of(turn)


def _spend(ledger: Ledger, cause: Message | None) -> None:
    """A wake or command has done its part once it has had its turn."""
    if cause and cause.kind in ("wake", "command"):
        answers.finish(ledger, cause)


def _end(ledger: Ledger, agent: Agent, event: events.TurnEnded) -> None:
    turn, cause, task = close(ledger, agent)
    text = event.text[-wording.LONGEST_OUTPUT :]
    if turn and task:
        text = wording.cut(
            ledger.world, event.text, wording.LONGEST_OUTPUT - len(_STEERED) * turn.steered
        )
    if text.strip():
        agent.last_words = text
        if agent.has_turns:
            ledger.record(agent, "said", text)
    _spend(ledger, cause)
    earlier, agent.background = agent.background, event.background
    if turn and task:
        # Kept as the answer for when the task waits for nothing more, which may be at once.
        if agent.has_turns:
            text = text or "(it ended its turn without a word)"
            text += _STEERED * turn.steered
        task.answer, task.exit_status = text, event.exit_status
        # Background work that was going on before the task came is not the task's.
        task.background = [w for w in event.background if w in task.background or w not in earlier]


def _fail(ledger: Ledger, agent: Agent, reason: str) -> None:
    _, cause, task = close(ledger, agent)
    agent.failure = reason or "its turn failed"
    ledger.note(agent, agent.failure, "error")
    _spend(ledger, cause)
    if task:
        answers.fail(ledger, task, agent.failure)
    for ask in list(ledger.running[agent.id].values()):
        if ask.kind == "ask" and ask.status == "running":
            answers.fail(ledger, ask, f"{ask.recipient} failed")


def _interrupt(ledger: Ledger, agent: Agent) -> None:
    turn, cause, task = close(ledger, agent)
    _spend(ledger, cause)
    if turn and task and not agent.has_turns:
        answers.fail(ledger, task, "interrupted")
    elif turn:
        owed = (m for m in ledger.running[agent.id].values() if m.kind == "ask")
        if paused := task or next((ask for ask in owed if ask.status == "running"), None):
            agent.paused_id = paused.id
