"""What only Codex's terminal tells: its status reports, its own dialogs and its composer."""

import re

from canvas.protocol.program import Delivery
from canvas.providers.agent_cli import AgentCli, paste
from canvas.providers.claude_screen import STATUS_OSC, parse_status
from canvas.providers.interface import Host, Launch

OTHER_COPIES = "codex_tui"
"""Its tools for reading and messaging the person's other Codex sessions, in any project."""
OTHER_COPIES_REFUSAL = "Other sessions are out of reach on the canvas. Use the canvas tools."

_CARET = "› "
_COMMAND = re.compile(r"\s*[!/]")
_SIGN_IN = "1. Sign in with ChatGPT"
_PLAN_OFFER = "1. Yes, implement this plan"


class CodexTui(AgentCli):
    def __init__(self, launch: Launch, host: Host) -> None:
        super().__init__(launch, host)
        self.status = ""
        """The state in its last status report, if it makes any."""
        self._dialogs: dict[str, str] = {}

    def watch_terminal(self) -> None:
        self.terminal.on_osc.append(self._on_osc)
        self.terminal.on_output.append(self._look_for_dialogs)

    def note_dialog(self, source: str, reason: str, quietly: bool = False) -> None:
        """Each source, such as a thread, may have one open. No reason means that it has closed."""
        if reason == self._dialogs.get(source, ""):
            return
        if reason:
            self._dialogs[source] = reason
        else:
            del self._dialogs[source]
        if not quietly:
            self.show_dialogs()

    def show_dialogs(self) -> None:
        if self._dialogs:
            self.dialog_opened(next(iter(self._dialogs.values())))
        else:
            self.dialog_closed()

    def on_status(self, state: str) -> None:
        """A status report about the conversation."""

    def _on_osc(self, code: int, report: str) -> None:
        if code != STATUS_OSC or not (status := parse_status(report)).state:
            return
        if status.task:
            about = "whether you trust this folder" if "trust" in status.task else "a question"
            self.note_dialog(status.task, f"asks {about}" if status.state == "blocked" else "")
        else:
            self.status = status.state
            self.on_status(status.state)

    def _look_for_dialogs(self, *_: object) -> None:
        """Codex reports neither of these two."""
        if not self.started:
            self.note_dialog("login", "needs you to sign in" if self._offers(_SIGN_IN) else "")
        elif self.read_only or "plan" in self._dialogs:
            offered = not self.busy and self._offers(_PLAN_OFFER)
            self.note_dialog("plan", "asks whether to implement its plan" if offered else "")

    def _offers(self, choice: str) -> bool:
        """A menu hides the cursor, which tells it from the same words in the conversation."""
        screen = self.terminal.emulator
        return screen.cursor.hidden and any(choice in row for row in screen.lines())

    def prompt_is_empty(self) -> bool:
        """An empty composer shows a dim placeholder, with the cursor at its start."""
        screen = self.terminal.emulator
        cursor = screen.cursor
        if self.status in ("working", "blocked") or cursor.hidden or cursor.x != len(_CARET):
            return False
        runs = [(text, style) for text, style in screen.row(cursor.y) if text.strip()]
        return (
            screen.lines()[cursor.y].startswith(_CARET)
            and len(runs) > 1
            and all(style.split(";")[0] == "2" for _, style in runs[1:])
        )

    def keystrokes(self, delivery: Delivery) -> bytes:
        """The closing space keeps a completion from taking the Enter."""
        text = delivery.text
        if delivery.kind != "slash" and _COMMAND.match(text):
            text = f"Prompt: {text}"
        return paste(f"{text} ") + b"\r"
