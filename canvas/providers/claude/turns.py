"""Follows Claude Code's turns.

Hooks tell what a turn is about. Status reports tell when and how it ends: no hook fires on Esc,
and a Stop hook of the person's own can make a turn go on after Canvas's has fired.
"""

import asyncio
from collections.abc import Mapping
from typing import Any

from canvas.protocol.program import Context, Informed
from canvas.providers.agent_cli import AgentCli
from canvas.providers.background import BackgroundWork
from canvas.providers.claude import records
from canvas.providers.claude.launch import config_folder
from canvas.providers.claude.screen import shows_interruption
from canvas.providers.status_report import Status

# Timers, in seconds.
_TRANSCRIPT_FLUSH = 0.3
"""The CLI writes its transcript a little after the turn."""
_REPORT_PATIENCE = 1
"""Reports come with the screen's frames, so a turn that fits between two may get none."""


class Turns:
    def __init__(self, cli: AgentCli) -> None:
        self._cli = cli
        self._background = BackgroundWork(cli)
        self.status = Status()
        self.hooked = False
        """Whether any hook has run. The person's settings can turn them all off."""
        self.typed_context: Context | None = None
        """Without hooks: the info that is typed in front of the delivery under way."""
        self._tasks: set[str] = set()
        """The background tasks that are running. The status stays `working` while there are any."""
        self._prompt_id: str | None = None
        self._last_words: str | None = None
        """From the Stop hook, until the turn is known to be over."""
        self._reported = False
        """Whether a status report has shown this turn, so that a later `idle` is about it."""
        self._old_interruption = False

    @property
    def working(self) -> bool:
        return self.status.state == "working" and not self._tasks

    def on_prompt(self, hook: Mapping[str, Any], delivery: int | None, by_itself: bool) -> None:
        # A queued prompt follows the last turn with no report in between.
        is_next = hook.get("prompt_id") != self._prompt_id and not by_itself
        if self._last_words is not None and is_next:
            self._end()
        self._last_words, self._prompt_id = None, hook.get("prompt_id")
        self.begin(hook["prompt"], delivery, by_itself)

    def on_work(self, prompt_id: str | None) -> None:
        """A prompt typed during a turn has its hook at once. Its own turn shows only by its id."""
        if self._last_words is not None and prompt_id not in (None, self._prompt_id):
            self._end()
            self.begin("")
        self._prompt_id = prompt_id or self._prompt_id

    def begin(self, prompt: str, delivery: int | None = None, by_itself: bool = False) -> None:
        if not self._cli.busy:
            self._reported = self.status.state == "working"
            self._last_words, self._old_interruption = None, True
        self._cli.turn_started(prompt, delivery=delivery, by_itself=by_itself)

    def on_stop(self, hook: Mapping[str, Any]) -> None:
        if not self._cli.busy:  # it went on after a Stop that had seemed final
            self.begin("", by_itself=True)
        self._last_words = hook.get("last_assistant_message") or ""
        tasks = hook.get("background_tasks", [])
        self._tasks = {task["id"] for task in tasks if task.get("status") == "running"}
        self._background.replace(self._tasks)
        if self._tasks or not self.status.state:  # no report will end this turn
            self._end()
        elif not self._reported:
            self._cli.host.run_task(self._end_unless_reported())

    def on_failure(self, hook: Mapping[str, Any]) -> None:
        # The CLI does not wait for this hook, so it can trail the next prompt.
        if hook.get("prompt_id") == self._prompt_id:
            self._cli.turn_failed(hook.get("last_assistant_message") or str(hook.get("error")))

    def on_status(self, status: Status) -> None:
        active = status.state in ("working", "blocked")
        if status.task:
            (self._tasks.add if active else self._tasks.discard)(status.task)
            self._background.replace(self._tasks)
            return
        self.status = status
        self.show_dialog()
        if self._cli.started and not self.hooked:
            self._begin_without_hooks()
        if active:
            self._reported = True
        elif status.state == "clear" and self._last_words is None:
            pass  # It is exiting or suspended, and has not finished the turn.
        elif self._cli.busy and (self._reported or status.state == "done" or not self.hooked):
            self._come_to_rest()

    def on_output(self) -> None:
        """Beside a subagent in the background, only the screen tells of an Esc."""
        if self._cli.busy and self._tasks:
            shown = shows_interruption(self._cli.terminal.emulator.lines())
            self._old_interruption &= shown
            if shown and not self._old_interruption:
                self._cli.interrupted()

    def show_dialog(self) -> None:
        # In plan mode it asks about Canvas's own tools, and a hook answers at once.
        answered = self._cli.read_only and self.status.message.startswith("approve canvas ")
        if self.status.state != "blocked":
            self._cli.dialog_closed()
        elif not answered:
            self._cli.dialog_opened(self.status.message or "shows a dialog")

    def _come_to_rest(self) -> None:
        if self.status.state == "error":
            self._cli.turn_failed(self.status.message or "the model's API failed")
        elif self.status.state == "idle" and self._last_words is None:
            self._cli.interrupted()
        elif self.hooked:
            self._end()
        else:
            self._cli.host.run_task(self._end_without_hooks())

    def _end(self) -> None:
        words, self._last_words = self._last_words, None
        self._background.end_turn(words or "")
        self.show_dialog()

    async def _end_unless_reported(self) -> None:
        if not await self._cli.until(
            lambda: self._reported or not self._cli.busy, _REPORT_PATIENCE
        ):
            self._end()

    def _begin_without_hooks(self) -> None:
        sent = self._cli.under_way
        signs = ("working", "done", "error") if sent else ("working",)
        if self._cli.busy or self.status.state not in signs or (sent and sent.kind == "slash"):
            return
        self.begin("", sent.id if sent else None)
        if sent and self.typed_context:
            self._cli.host.emit(Informed(self.typed_context.upto))

    async def _end_without_hooks(self) -> None:
        await asyncio.sleep(_TRANSCRIPT_FLUSH)
        config = config_folder(self._cli.launch)
        if session := records.session_of(config, self._cli.terminal.pid):
            self._cli.remember(session)
            self._last_words = await asyncio.to_thread(records.last_words, config, session)
        self._end()
