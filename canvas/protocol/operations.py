"""Everything that can be asked of the hub. The bar, the `canvas` command and MCP all build these.

Each answers with a `Result`; a docstring names what its `data` holds, in the types of `views`.
"""

from typing import Any, Literal

from msgspec import Struct

Kind = Literal["info", "request", "command"]
Topic = Literal["fact", "agreement", "scope", "priority", "behaviour"]
ReportStatus = Literal["done", "failed", "blocked"]

LARGEST_MESSAGE = 256 << 10

KINDS: dict[str, Kind] = {
    "info": "info",
    "request": "request",
    "command": "command",
    "i": "info",
    "r": "request",
    "c": "command",
}


class Result(Struct, frozen=True):
    """`text` is ready to show and `error` says what went wrong; partial success has both."""

    text: str = ""
    data: Any = None
    error: str = ""


class Operation(Struct, frozen=True, tag=True):
    pass


class NewAgent(Struct, frozen=True):
    name: str | None = None
    provider: str | None = None
    model: str | None = None
    task: str | None = None
    worktree: bool = False
    command: list[str] = []


class Spawn(Operation, frozen=True):
    """Open agents. Data: list[AgentView]."""

    agents: list[NewAgent]


class Send(Operation, frozen=True):
    """`msg` and `broadcast`. Data: Sent. With `wait`, the result comes with the responses."""

    to: list[str]
    kind: Kind
    text: str
    wait: bool = False
    timeout: float | None = None


class RunLine(Operation, frozen=True):
    """Run a line from the bar through the pipeline, at the focused agent."""

    line: str


class Wait(Operation, frozen=True):
    """Wait for the caller's open requests or its next message. Data: list[Response]."""

    timeout: float | None = None


class Report(Operation, frozen=True):
    summary: str
    status: ReportStatus = "done"
    files: list[str] = []


class Cast(Operation, frozen=True):
    """The project's agents, open ones first; with a query, ranked. Data: list[AgentView]."""

    query: str = ""


class Read(Operation, frozen=True):
    """An agent's task, work, last words and transcript; higher pages are older. Data: Reading.

    With `screen`: its visible rows. Data: {"rows": list[str]}.
    """

    name: str
    page: int = 1
    screen: bool = False


class Transcript(Operation, frozen=True):
    """The last lines of a transcript (None: the person's), oldest first. Data: list[Line]."""

    name: str | None
    before: int | None = None
    count: int = 200


class Dismiss(Operation, frozen=True):
    names: list[str]


class Recall(Operation, frozen=True):
    """Bring back a dismissed agent, or restart one that has exited. Data: AgentView."""

    name: str


class Forget(Operation, frozen=True):
    """Delete a dismissed agent's record. The caller has asked the person already."""

    name: str


class Queue(Operation, frozen=True):
    """Unfinished messages, of one recipient or of the project. Data: list[MessageView]."""

    name: str | None = None


class Cancel(Operation, frozen=True):
    """Withdraw a message by its number, or the oldest unfinished one of a named recipient."""

    target: str | None = None


class Wake(Operation, frozen=True):
    """Give a delegator the answers so far."""

    name: str


class Halt(Operation, frozen=True):
    pass


class Resume(Operation, frozen=True):
    pass


class AskProject(Operation, frozen=True):
    """Data: {"conversation": int | None, "status": str}."""

    project: str
    subject: str
    topic: Topic
    text: str
    agent: str | None = None


class Reply(Operation, frozen=True):
    conversation: int
    topic: Topic
    text: str
    expects_answer: bool = False


class AskMore(Operation, frozen=True):
    conversation: int
    missing: str


class AskPerson(Operation, frozen=True):
    question: str


class Let(Operation, frozen=True):
    """`let A talk to B on the PROJECT`."""

    agent: str
    partner: str
    project: str
    subject: str = ""


class Conversations(Operation, frozen=True):
    """The project's conversations, newest first. Data: list[ConversationView]."""


class CloseConversation(Operation, frozen=True):
    conversation: int


class Approvals(Operation, frozen=True):
    """The pending questions of every project. Data: list[ApprovalView]."""


class Decide(Operation, frozen=True):
    """Allow or refuse. `agent` is one of the approval's `choices`; `answer` answers a question."""

    approval: int
    allow: bool
    always: bool = False
    agent: str | None = None
    answer: str = ""


class Revoke(Operation, frozen=True):
    """Take back each Always that an agent was given."""

    name: str


class Timeline(Operation, frozen=True):
    """The project's most recent teamwork. Data: TimelineView."""


class Diff(Operation, frozen=True):
    """An agent's changes; `text` is a unified diff."""

    name: str


class SaveLayout(Operation, frozen=True):
    """Store the project's layout. The hub keeps it as it is, and hands it to every window."""

    layout: dict[str, Any]


class SetSetting(Operation, frozen=True):
    key: str
    value: str | int | None


class Open(Operation, frozen=True):
    """Make this connection a window on a project: the named one, or else the call's folder's.

    A `Snapshot` and then updates follow. `team` is opened unless it is already; a project that
    has no panel then gets one.
    """

    project: str | None = None
    team: list[NewAgent] = []
    colours: tuple[str, str] | None = None
    """The theme's foreground and background, for programs that ask before the window is drawn."""


class Status(Operation, frozen=True):
    """Data: {"pid": int, "projects": int, "agents": int, "windows": int}."""


class Stop(Operation, frozen=True):
    """End every agent and the hub. Answers when the agents are gone."""


AnyOperation = (
    Spawn | Send | RunLine | Wait | Report | Cast | Read | Transcript | Dismiss | Recall | Forget
    | Queue | Cancel | Wake | Halt | Resume | AskProject | Reply | AskMore | AskPerson | Let
    | Conversations | CloseConversation | Approvals | Decide | Timeline | Diff | SaveLayout
    | Revoke | SetSetting | Open | Status | Stop
)  # fmt: skip
