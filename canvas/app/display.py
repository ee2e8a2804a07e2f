"""Decides what to paint and when, and puts the outer terminal's real cursor in its place."""

import asyncio
from collections.abc import Callable, Iterable
from typing import NamedTuple

from canvas.app import outer
from canvas.app.internals import PaintedApp
from canvas.app.painter import Painter
from canvas.app.pens import Pens
from canvas.app.workspace import Workspace
from widgets.rows import Placed

_BLOCK = 2


class _Cursor(NamedTuple):
    x: int
    y: int
    shape: int


class Display:
    """A frame paints its own rows. Any other change paints all that differ from the screen."""

    def __init__(
        self,
        app: PaintedApp,
        workspace: Workspace,
        pens: Pens,
        status: Callable[[], Iterable[Placed]],
        scrolling: Callable[[], bool],
    ) -> None:
        self._scrolling = scrolling
        self._app, self._workspace, self._status = app, workspace, status
        self.outer_focus = True
        self._stale = False
        self._pending: list[str] = []
        self._shapes: object = None
        self._cursor: _Cursor | None = None
        self._title = ""
        self.painter = Painter(pens)

    @property
    def typing(self) -> bool:
        """Whether keys go to the focused terminal."""
        stack = self._app.screen_stack
        return len(stack) == 1 and stack[0].focused is None

    def refresh(self) -> None:
        """Paint once the loop has nothing more urgent."""
        if not self._stale:
            self._stale = True
            asyncio.get_running_loop().call_soon(self.flush)

    def start_over(self) -> None:
        self.painter.forget()
        self._cursor, self._title = None, ""
        self.refresh()

    def paint(self, rows: Iterable[Placed]) -> None:
        if not self._stale:
            self._pending += self.painter.paint(rows)

    def entitle(self, title: str) -> None:
        if title != self._title:
            self._title = title
            self._pending.append(outer.title(title))

    def flush(self, composited: str = "") -> None:
        if not self._app.is_running:
            return
        if self._stale:
            self._stale = False
            self._paint_all()
        output, self._pending = self._pending, []
        if composited:
            output.insert(0, self.painter.pens.match(composited))
        cursor = self._place_cursor()
        if not output and cursor == self._cursor:
            return
        # Without synchronised output, a visible cursor would be seen to sweep over the rows.
        sweeps = len(output) > 1 or bool(composited)
        before = "\x1b[?2026h\x1b[?25l" if sweeps else "" if cursor else "\x1b[?25l"
        if cursor:
            after = f"\x1b[{cursor.y + 1};{cursor.x + 1}H"
            if not self._cursor or cursor.shape != self._cursor.shape:
                after += f"\x1b[{cursor.shape} q"
            if sweeps or not self._cursor:
                after += "\x1b[?25h"
        else:  # Input methods open their window at the cursor, even a hidden one.
            x, y = self._app.cursor_position
            after = f"\x1b[{y + 1};{x + 1}H"
        self._cursor = cursor
        after += "\x1b[?2026l" if sweeps else ""
        self._app.terminal.write(f"{before}{''.join(output)}\x1b[0m{after}")

    def _paint_all(self) -> None:
        workspace, typing = self._workspace, self.typing
        if not workspace.area:
            return
        shapes = (workspace.area, workspace.plan.panels, workspace.plan.roster)
        if shapes != self._shapes:
            self._shapes = shapes
            self.painter.forget()
        self._pending += self.painter.paint(workspace.rows(typing))
        self._pending += self.painter.paint(self._status())
        focus = workspace.arrangement.focus if typing and self.outer_focus else None
        workspace.panels.show(list(workspace.plan.panels), focus, workspace.resizing)

    def _place_cursor(self) -> _Cursor | None:
        panel = self._workspace.focused
        if not (panel and self.typing and self._workspace.plan.panels):
            return None
        if self._scrolling():
            cursor = _Cursor(*panel.caret_on_screen(), _BLOCK)
        elif place := panel.terminal.cursor_on_show():
            x, y = panel.terminal_region.offset + place
            cursor = _Cursor(x, y, panel.terminal.cursor_shape)
        else:
            return None
        return None if self.painter.covers(cursor.x, cursor.y) else cursor
