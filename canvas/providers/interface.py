"""The small interface between the hub and each kind of program."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Coroutine, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Protocol

from canvas.protocol.program import Context, Delivery, Event
from canvas.terminal.terminal import Terminal


@dataclass(frozen=True)
class Launch:
    """Everything that is particular to one start of one agent."""

    name: str
    folder: Path
    project: Path
    """The main checkout. It differs from `folder` in a worktree or a subfolder."""
    environment: Mapping[str, str]
    """The person's, with their provider's `env` and the agent's marker."""
    scratch: Path
    """A private folder, deleted when the program ends. A socket named in 16 bytes fits in it."""
    command: Sequence[str]
    """The program and its first arguments."""
    args: Sequence[str] = ()
    """The flags of the person's own provider."""
    model: str | None = None
    prompt: str | None = None
    """For a `command` program: the pattern that shows when it is ready."""
    memory: str | None = None
    """The last `MemoryChanged`, to resume from."""
    url: str = ""
    """For an agent CLI: the endpoint, with `/mcp` and `/hook` below it."""
    token: str = ""
    """The bearer token of both."""
    primer: str = ""
    """What the model should know about Canvas. The MCP server does not repeat it."""


class Host(Protocol):
    """What the hub does for a program. It ends every process and task started through this."""

    def emit(self, event: Event) -> None:
        """Tell the rules. Events, `context` and MCP calls are handled in the order they came."""

    async def stored(self) -> None:
        """Returns once every event so far would survive a crash."""

    async def context(self, limit: int) -> Context | None:
        """The pending info in at most `limit` characters, or None."""

    def open_terminal(self, argv: Sequence[str], environment: Mapping[str, str]) -> Terminal:
        """Start the panel's program in the agent's folder, once. Its exit ends the agent."""

    async def start_helper(
        self, argv: Sequence[str], environment: Mapping[str, str]
    ) -> asyncio.subprocess.Process:
        """Start a server that belongs to the agent. Its exit fails the agent."""

    def run_task(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run work beside the program. An exception in it fails this agent alone."""


class Program(ABC):
    """One running program, turned into a few verbs here and the events of `protocol.program`."""

    executable: ClassVar[str] = ""
    install: ClassVar[str] = ""
    """The command that installs it."""
    tested_version: ClassVar[str] = ""
    delivery_path: ClassVar[str] = ""
    """How messages reach it, in a few words for `canvas doctor`."""
    has_turns: ClassVar[bool] = True
    """True for an agent CLI: it has a model, gets the MCP tools and is woken."""

    def __init__(self, launch: Launch, host: Host) -> None:
        self.launch = launch
        self.host = host

    @abstractmethod
    async def start(self) -> None:
        """Open the terminal, new or resumed, with no prompt. CanvasError says why it cannot."""

    @abstractmethod
    async def deliver(self, delivery: Delivery) -> None:
        """Hand the text over, and return once `TurnStarted` or `Receipt` has confirmed it.

        It touches no draft and no dialog, and emits `Held` while it waits. Cancelling withdraws
        it. CanvasError fails the message with that reason; the agent goes on.
        """

    @abstractmethod
    async def interrupt(self) -> None:
        """Stop the running turn or command."""

    def inform(self) -> None:  # noqa: B027
        """There is new `Host.context`, for the model to see next turn with no call of its own."""

    async def on_hook(self, payload: dict[str, Any], headers: Mapping[str, str]) -> dict[str, Any]:
        """Answer a POST to `/hook`. Header names are in lower case."""
        return {}

    def on_tools_listed(self) -> None:  # noqa: B027
        """The program has fetched the MCP tools."""

    async def is_subagent(self, tool: str, meta: Mapping[str, Any]) -> bool:
        """Whether this MCP call, with its `_meta`, comes from a subagent of the program."""
        return False

    async def close(self) -> None:  # noqa: B027
        """Release sockets and servers. The processes have been ended already."""
