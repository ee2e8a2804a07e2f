"""Follows opencode's turns and dialogs from what its server plugin reports."""

from dataclasses import dataclass, field
from typing import Any

from canvas.base.text import one_line
from canvas.protocol.program import ToolUsed
from canvas.providers.agent_cli_state import CliState
from canvas.providers.background import BackgroundWork
from canvas.providers.patches import patched_files

Message = dict[str, Any]

WRAP_UP = 10
"""Seconds. A failed turn that said "idle" early, and has not said it again by then, is over."""

_STOPPED = "MessageAbortedError"


@dataclass
class Step:
    """One answer of the model. A turn ends as its last step did."""

    id: str = ""
    open: bool = False
    said: dict[str, str] = field(default_factory=dict)
    error: Message | None = None


class Turns:
    def __init__(self, cli: CliState) -> None:
        self._cli = cli
        self._background = BackgroundWork(cli)
        self.session = ""
        """The conversation of the running turn, or of the last one."""
        self.agent = ""
        """The opencode agent, such as `plan`, that runs it."""
        self.running: set[str] = set()
        """The conversations at work, also with no prompt: on a shell command, or /compact."""
        self._step = Step()
        self._subagents: set[str] = set()
        self._prompts: dict[str, Message] = {}
        self.dialogs: dict[str, Message] = {}
        """The event that opened each, by its id."""

    def prompted(self, prompt: Message) -> None:
        """A prompt is being stored. Some ask for no reply, so only "busy" starts a turn."""
        session = prompt["sessionID"]
        if prompt["subagent"]:
            self._subagents.add(session)
        else:
            self._prompts[session] = prompt

    def handle(self, event: Message) -> None:
        own = event.get("sessionID") == self.session
        match event:
            case {"type": "session.status", "sessionID": session, "status": {"type": "idle"}}:
                self._idle(session)
            case {"type": "session.status", "sessionID": session}:
                self._busy(session)
            case {"type": "message.updated", "info": {"role": "assistant"} as info} if own:
                self._step_updated(info)
            case {"type": "said", "id": part, "text": text} if own:
                self._step.said[part] = text
            case {"type": "session.error", "error": error} if own:
                self._step.error = error
            case {"type": "used", "tool": tool, "input": arguments}:
                self._used(tool, arguments)
            case {"type": "permission.asked" | "question.asked", "id": request}:
                self.dialogs[request] = event
                self._show_dialog()
            case {"type": kind, "requestID": request}:
                # Unless the model goes on after it, a refusal is the person stopping the turn.
                if own and (kind == "question.rejected" or event.get("reply") == "reject"):
                    self._step.error = {"name": _STOPPED}
                self.dialogs.pop(request, None)
                self._show_dialog()

    def _busy(self, session: str) -> None:
        if session in self._subagents:
            self._background.add([session])
            return
        self.running.add(session)
        if session not in self._prompts or (self._cli.busy and session != self.session):
            return
        prompt = self._prompts.pop(session)
        if not self._cli.busy:
            self.session, self._step = session, Step()
        self.agent = prompt["agent"]
        self._cli.turn_started(prompt["text"], by_itself=prompt["byItself"])

    def _idle(self, session: str) -> None:
        self.dialogs = {k: v for k, v in self.dialogs.items() if v["sessionID"] != session}
        self.running.discard(session)
        if session != self.session:
            self._background.remove([session])
            self._prompts.pop(session, None)
        elif self._step.open:
            # After an error it says so twice, and drops a prompt that comes between the two.
            self._cli.host.run_task(self._finish_late(self._step))
        else:
            self._finish()
        self._show_dialog()

    async def _finish_late(self, step: Step) -> None:
        if not await self._cli.until(lambda: self._step is not step, WRAP_UP):
            self._finish()

    def _finish(self) -> None:
        step, self._step = self._step, Step()
        if not self._cli.busy:
            return
        if step.error is None:
            self._background.end_turn("\n".join(step.said.values()))
        elif step.error["name"] == _STOPPED:
            self._cli.interrupted()
        else:
            self._cli.turn_failed(step.error.get("data", {}).get("message") or step.error["name"])

    def _step_updated(self, info: Message) -> None:
        if info["id"] != self._step.id:
            if "completed" in info["time"]:
                return
            self._step = Step(info["id"])
        self._step.open = "completed" not in info["time"]
        self._step.error = info.get("error") or self._step.error

    def _show_dialog(self) -> None:
        match next(iter(self.dialogs.values()), None):
            case {"permission": permission, "patterns": patterns}:
                subject = one_line(" ".join([permission, *patterns]).removesuffix(" *"))
                self._cli.dialog_opened(f"asks for permission: {subject}")
            case None:
                self._cli.dialog_closed()
            case _:
                self._cli.dialog_opened("asks a question")

    def _used(self, tool: str, arguments: Message) -> None:
        match tool, arguments:
            case "bash", {"command": command}:
                self._cli.host.emit(ToolUsed(command=command))
            case "read", {"filePath": path}:
                self._cli.host.emit(ToolUsed(read=[path]))
            case "edit" | "write", {"filePath": path}:
                self._cli.host.emit(ToolUsed(edited=[path]))
            case "apply_patch", {"patchText": patch}:
                self._cli.host.emit(ToolUsed(edited=patched_files(patch)))
