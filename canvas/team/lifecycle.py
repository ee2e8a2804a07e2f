"""An agent's program starting and ending, and what that does to its messages."""

from sqlalchemy import delete, or_
from sqlmodel import col, select

from canvas.base.errors import CanvasError
from canvas.protocol import operations as op
from canvas.protocol.operations import Result
from canvas.store.tables import Agent, Entry, Message, StateChange, Turn, Work
from canvas.team import answers, approvals, conversations, names, turns, waiting
from canvas.team.authority import Standing
from canvas.team.effects import End, RemoveWorktree, Start, Withdraw
from canvas.team.ledger import ACTIVE, Ledger


def start(ledger: Ledger, agent: Agent) -> None:
    """Start the program or, where no window has supplied an environment yet, when one does."""
    ledger.agents[agent.id] = agent
    ledger.touch(agent)
    agent.approval_id = None
    if agent.phase in ACTIVE:
        return
    root = ledger.projects[agent.project_id].root
    agent.failure = ""
    if not ledger.world.can_start(root):
        agent.phase = "stopped"
        return
    agent.phase, agent.read_only = "starting", False
    agent.launch += 1
    ledger.effects.append(
        Start(
            agent.id, agent.launch, agent.name, root, agent.folder, agent.provider, agent.model,
            agent.command, agent.memory, agent.wants_worktree, agent.base,
        )
    )  # fmt: skip


def _stop(ledger: Ledger, agent: Agent, phase: str, reason: str) -> None:
    """Fail what needed the program. Only when the hub restarts may its queue and waits stay."""
    restart = phase == "stopped"
    _, cause, task = turns.close(ledger, agent)
    broken = {agent.current_id, agent.paused_id, cause and cause.id, task and task.id}
    for message in list(ledger.running[agent.id].values()):
        if message.kind == "wake" and message.status == "sent":
            ledger.put_back(message)
        elif message.kind == "wake":
            answers.finish(ledger, message)
        elif message.unsent and restart:
            ledger.put_back(message)
        elif not restart or message.id in broken or message.background or message.form == "shell":
            ledger.effects.append(Withdraw(message.id))
            (answers.fail if restart else _fail)(ledger, message, reason)
    if not restart:
        pending = [m for m in ledger.pending.values() if m.recipient_id == agent.id]
        for message in [*ledger.queues[agent.id].values(), *pending]:
            if message.kind in ("request", "command", "ask"):
                _fail(ledger, message, reason)
    agent.phase, agent.background = phase, []
    agent.current_id = agent.paused_id = None
    ledger.editors.pop(agent.id, None)
    ledger.touch(agent)


def _fail(ledger: Ledger, message: Message, reason: str) -> None:
    """Why an agent has gone may hold its output, which must not cross to another project."""
    gone = f"{message.recipient} is no longer there to answer"
    answers.fail(ledger, message, gone if message.kind == "ask" else reason)


def ended(ledger: Ledger, agent: Agent, reason: str, failed: bool) -> None:
    """The program has exited, or could not start. Its panel stays."""
    _stop(ledger, agent, "exited", f"{agent.name} {reason}")
    agent.failure = reason if failed else ""
    ledger.note(agent, reason, "error" if failed else "note")
    ledger.effects.append(End(agent.id, close=False))


def lost_track(ledger: Ledger, agent: Agent, why: str) -> None:
    news = (
        f"Canvas may have lost track of {agent.name} ({why}). If it looks stuck, :dismiss and "
        ":recall it"
    )
    ledger.note(agent, news, "error")
    ledger.notices.append(news)


def recover(ledger: Ledger) -> None:
    """The hub has started, so no program runs and no command waits."""
    for agent in list(ledger.agents.values()):
        if agent.phase in ACTIVE:
            _stop(ledger, agent, "stopped", "hub restarted")
        elif agent.phase == "exited" and agent.has_turns:
            agent.phase = "stopped"  # A machine that shuts down may end it just before the hub.
            agent.failure = ""
    for running in list(ledger.running.values()):
        for message in [m for m in running.values() if m.form == "shell"]:
            answers.fail(ledger, message, "hub restarted")
    waiting.release(ledger, list(ledger.messages))


def dismiss(ledger: Ledger, standing: Standing, operation: op.Dismiss) -> Result:
    dismissed, errors = [], []
    for name in dict.fromkeys(map(names.normal, operation.names)):
        try:
            agent = names.find(ledger, standing.project, name)
            if standing.origin and agent.parent_id != standing.origin.id:
                raise CanvasError(f"{name}: {standing.origin.name} did not bring it in")
            if agent.phase == "dismissed":
                raise CanvasError(f"{name}: already dismissed")
        except CanvasError as error:
            errors.append(str(error))
        else:
            _dismiss(ledger, agent)
            dismissed.append(name)
    if not dismissed and not errors:
        raise CanvasError("name the agents to dismiss")
    text = f"dismissed {', '.join(dismissed)}" if dismissed else ""
    return Result(text, dismissed, "\n".join(errors))


def _dismiss(ledger: Ledger, agent: Agent) -> None:
    reason = f"{agent.name} was dismissed"
    _stop(ledger, agent, "dismissed", reason)
    for approval in [a for a in ledger.approvals.values() if a.agent_id == agent.id]:
        approvals.withdraw(ledger, approval, f"withdrawn: {reason}")
    agent.approval_id = None
    del ledger.agents[agent.id]
    ledger.effects.append(End(agent.id, close=True))


def forget(ledger: Ledger, standing: Standing, operation: op.Forget) -> Result:
    agent = names.find(ledger, standing.project, operation.name)
    if agent.phase != "dismissed":
        raise CanvasError(f"{agent.name} is on screen; dismiss it first")
    for conversation in conversations.of(ledger, agent):
        conversations.close(ledger, conversation, f"{agent.name} is gone")
    for message in list(ledger.expected[agent.id].values()):
        ledger.collect(message)
    pending = [m for m in ledger.pending.values() if agent.id in (m.recipient_id, m.sender_id)]
    for message in [*ledger.queues[agent.id].values(), *pending]:
        answers.fail(ledger, message, f"{agent.name} was forgotten", "cancelled")
    for child in ledger.session.exec(select(Agent).where(Agent.parent_id == agent.id)):
        child.parent_id = child.parent = None
        ledger.touch(child)
    _erase(ledger, agent)
    shared = select(Agent.id).where(Agent.folder == agent.folder)
    if agent.branch and agent.base and not ledger.session.exec(shared).first():
        removal = RemoveWorktree(standing.project.root, agent.folder, agent.branch, agent.base)
        ledger.effects.append(removal)
        return Result(f"forgot {agent.name}; its worktree {agent.folder} stays if it holds work")
    return Result(f"forgot {agent.name}")


def _erase(ledger: Ledger, agent: Agent) -> None:
    session = ledger.session
    for table in (Entry, Work, Turn, StateChange):
        session.exec(delete(table).where(col(table.agent_id) == agent.id))
    involved = or_(col(Message.sender_id) == agent.id, col(Message.recipient_id) == agent.id)
    project = col(Message.project_id) == agent.project_id
    session.exec(delete(Message).where(project, involved, ~col(Message.open)))
    session.delete(agent)
    for live in (ledger.agents, ledger.touched, ledger.unsettled):
        live.pop(agent.id, None)
