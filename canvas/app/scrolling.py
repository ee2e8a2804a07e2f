"""Reading back through the focused panel with the keyboard, to search and to copy."""

from collections.abc import Callable

from canvas.app.connection import Connection
from canvas.app.workspace import Workspace
from canvas.base.errors import CanvasError
from canvas.protocol.screen import Find, Found
from canvas.terminal.input import Key
from widgets.caret import motion
from widgets.panel import Panel
from widgets.scrollback import Scrollback
from widgets.status_line import Hint

_PAGES = {
    "pageup": -1, "shift+pageup": -1, "ctrl+b": -1, "u": -0.5, "ctrl+u": -0.5,
    "pagedown": 1, "shift+pagedown": 1, "ctrl+f": 1, "d": 0.5, "ctrl+d": 0.5,
}  # fmt: skip
_OWN_HISTORY = "this program keeps its own history: use the wheel"


class Scrolling:
    """While it is on, no key reaches the program."""

    def __init__(
        self, workspace: Workspace, hub: Connection, copy: Callable[[int, Scrollback], None]
    ) -> None:
        self._workspace, self._hub, self._copy = workspace, hub, copy
        self._panel: Panel | None = None
        self._agent = 0
        self.prompt: str | None = None
        """The search, while it is being typed."""
        self.outcome = ""
        self._sought = ""

    @property
    def on(self) -> bool:
        return self._panel is not None and self._panel is self._workspace.focused

    @property
    def hints(self) -> list[Hint]:
        if self.prompt is not None:
            return [("Enter", "search"), ("Esc", "cancel")]
        if self._panel and self._panel.scrolled.anchor:
            return [("y", "copy"), ("Esc", "cancel"), ("arrows w b e 0 $", "extend")]
        found = [("n N", "older, newer")] if self._sought else []
        copying = [("v V", "select"), ("y", "copy row")]
        moves = [("PageUp PageDown", "page"), ("g G", "ends")]
        return [("Esc", "back"), ("/", "search"), *found, *copying, *moves]

    def start(self) -> Panel:
        panel, agent = self._workspace.focused, self._workspace.arrangement.focus
        if panel is None or agent is None:
            raise CanvasError("there is no panel to scroll")
        if not self.on:
            self.stop()
            view = panel.terminal
            if not view.selection and (cursor := view.cursor_on_show()):
                view.move_caret(view.first + cursor[1], cursor[0])
        self._panel, self._agent = panel, agent
        self._workspace.changed()
        return panel

    def stop(self) -> None:
        if self._panel:
            self._panel.terminal.follow()
            self._panel.transcript.follow()
            self._workspace.changed()
        self._panel, self.prompt, self.outcome, self._sought = None, None, "", ""

    def page(self, pages: float) -> None:
        if panel := self._workspace.focused:
            view = panel.scrolled
            if view is panel.terminal and panel.terminal.alternate:
                self.outcome = _OWN_HISTORY
            (line, column), lines = view.caret, int(pages * max(view.height - 1, 2))
            view.scroll_to(view.first + lines)
            view.move_caret(line + lines, column)
            self._workspace.changed()

    def find(self, text: str) -> None:
        """Search the terminal upwards from the end of what is on show; with no text, ask for it."""
        panel = self.start()
        panel.expanded = False
        self._workspace.arrange()
        self.prompt = None if text else ""
        if text:
            view, self._sought = panel.terminal, text
            view.move_caret(*view.caret)
            end = view.first + view.height - 1, view.size[0]
            self._hub.send(Find(self._agent, text, view.caret if view.anchor else end, True))

    def found(self, found: Found) -> None:
        if not self._panel or found.agent != self._agent:
            return
        view = self._panel.terminal
        if found.match is None:
            self.outcome = f"no {'further ' if view.found else ''}match for {self._sought}"
            if view.alternate:
                self.outcome = f"not on screen; {_OWN_HISTORY}"
            return
        line, column, cells = found.match
        more, end = divmod(column + cells - 1, max(view.size[0], 1))
        if not view.first <= line < view.first + view.height:
            view.scroll_to(line - view.height // 2)
        view.move_caret(line, column)
        if not view.anchor:
            view.selection, view.found = ((line, column), (line + more, end + 1)), True

    def type(self, text: str) -> None:
        if self.prompt is not None:
            self.prompt += text
            self._workspace.changed()

    def press(self, key: Key) -> None:
        panel = self.start()
        view, self.outcome = panel.scrolled, ""
        if self.prompt is not None:
            self._edit(self.prompt, key)
        elif place := motion(view, view.caret, key.character or key.name):
            view.move_caret(*place)
        elif key.name in _PAGES:
            self.page(_PAGES[key.name])
        elif key.name in ("home", "g"):
            view.move_caret(view.oldest, 0)
        elif key.name in ("end", "G"):
            view.move_caret(view.live + view.height - 1, 0)
        elif key.character in ("/", "?"):
            self.find("")
        elif key.name in ("n", "N") and self._sought:
            self._hub.send(Find(self._agent, self._sought, panel.terminal.caret, key.name == "n"))
        elif key.name in ("v", "V", "space"):
            self._anchor(view, whole=key.name == "V")
        elif key.name == "y" or (key.name == "enter" and view.anchor):
            self._yank(view)
        elif key.name == "escape" and view.anchor:
            view.anchor = view.selection = None
        elif key.name in ("escape", "q", "ctrl+c", "enter"):
            self.stop()

    def _anchor(self, view: Scrollback, whole: bool) -> None:
        view.anchor = view.anchor[0] if view.anchor else view.caret, whole
        view.move_caret(*view.caret)

    def _yank(self, view: Scrollback) -> None:
        if view.found or not view.selection:
            (first, _), (last, _) = view.selection or (view.caret, view.caret)
            view.selection = (first, 0), (last, view.width)
        self._copy(self._agent, view)
        self.stop()

    def _edit(self, prompt: str, key: Key) -> None:
        if key.name == "enter" and prompt:
            self.find(prompt)
        elif key.name in ("enter", "escape", "ctrl+c"):
            self.prompt = None
        elif key.name == "backspace":
            self.prompt = prompt[:-1]
        elif key.name == "ctrl+u":
            self.prompt = ""
        else:
            self.type(key.character or "")
