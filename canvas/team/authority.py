"""Who is calling, and what they may do. Whatever is not in the table is denied to an agent."""

import os
from dataclasses import dataclass

from canvas.base.errors import CanvasError
from canvas.protocol import operations as op
from canvas.store.tables import Agent, Project
from canvas.team import names
from canvas.team.effects import Caller
from canvas.team.ledger import Ledger

AGENTS_MAY = frozenset(
    {
        op.Spawn, op.Recall, op.Dismiss, op.Send, op.Wait, op.Report, op.Read, op.Cast,
        op.AskProject, op.Reply, op.AskMore, op.AskPerson, op.Status,
    }
)  # fmt: skip

NO_PROJECT = 0


@dataclass(frozen=True)
class Standing:
    """A caller, looked up."""

    project: Project
    origin: Agent | None
    at: Agent | None
    folder: str
    relays: int = 0

    @property
    def at_id(self) -> int | None:
        return self.at.id if self.at else None

    def agent(self, to_do: str) -> Agent:
        if not self.at:
            raise CanvasError(f"only an agent can {to_do}: run this in a panel")
        return self.at


def stand(ledger: Ledger, caller: Caller, operation: op.Operation) -> Standing:
    """Look the caller up, and refuse what its origin may not do."""
    if caller.origin is None:
        project = _project(ledger, caller.root, isinstance(operation, op.Open | op.Spawn))
        at = names.find(ledger, project, caller.at) if caller.at else None
        return Standing(project, None, at, caller.folder or project.root, caller.relays)
    origin = ledger.agent(caller.origin)
    if not origin or origin.phase == "dismissed":
        raise CanvasError("this comes from an agent that has been dismissed")
    if type(operation) not in AGENTS_MAY:
        raise refusal(origin, "that")
    if caller.at and not caller.relays:
        raise refusal(origin, "--as")
    project = ledger.projects[origin.project_id]
    at = names.find(ledger, project, caller.at) if caller.at else origin
    return Standing(project, origin, at, origin.folder, caller.relays)


def refusal(origin: Agent, what: str) -> CanvasError:
    way = "ask the person" if origin.has_turns else "the person can do it from the command bar"
    return CanvasError(f"{what} is for the person alone, and this comes from {origin.name}; {way}")


def links(ledger: Ledger, agent: Agent) -> list[Agent]:
    """The active agents that it brought in or was brought in by."""
    return [
        other
        for other in ledger.active(agent.project_id)
        if other.parent_id == agent.id or other.id == agent.parent_id
    ]


def link_refusal(ledger: Ledger, origin: Agent | None, recipient: Agent, kind: str) -> str:
    """Why the origin may not send this kind of message there, or nothing."""
    if not origin or recipient.parent_id == origin.id:
        return ""
    if kind == "info" and recipient.id in (origin.parent_id, origin.id):
        return ""
    if recipient is origin:
        return f"not allowed: this line began at {origin.name}, so only info goes back there"
    reach = ", ".join(
        f"{other.name} ({'any kind' if other.parent_id == origin.id else 'info only'})"
        for other in links(ledger, origin)
    )
    why = (
        f"it brought {origin.name} in, so only info goes that way"
        if origin.parent_id == recipient.id
        else f"{origin.name} has no link to it"
    )
    return f"not allowed: {why}. {origin.name} can reach {reach or 'no one yet'}"


def _project(ledger: Ledger, root: str, create: bool) -> Project:
    for project in ledger.projects.values():
        if project.root == root:
            return project
    project = Project(id=NO_PROJECT, root=root, name=_project_name(ledger, root))
    if create:
        ledger.add(project)
        ledger.projects[project.id] = ledger.changed_projects[project.id] = project
    return project


def _project_name(ledger: Ledger, root: str) -> str:
    """The folder's name, with as many of the folders above it as tell it from the others."""
    taken = {project.name.casefold() for project in ledger.projects.values()}
    parts = root.strip(os.sep).split(os.sep)
    for depth in range(1, len(parts) + 1):
        name = "/".join(parts[-depth:])
        if name and name.casefold() not in taken:
            return name
    return root
