"""`:queue`: the messages that are not finished yet."""

from textual.content import Content

from canvas.app.desk import Desk
from canvas.app.screens import calls, looks
from canvas.base.text import one_line
from canvas.protocol.operations import Cancel, Queue
from canvas.protocol.views import MessageView
from widgets.browser import Browser
from widgets.buttons import Button
from widgets.pager import Block


def ends(desk: Desk, message: MessageView) -> tuple[str, str]:
    return looks.local(desk, message.sender), looks.local(desk, message.recipient)


def _route(desk: Desk, message: MessageView, width: int) -> Content:
    """Who sent it to whom, as a column."""
    sender, recipient = (
        Content.styled(one_line(name, width // 2 - 1), looks.colour_of(desk, name))
        for name in ends(desk, message)
    )
    return (sender + Content.styled(" → ", "$muted") + recipient).truncate(width + 2, pad=True)


def in_full(desk: Desk, message: MessageView, answer_first: bool = False) -> list[Block]:
    sender, recipient = (looks.colour_of(desk, n) for n in ends(desk, message))
    note = f"{looks.clock(message.sent)} · {message.status}"
    blocks = [
        looks.heading(f"{message.sender} → {message.recipient} ({message.kind})", note, sender)
    ]
    if message.held:
        blocks.append(Block(f"Held: {one_line(message.held, 400)}", "$warning"))
    blocks.append(looks.said(message.text, sender))
    if message.answered is None or not message.answer:
        return blocks
    when = looks.clock(message.answered)
    answer = [
        looks.heading(f"answer from {message.recipient}", when, recipient),
        looks.said(message.answer, recipient),
    ]
    return answer + blocks if answer_first else blocks + answer


async def show_queue(desk: Desk, queue: Queue) -> None:
    messages = await calls.fetch(desk, queue, list[MessageView])
    desk.app.push_screen(QueueScreen(desk, queue, messages))


class QueueScreen(Browser[MessageView]):
    def __init__(self, desk: Desk, queue: Queue, messages: list[MessageView]) -> None:
        title = one_line(f"Queue of {queue.name or desk.project.name}", 60)
        super().__init__(title, "No message is waiting.", "↑↓ move · Tab chooses · Esc close")
        self._desk = desk
        self._queue = queue
        self.picker.fill(messages)

    def on_mount(self) -> None:
        calls.follow(self._desk, self, self._queue, list[MessageView], self.renew)

    def identity(self, item: MessageView) -> int:
        return item.id

    def draw(self, item: MessageView, width: int) -> Content:
        status = "held" if item.held else item.status
        return Content.assemble(
            looks.cell(str(item.id), 5, "$muted"),
            _route(self._desk, item, 22),
            looks.cell(item.kind, 8, "$muted"),
            looks.cell(status, 9, "$warning" if item.held else "$muted"),
            looks.cell(item.text, width - 49),
        )

    def describe(self, item: MessageView) -> list[Block]:
        return in_full(self._desk, item)

    def actions(self, item: MessageView) -> list[Button]:
        return [Button("cancel", "Withdraw", "$error")]

    def act(self, button: str | None) -> None:
        if button and self.picker.item:
            self.buttons.let_go()
            calls.start(self._desk, calls.run(self._desk, Cancel(str(self.picker.item.id))))
