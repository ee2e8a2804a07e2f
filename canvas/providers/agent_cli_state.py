"""Turns an agent CLI's signals, which repeat and overlap, into one event for each change."""

import asyncio
import contextlib
from collections.abc import Callable

from canvas.base.text import plain
from canvas.protocol.program import (
    Delivery,
    Event,
    Interrupted,
    MemoryChanged,
    ModeChanged,
    NeedsYou,
    Ready,
    Receipt,
    TurnEnded,
    TurnFailed,
    TurnStarted,
)
from canvas.providers.interface import Host, Launch, Program


def _squeezed(text: str) -> str:
    """Input boxes change tabs, line ends and trailing spaces."""
    return "".join(plain(text).split())


class CliState(Program):
    """Call any of the reporting methods as often as the CLI repeats itself."""

    def __init__(self, launch: Launch, host: Host) -> None:
        super().__init__(launch, host)
        self.started = False
        self.busy = False
        self.dialog = ""
        """Why it needs the person, while it does."""
        self.memory = launch.memory
        self.read_only = False
        self.under_way: Delivery | None = None
        """What has been sent or typed, and is not confirmed yet."""
        self._prompt_key: str | None = None
        self._change = asyncio.Event()

    def ready(self) -> None:
        """It takes prompts, and the model will have Canvas's tools. Ends any start-up dialog."""
        if not self.started:
            self.started, self.dialog = True, ""
            self._tell(Ready())

    def dialog_opened(self, reason: str) -> None:
        if reason != self.dialog:
            self.dialog = reason
            self._tell(NeedsYou(reason))

    def dialog_closed(self) -> None:
        if self.dialog and self.started:
            self.dialog = ""
            self._tell(Ready())

    def turn_started(
        self,
        prompt: str = "",
        *,
        delivery: int | None = None,
        by_itself: bool = False,
        key: str | None = None,
    ) -> None:
        """It took up a prompt, which starts a turn or joins the running one.

        This confirms the delivery under way if `delivery` is its id or `prompt` holds its text.
        `key` is the CLI's id for the prompt, if it may report one prompt several times.
        """
        if key is not None and key == self._prompt_key:
            return
        self._prompt_key = key
        sent = self.under_way
        if sent and sent.kind == "slash":  # its answer is just that it was sent
            self._tell(Receipt(sent.id))
            self.under_way = sent = None
        if sent and (delivery == sent.id or _squeezed(sent.text) in _squeezed(prompt)):
            self.under_way = None
            event = TurnStarted(sent.id, prompt)
        elif self.busy and (by_itself or not prompt):
            return
        else:
            event = TurnStarted(None, prompt, by_itself)
        self.dialog_closed()
        self.busy = True
        self._tell(event)

    def turn_ended(self, text: str = "", *, background: list[str] | None = None) -> None:
        self._finish(TurnEnded(text, background or []))

    def turn_failed(self, reason: str) -> None:
        self._finish(TurnFailed(reason))

    def interrupted(self) -> None:
        self._finish(Interrupted())

    def remember(self, memory: str) -> None:
        """This is what resumes its conversation from now on."""
        if memory != self.memory:
            self.memory = memory
            self._tell(MemoryChanged(memory))

    def mode_changed(self, read_only: bool) -> None:
        if read_only != self.read_only:
            self.read_only = read_only
            self._tell(ModeChanged(read_only))

    def changed(self) -> None:
        """Have every `until` look again. Each report above, output and key does this already."""
        self._change.set()
        self._change.clear()

    async def next_change(self, timeout: float | None = None) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(timeout):
                await self._change.wait()

    async def until(self, condition: Callable[[], object], timeout: float | None = None) -> bool:
        """Wait for the condition, testing it at each change. False if the time ran out."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(timeout):
                while not condition():
                    await self._change.wait()
        return bool(condition())

    def _finish(self, event: Event) -> None:
        """The first word on how a turn ended is the one that counts. It closes any dialog."""
        if self.busy:
            self.busy, self.dialog = False, ""
            self._tell(event)

    def _tell(self, event: Event) -> None:
        self.host.emit(event)
        self.changed()
