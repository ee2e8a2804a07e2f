"""The commands that a window carries out by itself, from the bar, a key or a click."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from canvas.app.screens import open_palette
from canvas.base.errors import CanvasError
from canvas.commands.table import LAYOUTS
from canvas.protocol.screen import Keys
from canvas.terminal.keys import key_bytes
from widgets.panel import Panel

if TYPE_CHECKING:
    from canvas.app.window import Window


class Actions:
    def __init__(self, window: "Window") -> None:
        self._window, self._workspace = window, window.workspace
        self._asked = False
        self._commands: dict[str, Callable[[str], None]] = {
            "focus": lambda name: window.focus_agent(self._agent(name)),
            "next": lambda _: self._next(),
            "layout": self._layout,
            "zoom": self._zoom,
            "scroll": lambda _: self._scroll(),
            "find": self._find,
            "transcript": lambda _: self._transcript(),
            "key": self._key,
            "project": self._project,
            "palette": lambda _: open_palette(window),
            "quit": lambda _: window.exit(),
        }

    def command(self, name: str, argument: str) -> None:
        """Raises CanvasError."""
        self._commands[name](argument.strip())

    def run(self, binding: str) -> None:
        """Do what a key is bound to."""
        window = self._window
        try:
            if binding == "bar":
                (window.leave_bar if window.home.focused else window.focus_bar)()
            elif binding.startswith("panel_"):
                window.focus_agent(self._numbered(int(binding.removeprefix("panel_"))))
            else:
                self.command(binding.removesuffix("_outside"), "")
                if binding == "scroll":
                    window.scrolling.page(-1)
        except CanvasError as error:
            window.status.flash(str(error))

    def _numbered(self, number: int) -> int:
        order = self._workspace.arrangement.order
        if not 1 <= number <= len(order):
            raise CanvasError(f"there is no panel {number}")
        return order[number - 1]

    def _agent(self, name: str) -> int:
        """By its name, the start of its name, or its panel's number."""
        board, name = self._window.board, name.lower()
        if agent := board.named(name):
            return agent.id
        if name.isdecimal() and len(name) < 6:
            return self._numbered(int(name))
        like = [agent for agent in board.here() if agent.name.startswith(name)]
        if len(like) != 1:
            names = ", ".join(agent.name for agent in like or board.here()) or "none"
            raise CanvasError(f"no panel is named {name!r}; there are {names}")
        return like[0].id

    def _panel(self) -> tuple[int, Panel]:
        agent, panel = self._workspace.arrangement.focus, self._workspace.focused
        if agent is None or panel is None:
            raise CanvasError("there is no panel; open one with :spawn")
        return agent, panel

    def _next(self) -> None:
        window, board = self._window, self._window.board
        order, focus = self._workspace.arrangement.order, self._workspace.arrangement.focus

        def rank(agent: int) -> tuple[int, int]:
            return board.agents[agent].project, order.index(agent) if agent in order else agent

        calling = sorted((agent.id for agent in board.calling()), key=rank)
        later = [agent for agent in calling if focus is None or rank(agent) > rank(focus)]
        # Turns alternate, so that a question which is put off again and again hides no agent.
        self._asked = bool(board.approvals) and not (self._asked and calling)
        if self._asked:
            window.questions.show_next()
        elif calling:
            window.focus_agent((later or calling)[0])
        else:
            window.status.flash("Nobody needs you.")

    def _layout(self, name: str) -> None:
        if not name:
            name = LAYOUTS[(LAYOUTS.index(self._workspace.arrangement.name) + 1) % len(LAYOUTS)]
        if name.lower() not in LAYOUTS:
            raise CanvasError(f"there is no layout named {name!r}; there are {', '.join(LAYOUTS)}")
        self._workspace.choose(name.lower())

    def _zoom(self, name: str) -> None:
        arrangement = self._workspace.arrangement
        agent = self._agent(name) if name else self._panel()[0]
        arrangement.zoom = not (arrangement.zoom and agent == arrangement.focus)
        self._window.focus_agent(agent)
        self._workspace.save()

    def _scroll(self) -> None:
        self._window.leave_bar()
        self._window.scrolling.start()

    def _find(self, text: str) -> None:
        self._window.leave_bar()
        self._window.scrolling.find(text)

    def _transcript(self) -> None:
        self._panel()[1].toggle_transcript()
        self._workspace.arrange()

    def _key(self, name: str) -> None:
        self._window.hub.send(Keys(self._panel()[0], key_bytes(name)))

    def _project(self, name: str) -> None:
        board = self._window.board
        names = [project.name for project in board.projects.values()]
        if not name and len(names) == 1:
            raise CanvasError("this is the only project; run `canvas` in another folder to add one")
        following = names[(names.index(board.project.name) + 1) % len(names)]
        self._window.switch_project(name or following)
