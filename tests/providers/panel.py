"""One program on a real terminal, with a small stand-in for the hub."""

import asyncio
import itertools
import os
import tempfile
from pathlib import Path

from canvas.base.processes import end_family
from canvas.protocol.program import Delivery, Held, Ready, TurnEnded, TurnStarted
from canvas.providers.interface import Launch
from canvas.terminal.terminal import Terminal


class Panel:
    """Each call runs the event loop until its condition holds."""

    def __init__(self, home):
        self.home = home
        self.events = []
        self.terminal = None
        self._runner = asyncio.Runner()
        self._scratch = tempfile.TemporaryDirectory(prefix="it's a ")
        self._ids = itertools.count(1)
        self._tasks = []
        self._changed = asyncio.Event()

    def start(self, kind, command, environment=(), **launch):
        variables = {
            "PATH": os.defpath,
            "HOME": str(self.home),
            "TERM": "xterm-256color",
            "LANG": "C.UTF-8",
            **dict(environment),
        }
        scratch = Path(self._scratch.name)
        launch = Launch("ada", self.home, self.home, variables, scratch, command, **launch)
        self.program = kind(launch, self)
        self.call(self.program.start())
        self.until(lambda: self.all(Ready))
        return self

    def close(self):
        if self.terminal:
            end_family([self.terminal.pid], [], grace=0)
            self.until(self.terminal.exited.done)
            self.terminal.close()
        self._runner.close()
        self._scratch.cleanup()
        for task in self._tasks:
            assert task.cancelled() or not task.exception()

    # The host

    def emit(self, event):
        self.events.append(event)
        self._changed.set()

    async def stored(self):
        await asyncio.sleep(0)

    def open_terminal(self, argv, environment):
        self.terminal = Terminal(argv, environment, self.home)
        self.terminal.on_output.append(self._changed.set)
        self.terminal.exited.add_done_callback(lambda _: self._changed.set())
        return self.terminal

    def run_task(self, work):
        self._tasks.append(asyncio.create_task(work))
        return self._tasks[-1]

    # For tests

    def call(self, work):
        return self._runner.run(work)

    def until(self, probe):
        async def wait():
            try:
                async with asyncio.timeout(20):
                    while not (value := probe()):
                        self._changed.clear()
                        await self._changed.wait()
            except TimeoutError:
                raise AssertionError(f"{self.screen()}\n{self.events[-8:]}"[:6000]) from None
            return value

        return self.call(wait())

    def screen(self):
        return "\n".join(self.terminal.emulator.lines()).rstrip()

    def shows(self, text):
        self.until(lambda: text in self.screen())

    def all(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def type(self, keys):
        """As the person."""

        async def press():
            self.terminal.type(keys.encode())

        self.call(press())

    def send(self, text):
        delivery = Delivery(next(self._ids), "line", text, "you")
        self.delivering = self._runner.get_loop().create_task(self.program.deliver(delivery))
        self.delivering.add_done_callback(lambda _: self._changed.set())
        return delivery.id

    def held(self, number):
        return self.until(lambda: [e.reason for e in self.all(Held) if e.delivery == number])[-1]

    def answer(self, number):
        self.until(self.delivering.done)
        self.delivering.result()
        start = self.events.index(TurnStarted(number))
        return self.until(lambda: [e for e in self.events[start:] if isinstance(e, TurnEnded)])[0]

    def run(self, text):
        ended = self.answer(self.send(text))
        return ended.text, ended.exit_status
