"""The database's live rows, held in memory and indexed, and what one transaction has changed."""

import time
from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import count
from typing import Any, TypeVar

from sqlalchemy import Engine, text
from sqlmodel import Session, col, select

from canvas.store.tables import (
    Agent,
    Approval,
    Conversation,
    Entry,
    Message,
    Project,
    Record,
    Turn,
    Work,
)
from canvas.team.effects import Arrived, Effect, World

R = TypeVar("R", bound=Record)

ACTIVE = ("starting", "running")
FINISHED = ("delivered", "answered", "failed", "cancelled")

_LONGEST_WORK = 16_000

Messages = dict[int, Message]


class Ledger:
    def __init__(self, engine: Engine, world: World) -> None:
        self.session = Session(engine, expire_on_commit=False)
        self.world = world
        # None of these needs to outlive the hub: they guard programs that end with it.
        self.recent_tasks: dict[int, deque[float]] = defaultdict(deque)
        self.editors: dict[int, set[str]] = defaultdict(set)
        self.held_up: dict[int, int] = {}
        """By a message that a command waits for: the agent whose queue waits for that command."""
        self.begin()

    def begin(self) -> None:
        self.now = time.time()
        self.effects: list[Effect] = []
        self.touched: dict[int, Agent] = {}
        self.unsettled: dict[int, Agent] = {}
        self.new_entries: list[Entry] = []
        self.changed_projects: dict[int, Project] = {}
        self.approvals_changed = False
        self.notices: list[str] = []

    def load(self) -> None:
        """Rebuild everything in memory from the database."""
        self.session.close()
        rows = self.session.connection().exec_driver_sql("SELECT name, seq FROM sqlite_sequence")
        self.last_ids: dict[str, int] = defaultdict(int, map(tuple, rows))
        self.projects = self._live(Project, text("1"))
        to_recall = col(Agent.approval_id).is_not(None)
        self.agents = self._live(Agent, (col(Agent.phase) != "dismissed") | to_recall)
        self.approvals = self._live(Approval, text("1"))
        self.conversations = self._live(Conversation, col(Conversation.status) == "open")
        self.turns = {t.agent_id: t for t in self._live(Turn, text("ended IS NULL")).values()}
        self.messages: Messages = {}
        self.pending: Messages = {}
        self.queues: dict[int | None, Messages] = defaultdict(dict)
        self.running: dict[int | None, Messages] = defaultdict(dict)
        """By recipient: sent, running, or an open task between two of its turns."""
        self.expected: dict[int | None, Messages] = defaultdict(dict)
        """By sender."""
        for _, message in sorted(self._live(Message, text("open")).items()):
            self._index(message)
        for recipient, queue in self.queues.items():
            self.queues[recipient] = dict(sorted(queue.items(), key=lambda item: item[1].position))
        self._positions = count(1 + max((m.position for m in self.messages.values()), default=0))

    def _live(self, table: type[R], condition: Any) -> dict[int, R]:
        return {row.id: row for row in self.session.exec(select(table).where(condition))}

    def is_changed(self) -> bool:
        """Whether this transaction has changed anything yet."""
        session = self.session
        driver = session.connection().connection.driver_connection
        return bool(
            session.new or session.dirty or session.deleted or (driver and driver.in_transaction)
        )

    def add(self, row: R) -> R:
        """Numbering rows here lets a transaction write them all at once, at its end."""
        table = type(row).__name__.lower()
        self.last_ids[table] += 1
        row.id = self.last_ids[table]
        self.session.add(row)
        return row

    # Agents

    def agent(self, number: int | None) -> Agent | None:
        if number is None:
            return None
        return self.agents.get(number) or self.session.get(Agent, number)

    def named(self, project_id: int, name: str) -> Agent | None:
        for agent in self.agents.values():
            if agent.name == name and agent.project_id == project_id:
                return agent
        query = select(Agent).where(Agent.project_id == project_id, Agent.name == name)
        return self.session.exec(query).first()

    def panels(self, project_id: int) -> Iterator[Agent]:
        return (
            agent
            for agent in list(self.agents.values())
            if agent.project_id == project_id and agent.phase not in ("proposed", "dismissed")
        )

    def active(self, project_id: int) -> list[Agent]:
        return [agent for agent in self.panels(project_id) if agent.phase in ACTIVE]

    def touch(self, agent: Agent | None) -> None:
        """Have the agent's queue and waits looked at, and its panel redrawn, before the commit."""
        if agent:
            self.touched[agent.id] = self.unsettled[agent.id] = agent

    # Messages

    def post(self, message: Message, status: str) -> Message:
        message.created = self.now
        self.move(self.add(message), status)
        return message

    def move(self, message: Message, status: str, recipient: Agent | None = None) -> None:
        """Change a message's status; `queued` puts it at the back of the recipient's queue."""
        self._place(message).pop(message.id, None)
        if recipient:
            message.recipient_id = recipient.id
        message.status = status
        message.held, message.unsent = "", False
        if status == "queued":
            message.position = next(self._positions)
            self.effects.append(Arrived(message.recipient_id))
        elif status in FINISHED:
            message.finished = self.now
        self._index(message)
        self.touch(self.agent(message.recipient_id))
        if message.expected:
            self.touch(self.agent(message.sender_id))

    def put_back(self, message: Message) -> None:
        """Return a message that was never confirmed to the head of its queue."""
        queue = self.queues[message.recipient_id]
        first = min((other.position for other in queue.values()), default=message.position + 1)
        self.move(message, "queued")
        message.position = first - 1
        self.queues[message.recipient_id] = {message.id: message, **queue}

    def collect(self, message: Message) -> None:
        """The sender has its answer, or needs none."""
        self.expected[message.sender_id].pop(message.id, None)
        message.expected = message.awaited = False
        self._index(message)
        self.touch(self.agent(message.sender_id))

    def task(self, number: int | None) -> Message | None:
        """The message, if it is still to be answered."""
        message = self.messages.get(number or 0)
        return message if message and message.status not in FINISHED else None

    def request_of(self, turn: Turn | None) -> Message | None:
        """The open task that the turn's words answer. They never answer another project."""
        task = self.task(turn.task_id) if turn else None
        return task if task and task.kind == "request" else None

    def _place(self, message: Message) -> Messages:
        match message.status:
            case "pending":
                return self.pending
            case "queued":
                return self.queues[message.recipient_id]
            case "sent" | "running":
                return self.running[message.recipient_id]
        return {}

    def _index(self, message: Message) -> None:
        self._place(message)[message.id] = message
        if message.expected:
            self.expected[message.sender_id][message.id] = message
        if message.expected or message.status not in FINISHED:
            self.messages[message.id] = message
        else:
            message.open = False
            self.messages.pop(message.id, None)

    # Transcripts and work

    def write(
        self, project_id: int, agent_id: int | None, kind: str, heading: str, text: str, **rest: Any
    ) -> None:
        entry = Entry(
            project_id=project_id, agent_id=agent_id, kind=kind, heading=heading, text=text, **rest
        )
        entry.time = self.now
        self.new_entries.append(self.add(entry))

    def note(self, agent: Agent, text: str, kind: str = "note") -> None:
        self.write(agent.project_id, agent.id, kind, "", text)

    def record(self, agent: Agent, kind: str, text: str) -> None:
        if text.strip():
            text = text[:_LONGEST_WORK]
            self.add(Work(project_id=agent.project_id, agent_id=agent.id, kind=kind, text=text))
