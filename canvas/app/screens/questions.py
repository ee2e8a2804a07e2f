"""Decides when each pending question is put to the person, one at a time."""

import time
from typing import TYPE_CHECKING, Literal

from textual.timer import Timer

from canvas.app.desk import Desk
from canvas.protocol.views import ApprovalView

if TYPE_CHECKING:
    from canvas.app.screens.approval import Approval

TYPING_PAUSE = 1.0
"""Seconds without a key after which the person is taken to have stopped typing."""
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
        """Show the oldest question now. False if none waits."""
        if not self._dialog and self._desk.approvals:
            self._passed.clear()
            self._show(self._desk.approvals[0], "asked for")
        return self._dialog is not None

    def intercept(self, raw_is_typing: bool) -> bool:
        """Whether this key must go where it would have gone with no dialog."""
        dialog = self._dialog
        if not dialog or dialog.armed or dialog is not self._desk.app.screen:
            return False
        # An eager answer, or the second Enter of a hasty one, belongs in nobody's panel.
        back_at_work = self._cause == "next in line" and raw_is_typing and not dialog.field
        if self._cause != "pause" and not back_at_work:
            return False
        self._cause = "pause"
        dialog.stand_by()
        self._after(TYPING_PAUSE, "typing pause", arm=True)
        return True

    def _waiting(self) -> list[ApprovalView]:
        return [each for each in self._desk.approvals if each.id not in self._passed]

    def _after(self, seconds: float, name: str, arm: bool = False) -> None:
        if self._timer:
            self._timer.stop()
        then = self._dialog.arm if arm and self._dialog else self._show_at_pause
        self._timer = self._desk.app.set_timer(seconds, then, name=name)

    def _show_at_pause(self) -> None:
        if self._dialog or not (waiting := self._waiting()):
            return
        if (wait := self._desk.last_key_at + TYPING_PAUSE - time.monotonic()) > 0:
            self._after(wait, "typing pause")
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
            typing = self._desk.last_key_at + TYPING_PAUSE if self._cause == "pause" else 0
            self._after(max(GUARD, typing - time.monotonic()), "dialog guard", arm=True)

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
