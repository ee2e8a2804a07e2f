"""Any program. With a `prompt` pattern, it takes lines when that shows."""

import re

from canvas.base.errors import CanvasError
from canvas.base.system import line_limit
from canvas.base.text import plain
from canvas.protocol.program import Delivery, Ready, ToolUsed, TurnEnded, TurnStarted
from canvas.providers.line_program import DRAFT, ENDS_A_LINE, LineProgram, Spot, cursor_position
from canvas.terminal.input import Key, Paste
from canvas.terminal.keys import encode_paste


class Command(LineProgram):
    delivery_path = "typed when its prompt pattern shows"

    _draft_from: Spot | None = None
    """The prompt at which the person began to type."""
    _typed_ahead = False

    async def start(self) -> None:
        self.open_terminal([*self.launch.command, *self.launch.args], self.launch.environment)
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
        self.touched = False
        self.terminal.start_capture()
        self.terminal.write(encode_paste(text.replace("\n", "\r").encode(), emulator.modes))
        self.press("enter")
        self.host.emit(TurnStarted(delivery.id))
        self.host.emit(ToolUsed(command=text))
        self.host.run_task(self._collect(text, cursor_position(emulator)[0], self.last_output))

    def obstacle(self) -> str | None:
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
            prompt = self._prompt() if self.last_output > typed_at else None
            # A prompt between two lines of the text, or one drawn again, is not yet the end.
            is_last = "\n" not in text and cursor_position(self.terminal.emulator)[0] != typed_on
            if prompt and (is_last or self.settled()):
                break
            await self.next_change(or_settled=bool(prompt))
        printed = self.terminal.end_capture().rstrip().removesuffix(prompt.before.rstrip())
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
