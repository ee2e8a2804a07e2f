"""Which files an agent has touched, and two agents editing the same one."""

import os
from collections.abc import Iterable

from sqlmodel import select

from canvas.base.errors import CanvasError
from canvas.base.worktrees import Worktree
from canvas.store.tables import Agent, Work
from canvas.team import context
from canvas.team.ledger import Ledger

_RECENT = 12


def used(ledger: Ledger, agent: Agent, read: Iterable[str], edited: Iterable[str]) -> None:
    for path in read:
        _remember(ledger, agent, "read", _absolute(agent, path))
    for path in edited:
        path = _absolute(agent, path)
        _remember(ledger, agent, "edited", path)
        if path not in ledger.editors[agent.id]:
            ledger.editors[agent.id].add(path)
            _warn(ledger, agent, path)


def moved_in(ledger: Ledger, agent_id: int, worktree: Worktree) -> None:
    if agent := ledger.agent(agent_id):
        agent.folder, agent.branch, agent.base = worktree.folder, worktree.branch, worktree.base
        ledger.touch(agent)


def to_compare(ledger: Ledger, agent: Agent) -> tuple[str, str | None, list[str]] | None:
    """Where its changes are: all its worktree, or in a shared folder the files it edited."""
    if agent.base:
        return agent.folder, agent.base, []
    if not agent.has_turns:
        raise CanvasError(
            f"{agent.name} shares its folder, and what a shell changes there cannot be told apart; "
            "spawn it with --worktree"
        )
    query = select(Work.text).where(Work.agent_id == agent.id, Work.kind == "edited").distinct()
    paths = [path for path in ledger.session.exec(query) if not os.path.isabs(path)]
    return (_top(ledger, agent), None, paths) if paths else None


def worktree_changed(ledger: Ledger, agent_id: int, paths: list[str]) -> None:
    if (agent := ledger.agent(agent_id)) and paths != agent.changed:
        for path in sorted(set(paths) - set(agent.changed)):
            _remember(ledger, agent, "edited", _absolute(agent, path))
        agent.changed = paths
        ledger.touch(agent)


def _absolute(agent: Agent, path: str) -> str:
    return os.path.normpath(os.path.join(agent.folder, path))


def _short(ledger: Ledger, agent: Agent, path: str) -> str:
    """From the top of the checkout, so that one file has one name in every worktree."""
    return path.removeprefix(_top(ledger, agent) + os.sep)


def _top(ledger: Ledger, agent: Agent) -> str:
    """The checkout that it works in, which may be the worktree of whoever brought it in."""
    owner: Agent | None = agent
    while owner and owner.folder == agent.folder:
        if owner.base:
            return owner.folder
        owner = ledger.agent(owner.parent_id)
    root = ledger.projects[agent.project_id].root
    return root if (agent.folder + os.sep).startswith(root + os.sep) else agent.folder


def _remember(ledger: Ledger, agent: Agent, kind: str, path: str) -> None:
    path = _short(ledger, agent, path)
    ledger.record(agent, kind, path)
    agent.files = [path, *(other for other in agent.files if other != path)][:_RECENT]


def _warn(ledger: Ledger, agent: Agent, path: str) -> None:
    for other in ledger.active(agent.project_id):
        if other is not agent and path in ledger.editors[other.id]:
            news = f"{other.name} and {agent.name} have both edited {_short(ledger, agent, path)}"
            ledger.notices.append(news)
            for editor in (agent, other):
                context.tell(ledger, editor, f"{news}. Read it again before you change it further.")
