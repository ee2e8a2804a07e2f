"""A program for a panel: prints what it is told to, and records all that it is sent."""

import sys

from tests.harness import until

_SOURCE = r"""
import os, signal, sys, tty
tty.setraw(0)
def note_size(*_):
    with open(sys.argv[1] + ".sizes", "a") as sizes:
        print(*os.get_terminal_size(0), file=sizes)
signal.signal(signal.SIGWINCH, note_size)
with open(sys.argv[1], "wb", buffering=0) as heard:
    with open(sys.argv[1] + ".says", "rb") as says:
        sys.stdout.buffer.write(says.read() + b"listening\r\n")
        sys.stdout.buffer.flush()
    while data := os.read(0, 1 << 16):
        heard.write(data)
"""


class Probe:
    def __init__(self, canvas, name="probe", says=""):
        self._file = canvas.root / f"{name}.heard"
        self._sizes = canvas.root / f"{name}.heard.sizes"
        (canvas.root / f"{name}.heard.says").write_text(says, newline="")
        self._sizes.touch()
        canvas.run("spawn", name, "--", sys.executable, "-IS", "-c", _SOURCE, self._file)
        until(lambda: "listening" in canvas.screen(name), lambda: canvas.screen(name))

    @property
    def heard(self):
        return self._file.read_bytes()

    @property
    def sizes(self):
        return [tuple(map(int, line.split())) for line in self._sizes.read_text().splitlines()]

    def wait_heard(self, expected):
        until(lambda: len(self.heard) >= len(expected), lambda: repr(self.heard[-200:]))
        assert self.heard == expected
