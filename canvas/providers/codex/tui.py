"""What only Codex's terminal tells: its status reports, its own dialogs and its composer."""

import re

from canvas.protocol.program import Delivery
from canvas.providers.agent_cli import AgentCli, paste
from canvas.providers.interface import Host, Launch
from canvas.providers.status_report import STATUS_OSC, parse_status

OTHER_COPIES = "codex_tui"
"""Its tools for reading and messaging the person's other Codex sessions, in any project."""
OTHER_COPIES_REFUSAL = "Other sessions are out of reach on the canvas. Use the canvas tools."

_CARET = "› "
_COMMAND = re.compile(r"\s*[!/]")
_FIRST_CHOICE = re.compile(r"[›> ] 1\. (.*)")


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
            self.dialog_opened(self._dialogs[max(self._dialogs, key=lambda s: s != "screen")])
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
        """Codex does not report its sign-in screen, its offers at the start, or that of a plan."""
        reason = ""
        if not self.started and (choice := self._first_choice()):
            reason = "needs you to sign in" if "Sign in" in choice else "asks a question"
        elif self.read_only and not self.busy and "implement this plan" in self._first_choice():
            reason = "asks whether to implement its plan"
        self.note_dialog("screen", reason)

    def _first_choice(self) -> str:
        """A menu hides the cursor, which tells it from a numbered list in the conversation."""
        screen = self.terminal.emulator
        rows = reversed(screen.lines()) if screen.cursor.hidden else ()
        return next((match[1] for row in rows if (match := _FIRST_CHOICE.match(row))), "")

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
