"""The mouse over the panels and the roster."""

import time
from collections.abc import Callable
from functools import partial

from textual.geometry import Region

from canvas.app.connection import Connection
from canvas.app.layout import Divider
from canvas.app.workspace import Workspace
from canvas.protocol import screen
from canvas.terminal.input import Mouse
from widgets.caret import words
from widgets.panel import Panel
from widgets.scrollback import Place, Scrollback

SHIFT, ALT, CTRL, MOTION, WHEEL = 4, 8, 16, 32, 64
_BUTTON = 0b10000011
_WHEEL_LINES = 3
_DOUBLE_CLICK = 0.4


class Pointer:
    """A press decides what a drag is for, and that gets every event up to the release."""

    def __init__(
        self,
        workspace: Workspace,
        hub: Connection,
        go_to: Callable[[int], None],
        copy: Callable[[int, Scrollback], None],
    ) -> None:
        self._workspace, self._hub, self._go_to, self._copy = workspace, hub, go_to, copy
        self._drag: Callable[[Mouse], None] | None = None
        self._clicks = 0
        self._last_click = (0.0, 0, 0)

    @property
    def dragging(self) -> bool:
        return self._drag is not None

    def take(self, mouse: Mouse) -> None:
        moving = bool(mouse.code & MOTION)
        if mouse.code & WHEEL:
            self._wheel(mouse)
        elif drag := self._drag:
            # A release outside the terminal shows only as motion with no button held.
            if mouse.release or (moving and mouse.code & _BUTTON == 3):
                self._drag = None
                mouse = Mouse(mouse.code if mouse.release else 0, mouse.x, mouse.y, True)
            drag(mouse)
        elif moving:
            agent = self._workspace.agent_at(mouse.x, mouse.y)
            if agent is not None and self._is_for_program(self._workspace.panels[agent], mouse):
                self._pass_on(agent, self._workspace.panels[agent], mouse)
        elif not mouse.release:
            self._press(mouse)

    def _is_for_program(self, panel: Panel, mouse: Mouse) -> bool:
        return (
            panel.terminal.wants_mouse
            and panel.terminal.scroll is None
            and not mouse.code & SHIFT
            and panel.terminal_region.contains(mouse.x, mouse.y)
        )

    def _pass_on(self, agent: int, panel: Panel, mouse: Mouse) -> None:
        line, x = _place(panel.terminal, panel.terminal_region, mouse)
        y = line - panel.terminal.top
        self._hub.send(screen.Mouse(agent, mouse.code, x, y, mouse.release))

    def _wheel(self, mouse: Mouse) -> None:
        workspace = self._workspace
        lines = (-_WHEEL_LINES, _WHEEL_LINES, 0, 0)[mouse.code & 3]
        agent = workspace.agent_at(mouse.x, mouse.y)
        if agent is None:
            workspace.roster.scroll_by(lines)
        elif self._is_for_program(panel := workspace.panels[agent], mouse):
            return self._pass_on(agent, panel, mouse)
        elif not panel.transcript_region.contains(mouse.x, mouse.y):
            if panel.terminal.alternate:  # It has no history: terminals send arrow keys instead.
                arrow = b"\x1b[A" if lines < 0 else b"\x1b[B"
                return self._hub.send(screen.Keys(agent, arrow * abs(lines)))
            panel.terminal.scroll_to(panel.terminal.first + lines)
        elif panel.expanded:
            panel.transcript.scroll_to(panel.transcript.first + lines)
        elif lines < 0:
            self._toggle_transcript(panel)
        return workspace.changed()

    def _press(self, mouse: Mouse) -> None:
        workspace, x, y = self._workspace, mouse.x, mouse.y
        when, *where = self._last_click
        again = where == [x, y] and time.monotonic() - when < _DOUBLE_CLICK
        self._clicks = self._clicks % 3 + 1 if again else 1
        self._last_click = (time.monotonic(), x, y)

        if (agent := workspace.agent_at(x, y)) is None:
            if (listed := workspace.roster.agent_at(y)) is not None:
                self._go_to(listed)
            return
        panel = workspace.panels[agent]
        link = next((to for region, to in panel.links if region.contains(x, y)), None)
        divider = next((d for d in workspace.plan.dividers if d.handle.contains(x, y)), None)
        if link is not None:
            self._go_to(link)
        elif divider:
            self._drag = partial(self._resize, divider, mouse)
        elif self._is_for_program(panel, mouse) and not mouse.code & ALT:
            # A click that only moves the focus must not also press something in the program.
            if panel is workspace.focused:
                self._drag = partial(self._pass_on, agent, panel)
                self._drag(mouse)
            self._go_to(agent)
        elif mouse.code & _BUTTON == 0:
            self._go_to(agent)
            self._press_in(agent, panel, mouse)

    def _press_in(self, agent: int, panel: Panel, mouse: Mouse) -> None:
        transcript = panel.transcript_region
        in_transcript = transcript.contains(mouse.x, mouse.y)
        if mouse.y == panel.region.y and self._clicks == 2:
            self._workspace.arrangement.zoom = not self._workspace.arrangement.zoom
            self._workspace.save()
        elif mouse.y == panel.region.y:
            self._drag = partial(self._carry, agent)
        elif panel.terminal_region.contains(mouse.x, mouse.y):
            self._start_selection(agent, panel, panel.terminal, panel.terminal_region, mouse)
        elif in_transcript and panel.expanded:
            self._start_selection(agent, panel, panel.transcript, transcript, mouse)
        elif in_transcript or (transcript.height and mouse.y == transcript.y - 1):
            self._toggle_transcript(panel)

    def _toggle_transcript(self, panel: Panel) -> None:
        panel.toggle_transcript()
        self._workspace.arrange()

    def _resize(self, divider: Divider, start: Mouse, mouse: Mouse) -> None:
        workspace = self._workspace
        cells = mouse.x - start.x if divider.upright else mouse.y - start.y
        workspace.arrangement.shares[divider.key] = divider.moved(cells)
        workspace.resizing = not mouse.release
        if mouse.release:
            workspace.save()
        else:
            workspace.arrange()

    def _carry(self, agent: int, mouse: Mouse) -> None:
        workspace = self._workspace
        over = workspace.agent_at(mouse.x, mouse.y)
        workspace.drop_target = None if mouse.release or over == agent else over
        if mouse.release and over is not None and over != agent and agent in workspace.panels:
            workspace.swap(agent, over)
        workspace.changed()

    def _start_selection(
        self, agent: int, panel: Panel, view: Scrollback, region: Region, mouse: Mouse
    ) -> None:
        line, column = anchor = _place(view, region, mouse)
        view.selection, view.anchor, view.found = None, None, False
        if self._clicks == 3:
            view.selection = (line, 0), (line, view.width)
        elif self._clicks == 2:
            for start, end in words(view, line):
                if start <= column < end:
                    view.selection = (line, start), (line, end)

        def extend(mouse: Mouse) -> None:
            if not mouse.release and not region.y <= mouse.y < region.bottom:
                view.scroll_to(view.first + (-1 if mouse.y < region.y else 1))
            if (place := _place(view, region, mouse)) != anchor or not mouse.release:
                first, (last, end) = sorted((anchor, place))
                view.selection = first, (last, end + 1)
            if mouse.release:
                self._copy(agent, view)
            self._workspace.changed()

        self._drag = extend
        self._workspace.changed()


def _place(view: Scrollback, region: Region, mouse: Mouse) -> Place:
    """The cell of the view that is nearest to the pointer."""
    x = max(0, min(mouse.x - region.x, region.width - 1))
    return view.first + max(0, min(mouse.y - region.y, region.height - 1)), x
