"""Runs real programs on real PTYs, and ends them when the test does."""

import asyncio
import os
import signal
import sys

from canvas.terminal.terminal import Terminal

PATIENCE = 60
_started = []


def start(argv, folder, **options):
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(folder),
        "TERM": "xterm-256color",
        "LANG": "C.UTF-8" if sys.platform == "linux" else "en_US.UTF-8",
    }
    _started.append(Terminal(argv, environment, folder, **options))
    return _started[-1]


def shell(script, folder, **options):
    return start(["sh", "-c", script], folder, **options)


async def until(terminal, text):
    """Wait for the text to be on screen."""
    changed = asyncio.Event()
    terminal.on_output.append(changed.set)
    while text not in "\n".join(terminal.emulator.lines()):
        await changed.wait()
        changed.clear()
    terminal.on_output.remove(changed.set)


def run(test):
    async def main():
        try:
            return await asyncio.wait_for(test(), PATIENCE)
        finally:
            while _started:
                terminal = _started.pop()
                if not terminal.exited.done():
                    os.kill(terminal.pid, signal.SIGKILL)
                terminal.close()
                await asyncio.wait([terminal.exited])

    return asyncio.run(main())


def on_loop(test):
    """Lets a test that takes `tmp_path` be a coroutine."""

    def wrapper(tmp_path):
        run(lambda: test(tmp_path))

    return wrapper
