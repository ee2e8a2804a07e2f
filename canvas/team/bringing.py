"""Bringing agents in: new ones, dismissed ones, and a project's panels when a window opens."""

import re
from dataclasses import dataclass

from canvas.base.errors import CanvasError
from canvas.protocol import operations as op
from canvas.protocol.operations import NewAgent, Result
from canvas.store.tables import Agent, Approval, Message
from canvas.team import approvals, authority, lifecycle, messages, names, views
from canvas.team.authority import Standing
from canvas.team.ledger import ACTIVE, Ledger

MOST_AT_ONCE = 100

_MODEL = re.compile(r"\w[\w.:/@\[\]+-]{0,199}")


@dataclass(frozen=True)
class _Arrival:
    agent: Agent
    task: str | None


def spawn(ledger: Ledger, standing: Standing, operation: op.Spawn) -> Result:
    if not 0 < len(operation.agents) <= MOST_AT_ONCE:
        raise CanvasError(f"bring in from 1 to {MOST_AT_ONCE} agents at once")
    return _bring(ledger, standing, _check(ledger, standing, operation.agents))


def recall(ledger: Ledger, standing: Standing, operation: op.Recall) -> Result:
    agent = names.find(ledger, standing.project, operation.name)
    if standing.origin and agent.parent_id != standing.origin.id:
        raise authority.refusal(standing.origin, f"recalling {agent.name}")
    if agent.phase in ACTIVE:
        raise CanvasError(f"{agent.name} is already active")
    arrivals = _check(ledger, standing, [NewAgent(agent.name)], reuse=True)
    result = _bring(ledger, standing, arrivals)
    return Result(result.text if agent.approval_id else f"recalled {agent.name}", result.data[0])


def open_project(ledger: Ledger, standing: Standing, team: list[NewAgent]) -> None:
    """Bring back what stopped with the hub, and open the team, or else a first agent."""
    panels = list(ledger.panels(standing.project.id))
    present = {agent.name for agent in panels if agent.phase != "exited"}
    missing = [entry for entry in team if names.normal(entry.name or "") not in present]
    if not panels and not missing:
        missing = [NewAgent()]
    arrivals = _check(ledger, standing, missing, reuse=True)
    for agent in panels:
        if agent.phase == "stopped":
            lifecycle.start(ledger, agent)
    _bring(ledger, standing, arrivals)


def _check(
    ledger: Ledger, standing: Standing, entries: list[NewAgent], reuse: bool = False
) -> list[_Arrival]:
    """One bad entry fails them all, before anything is stored."""
    approvals.check_room(ledger, standing.origin)
    taken = [names.checked(entry.name) for entry in entries if entry.name]
    if twice := next((name for name in taken if taken.count(name) > 1), None):
        raise CanvasError(f"{twice} is named twice")
    arrivals = []
    for entry in entries:
        if entry.name:
            name = names.normal(entry.name)
        else:
            taken.append(name := names.invent(ledger, standing.project.id, taken))
        if agent := ledger.named(standing.project.id, name):
            _check_known(ledger, standing, agent, entry, reuse)
        else:
            agent = _new(ledger, standing, name, entry)
        task = entry.task if entry.task and entry.task.strip() else None
        if task:
            messages.check_text(task, "task")
            if why := messages.obstacle(ledger, agent, "request"):
                raise CanvasError(f"{name}: {why}")
        arrivals.append(_Arrival(agent, task))
    return arrivals


def _check_known(
    ledger: Ledger, standing: Standing, agent: Agent, entry: NewAgent, reuse: bool
) -> None:
    origin = standing.origin
    if agent.approval_id:
        raise CanvasError(f"{agent.name} is already waiting for the person's approval")
    if not (agent.parent_id == origin.id if origin else reuse):
        hint = "" if origin or agent.phase in ACTIVE else f", or bring it back: recall {agent.name}"
        raise CanvasError(f"the name {agent.name} is taken; choose another{hint}")
    if origin and entry.provider and entry.provider.lower() != agent.provider.lower():
        raise CanvasError(f"{agent.name} runs {agent.provider}; choose another name")
    if agent.phase not in ACTIVE:
        ledger.world.traits(standing.project.root, agent.provider, agent.command, agent.folder)


def _new(ledger: Ledger, standing: Standing, name: str, entry: NewAgent) -> Agent:
    origin, project = standing.origin, standing.project
    if origin and entry.command:
        raise authority.refusal(origin, "choosing a program or its flags")
    if entry.model and not _MODEL.fullmatch(entry.model):
        raise CanvasError(f"{name}: that is not the name of a model")
    if entry.worktree and not ledger.world.is_repository(project.root):
        raise CanvasError(f"a worktree needs a git repository, and {project.root} is not one")
    provider = entry.provider or ("command" if entry.command else _inherited(ledger, origin))
    if origin and provider == "command":
        raise authority.refusal(origin, "the provider command")
    traits = ledger.world.traits(project.root, provider, entry.command, standing.folder)
    if origin and not traits.agents_may_use:
        raise CanvasError(
            f"agents may not use the provider {traits.name}: "
            "its entry in settings.yaml would need `agents_may_use: true`"
        )
    return Agent(
        project_id=project.id,
        name=name,
        provider=traits.name,
        folder=standing.folder,
        has_turns=traits.has_turns,
        takes_lines=traits.takes_lines,
        model=entry.model or None,
        command=entry.command,
        parent_id=origin.id if origin else None,
        parent=origin.name if origin else None,
        wants_worktree=entry.worktree,
    )


def _inherited(ledger: Ledger, origin: Agent | None) -> str | None:
    """The caller's own provider or, where agents may not use that, what it is based on."""
    if not origin:
        return None
    own = ledger.world.settings().providers.get(origin.provider)
    provider = own.base if own and not own.agents_may_use else origin.provider
    return "shell" if provider == "command" else provider


def _bring(ledger: Ledger, standing: Standing, arrivals: list[_Arrival]) -> Result:
    project, origin = standing.project, standing.origin
    gate = _gate(ledger, origin, arrivals) if origin else None
    batch = messages.next_batch(ledger)
    tasks: list[Message] = []
    for arrival in arrivals:
        agent = arrival.agent
        if not agent.id:
            agent.colour = project.agents_made
            project.agents_made += 1
            ledger.add(agent)
        ledger.agents[agent.id] = agent
        if arrival.task:
            tasks.append(
                messages.compose(ledger, standing, agent, "request", arrival.task, "prompt", batch)
            )
    agents = [arrival.agent for arrival in arrivals]
    if gate and origin:
        approvals.ask(ledger, origin, gate, tasks)
        for agent in agents:
            agent.approval_id = gate.id
    else:
        admit(ledger, agents, tasks)
    held = {task.recipient for task in tasks if task.status == "pending"}
    tasked = {task.recipient for task in tasks}
    lines = []
    for agent in agents:
        if gate or agent.name in held:
            lines.append(f"{agent.name}: pending, the person has to approve it first")
        elif origin and origin.has_turns:
            given = "has your task" if agent.name in tasked else "is open, with no task"
            lines.append(f"{agent.name} ({agent.provider}) {given}")
        else:  # A script takes the name as it is.
            lines.append(agent.name)
    data = [views.agent(ledger, agent) for agent in agents]
    return Result("\n".join([*lines, *messages.wake_notice(tasks)]), data)


def admit(ledger: Ledger, agents: list[Agent], tasks: list[Message]) -> None:
    for agent in agents:
        lifecycle.start(ledger, agent)
    for task in tasks:
        approvals.release(ledger, task)


def _gate(ledger: Ledger, origin: Agent, arrivals: list[_Arrival]) -> Approval | None:
    """The question that this call raises for the person, if any."""
    most = ledger.world.settings().max_agents
    coming = sum(arrival.agent.phase not in ACTIVE for arrival in arrivals)
    present = sum(agent.parent_id is not None for agent in ledger.active(origin.project_id))
    if origin.read_only and "bring_in" not in origin.always_allowed:
        kind, subject = "bring_in", "it is in a plan or read-only mode"
    elif coming and present + coming > most:
        kind, subject = "brake", f"more than {most} active agents brought in by agents"
    else:
        tasks = sum(arrival.task is not None for arrival in arrivals)
        kind, subject = "brake", approvals.task_brake(ledger, origin, tasks)
    if not subject:
        return None
    text = "\n\n".join(
        f"{arrival.agent.name} ({arrival.agent.provider}): {arrival.task or 'no task'}"
        for arrival in arrivals
    )
    return Approval(kind=kind, agent_id=origin.id, subject=subject, text=text)
