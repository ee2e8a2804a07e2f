"""Any program. With a `prompt` pattern, it takes lines when that shows.

It may report its state as the agent CLIs do.
"""

import re
from typing import Literal

from canvas.base.errors import CanvasError
from canvas.base.system import line_limit
from canvas.base.text import one_line, plain
from canvas.protocol.program import (
    Delivery,
    NeedsYou,
    Ready,
    ToolUsed,
    TurnEnded,
    TurnFailed,
    TurnStarted,
)
from canvas.providers.line_program import DRAFT, ENDS_A_LINE, LineProgram, Spot, cursor_position
from canvas.providers.status_report import STATUS_OSC, Status, parse_status
from canvas.terminal.input import Key, Paste
from canvas.terminal.keys import encode_paste

_BUSY = ("working", "blocked")
_STATES = (*_BUSY, "idle", "done", "error", "clear")
_LONGEST_REASON = 200


class Command(LineProgram):
    delivery_path = "typed when its prompt pattern shows"

    _draft_from: Spot | None = None
    """The prompt at which the person began to type."""
    _typed_ahead = False
    _status = Status()
    _turn: Literal["request", "reported"] | None = None
    """What opened the turn that is under way."""

    async def start(self) -> None:
        self.open_terminal([*self.launch.command, *self.launch.args], self.launch.environment)
        self.terminal.on_osc.append(self._on_osc)
        self.host.emit(Ready())

    async def deliver(self, delivery: Delivery) -> None:
        if not self.launch.prompt:
            raise CanvasError(
                f"{self.launch.name} takes no lines: its provider has no `prompt` pattern"
                " that shows when it is ready"
            )
        await self.wait_for_prompt(delivery)
        text = plain(delivery.text).rstrip("\n")
        self._refuse_if_cut(text)
        emulator = self.terminal.emulator
        self.touched, self._turn = False, "request"
        self.terminal.start_capture()
        self.terminal.write(encode_paste(text.replace("\n", "\r").encode(), emulator.modes))
        self.press("enter")
        self.host.emit(TurnStarted(delivery.id))
        self.host.emit(ToolUsed(command=text))
        self.host.run_task(self._collect(text, cursor_position(emulator)[0], self.last_output))

    def obstacle(self) -> str | None:
        if self._status.state in _BUSY:
            return f"it reports that it is {self._status.state}"
        if self.touched and not self.settled():
            return ""
        prompt = self._prompt()
        if self._typed_ahead or (self._draft_from and self._draft_from != prompt):
            return DRAFT
        return None if prompt else "its prompt does not show"

    def on_key(self, key: Key | Paste) -> None:
        if isinstance(key, Key) and key.name in {*ENDS_A_LINE, "ctrl+u"}:
            self._draft_from, self._typed_ahead = None, False
        elif self.launch.prompt and not self._draft_from:
            self._draft_from = self._prompt()
            # With no line editor, what is typed ahead waits unseen behind the next prompt.
            self._typed_ahead |= not self._draft_from and bool(self._line_limit())

    def _on_osc(self, code: int, report: str) -> None:
        if code != STATUS_OSC:
            return
        status = parse_status(report)
        if status.task or status.state not in _STATES or status == self._status:
            return
        before, self._status = self._status, status
        reason = one_line(status.message, _LONGEST_REASON)
        if status.state == "blocked":
            self.host.emit(NeedsYou(reason))
            return
        if before.state == "blocked":
            self.host.emit(Ready())
        if self._turn == "request":  # That ends at the prompt, with what was printed.
            return
        if status.state == "error":
            self.host.emit(TurnFailed(reason or "it reports an error"))
        elif status.state == "working" and not self._turn:
            self.host.emit(TurnStarted(by_itself=not self.touched))
        elif status.state != "working" and self._turn:
            self.host.emit(TurnEnded())
        self._turn = "reported" if status.state == "working" else None

    def _prompt(self) -> Spot | None:
        """The cursor's spot, if the pattern ends there."""
        spot = Spot.of(self.terminal.emulator)
        pattern, shown = re.compile(self.launch.prompt or ""), spot.before.rstrip()
        matches = (match for text in (shown, f"{shown} ") for match in pattern.finditer(text))
        at_cursor = any(match.end() >= len(shown) and match[0] for match in matches)
        return spot if at_cursor and spot.nothing_follows else None

    def _line_limit(self) -> int | None:
        return line_limit(self.terminal.fd)

    def _refuse_if_cut(self, text: str) -> None:
        limit = self._line_limit()
        if limit and any(len(line) > limit for line in text.encode().split(b"\n")):
            raise CanvasError(f"{self.launch.name} reads lines of at most {limit} bytes")

    async def _collect(self, text: str, typed_on: int, typed_at: float) -> None:
        while True:
            may_be_over = self.last_output > typed_at and self._status.state not in _BUSY
            prompt = self._prompt() if may_be_over else None
            # A prompt between two lines of the text, or one drawn again, is not yet the end.
            is_last = "\n" not in text and cursor_position(self.terminal.emulator)[0] != typed_on
            if prompt and (is_last or self.settled()):
                break
            await self.next_change(or_settled=bool(prompt))
        printed = self.terminal.end_capture().rstrip().removesuffix(prompt.before.rstrip())
        self._turn = None
        self.host.emit(TurnEnded(self._without_echo(printed, text)))

    def _without_echo(self, printed: str, text: str) -> str:
        typed, kept = text.split("\n")[::-1], []
        for number, line in enumerate(printed.split("\n")):
            shown = line.rstrip()
            echo = typed[-1].rstrip() if typed else None
            lead = shown.removesuffix(echo or "")
            if (
                echo is not None
                and shown.endswith(echo)
                and (not lead.strip() or (number and re.search(self.launch.prompt or "", lead)))
            ):
                typed.pop()
            else:
                kept.append(line)
        return "\n".join(kept).rstrip()
