"""Runs the real `canvas` window in a PTY, with our emulator as the outer terminal."""

import contextlib
import os
import signal
import threading

from ptyprocess import PtyProcess
from rich.cells import cell_len

from canvas.terminal.emulator import Emulator
from canvas.terminal.keys import key_bytes
from tests.harness import until

BAR_KEY = "\x1c"
_BAR_HAS_KEYS = ("back to panel", "Ctrl+K palette")
_PANEL_HAS_KEYS = ("command bar",)
_SYNCHRONISED = (b"\x1b[?2026h", b"\x1b[?2026l")


class Window:
    """`args` follow `canvas`. Use it in a `with`, or call `close`."""

    def __init__(self, canvas, *args, size=(200, 50), cwd=None, env=None, ready=True):
        self.emulator = Emulator(*size)
        self.output = bytearray()
        """All that the window has written."""
        self.process = PtyProcess.spawn(
            [str(canvas.program), *map(str, args)],
            cwd=str(cwd or canvas.folder),
            env={**canvas.env, "COLORTERM": "truecolor", **(env or {})},
            dimensions=size[::-1],
        )
        self._lock = threading.RLock()
        self.emulator.on_reply = self._reply
        self.bells = 0
        self.emulator.on_bell = self._ring
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        if ready:
            try:
                until(lambda: self._drawn() or not self.process.isalive(), self.text, 60)
                assert self._drawn(), self.text()
            except (TimeoutError, AssertionError):
                self.close()
                raise

    def _drawn(self):
        return any(mark in self.text() for mark in ("╭", "┏", "╔", "No agent is open"))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _reply(self, data):
        with contextlib.suppress(OSError):
            os.write(self.process.fd, data)

    def _read(self):
        """Like a real terminal, show a synchronised update only once it is whole."""
        shown = 0
        with contextlib.suppress(OSError):
            while data := os.read(self.process.fd, 1 << 16):
                with self._lock:
                    self.output += data
                    begun, ended = (self.output.rfind(mark, shown) for mark in _SYNCHRONISED)
                    end = begun if begun > ended else len(self.output)
                    self.emulator.feed(bytes(self.output[shown:end]))
                    shown = end

    def _ring(self):
        self.bells += 1

    def type(self, text):
        """Send characters or bytes exactly as given: "\\r" is Enter."""
        data = text.encode() if isinstance(text, str) else text
        while data:
            data = data[os.write(self.process.fd, data) :]

    def press(self, *keys):
        """Press named keys, such as `alt+k` or `escape`. None runs together with the next."""
        self.type(b"".join(b"\x1b[27u" if key == "escape" else key_bytes(key) for key in keys))

    def paste(self, text):
        self.type(f"\x1b[200~{text}\x1b[201~")

    def mouse(self, code, x, y, release=False):
        self.type(f"\x1b[<{code};{x + 1};{y + 1}{'m' if release else 'M'}")

    def click(self, x, y):
        self.mouse(0, x, y)
        self.mouse(0, x, y, release=True)

    def drag(self, start, *places):
        self.mouse(0, *start)
        for place in places:
            self.mouse(32, *place)
        self.mouse(0, *places[-1], release=True)

    def lines(self):
        with self._lock:
            return self.emulator.lines()

    def rows(self):
        """The screen as runs of (text, style)."""
        with self._lock:
            return self.emulator.rows()

    def text(self):
        return "\n".join(self.lines())

    def wait_for(self, text, timeout=30):
        until(lambda: text in self.text(), lambda: f"no {text!r} in\n{self.text()}", timeout)

    def wait_gone(self, text, timeout=30):
        until(lambda: text not in self.text(), lambda: f"{text!r} in\n{self.text()}", timeout)

    def find(self, text):
        """The (column, row) at which the text first shows, once it does."""

        def place():
            for y, line in enumerate(self.lines()):
                if text in line:
                    return cell_len(line[: line.index(text)]), y
            return None

        return until(place, lambda: f"no {text!r} in\n{self.text()}")

    def to_bar(self):
        """Give the bar the keyboard, unless it has it."""
        self._give_keys(_BAR_HAS_KEYS)

    def to_panel(self):
        self._give_keys(_PANEL_HAS_KEYS)

    def _give_keys(self, hints):
        def hinted(hints):
            return any(hint in self.lines()[-1] for hint in hints)

        until(lambda: hinted(_BAR_HAS_KEYS + _PANEL_HAS_KEYS), self.text)
        if not hinted(hints):
            self.type(BAR_KEY)
            until(lambda: hinted(hints), self.text)

    def bar(self, line):
        """Run a line from the bar, which keeps the keyboard unless the command moves it."""
        self.to_bar()
        self.type(f"\x03{line}\r")

    def resize(self, columns, rows):
        with self._lock:
            self.emulator.resize(columns, rows)
            self.process.setwinsize(rows, columns)

    def wait_exit(self, timeout=30):
        """The exit status, once the window has ended and all its output is read."""
        until(lambda: not self.process.isalive(), self.text, timeout)
        self._reader.join(timeout)
        return self.process.exitstatus

    def close(self):
        if self.process.isalive():
            self.process.kill(signal.SIGKILL)
        self.wait_exit()
        self.process.delayafterclose = 0
        self.process.close()
