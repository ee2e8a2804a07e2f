"""Follows Grok's turns from its hooks, which both modes have."""

import re
from typing import Any

from canvas.protocol.program import ToolUsed
from canvas.providers.agent_cli_state import CliState
from canvas.providers.background import BackgroundWork

Message = dict[str, Any]

HOOKS = (
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "Notification",
    "Stop",
    "StopFailure",
    "StopCancelled",
)
ASIDE = "<system-reminder>"
"""How Grok opens text that is not the person's."""

_SPAWNED = re.compile(r"^subagent_id: (\S+)", re.MULTILINE)


class Turns:
    def __init__(self, cli: CliState) -> None:
        self._cli = cli
        self.always_read_only = False
        self.background = BackgroundWork(cli)
        self.prompt = ""
        """The id of the prompt of the running turn, or of the last one."""
        self.session = ""
        """Its conversation, which after /new is not the one on screen."""
        self.last_words = ""
        self.failure = ""
        self.own_calls: set[str] = set()
        """The tools that the agent itself, and no subagent, is about to call."""
        self.spawned: set[str] = set()
        """This turn's running subagents. Its stop hook leaves out any that are still starting."""
        self._unheard: set[str] = set()
        """Background work that no wake has told the model of yet."""
        self._killed: set[str] = set()
        """What this turn has killed. Its stop hook may still list that, and no hook follows."""

    def begin(self, session: str, prompt: str, text: str, delivery: int | None = None) -> None:
        if self._cli.busy and session != self.session:
            return
        # The person's prompts and Canvas's have a UUID; Grok's own are named, as in `task-...`.
        by_itself = text.startswith(ASIDE) or len(prompt.partition("-")[0]) != 8
        self.session, self.prompt, self.last_words, self.failure = session, prompt, "", ""
        self.own_calls.clear()
        self.spawned.clear()
        self._killed.clear()
        if by_itself:
            self._unheard = {work for work in self._unheard if work not in text}
        else:
            self._unheard &= self.background.running
        if not self._cli.under_way:
            text = text.partition(ASIDE)[0].strip()
        self._cli.turn_started(text, delivery=delivery, by_itself=by_itself, key=prompt)

    def end(self, prompt: str, outcome: str) -> None:
        """The report of a cancelled turn can come after the next one has begun."""
        if prompt != self.prompt:
            return
        if self.failure or outcome not in ("end_turn", "cancelled"):
            self._cli.turn_failed(self.failure or outcome)
        elif outcome == "cancelled":
            self._cli.interrupted()
        else:
            self.background.end_turn(self.last_words, self._unheard - self._killed)

    def blocked(self, prompt: str, reason: str) -> None:
        """Grok calls such a turn cancelled, though nobody has interrupted it."""
        self.end(prompt, f"a hook blocked the prompt: {reason}")

    def mode_is(self, mode: str) -> None:
        self._cli.mode_changed(mode == "plan" or self.always_read_only)

    def note(self, hook: Message) -> None:
        """Take from a hook all but the start and the end of the turn."""
        own = hook["sessionId"] == self.session and not hook.get("subagentType")
        match hook:
            case {"hookEventName": "post_tool_use", "toolName": tool, "toolInput": arguments}:
                self._used(tool, arguments)
                if own:
                    self._note_background(hook.get("toolResult"))
            case {"hookEventName": "user_prompt_submit", "sessionId": subagent}:
                self.background.add(self._unheard & {subagent} - self._killed)
            case {"hookEventName": "pre_tool_use", "toolName": tool} if own:
                self.own_calls.add(tool)
                self.mode_is(hook["permissionMode"])
            case {"hookEventName": "stop", "reason": "end_turn"} if own:
                self.last_words = hook.get("lastAssistantMessage") or ""
                listed = {task["id"] for task in hook.get("backgroundTasks", ())}
                self.background.replace((listed | self.spawned) - self._killed)
            case {"hookEventName": "stop_failure"} if own:
                self.failure = hook.get("errorDetails") or hook["error"]
            case {"hookEventName": "stop_cancelled", "cancelledBy": "runtime"} if own:
                self.failure = f"Grok gave up the turn ({hook['reason']})"
            case {"notificationType": "task_complete", "message": message}:
                self.background.remove(message.split()[-1:])

    def _note_background(self, result: object) -> None:
        match result:
            case {"type": "Text", "text": str(text)}:
                self._unheard.update(_SPAWNED.findall(text))
            case {"type": "BackgroundTaskStarted", "task_id": str(work)}:
                self._unheard.add(work)
            case {"type": "KillTask", "Result": {"task_id": str(work)}}:
                self._killed.add(work)

    def _used(self, tool: str, arguments: object) -> None:
        match tool, arguments:
            case "run_terminal_command", {"command": str(command)}:
                self._cli.host.emit(ToolUsed(command=command))
            case "read_file", {"target_file": str(path)}:
                self._cli.host.emit(ToolUsed(read=[path]))
            case "search_replace" | "write", {"file_path": str(path)}:
                self._cli.host.emit(ToolUsed(edited=[path]))
