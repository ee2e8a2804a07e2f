"""What the hub shows of its state: the data of results, and the updates that windows get.

Text in these is as its author wrote it. Whoever draws it passes it through `base.text` first.
"""

from typing import Any, Literal

from msgspec import Struct

State = Literal[
    "starting", "idle", "working", "needs-you", "waiting", "failed", "exited", "dismissed"
]
LineKind = Literal["sent", "received", "response", "output", "note", "error"]
ApprovalKind = Literal["conversation", "more", "question", "line", "bring_in", "brake"]


class ProjectView(Struct, frozen=True):
    id: int
    name: str
    root: str
    halted: bool = False
    layout: dict[str, Any] = {}


class Partner(Struct, frozen=True):
    """The other end of one of an agent's open conversations."""

    conversation: int
    agent: int
    name: str
    project: str
    left: int
    budget: int


class AgentView(Struct, frozen=True):
    id: int
    project: int
    name: str
    provider: str
    state: State
    folder: str
    active: bool = False
    shell: bool = False
    """True for a shell or `command` program: a plain line is a command line there."""
    colour: int = 0
    """Counts up from 0 in each project; an index into the theme's agent colours, modulo."""
    parent: str | None = None
    model: str | None = None
    mission: str = ""
    note: str = ""
    """Why it needs you, why it failed, or why its next message is held."""
    dialog: bool = False
    """Whether its program shows a dialog or question."""
    queued: int = 0
    waits_for: list[str] = []
    partners: list[Partner] = []
    branch: str | None = None
    files: list[str] = []
    """The files that it touched last."""
    updated: float = 0
    evidence: list[str] = []
    """In a search: what matched."""


class Line(Struct, frozen=True):
    """One transcript entry. It reads `heading: text` or, for a response or output, as a block."""

    id: int
    project: int
    agent: int | None
    kind: LineKind
    heading: str
    """Such as `→ bilal (info)`, `← lead (request)` or `response from bilal`. May be empty."""
    text: str
    peer: str | None = None
    time: float = 0


class Response(Struct, frozen=True):
    agent: str
    status: str
    """done, failed or blocked; `info` for a message that answers nothing."""
    text: str
    exit_status: int | None = None
    conversation: int | None = None


class Sent(Struct, frozen=True):
    reached: list[str]
    pending: list[str]
    """Recipients whose message waits for the person's approval."""
    refused: dict[str, str]
    messages: list[int]
    responses: list[Response] = []


class MessageView(Struct, frozen=True):
    id: int
    sender: str
    recipient: str
    kind: str
    status: str
    text: str
    held: str = ""
    answer: str = ""
    sent: float = 0
    answered: float | None = None


class Reading(Struct, frozen=True):
    agent: AgentView
    task: str
    turns: int
    commands: list[str]
    files: list[str]
    last_words: str
    transcript: list[Line]
    more: bool


class ApprovalView(Struct, frozen=True):
    """A question for the person.

    conversation: `agent` wants to send `text` to `partner` (None: pick one of `choices`).
    more: `text` says what is missing. question: `text` wants an answer in words.
    line: `text` would run at `partner`; it may be allowed always. bring_in: `agent`, in a plan or
    read-only mode, wants the colleagues in `text`. brake: `subject` names it, `text` what is held.
    """

    id: int
    kind: ApprovalKind
    agent: str
    project: str
    text: str
    subject: str = ""
    partner: str | None = None
    partner_project: str | None = None
    choices: list[AgentView] = []
    budget: int = 0
    conversation: int | None = None


class Said(Struct, frozen=True):
    agent: str
    project: str
    topic: str
    text: str
    time: float


class ConversationView(Struct, frozen=True):
    id: int
    agent: str
    project: str
    partner: str
    partner_project: str
    subject: str
    status: Literal["open", "closed"]
    left: int
    budget: int
    messages: list[Said]


class Span(Struct, frozen=True):
    agent: str
    state: State
    start: float
    end: float


class TimelineView(Struct, frozen=True):
    agents: list[AgentView]
    spans: list[Span]
    messages: list[MessageView]
    now: float


class Update(Struct, frozen=True, tag=True):
    """What one transaction changed, in any project. A dismissed agent comes once, as that."""

    projects: list[ProjectView] = []
    agents: list[AgentView] = []
    lines: list[Line] = []
    approvals: list[ApprovalView] | None = None
    """All that are pending, if that changed."""
    notices: list[str] = []
    """Things to tell the person, such as two agents editing one file."""


class Snapshot(Struct, frozen=True, tag=True):
    """A window's start: its project, and every project's panels and pending questions."""

    project: int
    projects: list[ProjectView]
    agents: list[AgentView]
    approvals: list[ApprovalView]
    providers: list[str]


class SettingsChanged(Struct, frozen=True, tag=True):
    """`settings.yaml` was saved; read it again."""


class Stopping(Struct, frozen=True, tag=True):
    """The person stopped the hub, so do not start another."""
