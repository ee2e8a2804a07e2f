"""Sends each key, paste and mouse event where it belongs, strictly in order."""

import time
from collections import deque
from collections.abc import Awaitable
from typing import TYPE_CHECKING, Any

from textual.screen import Screen

from canvas.app import textual_input
from canvas.app.pointer import MOTION
from canvas.base.text import one_line
from canvas.protocol import screen as traffic
from canvas.terminal.input import LARGEST_PASTE, Focus, Input, Key, Mouse, Paste, Reply

if TYPE_CHECKING:
    from canvas.app.window import Window

_PAGES = {"pageup": -1, "pagedown": 1}
_ON_SCREENS = ("palette", "palette_outside")
"""The bindings that also work while a screen covers the panels."""


class Router:
    """Keys for a terminal leave at once. After anything that may move the focus, the rest wait."""

    def __init__(self, window: "Window") -> None:
        self.last_key_at = 0.0
        self._window = window
        self._queue: deque[Input] = deque()
        self._holds: deque[Awaitable[None]] = deque()
        self._waiting = False
        self._run = bytearray()
        self._last_mouse = Mouse(0, 0, 0, False)
        self._widget_has_mouse = False

    def feed(self, inputs: list[Input]) -> None:
        self._queue += inputs
        while self._queue and not self._waiting:
            self._route(self._queue.popleft())
        self._send_run()

    def hold(self, work: Awaitable[None] | None = None) -> None:
        """Route nothing more until the work is done and the focus has settled."""
        if work is not None:
            self._holds.append(work)
        if not self._waiting:
            self._waiting = True
            self._window.hub.background(self._wait())

    async def _wait(self) -> None:
        while True:
            while self._holds:
                await self._holds.popleft()
            await textual_input.settled(self._window)
            if not self._holds:
                break
        self._waiting = False
        if self._window.is_running:
            self._window.notice_focus()
            self.feed([])

    def _route(self, event: Input) -> None:
        window = self._window
        if isinstance(event, Key | Paste):
            self._typed(event)
            return
        self._send_run()
        if isinstance(event, Mouse):
            self._pointed(event)
        elif isinstance(event, Focus):
            window.notice_outer_focus(event.gained)
        elif isinstance(event, Reply):
            window.learn_colour(event.raw)

    def _typed(self, typed: Key | Paste) -> None:
        window = self._window
        is_next = isinstance(typed, Key) and window.keymap.action(typed.name, True) == "next"
        if is_next and window.questions.take_up():
            return
        beneath = window.questions.intercept(typed)
        self.last_key_at = time.monotonic()
        window.notice_outer_focus(True)
        window.status.flash("")
        screen = window.screen_beneath_question() if beneath else window.screen
        at_home = screen is window.home
        in_terminal = at_home and screen.focused is None

        if isinstance(typed, Paste) and typed.too_long:
            window.tell(f"A paste is limited to {LARGEST_PASTE >> 20} MB; none was sent.", True)
        elif isinstance(typed, Key) and self._is_ours(typed, at_home, in_terminal):
            self.hold()
        elif in_terminal:
            self._for_panel(typed)
        else:
            self._for_widget(screen, typed)

    def _is_ours(self, key: Key, at_home: bool, in_terminal: bool) -> bool:
        window = self._window
        action = window.keymap.action(key.name, in_terminal)
        if not at_home and (action not in _ON_SCREENS or window.questions.on_show()):
            return False
        if action:
            self._send_run()
            window.actions.run(action)
        elif not in_terminal and key.name in _PAGES and not window.home.bar.box.display:
            window.scrolling.page(_PAGES[key.name])
        else:
            return False
        return True

    def _for_widget(self, screen: Screen[Any], typed: Key | Paste) -> None:
        self.hold(textual_input.deliver(self._window, screen, typed))

    def _for_panel(self, typed: Key | Paste) -> None:
        window = self._window
        panel, agent = window.workspace.focused, window.workspace.arrangement.focus
        if panel is None or agent is None:
            window.focus_bar()
            self._queue.appendleft(typed)
        elif window.scrolling.on and isinstance(typed, Key):
            window.scrolling.press(typed)
        elif window.scrolling.on and isinstance(typed, Paste):
            window.scrolling.type(one_line(typed.data.decode(errors="replace")))
        else:
            if panel.terminal.scroll is not None or panel.terminal.selection:
                panel.terminal.follow()
                window.workspace.changed()
            window.workspace.panels.settle()
            # An Esc that was a key of its own must not run together with the next into Alt+key.
            if isinstance(typed, Paste) or self._run.endswith(b"\x1b"):
                self._send_run()
            if isinstance(typed, Paste):
                window.hub.send(traffic.Paste(agent, typed.data))
            else:
                self._run += typed.raw

    def _send_run(self) -> None:
        if self._run and (agent := self._window.workspace.arrangement.focus) is not None:
            self._window.hub.send(traffic.Keys(agent, bytes(self._run)))
        self._run.clear()

    def _pointed(self, mouse: Mouse) -> None:
        window, x, y = self._window, mouse.x, mouse.y
        last, self._last_mouse = self._last_mouse, mouse
        pressed = mouse.code < MOTION and not mouse.release
        ours = window.screen is window.home and not window.painting.painter.covers(x, y)
        if pressed:
            self._widget_has_mouse = False
            window.status.flash("")
        ours = ours and not self._widget_has_mouse
        if window.pointer.dragging or (ours and window.workspace.area.contains(x, y)):
            window.pointer.take(mouse)
        elif ours and window.status.region.contains(x, y):
            if pressed and (action := window.status.action_at(x)):
                window.actions.run(action)
                self.hold()
        else:
            window.post_message(textual_input.mouse_event(mouse, last))
            if mouse.code < MOTION:
                self._widget_has_mouse = pressed
                self.hold()
