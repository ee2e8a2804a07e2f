"""Textual's driver for the outer terminal, without threads: all of it runs on the event loop."""

import asyncio
import contextlib
import os
import re
import select
import signal
import termios
import tty
from collections.abc import Callable
from typing import Any

from textual import events
from textual.app import App
from textual.driver import Driver
from textual.geometry import Size

from canvas.app import outer
from canvas.terminal.input import Input, InputParser
from widgets.surface import CLEAR

_IN, _OUT = 0, 1
_CLEAR_CELLS = re.compile(f"{CLEAR}+")
_REST_OF_SEQUENCE = 0.05
"""Seconds to wait for the end of a sequence that a read cut short."""


class OuterTerminal(Driver):
    """Writes block: a stalled terminal stalls this window, and no buffer grows."""

    def __init__(self, app: App[Any], **options: Any) -> None:
        super().__init__(app, **options)
        self.app = app
        self._on_input: Callable[[list[Input]], None] = lambda inputs: None
        self._on_resume: Callable[[], None] = lambda: None
        self._events = asyncio.get_running_loop()
        self._parser = InputParser()
        self._output: list[str] = []
        self._held = False
        self._modes: list[Any] | None = None
        self._patience: asyncio.TimerHandle | None = None
        self._signals: dict[int, Callable[[], None]] = {
            signal.SIGWINCH: self._resized,
            signal.SIGTSTP: self._suspend,
            signal.SIGCONT: self._resume,
            signal.SIGTERM: lambda: app.exit(return_code=128 + signal.SIGTERM),
            signal.SIGHUP: lambda: app.exit(return_code=128 + signal.SIGHUP),
            signal.SIGINT: lambda: app.exit(return_code=128 + signal.SIGINT),
        }

    def start_application_mode(self) -> None:
        for number, handler in self._signals.items():
            self._events.add_signal_handler(number, handler)
        self._enter()

    def listen(
        self, on_input: Callable[[list[Input]], None], on_resume: Callable[[], None]
    ) -> None:
        """Start reading. Until now, what the person typed has waited in the terminal."""
        self._on_input, self._on_resume = on_input, on_resume
        self._events.add_reader(_IN, self._read)

    def disable_input(self) -> None:
        self._events.remove_reader(_IN)

    def stop_application_mode(self) -> None:
        self.disable_input()
        self._leave()

    def write(self, data: str) -> None:
        self._output.append(data)
        self.flush()

    def hold(self) -> None:
        """Gather what is written, for `release`."""
        self._held = True

    def release(self) -> tuple[str, bool]:
        """What was gathered, stepping over surfaces, and whether it touched one."""
        gathered, steps = _CLEAR_CELLS.subn(
            lambda run: f"\x1b[{len(run[0])}C", "".join(self._output)
        )
        self._output.clear()
        self._held = False
        return gathered, steps > 0

    def flush(self) -> None:
        if self._held:
            return
        data = memoryview("".join(self._output).encode(errors="replace"))
        self._output.clear()
        while data and self._modes is not None:
            try:
                data = data[os.write(_OUT, data) :]
            except BlockingIOError:  # Another program left the terminal non-blocking.
                select.select([], [_OUT], [])
            except OSError:
                self._gone()

    def _enter(self) -> None:
        self._modes = termios.tcgetattr(_IN)
        tty.setraw(_IN, termios.TCSANOW)
        self.write(outer.ENTER)
        self._resized()

    def _leave(self) -> None:
        self.release()
        self.write(outer.LEAVE)
        if self._modes is not None:
            with contextlib.suppress(termios.error):  # After a hangup there is nothing to restore.
                termios.tcsetattr(_IN, termios.TCSAFLUSH, self._modes)
        self._modes = None

    def _gone(self) -> None:
        self._modes = None
        self.disable_input()
        self.app.exit(return_code=128 + signal.SIGHUP)

    def _suspend(self) -> None:
        self._leave()
        os.kill(os.getpid(), signal.SIGSTOP)

    def _resume(self) -> None:
        # After a plain SIGSTOP the terminal was never left, but a shell may have used it since.
        self._leave()
        self._enter()
        self._on_resume()

    def _resized(self) -> None:
        with contextlib.suppress(OSError):
            columns, rows = os.get_terminal_size(_OUT)
            size = Size(columns or 80, rows or 24)
            self.app.post_message(events.Resize(size, size))

    def _read(self) -> None:
        try:
            data = os.read(_IN, 1 << 16)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if not data:
            self._gone()
            return
        if self._patience:
            self._patience.cancel()
        self._on_input(self._parser.feed(data))
        self._patience = None
        if self._parser.pending:
            self._patience = self._events.call_later(
                _REST_OF_SEQUENCE, lambda: self._on_input(self._parser.flush())
            )
