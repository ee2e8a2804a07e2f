"""Brings back a program that Ctrl+Z has suspended: its panel has no shell in which to type `fg`."""

import asyncio
import contextlib
import os
import signal

from canvas.base.system import line_limit
from canvas.providers.interface import Host
from canvas.terminal.input import InputParser, Key
from canvas.terminal.terminal import Terminal

_LOOKS, _SECONDS_BETWEEN = 10, 0.3
"""Nothing announces it: the kernel stops no program here, which just waits to be continued."""


def undo_suspensions(terminal: Terminal, host: Host) -> None:
    async def resume() -> None:
        for _ in range(_LOOKS):
            await asyncio.sleep(_SECONDS_BETWEEN)
            reads_keys = line_limit(terminal.fd) is None
            if not reads_keys and (group := terminal.foreground_group()):
                with contextlib.suppress(OSError):
                    os.killpg(group, signal.SIGCONT)

    def note_keys(data: bytes) -> None:
        if any(isinstance(key, Key) and key.name == "ctrl+z" for key in InputParser().feed(data)):
            host.run_task(resume())

    terminal.on_input.append(note_keys)
