"""The three doors, timed. Each call gives a row's (title, unit, sample)."""

import json
import re
import sys
import time

from benchmarks import report, terminal
from benchmarks.command import process_time
from benchmarks.outer import COLUMNS, ROWS, Outer
from benchmarks.tools import Tools
from canvas.terminal.emulator import Emulator
from tests.harness import BIN, until
from tests.hub import stand_in
from tests.window import BAR_KEY

ESCAPE = "\x1b[27u"
_QUIET_SECONDS = 0.1
_HINT = re.compile(r"command bar|Ctrl\+K palette")
"""The first shows while a panel has the keys, and the second while the bar has."""


class Window(Outer):
    """An outer terminal that knows what is on its screen, by our own emulator."""

    def __init__(self, place, argv):
        super().__init__(place, argv)
        self._emulator = Emulator(COLUMNS, ROWS)
        self._fed = 0

    def text(self):
        self._emulator.feed(bytes(self.output[self._fed :]))
        self._fed = len(self.output)
        return "\n".join(self._emulator.lines())

    def tail(self):
        return f"\n{self.text()}"

    def see(self, text, since=0):
        """Milliseconds from `since` until the output that shows the text had been read."""
        self.until(lambda: text in self.text(), repr(text))
        return (self.last_read - since) * 1000

    def time(self, title, keys, text):
        """From these keys, or this action, to that text."""
        self.drain(_QUIET_SECONDS)
        if text in self.text():
            raise RuntimeError(f"{title}: {text!r} shows already: {self.tail()}")
        start = time.perf_counter()
        keys() if callable(keys) else self.send(keys)
        return f"Window: {title}", "ms", self.see(text, start)

    def bar(self, line, text, title=None):
        """From the Enter behind this line."""
        self.drain(_QUIET_SECONDS)
        if self.until(lambda: _HINT.search(self.text()), "the key hints")[0] == "command bar":
            self.send(BAR_KEY)
        self.send(line)
        return self.time(title or f"`{line}`", "\r", text)

    def close_screen(self, text):
        self.send(ESCAPE)
        self.until(lambda: text not in self.text(), f"the end of {text!r}")

    def resize(self, columns, rows):
        self._emulator.resize(columns, rows)
        self.process.setwinsize(rows, columns)


def typing(outer, title, seconds=2):
    samples = terminal.keystrokes(outer, seconds)
    for rank in (50, 99):
        yield f"{title} p{rank}", "ms", report.percentile(samples, rank)


def command(place, title, *words, stdin=b""):
    return f"`canvas {title}`", "ms", process_time(place, [BIN / "canvas", *words], stdin)


def allow_played_agents(place):
    """Adds the provider `played`: a stand-in for an agent CLI, whose tools we call ourselves."""
    program = [sys.executable, "-IS", stand_in.__file__, str(place.root)]
    providers = {"played": {"base": "codex", "command": program}}
    place.settings(json.dumps({"providers": providers, "max_agents": 100, "max_tasks": 1000}))


class Lead:
    def __init__(self, place):
        place.run("spawn", "lead", "--provider", "played")
        log = place.root / "lead.jsonl"
        self.access = json.loads(until(lambda: log.exists() and log.read_text(), "the lead"))
        place.wait_state("lead", "idle")
        self.tools = Tools(**self.access)

    def time(self, title, tool, **arguments):
        start = time.perf_counter()
        self.tools.call(tool, **arguments)
        return f"MCP: {title}", "ms", (time.perf_counter() - start) * 1000
