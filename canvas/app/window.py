"""The Textual app: joins the window's parts, and is the `Desk` of the bar and the screens."""

import asyncio
import gc
from typing import Any

from textual.app import ComposeResult
from textual.screen import Screen
from textual.signal import Signal

from canvas.app import outer
from canvas.app.actions import Actions
from canvas.app.bar import Bar
from canvas.app.board import Board
from canvas.app.connection import Connection
from canvas.app.display import Display
from canvas.app.hub_events import HubEvents
from canvas.app.internals import PaintedApp
from canvas.app.keymap import Keymap
from canvas.app.link import Link
from canvas.app.pens import Pens
from canvas.app.pointer import Pointer
from canvas.app.router import Router
from canvas.app.screens import Questions
from canvas.app.scrolling import Scrolling
from canvas.app.status import Status
from canvas.app.theming import load_theme, textual_theme
from canvas.app.workspace import Workspace
from canvas.base.errors import CanvasError
from canvas.base.settings import Settings, load_settings
from canvas.base.text import counted, plain
from canvas.protocol.operations import AnyOperation, Open, Result
from canvas.protocol.screen import GetText
from canvas.protocol.views import AgentView, ApprovalView, ProjectView
from themes import Palette
from widgets.look import Look
from widgets.scrollback import Scrollback
from widgets.surface import Surface
from widgets.transcript import TranscriptView


class Home(Screen[None], inherit_bindings=False):
    """The panels, the bar and the status line. While no widget has the focus, a terminal has."""

    AUTO_FOCUS = ""

    def __init__(self, bar: Bar) -> None:
        super().__init__()
        self.stage, self.bar, self.status = Surface(id="stage"), bar, Surface(id="status")

    def compose(self) -> ComposeResult:
        yield from (self.stage, self.bar, self.status)


class Window(PaintedApp):
    ENABLE_COMMAND_PALETTE = False
    CSS = """
    Home { overflow: hidden; }
    #stage { height: 1fr; }
    #status { height: 1; }
    ToastRack { margin-bottom: 3; }
    Toast { width: 52; max-width: 100%; margin: 0; padding: 0 1; background: $surface; }
    Toast.-information { border: round $primary; }
    Toast.-error { border: round $error; }
    """

    def __init__(self, link: Link, palette: Palette, layout: str | None) -> None:
        super().__init__()
        self.animation_level = "none"
        self.board = Board()
        self.updated: Signal[None] = Signal(self, "updated")
        self.keymap = Keymap({})
        self.hub = Connection(link, self.board, lambda events: self.events.take(events), self._lost)
        self.workspace = Workspace(self.board, self.hub, Look(palette), self._changed)
        self.status = Status(self)
        self._outer_colours = outer.OuterColours()
        pens = Pens(palette, self._outer_colours.truecolour)
        self.painting = Display(
            self, self.workspace, pens, self.status.rows, lambda: self.scrolling.on
        )
        self.scrolling = Scrolling(self.workspace, self.hub, self.copy_selection)
        self.pointer = Pointer(self.workspace, self.hub, self.focus_agent, self.copy_selection)
        self.router = Router(self)
        self.actions = Actions(self)
        self.events = HubEvents(self)
        self.questions = Questions(self)
        self._palette, self._first_layout, self._opened = palette, layout, link.opened
        self._settings = Settings(theme=palette.name)
        self._keyboard: object = None
        self._labelled: object = None
        self._set_textual_theme(palette)

    def get_default_screen(self) -> Screen[None]:
        self.home = Home(Bar(self))
        return self.home

    async def on_mount(self) -> None:
        asyncio.get_running_loop().set_exception_handler(self._on_loop_error)
        self.terminal.write(outer.ASK_COLOURS + outer.cursor_colour(self._palette))
        self.read_settings()
        await self.hub.start()
        if self._first_layout:
            self.workspace.choose(self._first_layout)
        if self._opened.error:
            self.tell(self._opened.error, error=True)
        self.terminal.listen(self.router.feed, self._redraw)

    def on_ready(self) -> None:
        gc.freeze()  # What exists by now stays, so no collection need pause a key to look at it.

    def on_unmount(self) -> None:
        self.hub.close()

    def composited(self, output: str, touched_surface: bool) -> None:
        covered = len(self.screen_stack) > 1
        self.painting.painter.cover(self.covered(), self.workspace.look.border if covered else None)
        if touched_surface:
            self.painting.painter.forget()
            self.painting.refresh()
        if (self.workspace.area, self.status.region) != (
            places := (self.home.stage.region, self.home.status.region)
        ):
            self.workspace.area, self.status.region = places
            self.workspace.arrange()
        self.notice_focus()
        self.painting.flush(output)

    def notice_focus(self) -> None:
        """Bring the frames, the bar's label and the title in line with who has the keyboard."""
        if (keyboard := (self.screen, self.home.focused)) != self._keyboard:
            self._keyboard = keyboard
            self.painting.refresh()
        if (labelled := (self.focused_agent, self.project)) != self._labelled:
            self._labelled = labelled
            self.home.bar.refresh_label()
        self.events.entitle()

    def notice_outer_focus(self, gained: bool) -> None:
        if gained != self.painting.outer_focus:
            self.painting.outer_focus = gained
            self.painting.refresh()

    def screen_beneath_question(self) -> Screen[Any]:
        return self.screen_stack[-2:][0]

    def learn_colour(self, reply: bytes) -> None:
        truecolour = self._outer_colours.truecolour
        if self._outer_colours.learn(reply):
            self.tell_colours()
        if self._outer_colours.truecolour != truecolour:
            self._redraw()

    def tell_colours(self) -> None:
        self.hub.send(self._outer_colours.seen_in(self._palette))

    def read_settings(self) -> None:
        try:
            before, self._settings = self._settings, load_settings()
            if self._settings.keys != before.keys:
                self.keymap = Keymap(self._settings.keys)
                for problem in self.keymap.problems:
                    self.tell(problem, error=True)
                self.painting.refresh()
            if self._settings.theme != before.theme:
                self.apply_theme(self._settings.theme)
        except CanvasError as error:
            self.tell(str(error), error=True)

    def copy_selection(self, agent: int, view: Scrollback) -> None:
        if view.selection and isinstance(view, TranscriptView):
            self.copy(view.text(*view.selection))
        elif view.selection:  # Only the hub knows which rows are wrapped.
            self.hub.send(GetText(agent, *view.selection))

    def copy(self, text: str) -> None:
        if text.strip():
            self.terminal.write(outer.clipboard(text))
            self.status.flash(f"Copied {counted(len(text), 'character')}")

    def switch_project(self, name: str, agent: int | None = None) -> None:
        async def switch() -> None:
            result = await self.hub.call(Open(project=name))
            if result.error:
                self.tell(result.error, error=True)
            elif agent is not None:
                self.workspace.focus(agent)

        self.router.hold(switch())

    def _changed(self) -> None:
        self.painting.refresh()

    def _lost(self, why: str) -> None:
        self.tell(why, error=True)
        self.painting.refresh()

    def _redraw(self) -> None:
        self.painting.painter.pens = Pens(self._palette, self._outer_colours.truecolour)
        self.terminal.write(outer.cursor_colour(self._palette))
        self.painting.start_over()
        self.refresh()

    def _on_loop_error(self, loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        self.fail(context.get("exception") or RuntimeError(context["message"]))

    def _set_textual_theme(self, palette: Palette) -> None:
        self.register_theme(textual_theme(palette))
        self.theme = palette.name

    # The desk

    @property
    def project(self) -> ProjectView:
        return self.board.project

    @property
    def projects(self) -> dict[int, ProjectView]:
        return self.board.projects

    @property
    def agents(self) -> dict[int, AgentView]:
        return self.board.agents

    @property
    def approvals(self) -> list[ApprovalView]:
        return self.board.approvals

    @property
    def providers(self) -> list[str]:
        return self.board.providers

    @property
    def focused_agent(self) -> AgentView | None:
        focus = self.workspace.arrangement.focus
        return None if focus is None else self.board.agents.get(focus)

    @property
    def last_key_at(self) -> float:
        return self.router.last_key_at

    async def call(self, operation: AnyOperation) -> Result:
        agent = self.focused_agent
        return await self.hub.call(operation, agent.name if agent else None)

    def bindings(self) -> list[tuple[str, list[str], str]]:
        return [(b.id, b.keys, b.description) for b in self.keymap.bindings]

    def focus_agent(self, agent: int, /) -> None:
        if not (view := self.board.agents.get(agent)):
            return
        if agent != self.workspace.arrangement.focus and self.scrolling.on:
            self.scrolling.stop()
        if view.project == self.project.id:
            self.workspace.focus(agent)
        else:
            self.switch_project(self.projects[view.project].name, agent)
        self.leave_bar()

    def focus_bar(self) -> None:
        self.home.bar.focus_input()
        self.router.hold()

    def leave_bar(self) -> None:
        self.home.set_focus(None)
        self.notice_focus()

    async def window_command(self, name: str, argument: str) -> None:
        self.actions.command(name, argument)

    def apply_theme(self, name: str) -> None:
        self._palette = palette = load_theme(name)
        self._set_textual_theme(palette)
        self.workspace.look = Look(palette)
        self._redraw()
        self.workspace.arrange()
        self.tell_colours()

    def tell(self, text: str, error: bool = False) -> None:
        if error:
            self.notify(plain(text), severity="error", timeout=10, markup=False)
        else:
            self.notify(plain(text), markup=False)
