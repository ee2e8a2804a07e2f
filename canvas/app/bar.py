"""The command bar: editing, completing and running the person's lines."""

import asyncio
import contextlib

from textual import events
from textual.content import Content

from canvas.app.desk import Desk
from canvas.app.history import History
from canvas.app.screens import open_palette
from canvas.app.theming import theme_names
from canvas.base.errors import CanvasError
from canvas.base.text import one_line, plain
from canvas.commands.completion import Names, complete
from canvas.commands.grammar import Prompt, ShellLine, SlashLine, WindowCommand, describe, parse
from canvas.protocol.operations import Cast, Result, RunLine
from canvas.protocol.views import AgentView
from widgets.command_bar import CommandBar
from widgets.pager import Block

_HINT = "A prompt, msg AGENT KIND TEXT, !command or :command"
_LONGEST_DESCRIBED = 2000
_COMMAND_WAIT = 0.8


def bar_of(desk: Desk) -> "Bar":
    return desk.app.screen_stack[0].query_one(Bar)


class Bar(CommandBar):
    def __init__(self, desk: Desk) -> None:
        super().__init__(plain)
        self._desk = desk
        self._history = History()
        self._in_order = asyncio.Lock()
        self._aimed_at: AgentView | None = None
        """Who was focused when the lines now waiting their turn were entered."""
        self._outcome = ""

    def focus_input(self) -> None:
        self.screen.set_focus(self)

    def begin(self, line: str) -> None:
        """Start a line for the person to finish. What they had typed goes to the history."""
        if self.field.text.strip():
            self._history.add(self.field.text)
        self.field.put(line)
        self._desk.focus_bar()
        self.refresh_label()

    def refresh_label(self) -> None:
        """Say what Enter would do, and at whom."""
        agent, line = self._desk.focused_agent, self.field.text
        kind = describe(line[:_LONGEST_DESCRIBED], self._is_agent, bool(agent and agent.shell))
        if kind:
            lines = line.count("\n") + 1
            at = f" · at {agent.name if agent else 'you'}" * (not line.lstrip().startswith(":"))
            label = Content.assemble(
                (f"{lines:,} lines · " * (lines > 1), "$muted"),
                (kind, "$error" if kind == "unknown command" else "$primary"),
                (at, "$muted"),
            )
        else:
            label = Content.styled("≡ palette", "$muted")
        self.label.put(label)
        hint = self._outcome or _HINT
        if (self.field.hint, self.field.live) != (hint, self.has_focus):
            self.field.hint, self.field.live = hint, self.has_focus
            self.field.refresh()

    def names(self, dismissed: list[str]) -> Names:
        desk, focused = self._desk, self._desk.focused_agent
        here = [agent for agent in desk.agents.values() if agent.project == desk.project.id]
        # Commands take any panel, and :recall an exited one too; only the active take messages.
        any_panel = not self.field.text.lstrip().startswith(("msg", "broadcast"))
        return Names(
            active=[agent.name for agent in here if agent.active or any_panel],
            dismissed=dismissed + [agent.name for agent in here if not agent.active],
            providers=desk.providers,
            projects=[project.name for project in desk.projects.values()],
            themes=theme_names(),
            keys=[key for _, keys, _ in desk.bindings() for key in keys],
            folder=focused.folder if focused else desk.project.root,
            focused=focused.name if focused else None,
        )

    async def run(self, line: str) -> None:
        """Run a line, after those before it. A command may open a screen or move the focus, so
        the keys typed after one wait a moment for it."""
        done = asyncio.Event()
        self._desk.app.run_worker(self._run(line, done))
        if line.lstrip().startswith(":"):
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(done.wait(), _COMMAND_WAIT)

    def on_mount(self) -> None:
        self.refresh_label()

    def watch_has_focus(self, has_focus: bool) -> None:
        super().watch_has_focus(has_focus)
        if not has_focus:
            self._outcome = ""
            self.close_box()
        self.refresh_label()

    def on_mouse_down(self) -> None:
        if self.field.text or not self.label.is_mouse_over:
            self._desk.focus_bar()

    def on_command_bar_label_clicked(self) -> None:
        if not self.field.text:
            open_palette(self._desk)

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        self.field.insert(event.text)
        self.refresh_label()

    async def on_key(self, event: events.Key) -> None:
        event.stop()
        event.prevent_default()
        field, key = self.field, event.key
        if key in ("pageup", "pagedown"):
            self.box.press(key)
            return
        self._outcome = ""
        # An error stays in sight while its line is being mended.
        if not self.box.has_class("error") or not field.text or key in ("enter", "ctrl+c"):
            self.close_box()
        match key:
            case "enter" if field.text.strip():
                line = field.text
                field.put("")
                self._history.add(line)
                await self.run(line)
            case "escape":
                self._desk.leave_bar()
            case "tab":
                await self._complete()
            case "up" | "ctrl+p":
                field.put(self._history.step(1, field.text))
            case "down" | "ctrl+n":
                field.put(self._history.step(-1, field.text))
            case "ctrl+c":
                field.put("")
            case _:
                field.press(event)
        self.refresh_label()

    def _is_agent(self, name: str) -> bool:
        here = self._desk.project.id
        return any(
            each.name == name and each.project == here for each in self._desk.agents.values()
        )

    async def _complete(self) -> None:
        from canvas.app.screens.calls import fetch

        line, dismissed = self.field.text, []
        if line.lstrip().startswith(":") and " " in line.lstrip():
            try:
                cast = await fetch(self._desk, Cast(), list[AgentView])
            except CanvasError as error:
                self._show(Result(error=str(error)))
                return
            dismissed = [agent.name for agent in cast if agent.state == "dismissed"]
        done = complete(line, self.field.cursor, self.names(dismissed))
        self.field.put(done.line, done.cursor)
        if len(done.matches) > 1:
            self.list_matches([one_line(match, 60) for match in done.matches])

    async def _run(self, line: str, done: asyncio.Event) -> None:
        if not self._in_order.locked():
            self._aimed_at = self._desk.focused_agent
        async with self._in_order:
            try:
                result = await self._carry_out(line)
            except CanvasError as error:
                result = Result(error=str(error))
        if result.error and not result.text and self.has_focus and not self.field.text:
            self.field.offer(line)
        self._show(result)
        done.set()

    async def _carry_out(self, line: str) -> Result:
        from canvas.app.screens.opening import open_screen

        desk, parsed = self._desk, parse(line, self._is_agent)
        aimed, focused = self._aimed_at, desk.focused_agent
        moved = aimed and not (focused and focused.id == aimed.id)
        if moved and isinstance(parsed, Prompt | ShellLine | SlashLine):
            raise CanvasError("not sent: the focus moved while it waited for the line before")
        if await open_screen(desk, parsed):
            return Result()
        if isinstance(parsed, WindowCommand):
            await desk.window_command(parsed.name, parsed.argument)
            self._aimed_at = desk.focused_agent
            return Result()
        return await desk.call(RunLine(line))

    def _show(self, result: Result) -> None:
        text, error = plain(result.text).strip(), plain(result.error).strip()
        if not self.has_focus:
            if error or text:
                self._desk.tell(error or text, error=bool(error))
        elif error or "\n" in text or len(text) > self.field.size.width - 8:
            blocks = [Block(text)] * bool(text) + [Block(error, "$error")] * bool(error)
            self.open_box(blocks, error=bool(error))
        elif text:
            self._outcome = f"✓ {text}"
        self.refresh_label()
