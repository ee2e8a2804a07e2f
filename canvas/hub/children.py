"""The processes that the hub has started: whose each is, and seeing that all of them end."""

import asyncio
import os
import secrets
from collections.abc import Mapping, Sequence
from subprocess import DEVNULL

from canvas.base import folders, processes
from canvas.base.errors import CanvasError
from canvas.base.marker import MARKER
from canvas.hub.rules import Rules
from canvas.store import leftovers


class Family:
    """The processes of one launch of an agent, or of one `!` line, and all that they start."""

    def __init__(self, agent: int | None, line: int | None = None) -> None:
        self.agent = agent
        """Whose authority they have; None for the person's own `!` line."""
        self.line = line
        """The message, for a `!` line."""
        self.marker = f"{folders.hub_name()}-{secrets.token_hex(8)}"
        self.roots: dict[int, float] = {}


class Children:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._families: dict[str, Family] = {}
        self._by_root: dict[int, Family] = {}
        self._starting = 0

    def add(self, family: Family, pid: int) -> None:
        started = family.roots[pid] = processes.started_at(pid)
        self._families[family.marker] = self._by_root[pid] = family
        self._rules.post(lambda ledger: leftovers.add(ledger.session, family.marker, pid, started))

    async def start(
        self,
        family: Family,
        argv: Sequence[str],
        environment: Mapping[str, str],
        folder: str,
        output: int = DEVNULL,
    ) -> asyncio.subprocess.Process:
        self._starting += 1
        try:
            process = await asyncio.create_subprocess_exec(
                *argv,
                cwd=folder,
                env={**environment, MARKER: family.marker},
                stdin=DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            raise CanvasError(f"cannot run {argv[0]} in {folder}: {error}") from error
        finally:
            self._starting -= 1
        self.add(family, process.pid)
        return process

    def reap(self) -> None:
        if not self._starting:  # A child whose pid is not known yet would pass for an orphan.
            processes.reap_orphans(self._by_root)

    async def end(self, family: Family) -> None:
        await asyncio.to_thread(processes.end_family, _still(family.roots), [family.marker])
        self.forget(family)

    async def forget_if_gone(self, family: Family) -> None:
        """What a line leaves running stays its origin's, until that agent or the hub ends."""
        if not await asyncio.to_thread(processes.family, _still(family.roots), [family.marker]):
            self.forget(family)

    def forget(self, family: Family) -> None:
        if self._families.pop(family.marker, None):
            for pid in family.roots:
                if self._by_root.get(pid) is family:
                    del self._by_root[pid]
            self._rules.post(lambda ledger: leftovers.remove(ledger.session, [family.marker]))

    def of_agent(self, agent: int) -> list[Family]:
        return [family for family in self._families.values() if family.agent == agent]

    async def end_leftovers(self) -> None:
        """End what outlived the last hub."""
        left = await self._rules.run(lambda ledger: leftovers.every(ledger.session))
        if markers := {process.marker for process in left}:
            roots = _still({process.pid: process.started for process in left}, of_this_hub=False)
            await asyncio.to_thread(processes.end_family, roots, markers)
            self._rules.post(lambda ledger: leftovers.remove(ledger.session, markers))

    async def end_all(self) -> None:
        """Orphans that belong to nobody too."""
        await asyncio.to_thread(processes.end_family, processes.children(), list(self._families))
        for family in list(self._families.values()):
            self.forget(family)

    def family_of(self, pid: int, claimed: str | None) -> Family | None:
        """The family whose authority a caller has, if any. A marker can only lower that."""
        lineage = processes.lineage(pid)
        if not processes.exists(lineage[-1]):
            raise CanvasError("the hub cannot tell who is calling")
        ancestry = (
            self._by_root.get(p) for p in (*lineage, *map(processes.session_of, lineage)) if p
        )
        family = next(filter(None, ancestry), None)
        if family and family.agent is not None:
            return family
        ours = f"{folders.hub_name()}-"
        for marker in (claimed, *map(processes.marker_of, lineage)):
            if marker and marker.startswith(ours):
                if not (marked := self._families.get(marker)):
                    raise CanvasError("this comes from an agent's program that has been ended")
                if marked.agent is not None:
                    return marked
        if not family and os.getpid() in lineage:
            raise CanvasError(
                "this comes from a process that was left behind in a panel and belongs to no "
                "agent; the person can do it from the command bar"
            )
        return family


def _still(roots: Mapping[int, float], of_this_hub: bool = True) -> list[int]:
    """The pids that have not passed to another process.

    One that has just ended still names its session. After a reboot that would be anyone's.
    """
    return [
        pid
        for pid, started in roots.items()
        if (now := processes.started_at(pid)) == started != 0 or (of_this_hub and not now)
    ]
