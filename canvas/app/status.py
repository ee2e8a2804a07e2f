"""What the status line says, and what a click on each part of it does."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from textual.geometry import Region

from canvas.base.text import counted, one_line
from widgets.rows import Placed, Row, text_of
from widgets.status_line import Hint, status_row

if TYPE_CHECKING:
    from canvas.app.window import Window


class Status:
    def __init__(self, window: "Window") -> None:
        self.region = Region()
        self._window = window
        self._flash = ""
        self._text = ""
        self._actions: dict[str, str] = {}

    def flash(self, text: str) -> None:
        """Say something until the next key or click."""
        if text != self._flash:
            self._flash = text
            self._window.painting.refresh()

    def action_at(self, x: int) -> str | None:
        for words, action in self._actions.items():
            if 0 <= (start := self._text.find(words)) <= x < start + len(words):
                return action
        return None

    def rows(self) -> Iterator[Placed]:
        self._actions = {}
        look = self._window.workspace.look
        row = status_row(
            self._lead(), self._hints(), self._alerts(), self._place(), self.region.width, look
        )
        self._text = text_of(row)
        yield self.region.x, self.region.y, row

    def _lead(self) -> Row:
        scrolling, look = self._window.scrolling, self._window.workspace.look
        lead: Row = []
        if scrolling.on and scrolling.prompt is not None:
            typed = scrolling.prompt[-self.region.width // 2 :]
            return [(" find ", f"7;{look.key}"), (f" {typed}", ""), ("▏", look.accent)]
        if scrolling.on:
            lead = [(" scroll ", f"7;{look.key}")]
            if scrolling.outcome:
                lead.append((f" {one_line(scrolling.outcome, 66)}", look.warning))
        return [*lead, (" " * bool(lead) + self._flash, "1")] if self._flash else lead

    def _hints(self) -> list[Hint]:
        window = self._window
        if window.screen is not window.home:
            return []
        if window.scrolling.on and window.painting.typing:
            return window.scrolling.hints
        count = min(len(window.workspace.panels), 9)
        meanings = [("bar", "command bar"), ("palette", "palette"), ("next", "who needs you")]
        if not window.painting.typing:
            meanings[:2] = [("bar", "back to panel"), ("palette_outside", "palette")][not count :]
        hints = []
        for action, words in meanings:
            for hint in window.keymap.hints((action, words)):
                self._actions[" ".join(hint)] = action
                hints.append(hint)
        if not window.painting.typing:
            return [*hints, ("Tab", "complete"), ("↑", "history"), ("PageUp", "scroll")]
        if count > 1 and (first := window.keymap.hints(("panel_1", "panel"))):
            hints.append((f"{first[0][0]}…{count}", "panel"))
        return hints + window.keymap.hints(("scroll", "scroll"))

    def _alerts(self) -> list[str]:
        board = self._window.board
        alerts = ["hub lost, reconnecting"] if self._window.hub.lost else []
        if board.project.halted:
            alerts.append("halted until :resume")
        if calling := board.calling():
            away = sum(agent.project != board.project.id for agent in calling)
            words = f"! {len(calling)} need{'s' * (len(calling) == 1)} you"
            alerts.append(f"{words}, {away} elsewhere" if away else words)
            self._actions[alerts[-1]] = "next"
        if count := len(board.approvals):
            alerts.append(f"? {counted(count, 'question')}")
            self._actions[alerts[-1]] = "next"
        return alerts

    def _place(self) -> str:
        workspace = self._window.workspace
        words = [one_line(self._window.board.project.name, 30)]
        if workspace.arrangement.zoom:
            words.append("zoomed")
            self._actions["· zoomed"] = "zoom"
        elif len(workspace.panels) > 1:
            words.append(workspace.arrangement.name)
            self._actions[f"· {words[-1]}"] = "layout"
        hidden = len(workspace.panels) - len(workspace.plan.panels)
        if hidden and not workspace.plan.roster:
            words.append(f"{hidden} more")
        return " · ".join(words)
