"""Work that goes on after an agent CLI's turn has ended: commands and internal subagents."""

from collections.abc import Iterable

from canvas.protocol.program import BackgroundEnded
from canvas.providers.agent_cli_state import CliState

WAKE_GRACE = 3
"""Seconds. A CLI that wakes itself when background work ends has done so by then."""


class BackgroundWork:
    def __init__(self, cli: CliState) -> None:
        self._cli = cli
        self._running: set[str] = set()
        self._earlier: set[str] = set()
        self._awaited = False

    def new_task(self) -> None:
        """What runs already, such as a development server, does not hold up this answer."""
        self._earlier = set(self._running)

    def add(self, ids: Iterable[str]) -> None:
        self._running.update(ids)

    def remove(self, ids: Iterable[str]) -> None:
        self._running.difference_update(ids)
        if self._awaited and not self._cli.busy and self._running <= self._earlier:
            self._awaited = False
            self._cli.host.run_task(self._end_unless_woken())

    def replace(self, ids: Iterable[str]) -> None:
        running = set(ids)
        self.add(running)
        self.remove(self._running - running)

    def end_turn(self, text: str) -> None:
        self._awaited = bool(self._running - self._earlier)
        self._cli.turn_ended(text, background=self._awaited)

    async def _end_unless_woken(self) -> None:
        if not await self._cli.until(lambda: self._cli.busy, WAKE_GRACE):
            self._cli.host.emit(BackgroundEnded())
