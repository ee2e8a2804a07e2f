"""A program on a PTY, with its emulator, served by the event loop."""

import asyncio
import contextlib
import fcntl
import os
import struct
import termios
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from canvas.base.errors import CanvasError
from canvas.base.system import watch_exit
from canvas.protocol.screen import Colours
from canvas.terminal.device import CELL_PIXELS
from canvas.terminal.emulator import Emulator
from canvas.terminal.spawn import spawn

DEFAULT_SIZE = (120, 40)
MOST_UNREAD = 16 * 1024 * 1024
"""How much input may wait for a program that is not reading."""
_MOST_UNREAD_FOR_REPLIES = MOST_UNREAD // 2
_BATCH = 16 * 1024
"""What one terminal may read in one turn of the loop."""
_MORE_MAY_WAIT = 1024
_LAST_OUTPUT = 1024 * 1024
"""More than a PTY holds: what follows it after an exit is another process's."""


class Terminal:
    def __init__(
        self,
        argv: Sequence[str],
        environment: Mapping[str, str],
        folder: Path | str,
        size: tuple[int, int] = DEFAULT_SIZE,
        scrollback: int = 10_000,
        colours: Colours | None = None,
    ) -> None:
        self.on_output: list[Callable[[], None]] = []
        self.on_osc: list[Callable[[int, str], None]] = []
        self.on_input: list[Callable[[bytes], None]] = []
        self.on_bell: list[Callable[[], None]] = []
        self.on_fault: Callable[[Exception], None] = self._log_fault
        """Gets a listener's exception. The other listeners are still told."""
        self.emulator = Emulator(*size, scrollback)
        self.emulator.colours = colours
        self.emulator.on_reply = self._reply
        self.emulator.on_osc = lambda code, text: self._tell(self.on_osc, code, text)
        self.emulator.on_bell = lambda: self._tell(self.on_bell)
        self.batch_size, self.batch_seconds = 0, 0.0
        """The last batch of output, and how long it took to read and feed."""
        self.writes = 0
        """How many times input has been sent."""
        self._reading = False
        self._loop = asyncio.get_running_loop()
        self.exited: asyncio.Future[int] = self._loop.create_future()
        """The exit status, negative for a signal, once the program's last output is fed."""
        self._unread = bytearray()
        self.pid, self.fd = spawn(argv, environment, folder, self.emulator.size)
        self._exit_watch = watch_exit(self.pid)
        self._loop.add_reader(self._exit_watch, self._reap)
        self.resume_reading()

    @property
    def _open(self) -> bool:
        return self.fd >= 0

    # Input

    def write(self, data: bytes) -> None:
        """Send input without waiting. It is dropped once the program has ended."""
        if not self._open or not data or self.exited.done():
            return
        if len(self._unread) + len(data) > MOST_UNREAD:
            raise CanvasError(
                f"At most {MOST_UNREAD >> 20} MB of input can wait for a program to read it."
            )
        self.writes += 1
        self.resume_reading()
        waiting = bool(self._unread)
        self._unread += data
        if not waiting:
            self._send()
            if self._unread:
                self._loop.add_writer(self.fd, self._send_more)

    def type(self, data: bytes) -> None:
        """Send the person's input."""
        self._tell(self.on_input, data)
        self.write(data)

    def _reply(self, data: bytes) -> None:
        # A program that asks and never reads must leave room for the person's keys.
        if len(self._unread) + len(data) < _MOST_UNREAD_FOR_REPLIES:
            self.write(data)

    def _send(self) -> None:
        try:
            del self._unread[: os.write(self.fd, self._unread)]
        except BlockingIOError:
            pass
        except OSError:
            self._unread.clear()

    def _send_more(self) -> None:
        self._send()
        if not self._unread:
            self._loop.remove_writer(self.fd)

    # Output

    def pause_reading(self) -> None:
        """Leave output in the PTY, where none is lost, until resumed or input is sent."""
        if self._reading:
            self._reading = False
            self._loop.remove_reader(self.fd)

    def resume_reading(self) -> None:
        if self._open and not self._reading:
            self._reading = True
            self._loop.add_reader(self.fd, self.read_now)

    def read_now(self) -> None:
        if self._open:
            self._read(_BATCH, _MORE_MAY_WAIT)

    def _read(self, most: int, least: int) -> None:
        """Feed up to `most` bytes, stopping after a read of fewer than `least`."""
        started, data = time.perf_counter(), b""
        try:
            while len(data) < most:
                piece = os.read(self.fd, _BATCH)
                if not piece:
                    raise EOFError
                data += piece
                if len(piece) < least:
                    break
        except BlockingIOError:
            pass
        except (OSError, EOFError):
            # Every process has closed its end.
            self.pause_reading()
            self._drop_input()
        if data:
            self.emulator.feed(data)
            self.batch_size, self.batch_seconds = len(data), time.perf_counter() - started
            self._tell(self.on_output)

    def _tell(self, listeners: Sequence[Callable[..., None]], *arguments: object) -> None:
        for listener in tuple(listeners):
            try:
                listener(*arguments)
            except Exception as error:
                self.on_fault(error)

    def _log_fault(self, error: Exception) -> None:
        context = {"message": "A terminal's listener failed", "exception": error}
        self._loop.call_exception_handler(context)

    def start_capture(self) -> None:
        self.emulator.start_capture()

    def end_capture(self) -> str:
        """The plain text printed since `start_capture`. A line in it says if some is left out."""
        return self.emulator.end_capture()

    # The PTY and the process

    def resize(self, columns: int, rows: int) -> None:
        previous = self.emulator.size
        self.emulator.resize(columns, rows)
        columns, rows = self.emulator.size
        if self._open and (columns, rows) != previous:
            size = struct.pack("4H", rows, columns, columns * CELL_PIXELS[0], rows * CELL_PIXELS[1])
            with contextlib.suppress(OSError):
                fcntl.ioctl(self.fd, termios.TIOCSWINSZ, size)

    def foreground_group(self) -> int:
        """The process group that has the terminal, or 0 if none has."""
        with contextlib.suppress(OSError):
            if self._open:
                return os.tcgetpgrp(self.fd)
        return 0

    def _reap(self) -> None:
        self._loop.remove_reader(self._exit_watch)
        os.close(self._exit_watch)
        try:
            status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        except ChildProcessError:
            status = 255  # something else in this process collected it, and the status with it
        if self._open:
            self._read(_LAST_OUTPUT, 0)
            self._drop_input()
        if not self.exited.done():
            self.exited.set_result(status)

    def _drop_input(self) -> None:
        if self._unread:
            self._unread.clear()
            self._loop.remove_writer(self.fd)

    def close(self) -> None:
        """Hang up. The emulator stays readable, and `exited` is still set when the program ends."""
        if self._open:
            self.pause_reading()
            self._drop_input()
            os.close(self.fd)
            self.fd = -1
