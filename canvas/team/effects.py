"""The edge of the rules: who is calling, what they need to know, and what they want done."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from canvas.base.settings import Settings
from canvas.protocol.operations import AnyOperation
from canvas.protocol.program import Delivery
from canvas.protocol.views import Snapshot, Update


@dataclass(frozen=True)
class Caller:
    """Where an operation comes from. An agent's project follows from who it is."""

    origin: int | None
    """The agent whose authority it has, or None for the person's."""
    root: str = ""
    folder: str = ""
    at: str | None = None
    """The agent whose transcript records it; by default the origin."""
    relays: int = 0
    line: int | None = None
    """The message of the `!` line that started the calling process."""


@dataclass(frozen=True)
class Traits:
    """What the rules need to know of a provider."""

    name: str
    has_turns: bool
    takes_lines: bool = True
    agents_may_use: bool = True


class World(Protocol):
    def settings(self) -> Settings: ...

    def traits(self, root: str, provider: str | None, command: list[str], folder: str) -> Traits:
        """Of that provider, or the person's default one. CanvasError if it could not start."""

    def can_start(self, root: str) -> bool:
        """Whether the person has supplied this project's environment since the hub started."""

    def is_repository(self, root: str) -> bool: ...

    def keep(self, text: str) -> str:
        """Put a long text in a file, and return its path."""


@dataclass(frozen=True)
class Start:
    agent: int
    launch: int
    name: str
    root: str
    folder: str
    provider: str
    model: str | None
    command: list[str]
    memory: str | None
    wants_worktree: bool
    base: str | None


@dataclass(frozen=True)
class End:
    """End the agent's processes; with `close`, its panel too."""

    agent: int
    close: bool


@dataclass(frozen=True)
class Deliver:
    agent: int
    delivery: Delivery


@dataclass(frozen=True)
class Withdraw:
    """Stop delivering or running this message."""

    message: int


@dataclass(frozen=True)
class Interrupt:
    agent: int


@dataclass(frozen=True)
class Inform:
    agent: int


@dataclass(frozen=True)
class RunShell:
    message: int
    origin: int | None
    text: str
    root: str
    folder: str


@dataclass(frozen=True)
class Perform:
    """Run the operation that a message's text spells."""

    message: int
    caller: Caller
    operation: AnyOperation


@dataclass(frozen=True)
class Arrived:
    """There is something new for a command that waits as this agent (None: as the person)."""

    agent: int | None


@dataclass(frozen=True)
class RemoveWorktree:
    root: str
    folder: str
    branch: str
    base: str


@dataclass(frozen=True)
class Show:
    """Hand a window its snapshot."""

    to: Callable[[Snapshot], None]
    snapshot: Snapshot


Effect = (
    Start | End | Deliver | Withdraw | Interrupt | Inform | RunShell | Perform | Arrived
    | RemoveWorktree | Show | Update
)  # fmt: skip
