"""Decides when each pending question is put to the person, one at a time."""

import math
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from textual.timer import Timer

from canvas.app.desk import Desk
from canvas.app.keymap import label
from canvas.protocol.views import ApprovalView
from canvas.terminal.input import Key, Paste

if TYPE_CHECKING:
    from canvas.app.screens.approval import Approval

TYPING_PAUSE = 1.0
"""Seconds without a key after which the person is taken to have stopped typing."""
THINKING_PAUSE = 5.0
"""Seconds without a key for which they may only be thinking, with their eyes off the screen."""
GUARD = 0.5
"""Seconds for which a new dialog takes no key and no click."""

Cause = Literal["pause", "asked for", "next in line"]
"""Why a dialog opened. Only at a pause does it come as a surprise."""


def _terms(approval: ApprovalView) -> object:
    return approval.id, approval.text, approval.partner, approval.budget, bool(approval.choices)


class Questions:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._dialog: Approval | None = None
        self._cause: Cause = "pause"
        self._passed: set[int] = set()
        """Put off until the person asks for them, or decided and not yet gone."""
        self._drafts: dict[int, str] = {}
        self._timer: Timer | None = None
        self._worked_at = -math.inf
        """When the last key came that was not for a dialog."""

    def changed(self) -> None:
        """The pending questions are not what they were."""
        pending = {approval.id: _terms(approval) for approval in self._desk.approvals}
        self._passed.intersection_update(pending)
        self._drafts = {key: text for key, text in self._drafts.items() if key in pending}
        # If its terms have changed it comes again: nobody allows something else than they saw.
        if self._dialog and _terms(self._dialog.approval) not in pending.values():
            self._close()
        if self._dialog:
            self._dialog.count(len(pending) - 1)
        else:
            self._show_at_pause()

    def show_next(self) -> bool:
        """Show the oldest question now, with the keyboard. False if none waits."""
        if not self.take_up() and not self._dialog and self._desk.approvals:
            self._passed.clear()
            self._show(self._desk.approvals[0], "asked for")
        return self._dialog is not None

    def take_up(self) -> bool:
        """The person turns to the dialog on show. False if there is none."""
        if not (dialog := self.on_show()):
            return False
        self._cause = "asked for"
        if dialog.armed:
            dialog.listen()
        return True

    def intercept(self, typed: Key | Paste) -> bool:
        """Whether this key must go where it would have gone with no dialog."""
        dialog = self.on_show()
        if dialog and self._is_for(dialog, typed):
            return False
        self._worked_at = time.monotonic()
        if dialog:
            self._cause = "pause"
            self._stand_by(dialog)
        return dialog is not None

    def _is_for(self, dialog: "Approval", typed: Key | Paste) -> bool:
        if dialog.listening:
            return True
        if self._cause == "pause":
            is_escape = isinstance(typed, Key) and typed.name == "escape"
            return is_escape and dialog.armed and time.monotonic() > self._worked_at + TYPING_PAUSE
        # An eager answer, or the second Enter of a hasty one, belongs in nobody's panel.
        is_text = isinstance(typed, Paste) or typed.character is not None
        return not (self._cause == "next in line" and is_text and not dialog.field)

    def on_show(self) -> "Approval | None":
        """The dialog, unless something has opened over it."""
        return self._dialog if self._dialog is self._desk.app.screen else None

    def _stand_by(self, dialog: "Approval") -> None:
        keys = next(keys for name, keys, _ in self._desk.bindings() if name == "next")
        dialog.stand_by(label(keys[0]) if keys else "A click")

    def _waiting(self) -> list[ApprovalView]:
        return [each for each in self._desk.approvals if each.id not in self._passed]

    def _after(self, seconds: float, name: str, then: Callable[[], None]) -> None:
        if self._timer:
            self._timer.stop()
        self._timer = self._desk.app.set_timer(seconds, then, name=name)

    def _show_at_pause(self) -> None:
        if self._dialog or not (waiting := self._waiting()):
            return
        if (wait := self._desk.last_key_at + TYPING_PAUSE - time.monotonic()) > 0:
            self._after(wait, "typing pause", self._show_at_pause)
        else:
            self._show(waiting[0], "pause")

    def _show(self, approval: ApprovalView, cause: Cause) -> None:
        from canvas.app.screens.approval import Approval

        self._cause = cause
        self._dialog = dialog = Approval(self._desk, approval, self._left)
        dialog.count(len(self._desk.approvals) - 1)
        if dialog.field:
            dialog.field.put(self._drafts.get(approval.id, ""))
        self._desk.app.push_screen(dialog)
        dialog.call_after_refresh(self._drawn, dialog)

    def _drawn(self, dialog: "Approval") -> None:
        """The guard runs from when the person can see the dialog, however busy the machine."""
        if dialog is self._dialog:
            self._after(GUARD, "dialog guard", lambda: self._arm(dialog))

    def _arm(self, dialog: "Approval") -> None:
        """A dialog that came as a surprise leaves the keyboard to someone who may yet type on."""
        if dialog is not self._dialog or dialog.listening:
            return
        dialog.arm()
        wait = self._worked_at + THINKING_PAUSE - time.monotonic()
        if self._cause == "pause" and wait > 0:
            self._stand_by(dialog)
            self._after(wait, "thinking pause", lambda: self._arm(dialog))
        else:
            dialog.listen()

    def _close(self) -> None:
        if dialog := self._dialog:
            self._dialog = None
            self._drafts[dialog.approval.id] = dialog.field.text if dialog.field else ""
            dialog.close()

    def _left(self, dialog: "Approval", decided: bool) -> None:
        """The person decided, which brings up the next question, or put them all off."""
        if dialog is not self._dialog:
            return
        self._close()
        self._passed.add(dialog.approval.id)
        if not decided:
            self._passed.update(each.id for each in self._desk.approvals)
        elif waiting := self._waiting():
            self._show(waiting[0], "next in line")
