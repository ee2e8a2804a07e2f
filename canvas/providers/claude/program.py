"""Claude Code: woken through its inbox, and followed through its hooks and status reports."""

import asyncio
import os
import re
from collections.abc import Mapping
from typing import Any

from canvas.base.errors import CanvasError
from canvas.protocol.program import Delivery
from canvas.providers.agent_cli import AgentCli, paste
from canvas.providers.claude import screen
from canvas.providers.claude.inbox import WRAPPER, Inbox, number_of, wrap
from canvas.providers.claude.launch import OUR_TOOLS, command_line, setting_sources, setting_values
from canvas.providers.claude.tools import ToolCalls
from canvas.providers.claude.turns import Turns
from canvas.providers.interface import Host, Launch
from canvas.providers.status_report import STATUS_OSC, parse_status

# Timers, in seconds.
_TOOL_BATCH = 0.025
"""The CLI adds newly listed tools on a timer of 16 ms. A prompt that beats it goes without them."""
_HOOK_PATIENCE = 2
"""If the start hook has not run by then, while all else is ready, hooks are turned off."""
_ESC_PATIENCE = 2
"""Long enough for a second Esc not to count as a double one, which rewinds."""

_NO_DAEMON = {"CLAUDE_CODE_DISABLE_AGENT_VIEW": "1"}
"""Its agent view moves sessions to one shared daemon, where all would bear one agent's token."""

_NOT_TYPED = ("<task-notification>", "<agent-message", "<teammate-message", f"<{WRAPPER}")
_COMMAND = re.compile(r"\s*(!|/[^\s/]*(\s|$))")
_MENTION = re.compile(r"(?<![\w\\])@")


class Claude(AgentCli):
    executable = "claude"
    install = "npm install -g @anthropic-ai/claude-code"
    tested_version = "2.1.358"
    delivery_path = "its inbox socket; guarded typing for your prompts and in bypass mode"
    context_limit = 9_500

    def __init__(self, launch: Launch, host: Host) -> None:
        super().__init__(launch, host)
        self._inbox = Inbox(launch.scratch, self._on_session)
        self._settings = setting_sources(launch)
        self._calls = ToolCalls()
        self._turns = Turns(self)
        self._tools_listed = self._bypassing = False
        self._posted = 0
        """The number of the last message to the inbox."""
        self._by_inbox: Delivery | None = None
        self._withdrawn: set[int] = set()
        self._stirred = False
        """Whether it has reacted in any way since that message."""

    async def start(self) -> None:
        argv = command_line(self.launch, self._inbox.start_hook, self._resumable())
        terminal = self.open_terminal(argv, {**self.environment(), **_NO_DAEMON})
        terminal.on_osc.append(self._on_osc)
        terminal.on_output.append(self._on_output)
        self.host.run_task(self._become_ready())

    async def interrupt(self) -> None:
        # An Esc may be spent on something else first: a list of completions, or vim's insert mode.
        for _ in range(3):
            if not self.busy:
                return
            kitty = self.terminal.emulator.modes.kitty_flags
            self.terminal.write(b"\x1b[27u" if kitty else b"\x1b")
            if await self.until(lambda: not self.busy, _ESC_PATIENCE):
                return

    async def close(self) -> None:
        self._inbox.close()

    def on_tools_listed(self) -> None:
        self._tools_listed = True
        self.changed()

    async def is_subagent(self, tool: str, meta: Mapping[str, Any]) -> bool:
        return meta.get("claudecode/toolUseId") in self._calls.by_subagents

    # Starting and resuming

    def _resumable(self) -> str | None:
        """Memory is a session id. Until a turn has ended, the path of its transcript follows.

        If that was never written there is nothing to lose, and resuming would fail for ever.
        """
        session, _, transcript = (self.memory or "").partition(" ")
        return session if session and (not transcript or os.path.exists(transcript)) else None

    def _note_session(self, event: Mapping[str, Any], saved: bool) -> None:
        session = event["session_id"]
        if saved or self.memory != session:
            self.remember(session if saved else f"{session} {event['transcript_path']}")

    def _on_session(self, event: dict[str, Any]) -> None:
        self._turns.hooked = True
        if event.get("source") in ("resume", "clear"):
            self._note_session(event, saved=False)
        self.changed()

    async def _become_ready(self) -> None:
        await self.until(lambda: self._tools_listed)
        await self.until(lambda: self._turns.status.state == "idle" or self._shows_input())
        await self.until(lambda: self._turns.hooked, _HOOK_PATIENCE)
        try:
            await self._inbox.round_trip()
            await asyncio.sleep(_TOOL_BATCH)
            await self._inbox.round_trip()
        except OSError:
            await asyncio.sleep(self.settling)
        self.ready()
        self._turns.show_dialog()

    def _shows_input(self) -> bool:
        return screen.input_row(self.terminal.emulator.lines()) is not None

    # Delivery

    async def send(self, delivery: Delivery) -> bool:
        self._by_inbox = None
        hooked = self._turns.hooked
        self._turns.typed_context = None if hooked else await self.host.context(self.context_limit)
        # The inbox would present the person's own words as a peer's.
        if delivery.kind == "prompt" or not self._inbox_is_open():
            return False
        self._posted += 1
        self._by_inbox, self._stirred = delivery, False
        try:
            await self._inbox.post(wrap(delivery.text, delivery.sender, self._posted), self._posted)
        except OSError:
            self._by_inbox = None
            raise
        return True

    def _inbox_is_open(self) -> bool:
        chosen = setting_values(self._settings, "crossSessionInbound")
        if closed := next((value for value in chosen if value in ("hold", "refuse")), None):
            raise CanvasError(
                f"{self.launch.name} takes no messages: crossSessionInbound is set to {closed} "
                "in Claude Code's settings"
            )
        # In bypass mode the inbox asks about every message, unless the person has chosen otherwise.
        bypassing = self._bypassing or screen.shows_bypass_mode(self.terminal.emulator.lines())
        return bool(self._inbox.path) and ("accept" in chosen or not bypassing)

    def withdraw(self, delivery: Delivery) -> bool:
        # If it has stirred, the message may be queued, or the person may have turned it down.
        if self._stirred:
            return False
        self._withdrawn.add(self._posted)
        self._by_inbox = None
        return True

    def occupied(self) -> bool:
        # The inbox waits behind some views, such as /config, of which only the screen tells.
        behind_a_view = self.under_way is not None and not self._shows_input()
        return behind_a_view or self._turns.working

    def prompt_is_empty(self) -> bool:
        return screen.input_is_empty(self.terminal.emulator)

    def keystrokes(self, delivery: Delivery) -> bytes:
        """The closing space keeps a completion, or a backslash, from taking the Enter."""
        text = delivery.text
        if delivery.kind == "slash":
            return paste(f"{text} ") + b"\r"
        if delivery.kind == "message":
            text = _MENTION.sub(r"\\@", text)  # it would attach the file, with no dialog
        if self._turns.typed_context:
            text = _MENTION.sub(r"\\@", self._turns.typed_context.text) + f"\n\n{text}"
        keys = paste(f"\\{text} " if _COMMAND.match(text) else f"{text} ")
        if delivery.kind == "message":
            # The model is told not to act on a long paste unless words outside it say so.
            keys += paste(" (Canvas delivered this message for its sender. Handle it.)")
        return keys + b"\r"

    # Hooks

    async def on_hook(self, payload: dict[str, Any], headers: Mapping[str, str]) -> dict[str, Any]:
        self._turns.hooked = True
        event = payload.get("hook_event_name")
        own = "agent_id" not in payload
        if (mode := payload.get("permission_mode")) and own:
            self.mode_changed(mode == "plan")
            # Entered from bypass mode, plan mode still counts as that for the inbox.
            self._bypassing = mode == "bypassPermissions" or (self._bypassing and mode == "plan")
        if own and event in ("PreToolUse", "PostToolUse", "Stop"):
            self._turns.on_work(payload.get("prompt_id"))
        output: dict[str, Any] = {}
        match event:
            case "UserPromptSubmit" if number_of(payload["prompt"]) in self._withdrawn:
                hidden = {"hookEventName": event, "suppressOriginalPrompt": True}
                reason = "Canvas has withdrawn this message."
                return {"decision": "block", "reason": reason, "hookSpecificOutput": hidden}
            case "UserPromptSubmit" if own:
                self._note_session(payload, saved=False)
                self._on_prompt(payload)
                if context := await self.take_context():
                    output = {"additionalContext": context}
            case "PreToolUse":
                output = self._calls.before(payload)
            case "PermissionRequest" if mode == "plan":  # it ignores allow rules
                if payload["tool_name"].startswith(OUR_TOOLS):
                    output = {"decision": {"behavior": "allow"}}
            case "PostToolUse" | "PostToolUseFailure":
                if used := self._calls.after(payload):
                    self.host.emit(used)
            case "PreCompact":
                self._turns.begin("/compact")
            case "Stop" if own:
                self._note_session(payload, saved=True)
                self._turns.on_stop(payload)
            case "StopFailure" if own:
                self._turns.on_failure(payload)
        return {"hookSpecificOutput": {"hookEventName": event, **output}} if output else {}

    def _on_prompt(self, hook: Mapping[str, Any]) -> None:
        number = number_of(hook["prompt"])
        typed = not hook["prompt"].startswith(_NOT_TYPED)
        sent = self.under_way
        # What Canvas types goes into an empty box in one write, so it is the next typed prompt.
        confirms = number == self._posted if sent is self._by_inbox else typed
        delivery = sent.id if sent and confirms else None
        self._turns.on_prompt(hook, delivery, by_itself=not typed and number is None)

    # The terminal

    def _on_osc(self, code: int, report: str) -> None:
        if code == STATUS_OSC and (status := parse_status(report)).state:
            self._stirred = True
            self._turns.on_status(status)

    def _on_output(self) -> None:
        if self.started:
            self._turns.on_output()
        elif not self.dialog and screen.shows_question(self.terminal.emulator.lines()):
            self.dialog_opened("asks a question before it starts")
