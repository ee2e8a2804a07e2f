"""What passes between a panel's program and the rules: deliveries in, events out."""

from typing import Literal

from msgspec import Struct


class Delivery(Struct, frozen=True):
    """Text for a program. One is under way at a time, and only once the program is idle.

    message: for the model, from a colleague or from Canvas. It names its sender and number itself,
        so no two are alike, and it neither starts nor ends with a character that a CLI acts on.
    prompt: the person's own words from the bar, to reach the model as theirs.
    slash: the program's own slash command.
    line: a command line for a shell or a `command` program.
    """

    id: int
    kind: Literal["message", "prompt", "slash", "line"]
    text: str
    sender: str


class Context(Struct, frozen=True):
    """Info that the model has not seen. It stays pending until `Informed(upto)`."""

    text: str
    upto: int


class Event(Struct, frozen=True):
    pass


class Ready(Event, frozen=True):
    """The program has started, with its tools, or its dialog has closed. An open turn goes on."""


class NeedsYou(Event, frozen=True):
    """It shows a dialog, a question, or a trust or login screen, until `Ready` or a turn's end."""

    reason: str


class TurnStarted(Event, frozen=True):
    """A prompt or shell command was taken up. With `delivery`, this is its receipt.

    Without, it is the person's own, or with `by_itself` the program's (background work has
    ended). During a turn it means that the prompt joined that turn.
    """

    delivery: int | None = None
    prompt: str = ""
    by_itself: bool = False


class Receipt(Event, frozen=True):
    """A delivery that starts no turn, such as a slash command, was taken."""

    delivery: int


class Held(Event, frozen=True):
    """The delivery under way has to wait. The reason is for the panel's header; "" ends that.

    With `sent`, the program may have the text already, so it is never sent again.
    """

    delivery: int
    reason: str
    sent: bool = False


class ToolUsed(Event, frozen=True):
    """Paths are absolute, or relative to the agent's folder."""

    command: str = ""
    read: list[str] = []
    edited: list[str] = []


class TurnEnded(Event, frozen=True):
    """`text` is the last message, or a command's output. `background` names work that goes on."""

    text: str = ""
    background: list[str] = []
    exit_status: int | None = None


class BackgroundEnded(Event, frozen=True):
    """This background work is over, and no turn will follow from it."""

    work: list[str]


class TurnFailed(Event, frozen=True):
    reason: str


class Interrupted(Event, frozen=True):
    """The turn was stopped by the person, or by `Program.interrupt`."""


class Informed(Event, frozen=True):
    upto: int


class MemoryChanged(Event, frozen=True):
    """What resumes the program's conversation from now on. Only its provider reads it."""

    memory: str


class ModeChanged(Event, frozen=True):
    """Whether the program is in a plan or read-only mode."""

    read_only: bool
