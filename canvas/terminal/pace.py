"""When a terminal's output is read: as it comes, or on the tick that frames are sent on."""

from canvas.base.system import FULL_PTY_READ
from canvas.terminal.terminal import Terminal

FLOOD_SHARE_SECONDS = 0.001
"""How much of the hub's time a terminal gets in each tick while the person types in another."""
ANIMATION_TICKS = 15
"""A program that has drawn a little in so many ticks, with no input, is read once a tick.

Waking for each frame of each agent costs as much again as drawing it.
"""
_QUIET_TICKS = 3


class Pace:
    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self._busy_seconds = 0.0
        self._animated_ticks = self._quiet_ticks = self._writes = 0

    def note_output(self, rationed: bool) -> None:
        terminal = self._terminal
        self._quiet_ticks = 0
        if terminal.batch_size >= FULL_PTY_READ:
            self._animated_ticks = 0
        if rationed:
            self._busy_seconds += terminal.batch_seconds
            if self._busy_seconds > FLOOD_SHARE_SECONDS:
                terminal.pause_reading()

    def tick(self) -> bool:
        """Returns whether the terminal needs the next tick too."""
        terminal = self._terminal
        if self._animated_ticks >= ANIMATION_TICKS:
            terminal.read_now()
        active = self._quiet_ticks < _QUIET_TICKS
        unprompted, self._writes = terminal.writes == self._writes, terminal.writes
        self._animated_ticks = self._animated_ticks + 1 if active and unprompted else 0
        self._quiet_ticks += 1
        self._busy_seconds = 0
        if self._animated_ticks >= ANIMATION_TICKS:
            terminal.pause_reading()
        else:
            terminal.resume_reading()
        return active
