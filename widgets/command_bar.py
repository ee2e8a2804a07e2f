"""The command bar's look: one row to type in, and a box that opens above it, over the panels."""

from collections.abc import Callable, Sequence

from rich.cells import cell_len, set_cell_size
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.message import Message

from widgets.field import Field
from widgets.label import Label
from widgets.pager import Block, Pager

_MOST_MATCHES = 120


class CommandBar(Horizontal, can_focus=True):
    """The box floats, because making room for it would resize every program's terminal."""

    ALLOW_SELECT = False
    DEFAULT_CSS = """
    CommandBar {
        height: 1;
        background: $surface;
        color: $foreground;
        & > Field { width: 1fr; padding-left: 1; }
        & > Label { width: auto; padding: 0 1; }
        & > Pager {
            display: none;
            overlay: screen;
            position: absolute;
            offset: 0 -100%;
            width: 100%;
            height: auto;
            max-height: 50vh;
            padding-left: 1;
            border: round $primary;
            background: $surface;
            &.error { border: round $error; }
        }
    }
    """

    class LabelClicked(Message):
        pass

    def __init__(self, shown: Callable[[str], str]) -> None:
        super().__init__()
        self.field = Field(shown)
        self.field.live = False
        self.label = Label()
        self.box = Pager()

    def compose(self) -> ComposeResult:
        yield self.field
        yield self.label
        yield self.box

    def open_box(self, blocks: Sequence[Block], error: bool = False) -> None:
        self.box.fill(blocks)
        self.box.set_class(error, "error")
        self.box.display = True
        self.box.refresh(layout=True)

    def close_box(self) -> None:
        self.box.display = False

    def list_matches(self, matches: Sequence[str]) -> None:
        shown = matches[:_MOST_MATCHES]
        width = max(map(cell_len, shown)) + 2
        across = max((self.size.width - 4) // width, 1)
        cells = [set_cell_size(match, width) for match in shown]
        blocks = [
            Block(Content("".join(cells[at : at + across]).rstrip()))
            for at in range(0, len(cells), across)
        ]
        if more := len(matches) - len(shown):
            blocks.append(Block(f"and {more:,} more", "$muted"))
        self.open_box(blocks)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self.label:
            self.post_message(self.LabelClicked())
        elif event.widget is self.box:
            self.close_box()
