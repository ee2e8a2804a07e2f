"""The person's shell. Marks around its prompts (see `shell_setup`) say what it is doing."""

import asyncio
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from canvas.base.errors import CanvasError
from canvas.protocol.program import Delivery, NeedsYou, Ready, ToolUsed, TurnEnded, TurnStarted
from canvas.providers import shell_setup
from canvas.providers.interface import Host, Launch
from canvas.providers.line_program import DRAFT, LineProgram, Spot, cursor_position
from canvas.providers.shell_draft import Draft
from canvas.terminal.input import Key, Paste

START_PATIENCE = 15.0
"""Seconds after which a shell with no prompt is taken to be stuck in its start-up files."""
RECEIPT_PATIENCE = 30.0
"""Seconds for a shell at its prompt to start on a line that was typed."""
RESET_PATIENCE = 1.0
"""Seconds for a shell to answer Ctrl+C with a new prompt. One that traps it never does."""

_Phase = Literal["starting", "prompt", "typed", "running", "between"]


class Shell(LineProgram):
    delivery_path = "typed at an empty prompt"

    def __init__(self, launch: Launch, host: Host) -> None:
        super().__init__(launch, host)
        self._dialect = shell_setup.dialect_of(launch)
        self._key = f"canvas={secrets.token_hex(6)}"
        self._phase: _Phase = "starting"
        self._traits: list[str] = []
        self._draft = Draft()
        self._line_start = (0, 0)
        self._last_mark = 0.0
        self._group: int | None = None
        self._typed: Delivery | None = None
        """The delivery that was typed and has not started."""
        self._entered = False
        """Whether the person has pressed Enter in a shell that does not announce commands."""
        self._captures_echo = False

    async def start(self) -> None:
        if not self._dialect:
            self.open_terminal([*self.launch.command, *self.launch.args], self.launch.environment)
            self.host.emit(Ready())
            return
        self.open_terminal(*shell_setup.prepare(self.launch, self._dialect, self._key))
        self.terminal.on_osc.append(self._on_mark)
        self.terminal.on_output.append(self._notice_command)
        self.host.run_task(self._watch_start())

    async def deliver(self, delivery: Delivery) -> None:
        if not self._dialect:
            shell = " ".join([Path(self.launch.command[0]).name, *self.launch.command[1:]])
            raise CanvasError(
                f"{self.launch.name} runs `{shell}`, where Canvas cannot tell when a command ends;"
                " start the line with ! or use bash, zsh, fish or sh"
            )
        if "\0" in delivery.text:
            raise CanvasError("a command line cannot hold a NUL character")
        await self.wait_for_prompt(delivery)
        while self._draft.awaits_key and "forgiving" not in self._traits:
            await self._reset_editor()
            await self.wait_for_prompt(delivery)
        paste = "paste" in self._traits
        keys = shell_setup.keystrokes(delivery.text, self.launch.scratch, self._dialect, paste)
        self.touched = self._entered = False
        self._phase, self._typed = "typed", delivery
        self.terminal.write(keys)
        await self._within(RECEIPT_PATIENCE, lambda: self._phase != "typed")
        if self._typed:
            self._typed = None
            raise CanvasError("the shell did not take this line as a command")

    async def interrupt(self) -> None:
        # At the prompt, Ctrl+C would throw the person's draft away.
        if self._phase in ("typed", "running"):
            await super().interrupt()

    def obstacle(self) -> str | None:
        draft = self._draft
        if self._phase == "prompt" and not (self.touched or draft.filled):
            return None
        if self._phase == "running":
            return "a command is running"
        if not self.settled():
            return ""
        if self._phase != "prompt" or self.terminal.foreground_group() != self._group:
            return DRAFT if self.touched else "its prompt does not show"
        emulator = self.terminal.emulator
        return (
            None if draft.is_empty(Spot.of(emulator), self.last_output > self.last_input) else DRAFT
        )

    def last_drawn(self) -> float:
        # Not the last output: a background job may never stop printing.
        return self._last_mark

    def on_key(self, key: Key | Paste) -> None:
        self._draft.note_key(key, at_prompt=self._phase == "prompt")
        if self._phase in ("prompt", "between") and "announces" not in self._traits:
            self._entered |= isinstance(key, Key) and key.name in ("enter", "ctrl+j")

    async def _watch_start(self) -> None:
        if not await self._within(START_PATIENCE, lambda: self._phase != "starting"):
            reason = "no prompt has shown: its start-up files ask something or run another program"
            self.host.emit(NeedsYou(reason))

    async def _within(self, patience: float, condition: Callable[[], bool]) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(patience):
                while not condition():
                    await self.next_change()
        return condition()

    async def _reset_editor(self) -> None:
        """The line is empty, but a pending Esc or vi's command mode would garble the next one."""
        self._draft.awaits_key = False
        await self._abandon_line()

    async def _abandon_line(self) -> None:
        before = self._last_mark, self.last_input
        # bash loses a Ctrl+C that comes while it draws a prompt, or waits for what follows an Esc.
        for _attempt in range(3):
            self.press("ctrl+c")
            if await self._within(
                RESET_PATIENCE, lambda: (self._last_mark, self.last_input) != before
            ):
                return

    # Marks

    def _on_mark(self, code: int, text: str) -> None:
        letter, key, detail = [*text.split(";", 2), "", ""][:3]
        if code != 133 or key != self._key:
            return
        self._last_mark = time.monotonic()
        if letter == "B":
            self._prompt_drawn(detail.split(","))
        elif letter == "C":
            self._command_started(detail)
        elif letter == "D" and detail.isdigit():
            self._command_ended(int(detail))
        elif letter == "P":
            self._draft.filled = True
            if self._phase == "typed":
                self._phase = "between"
                self.host.run_task(self._abandon_line())

    def _prompt_drawn(self, traits: list[str]) -> None:
        # A prompt is also drawn again, with its line, when the panel is resized.
        if self._phase in ("typed", "running"):
            return
        if self._phase == "starting":
            self._group = self.terminal.foreground_group()
            self.host.emit(Ready())
        emulator = self.terminal.emulator
        self._phase, self._traits = "prompt", traits
        self._line_start = cursor_position(emulator)
        self._draft.note_prompt(Spot.of(emulator), "edits" in traits, "draft" in traits)
        if "announces" not in traits:
            self.terminal.start_capture()

    def _command_started(self, detail: str) -> None:
        if self._phase in ("prompt", "typed", "between"):
            self._begin(detail[1:] if detail.startswith(":") else self._on_the_line())
        elif detail != "taken":
            return
        self._captures_echo = False
        self.terminal.start_capture()

    def _notice_command(self) -> None:
        """With no mark to say so, the person's command has started once its Enter is echoed."""
        if not self._entered or self._phase != "prompt":
            return
        # A full-screen program may hide the line before it was seen.
        hidden = self.terminal.emulator.modes.alternate_screen
        line, newline, _ = ("" if hidden else self._on_the_line()).partition("\n")
        self._entered = not (hidden or newline)
        if hidden or (newline and line.strip()):
            self._captures_echo = True
            self._begin(line)

    def _on_the_line(self) -> str:
        emulator = self.terminal.emulator
        return emulator.text(self._line_start, cursor_position(emulator))

    def _begin(self, line: str) -> None:
        delivery, self._typed = self._typed if self._phase == "typed" else None, None
        self._phase = "running"
        line = delivery.text if delivery else line.strip()
        self.host.emit(TurnStarted(delivery.id) if delivery else TurnStarted(prompt=line))
        if line:
            self.host.emit(ToolUsed(command=line))

    def _command_ended(self, status: int) -> None:
        self._notice_command()
        if self._phase == "running":
            text = self.terminal.end_capture()
            text = text.partition("\n")[2] if self._captures_echo else text
            self.host.emit(TurnEnded(text.rstrip(), exit_status=status))
            self._draft.note_command_end()
        if self._phase != "starting":
            self._phase = "between"
