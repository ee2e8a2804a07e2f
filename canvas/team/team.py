"""The rules behind one door. Each call is one transaction, and gives back its effects."""

import sqlite3
from collections.abc import Callable
from typing import Any, TypeVar

from sqlalchemy import Engine
from sqlalchemy.exc import DBAPIError, IntegrityError, ProgrammingError

from canvas.base.errors import CanvasError
from canvas.protocol import operations as op
from canvas.protocol.operations import Result
from canvas.protocol.views import Snapshot, Update
from canvas.store.database import store_error
from canvas.store.tables import Agent, StateChange
from canvas.team import (
    answers,
    approvals,
    authority,
    bringing,
    conversations,
    decisions,
    lifecycle,
    messages,
    overviews,
    queues,
    reading,
    views,
)
from canvas.team.authority import Standing
from canvas.team.effects import Caller, Effect, World
from canvas.team.ledger import ACTIVE, Ledger

T = TypeVar("T")


def _save_layout(ledger: Ledger, standing: Standing, operation: op.SaveLayout) -> Result:
    standing.project.layout = operation.layout
    ledger.changed_projects[standing.project.id] = standing.project
    return Result()


_RULES: dict[type[op.Operation], Callable[[Ledger, Standing, Any], Result | op.Operation]] = {
    op.Spawn: bringing.spawn,
    op.Recall: bringing.recall,
    op.Dismiss: lifecycle.dismiss,
    op.Forget: lifecycle.forget,
    op.Send: messages.send,
    op.RunLine: messages.run_line,
    op.Report: messages.report,
    op.Cancel: queues.cancel,
    op.Halt: queues.halt,
    op.Resume: queues.halt,
    op.Wake: answers.wake_now,
    op.AskProject: conversations.ask_project,
    op.Reply: conversations.reply,
    op.AskMore: conversations.ask_more,
    op.AskPerson: conversations.ask_person,
    op.Let: conversations.let,
    op.CloseConversation: conversations.close_by_person,
    op.Decide: decisions.decide,
    op.Revoke: decisions.revoke,
    op.Cast: reading.cast,
    op.Read: reading.read,
    op.Transcript: reading.transcript,
    op.Queue: overviews.queue,
    op.Approvals: overviews.approvals,
    op.Conversations: overviews.conversations,
    op.Timeline: overviews.timeline,
    op.SaveLayout: _save_layout,
}


def perform(ledger: Ledger, caller: Caller, operation: op.Operation) -> Result | op.Operation:
    """The operation's result or, for a line from the bar, the operation that it spells."""
    return _RULES[type(operation)](ledger, authority.stand(ledger, caller, operation), operation)


def launched(ledger: Ledger, agent_id: int, launch: int) -> Agent | None:
    """The agent, if this launch of it is the one that runs."""
    agent = ledger.agents.get(agent_id)
    return agent if agent and agent.launch == launch and agent.phase in ACTIVE else None


def snapshot(ledger: Ledger, project_id: int, providers: list[str]) -> Snapshot:
    return Snapshot(
        project_id,
        [views.project(project) for project in ledger.projects.values()],
        [
            views.agent(ledger, agent)
            for agent in ledger.agents.values()
            if agent.phase not in ("proposed", "dismissed")
        ],
        views.approvals(ledger),
        providers,
    )


class Team:
    def __init__(self, engine: Engine, world: World) -> None:
        self.ledger = Ledger(engine, world)
        self._path = engine.url.database
        self._loaded = False

    def transact(self, change: Callable[[Ledger], T]) -> tuple[T, list[Effect]]:
        """Make the change and all that follows from it, and store that, or else none of it."""
        ledger = self.ledger
        ledger.begin()
        try:
            if not self._loaded:
                ledger.load()
                self._loaded = True
            try:
                value = change(ledger)
            except CanvasError:
                # Most refusals come before any change, and need not cost a reload.
                self._loaded = not ledger.is_changed()
                raise
            except BaseException:
                self._loaded = False
                raise
            self._loaded = False
            self._settle()
            update = self._update()
            ledger.session.commit()
            self._loaded = True
        except (IntegrityError, ProgrammingError):
            raise  # A fault of ours, which trying again will not mend.
        except (DBAPIError, sqlite3.Error) as error:
            raise store_error(error, self._path) from error
        finally:
            if not self._loaded:
                ledger.session.close()
        return value, [*ledger.effects, *update]

    def transact_all(self, changes: list[Callable[[Ledger], object]]) -> list[Effect]:
        """Several changes for the price of one commit."""

        def one_after_another(ledger: Ledger) -> None:
            for change in changes:
                change(ledger)
                self._settle()

        return self.transact(one_after_another)[1]

    def _settle(self) -> None:
        ledger = self.ledger
        while ledger.unsettled:
            agent = ledger.unsettled.pop(next(iter(ledger.unsettled)))
            answers.wake_when_answered(ledger, agent)
            answers.answer_idle_tasks(ledger, agent)
            conversations.chase_answers(ledger, agent)
            queues.advance(ledger, agent)
        approvals.drop_empty(ledger)

    def _update(self) -> list[Update]:
        ledger = self.ledger
        agents = []
        for agent in ledger.touched.values():
            if agent.phase != "proposed":
                state, _ = views.state(ledger, agent)
                if state != agent.state:
                    agent.state, agent.updated = state, ledger.now
                    ledger.add(StateChange(agent_id=agent.id, state=state, time=ledger.now))
                agents.append(views.agent(ledger, agent))
        update = Update(
            [views.project(project) for project in ledger.changed_projects.values()],
            agents,
            [views.line(entry, views.LONGEST_SHOWN) for entry in ledger.new_entries],
            views.approvals(ledger) if ledger.approvals_changed else None,
            ledger.notices,
        )
        return [] if update == Update() else [update]
