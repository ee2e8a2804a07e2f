"""What shells and `command` programs share: their lines are typed, and only at an empty prompt."""

import asyncio
import math
import time
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar

from canvas.protocol.program import Delivery
from canvas.providers.holding import hold
from canvas.providers.interface import Host, Launch, Program
from canvas.terminal.emulator import Emulator
from canvas.terminal.input import InputParser, Key, Paste
from canvas.terminal.keys import encode_keys, key_bytes
from canvas.terminal.terminal import Terminal

SETTLING = 0.2
"""Seconds without keys or output after which a program has drawn all that it was given."""

DRAFT = "you have a half-typed line here: run it, or clear it with Ctrl+C"
ENDS_A_LINE = frozenset({"enter", "ctrl+j", "ctrl+c"})

_GAP = " " * 4
"""So much room after the cursor sets a right-hand prompt apart from a draft."""


@dataclass(frozen=True)
class Spot:
    """Where the cursor stands, by what surrounds it, which scrolling does not change."""

    column: int
    before: str
    nothing_follows: bool

    @classmethod
    def of(cls, emulator: Emulator) -> "Spot":
        line, column = position = cursor_position(emulator)
        columns, rows = emulator.size
        rest, *below = emulator.text(position, (emulator.top + rows - 1, columns)).split("\n")
        clear = (rest.startswith(_GAP) or not rest.strip()) and not "".join(below).strip()
        return cls(column, emulator.text((line, 0), position), clear)


def cursor_position(emulator: Emulator) -> tuple[int, int]:
    return emulator.top + emulator.cursor.y, emulator.cursor.x


class LineProgram(Program):
    has_turns: ClassVar[bool] = False

    terminal: Terminal

    def __init__(self, launch: Launch, host: Host) -> None:
        super().__init__(launch, host)
        self.last_input = self.last_output = -math.inf
        self.touched = False
        """Whether the person has pressed a key since a line was last typed for them."""
        self._changed = asyncio.Event()
        self._parser = InputParser()

    @abstractmethod
    def obstacle(self) -> str | None:
        """Why a line cannot be typed now; "" until it has `settled`; None if it can."""

    @abstractmethod
    def on_key(self, key: Key | Paste) -> None:
        """The person has pressed a key, which the program has yet to act on."""

    def open_terminal(self, argv: Sequence[str], environment: Mapping[str, str]) -> None:
        self.terminal = self.host.open_terminal(argv, environment)
        self.terminal.on_output.append(self._note_output)
        self.terminal.on_input.append(self._note_input)

    async def interrupt(self) -> None:
        self.press("ctrl+c")

    def press(self, key: str) -> None:
        self.terminal.write(encode_keys(key_bytes(key), self.terminal.emulator.modes))

    def settled(self) -> bool:
        return self._settles_in() <= 0

    def last_drawn(self) -> float:
        return self.last_output

    def _settles_in(self) -> float:
        return max(self.last_input, self.last_drawn()) + SETTLING - time.monotonic()

    async def wait_for_prompt(self, delivery: Delivery) -> None:
        await hold(self.host, delivery, self.obstacle, lambda why: self.next_change(not why))

    async def next_change(self, or_settled: bool = False) -> None:
        """Wait for output or a key."""
        self._changed.clear()
        with suppress(TimeoutError):
            async with asyncio.timeout(self._settles_in() if or_settled else None):
                await self._changed.wait()

    def _note_output(self) -> None:
        self.last_output = time.monotonic()
        self._changed.set()

    def _note_input(self, data: bytes) -> None:
        for event in self._parser.feed(data) + self._parser.flush():
            if isinstance(event, Key | Paste):
                self.on_key(event)
                self.touched, self.last_input = True, time.monotonic()
                self._changed.set()
