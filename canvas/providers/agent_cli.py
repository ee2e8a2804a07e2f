"""What every agent CLI shares: its environment, its turn state, and safe delivery.

A subclass writes `start` (which calls `open_terminal` with `environment()`), `interrupt`, `send`
and `prompt_is_empty`, and, where its CLI needs them, `withdraw`, `occupied`, `keystrokes` and
`push_context`. It tells what its CLI does through the methods of `CliState`, which drop repeats and
emit the events. Only `ToolUsed` and `BackgroundEnded` go straight to `host.emit`.
"""

import asyncio
import logging
import math
import time
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar

from canvas.base.errors import CanvasError
from canvas.base.text import plain
from canvas.protocol.program import Delivery, Held, Informed, Receipt
from canvas.providers.agent_cli_state import CliState
from canvas.providers.holding import hold
from canvas.providers.interface import Host, Launch
from canvas.providers.suspension import undo_suspensions
from canvas.terminal.input import PASTE_END, PASTE_START
from canvas.terminal.terminal import Terminal

log = logging.getLogger(__name__)

TOKEN = "CANVAS_TOKEN"
"""The variable that holds `Launch.token`, which keeps it out of argument lists."""

_STILL_TYPING = "waits for a pause in your typing"
_LOOPBACK = ("127.0.0.1", "localhost")

# What an agent CLI sets for its children. Inherited, these make a new one act as such a child.
_FROM_A_PARENT = frozenset(
    {
        "AI_AGENT",
        "CLAUDECODE",
        "CLAUDE_CODE_CHILD_NOTES_DIR",
        "CLAUDE_CODE_CHILD_SESSION",
        "CLAUDE_CODE_ENTRYPOINT",
        "CLAUDE_CODE_MESSAGING_SOCKET",
        "CLAUDE_CODE_MESSAGING_TOKEN",
        "CLAUDE_CODE_PERSONS_COREDUMP_FILTER",
        "CLAUDE_CODE_SESSION_ATTENDED",
        "CLAUDE_CODE_SESSION_ID",
        "CLAUDE_CODE_SIMPLE",
        "CLAUDE_CODE_STARTER_READS_FOLDER_SETTINGS",
        "CLAUDE_ENV_FILE",
        "CLAUDE_PID",
        "CLAUDE_PROJECT_DIR",
        "CODEX_SANDBOX",
        "CODEX_SANDBOX_NETWORK_DISABLED",
        "CODEX_THREAD_ID",
        "GROK_SESSION_ID",
        "OPENCODE",
        "OPENCODE_PID",
    }
)


def paste(text: str) -> bytes:
    """A bracketed paste, from which the text cannot break out."""
    return PASTE_START + plain(text).encode() + PASTE_END


class AgentCli(CliState):
    inherited: ClassVar[frozenset[str]] = frozenset()
    """More variables that this CLI must not get from a parent copy of itself."""
    context_limit: ClassVar[int] = 32_000
    """The most characters that it takes as context at once."""
    pushes_context: ClassVar[bool] = False
    """True if info reaches it through `push_context`. If not, use `take_context` in a hook."""

    # Timers, in seconds.
    start_patience: ClassVar[float] = 15
    """A start that takes longer is stuck on a screen that gives no signal, such as a login."""
    receipt_patience: ClassVar[float] = 5
    """An idle CLI that has not confirmed a delivery by then is doubted, and the header says so."""
    receipt_limit: ClassVar[float] = 60
    """One that still has not confirmed it by then never will."""
    doubt_lasts: ClassVar[float] = 300
    """After a lost message, typing is preferred for this long before `send` gets another try."""
    typing_pause: ClassVar[float] = 1
    """The person's last key is on screen by then, and they are not in mid-word."""
    settling: ClassVar[float] = 0.3
    """A screen that has been still for this long has finished drawing."""

    terminal: Terminal

    def __init__(self, launch: Launch, host: Host) -> None:
        super().__init__(launch, host)
        self._last_key = self._last_output = self._doubted = -math.inf
        self._held = ""
        self._typed = False
        self._abandoned: int | None = None
        """A delivery that was cancelled too late to take it back."""
        self._pushing = asyncio.Lock()

    # For subclasses to fill in

    @abstractmethod
    async def send(self, delivery: Delivery) -> bool:
        """Hand over a message or prompt with no keystroke. The CLI is idle and shows no dialog.

        Return True as soon as it is on its way; `turn_started` confirms it. Return False, or raise
        OSError, only if the CLI certainly did not get it: it is then typed instead.
        """

    @abstractmethod
    def prompt_is_empty(self) -> bool:
        """Whether the screen proves that keys would go to an input box with nothing in it."""

    def withdraw(self, delivery: Delivery) -> bool:
        """Take back what `send` handed over. True only if it can no longer reach the model."""
        return False

    def occupied(self) -> bool:
        """Whether it takes nothing just now, though it is in no turn and no dialog."""
        return False

    def keystrokes(self, delivery: Delivery) -> bytes:
        """What types and submits the delivery. It is one write, so no key can come in between."""
        return paste(delivery.text) + b"\r"

    async def push_context(self, text: str) -> bool:
        """Add to the idle CLI's context with no model call. With False, the info stays pending."""
        return False

    # For subclasses to use

    def environment(self) -> dict[str, str]:
        """The person's environment, made fit for an agent CLI and its helper servers."""
        dropped = _FROM_A_PARENT | self.inherited
        variables = {k: v for k, v in self.launch.environment.items() if k not in dropped}
        # A proxy would capture the calls to the endpoint. Programs differ in which name they read.
        for name, other in (("NO_PROXY", "no_proxy"), ("no_proxy", "NO_PROXY")):
            own = self.launch.environment.get(name) or self.launch.environment.get(other, "")
            hosts = dict.fromkeys([*filter(None, own.split(",")), *_LOOPBACK])
            variables[name] = own if own == "*" else ",".join(hosts)
        return {**variables, TOKEN: self.launch.token}

    def open_terminal(self, argv: Sequence[str], environment: Mapping[str, str]) -> Terminal:
        """Start the CLI in its panel. From here on, a start that stalls needs the person."""
        self.terminal = self.host.open_terminal(argv, environment)
        self.terminal.on_output.append(self._note_output)
        self.terminal.on_input.append(self._note_key)
        undo_suspensions(self.terminal, self.host)
        self.host.run_task(self._watch_start())
        if self.pushes_context:
            self.inform()
        return self.terminal

    async def take_context(self, limit: int | None = None) -> str:
        """The pending info, or "". It counts as seen, so it must go to the model."""
        context = await self.host.context(limit or self.context_limit)
        if context is None:
            return ""
        self.host.emit(Informed(context.upto))
        return context.text

    # The hub's verbs

    def inform(self) -> None:
        if self.pushes_context:
            self.host.run_task(self._push_when_idle())

    async def deliver(self, delivery: Delivery) -> None:
        if delivery.id == self._abandoned:
            raise CanvasError(f"{self.launch.name} may have got it already, so it is not repeated")
        self._held, self._typed = "", False
        try:
            await self._wait_while(delivery, self._obstacle)
            if self.pushes_context:
                await self._push()
            if not await self._deliver_without_keys(delivery):
                await self._type(delivery)
        except asyncio.CancelledError:
            if self.under_way is delivery and (self._typed or not self.withdraw(delivery)):
                self._abandoned = delivery.id
            raise
        finally:
            self.under_way = None

    async def _deliver_without_keys(self, delivery: Delivery) -> bool:
        if delivery.kind == "slash" or time.monotonic() < self._doubted + self.doubt_lasts:
            return False
        self._set_off(delivery)
        if not await self._try_to_send(delivery):
            self.under_way = None
            return False
        if await self._confirmed(delivery, self.receipt_patience):
            return True
        self._doubted = time.monotonic()
        if self.withdraw(delivery):
            self.under_way = None
            return False
        # It may yet arrive, so typing it as well could deliver it twice.
        await self._insist(delivery)
        self._doubted = -math.inf
        return True

    def _set_off(self, delivery: Delivery) -> None:
        self._hold(delivery, "")
        self.under_way = delivery

    async def _try_to_send(self, delivery: Delivery) -> bool:
        try:
            async with asyncio.timeout(self.receipt_limit):
                return await self.send(delivery)
        except TimeoutError:
            return True
        except OSError as error:
            log.warning("%s takes no message without keys: %s", self.launch.name, error)
            return False

    async def _type(self, delivery: Delivery) -> None:
        # A prompt that is just being redrawn is not worth a word in the header.
        await self.until(lambda: not self._obstacle_to_typing(), self.settling)
        await self._wait_while(delivery, self._obstacle_to_typing)
        self._set_off(delivery)
        self._typed = True
        self.terminal.write(self.keystrokes(delivery))
        if delivery.kind == "slash":
            await self._see_slash_taken(delivery)
        elif not await self._confirmed(delivery, self.receipt_patience):
            await self._insist(delivery)

    def _obstacle_to_typing(self) -> str:
        if obstacle := self._obstacle():
            return obstacle
        if time.monotonic() < self._last_key + self.typing_pause:
            return _STILL_TYPING
        return "" if self.prompt_is_empty() else "has to be typed, and waits for an empty prompt"

    def _obstacle(self) -> str:
        if self.dialog:
            return "waits until its dialog is closed"
        if not self.started:
            return "waits until it has started"
        return "waits until it is back at its prompt" if self.busy or self.occupied() else ""

    async def _wait_while(self, delivery: Delivery, obstacle: Callable[[], str]) -> None:
        await hold(
            self.host,
            delivery,
            lambda: obstacle() or None,
            lambda why: self.next_change(self.typing_pause if why == _STILL_TYPING else None),
        )

    async def _see_slash_taken(self, delivery: Delivery) -> None:
        """No CLI confirms a slash command. It has been taken once the screen has answered."""
        typed = time.monotonic()
        if not await self.until(lambda: self._last_output > typed, self.receipt_limit):
            raise CanvasError(f"{self.launch.name} did not react to the command")
        latest = time.monotonic() + self.receipt_patience
        while self.under_way and not self._obstacle() and time.monotonic() < latest:
            seen = self._last_output
            await self.next_change(self.settling)
            if seen == self._last_output and time.monotonic() >= seen + self.settling:
                break
        if self.under_way is delivery:
            self.host.emit(Receipt(delivery.id))

    async def _confirmed(self, delivery: Delivery, patience: float) -> bool:
        """Wait for the receipt. Only time in which the CLI is free to take it counts."""

        def taken() -> bool:
            return self.under_way is not delivery

        while await self.until(lambda: taken() or self._obstacle(), patience):
            if await self.until(taken, self.settling):
                return True
            self._hold(delivery, self._obstacle())
            await self.until(lambda: taken() or not self._obstacle())
        return False

    async def _insist(self, delivery: Delivery) -> None:
        self._hold(delivery, "was sent, but its program has not confirmed it")
        if not await self._confirmed(delivery, self.receipt_limit):
            raise CanvasError(f"{self.launch.name} never confirmed that it got the message")

    def _hold(self, delivery: Delivery, reason: str) -> None:
        if reason != self._held:
            self._held = reason
            self.host.emit(Held(delivery.id, reason, sent=bool(reason)))

    async def _push_when_idle(self) -> None:
        # During a turn, added context would cost one more model call.
        await self.until(lambda: self.started and not self.busy and not self.under_way)
        await self._push()

    async def _push(self) -> None:
        async with self._pushing:
            while context := await self.host.context(self.context_limit):
                if not await self.push_context(context.text):
                    return
                self.host.emit(Informed(context.upto))

    async def _watch_start(self) -> None:
        if not await self.until(lambda: self.started, self.start_patience) and not self.dialog:
            self.dialog_opened("has not finished starting: look for a login or a question")

    def _note_output(self, *_: object) -> None:
        self._last_output = time.monotonic()
        self.changed()

    def _note_key(self, _: bytes) -> None:
        self._last_key = time.monotonic()
        self.changed()
