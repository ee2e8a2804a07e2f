"""Work that goes on after an agent CLI's turn has ended: commands and internal subagents."""

from collections.abc import Iterable

from canvas.protocol.program import BackgroundEnded
from canvas.providers.agent_cli_state import CliState

WAKE_GRACE = 3
"""Seconds. A CLI that wakes itself when background work ends has done so by then."""


class BackgroundWork:
    def __init__(self, cli: CliState) -> None:
        self._cli = cli
        self.running: set[str] = set()
        self._told: set[str] = set()
        """The work that a turn has ended on, so that a task may be waiting for it."""

    def add(self, ids: Iterable[str]) -> None:
        self.running.update(ids)

    def remove(self, ids: Iterable[str]) -> None:
        gone = set(ids)
        self.running -= gone
        if ended := self._told & gone:
            self._told -= ended
            self._cli.host.run_task(self._end_once_quiet(sorted(ended)))

    def replace(self, ids: Iterable[str]) -> None:
        running = set(ids)
        self.add(running)
        self.remove(self.running - running)

    def end_turn(self, text: str, unsure: Iterable[str] = ()) -> None:
        """`unsure` work, if not running, may be about to start, or to wake the CLI by its end."""
        self._told |= self.running
        quiet = set(unsure) - self.running
        self._cli.turn_ended(text, background=sorted(self.running | quiet))
        if quiet:
            self._cli.host.run_task(self._end_once_quiet(sorted(quiet)))

    async def _end_once_quiet(self, ids: list[str]) -> None:
        cli = self._cli
        while await cli.until(lambda: cli.busy, WAKE_GRACE):
            await cli.until(lambda: not cli.busy)
        self._told |= self.running.intersection(ids)
        if ended := [work for work in ids if work not in self.running]:
            cli.host.emit(BackgroundEnded(ended))
