"""The tables. A change here needs a migration, and `database.FORMAT` raised to it."""

from typing import Any

from sqlalchemy import JSON, Index, text
from sqlmodel import Field, SQLModel

# A forgotten agent's number, or a message's, must never come to mean another.
_NO_REUSE = {"sqlite_autoincrement": True}


class Record(SQLModel):
    id: int = Field(default=0, primary_key=True)


class Project(Record, table=True):
    __table_args__ = _NO_REUSE

    root: str = Field(unique=True)
    name: str
    halted: bool = False
    layout: dict[str, Any] = Field(default={}, sa_type=JSON)
    agents_made: int = 0


class Agent(Record, table=True):
    __table_args__ = (Index("agent_name", "project_id", "name", unique=True), _NO_REUSE)

    project_id: int
    name: str
    provider: str
    folder: str
    has_turns: bool
    takes_lines: bool = True
    model: str | None = None
    command: list[str] = Field(default=[], sa_type=JSON)
    colour: int = 0
    parent_id: int | None = None
    parent: str | None = None
    memory: str | None = None
    """What its provider needs to resume the conversation."""

    wants_worktree: bool = False
    branch: str | None = None
    base: str | None = None
    changed: list[str] = Field(default=[], sa_type=JSON)
    """The files that differ from `base` in its worktree."""

    phase: str = Field(default="proposed", index=True)
    """proposed (awaits approval), starting, running, exited, stopped (with the hub), dismissed."""
    launch: int = 0
    """Counts its starts, so that a late event of one is not taken for the next's."""
    state: str = "dismissed"
    dialog: str = ""
    failure: str = ""
    background: list[str] = Field(default=[], sa_type=JSON)
    """The work that was going on when its last turn ended."""
    read_only: bool = False
    current_id: int | None = None
    """The message that holds its queue."""
    paused_id: int | None = None
    """The task that the person interrupted."""
    approval_id: int | None = None

    always_allowed: list[str] = Field(default=[], sa_type=JSON)
    """The kinds of question that the person has answered with Always."""
    refused: list[int] = Field(default=[], sa_type=JSON)
    """The projects that it may not ask again before its next task or prompt."""

    mission: str = ""
    last_words: str = ""
    files: list[str] = Field(default=[], sa_type=JSON)
    updated: float = 0


class Process(Record, table=True):
    """Something that the hub started, until it is known to be gone with all its family."""

    __table_args__ = _NO_REUSE

    marker: str
    pid: int
    started: float


class Message(Record, table=True):
    __table_args__ = (
        Index("message_open", "position", sqlite_where=text("open")),
        Index("message_project", "project_id", "id"),
        _NO_REUSE,
    )

    project_id: int
    kind: str
    """info, request, command, response, wake; ask (across projects), question (for the person)."""
    text: str
    form: str = "prompt"
    """How a request or command runs: prompt, slash, shell, operation, or bar (unframed prompt)."""
    header: str = ""
    """What the model is told above the text or, for an ask or question, above its answer."""
    status: str = "pending"
    """pending (for the person), queued, sent, running; delivered, answered, failed, cancelled."""
    open: bool = True
    """Unfinished, or its answer is not yet collected."""
    held: str = ""
    unsent: bool = False
    """Its provider holds it, and the program has certainly seen nothing of it."""
    position: int = 0

    origin_id: int | None = None
    sender_id: int | None = None
    recipient_id: int | None = None
    sender: str = "you"
    recipient: str = "you"
    relays: int = 0
    approval_id: int | None = None
    conversation_id: int | None = None
    topic: str = ""

    expected: bool = False
    """The sender has yet to get its answer."""
    awaited: bool = False
    """A command is waiting to print that answer."""
    shown: bool = False
    batch: int | None = None
    """For a task that wakes its sender: the turn that handed it out, or minus the call's first."""
    task_id: int | None = None
    """The sender's task that this serves; for a wake, the task that it continues."""
    background: list[str] = Field(default=[], sa_type=JSON)
    """The work that this task has started and waits for."""
    owed_since: int = 0
    """For an ask: the newest message when its recipient came to owe the answer."""
    reminded: bool = False

    outcome: str = ""
    """done, failed or blocked."""
    answer: str = ""
    exit_status: int | None = None
    created: float = 0
    finished: float | None = None


class Turn(Record, table=True):
    __table_args__ = (Index("turn_open", "id", sqlite_where=text("ended IS NULL")), _NO_REUSE)

    agent_id: int = Field(index=True)
    cause_id: int | None = None
    """The message that started it; None for the person's prompt or the program's own doing."""
    task_id: int | None = None
    steered: bool = False
    started: float = 0
    ended: float | None = None


class Entry(Record, table=True):
    """One line or block of a transcript."""

    __table_args__ = (
        Index("entry_agent", "agent_id", "project_id", "id"),
        Index("entry_pending", "agent_id", "id", sqlite_where=text("pending")),
        _NO_REUSE,
    )

    project_id: int
    agent_id: int | None
    kind: str
    heading: str
    text: str
    peer: str | None = None
    header: str = ""
    outcome: str = "info"
    exit_status: int | None = None
    conversation_id: int | None = None
    pending: bool = False
    """Part of the context that its agent has not seen."""
    time: float = 0


class Work(Record, table=True):
    """What an agent was asked, did and said: the text that the cast's search looks through."""

    __table_args__ = (Index("work_agent", "agent_id", "kind", "id"), _NO_REUSE)

    project_id: int
    agent_id: int
    kind: str
    """task, command, read, edited or said."""
    text: str


class StateChange(Record, table=True):
    __table_args__ = (Index("statechange_agent", "agent_id", "id"), _NO_REUSE)

    agent_id: int
    state: str
    time: float


class Conversation(Record, table=True):
    __table_args__ = _NO_REUSE

    status: str = Field(default="proposed", index=True)
    """proposed, open, refused or closed."""
    subject: str
    by_person: bool = False
    agent_id: int
    agent: str
    project_id: int
    partner_id: int | None = None
    partner: str = ""
    partner_project_id: int
    budget: int = 0
    used: int = 0


class Statement(Record, table=True):
    """One message of a conversation."""

    __table_args__ = _NO_REUSE

    conversation_id: int = Field(index=True)
    project_id: int
    agent: str
    topic: str
    text: str
    time: float


class Approval(Record, table=True):
    """A pending question for the person. The messages and agents that it holds name it."""

    __table_args__ = _NO_REUSE

    kind: str
    agent_id: int
    subject: str = ""
    text: str
    partner: str | None = None
    conversation_id: int | None = None
