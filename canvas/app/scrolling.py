"""Reading back through the focused panel with the keyboard, and searching it."""

from canvas.app.connection import Connection
from canvas.app.workspace import Workspace
from canvas.base.errors import CanvasError
from canvas.protocol.screen import Find, Found, GetText
from canvas.terminal.input import Key
from widgets.panel import Panel
from widgets.status_line import Hint

_LINES = {"up": -1, "k": -1, "down": 1, "j": 1}
_PAGES = {
    "pageup": -1, "shift+pageup": -1, "b": -1, "ctrl+b": -1, "u": -0.5, "ctrl+u": -0.5,
    "pagedown": 1, "shift+pagedown": 1, "space": 1, "ctrl+f": 1, "d": 0.5, "ctrl+d": 0.5,
}  # fmt: skip
_LEAVING = ("escape", "q", "ctrl+c", "enter")


class Scrolling:
    """While it is on, no key reaches the program."""

    def __init__(self, workspace: Workspace, hub: Connection) -> None:
        self._workspace, self._hub = workspace, hub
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
        found = [("n N", "older, newer"), ("y", "copy line")] if self._sought else []
        moves = [("↑ ↓", "line"), ("PageUp PageDown", "page"), ("g G", "ends")]
        return [("Esc", "back"), ("/", "search"), *found, *moves]

    def start(self) -> Panel:
        panel, agent = self._workspace.focused, self._workspace.arrangement.focus
        if panel is None or agent is None:
            raise CanvasError("there is no panel to scroll")
        if not self.on:
            self.stop()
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
            view.scroll_to(view.first + int(pages * max(view.height - 1, 2)))
            self._workspace.changed()

    def find(self, text: str) -> None:
        """Search the terminal upwards from the end of what is on show; with no text, ask for it."""
        panel = self.start()
        panel.expanded = False
        self._workspace.arrange()
        self.prompt = None if text else ""
        if text:
            self._sought, panel.terminal.selection = text, None
            self._search(panel, backwards=True)

    def found(self, found: Found) -> None:
        if not self._panel or found.agent != self._agent:
            return
        view = self._panel.terminal
        if found.match is None:
            self.outcome = f"no {'further ' if view.selection else ''}match for {self._sought}"
            return
        line, column, cells = found.match
        more, end = divmod(column + cells - 1, max(view.size[0], 1))
        view.selection, view.found = ((line, column), (line + more, end + 1)), True
        if not view.first <= line < view.first + view.height:
            view.scroll_to(line - view.height // 2)

    def type(self, text: str) -> None:
        if self.prompt is not None:
            self.prompt += text
            self._workspace.changed()

    def press(self, key: Key) -> None:
        panel = self.start()
        view, self.outcome = panel.scrolled, ""
        if self.prompt is not None:
            self._edit(self.prompt, key)
        elif key.name in _LINES:
            view.scroll_to(view.first + _LINES[key.name])
        elif key.name in _PAGES:
            self.page(_PAGES[key.name])
        elif key.name in ("home", "g"):
            view.scroll_to(-(1 << 62))
        elif key.name in ("end", "G"):
            view.follow()
        elif key.character in ("/", "?"):
            self.find("")
        elif key.name in ("n", "N") and self._sought:
            self._search(panel, backwards=key.name == "n")
        elif key.name == "y" and panel.terminal.selection:
            (first, _), (last, _) = panel.terminal.selection
            self._hub.send(GetText(self._agent, (first, 0), (last, panel.terminal.size[0])))
        elif key.name in _LEAVING:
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

    def _search(self, panel: Panel, backwards: bool) -> None:
        view = panel.terminal
        edge = (view.first + view.height - 1, view.size[0]) if backwards else (view.first, 0)
        start = view.selection[0] if view.selection else edge
        self._hub.send(Find(self._agent, self._sought, start, backwards))
