"""`:conversations`: each conversation with another project, in full."""

from textual.content import Content

from canvas.app.desk import Desk
from canvas.app.screens import calls, looks
from canvas.base.text import one_line
from canvas.protocol.operations import CloseConversation, Conversations
from canvas.protocol.views import ConversationView
from widgets.browser import Browser
from widgets.buttons import Button
from widgets.pager import Block, quoted


async def show_conversations(desk: Desk) -> None:
    conversations = await calls.fetch(desk, Conversations(), list[ConversationView])
    desk.app.push_screen(ConversationsScreen(desk, conversations))


class ConversationsScreen(Browser[ConversationView]):
    def __init__(self, desk: Desk, conversations: list[ConversationView]) -> None:
        empty = "None yet. To open one: let AGENT talk to AGENT on the PROJECT"
        super().__init__(
            "Conversations between projects", empty, "↑↓ move · PgDn scroll · Esc close"
        )
        self._desk = desk
        self.picker.fill(conversations)

    def on_mount(self) -> None:
        calls.follow(self._desk, self, Conversations(), list[ConversationView], self.renew)

    def identity(self, item: ConversationView) -> int:
        return item.id

    def _named(self, name: str, project: str) -> Content:
        place = "" if project == self._desk.project.name else f" ({one_line(project, 16)})"
        colour = looks.colour_of(self._desk, name, project)
        return Content.assemble((one_line(name, 16), f"bold {colour}"), (place, "$muted"))

    def draw(self, item: ConversationView, width: int) -> Content:
        first = self._named(item.agent, item.project)
        pair = first + " ↔ " + self._named(item.partner, item.partner_project)
        is_open = item.status == "open"
        left = f"{item.left} of {item.budget} left" if is_open else item.status
        return Content.assemble(
            looks.cell(str(item.id), 3, "$muted"),
            pair.truncate(30, ellipsis=True, pad=True) + " ",
            looks.cell(
                left, 13, "$muted" if not is_open else "$success" if item.left else "$warning"
            ),
            looks.cell(item.subject, width - 49),
        )

    def describe(self, item: ConversationView) -> list[Block]:
        budget = looks.gauge(item.left, item.budget) + f" {item.left} of {item.budget} left"
        blocks = [Block(budget + Content.styled(f" · {item.status}", "$muted"))]
        if item.subject:
            blocks.append(quoted(looks.spelled(item.subject), style="bold"))
        for said in item.messages:
            colour = looks.colour_of(self._desk, said.agent, said.project)
            note = f"{said.project} · {said.topic} · {looks.clock(said.time)}"
            blocks += [looks.GAP, looks.heading(said.agent, note, colour)]
            blocks.append(quoted(looks.spelled(said.text), colour))
        if not item.messages:
            blocks += [looks.GAP, Block("Nothing has been said yet.", "$muted")]
        return blocks

    def actions(self, item: ConversationView) -> list[Button]:
        return [Button("end", "End conversation", "$error")] * (item.status == "open")

    def act(self, button: str | None) -> None:
        if button and self.picker.item:
            self.buttons.let_go()
            calls.start(self._desk, calls.run(self._desk, CloseConversation(self.picker.item.id)))
