"""The cast: every agent of the project, on screen or dismissed."""

from textual.content import Content

from canvas.app.desk import Desk
from canvas.app.screens import calls, looks
from canvas.app.screens.confirmations import confirm_forget
from canvas.app.screens.reading import show_reading
from canvas.base.text import one_line, plain
from canvas.protocol.operations import Cast, Dismiss, Read
from canvas.protocol.views import AgentView
from widgets.browser import Finder
from widgets.buttons import Button
from widgets.field import Field
from widgets.fuzzy import highlight
from widgets.pager import Block


async def show_cast(desk: Desk, cast: Cast) -> None:
    agents = await calls.fetch(desk, cast, list[AgentView])
    desk.app.push_screen(CastScreen(desk, cast, agents))


class CastScreen(Finder[AgentView]):
    def __init__(self, desk: Desk, cast: Cast, agents: list[AgentView]) -> None:
        title = f"Who worked on {cast.query}" if cast.query else f"Cast of {desk.project.name}"
        field = Field(plain, hint="Type to narrow by name, mission or file")
        super().__init__(one_line(title, 60), field, "Enter reads · Tab chooses")
        self._desk = desk
        self._cast = cast
        self._show(agents)

    def on_mount(self) -> None:
        calls.follow(self._desk, self, self._cast, list[AgentView], self._show)

    def _show(self, agents: list[AgentView]) -> None:
        gone = sum(agent.state == "dismissed" for agent in agents)
        count = f"{len(agents) - gone:,} on screen · {gone:,} dismissed"
        self.frame.border_subtitle = Content(count)
        self.renew(agents)

    async def _reload(self) -> None:
        self._show(await calls.fetch(self._desk, self._cast, list[AgentView]))

    def identity(self, item: AgentView) -> int:
        return item.id

    def keys(self, item: AgentView) -> tuple[str, str]:
        about = item.mission[:2000], item.provider, item.state, item.parent or "", *item.files
        return item.name, " ".join(about)

    def draw(self, item: AgentView, width: int) -> Content:
        row = Content.assemble(
            looks.cell(item.name, 13, f"bold {looks.colour(self._desk, item)}"),
            looks.cell(item.provider, 9, "$muted"),
            looks.cell(item.state, 10, looks.state_style(item.state)),
            looks.cell(f"by {item.parent or 'you'}", 12, "$muted"),
            looks.cell(item.mission, width - 48),
        )
        return highlight(row, self.field.text)

    def describe(self, item: AgentView) -> list[Block]:
        colour = looks.colour(self._desk, item)
        facts = item.model, item.branch, item.folder
        blocks = [looks.heading(item.name, " · ".join(filter(None, facts)), colour)]
        if item.mission:
            blocks.append(looks.said(item.mission, colour))
        for label, texts in ("Note", [item.note]), ("Found", item.evidence), ("Files", item.files):
            if any(texts):
                text = plain((", " if label == "Files" else "\n").join(texts))
                blocks += [Block(label, "$muted"), looks.said(text)]
        return blocks

    def actions(self, item: AgentView) -> list[Button]:
        read = Button("read", "Read")
        if item.state == "dismissed":
            return [read, Button("go", "Recall", "$primary"), Button("forget", "Forget", "$error")]
        return [read, Button("go", "Go to", "$primary"), Button("dismiss", "Dismiss", "$warning")]

    def act(self, button: str | None) -> None:
        desk, agent = self._desk, self.picker.item
        if agent is None:
            return
        if button == "go":
            self.close()
            calls.start(desk, calls.go_to(desk, agent))
        elif button == "forget":
            self.call_next(calls.attempt, desk, confirm_forget(desk, agent.name, self._reload))
        elif button == "dismiss":
            self.buttons.let_go()
            calls.start(desk, calls.run(desk, Dismiss([agent.name])))
        else:
            self.call_next(calls.attempt, desk, show_reading(desk, Read(agent.name), self.close))
