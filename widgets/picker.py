"""A list with one highlighted item."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from textual import events
from textual.content import Content
from textual.geometry import Size
from textual.message import Message

from widgets.scroller import Scroller, fit

Item = TypeVar("Item")


class Picker(Scroller, Generic[Item]):
    class Moved(Message):
        """Another item is highlighted."""

    class Clicked(Message):
        def __init__(self, twice: bool) -> None:
            super().__init__()
            self.twice = twice

    def __init__(self, draw: Callable[[Item, int], Content], empty: str = "") -> None:
        """`draw` gives an item's row for a width; `empty` stands in for no items."""
        super().__init__()
        self.items: Sequence[Item] = ()
        self.index: int | None = None
        self.empty = empty
        self._draw = draw

    @property
    def item(self) -> Item | None:
        return None if self.index is None else self.items[self.index]

    def fill(self, items: Sequence[Item], index: int | None = 0) -> None:
        self.items = items
        self.move_to(index)
        self.refresh(layout=True)

    def move_to(self, index: int | None) -> None:
        if index is None or not self.items:
            self.index = None
            self.show_from(0)
        else:
            self.index = at = max(min(index, len(self.items) - 1), 0)
            self.show_from(max(min(self.top, at), at - max(self.size.height, 1) + 1))
        self.post_message(self.Moved())

    def press(self, key: str) -> bool:
        steps = {"up": -1, "ctrl+p": -1, "down": 1, "ctrl+n": 1}
        steps |= {"pageup": -self.page, "pagedown": self.page}
        steps |= {"home": -len(self.items), "end": len(self.items)}
        if key in steps:
            self.move_to(0 if self.index is None else self.index + steps[key])
        return key in steps

    def count(self) -> int:
        return len(self.items) or 1

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return self.count()

    def row(self, index: int, width: int) -> Content:
        if not self.items:
            return Content.styled(f"  {self.empty}", "$muted")
        row = fit(self._draw(self.items[index], width - 3), width - 2)
        if index != self.index:
            return "  " + row
        marked = Content.styled("▸ ", "bold $primary") + row
        # Among the terminal's own colours, none is sure to be readable on another.
        if self.app.native_ansi_color:
            return Content.styled(marked.plain, "reverse")
        return marked.stylize_before("on $selection")

    def on_resize(self) -> None:
        self._top = 0
        self.move_to(self.index)

    def on_click(self, event: events.Click) -> None:
        index = self.top + event.y - self.gutter.top
        if 0 <= index < len(self.items) and not self.over_bar(event):
            self.move_to(index)
            self.post_message(self.Clicked(twice=event.chain > 1))
