"""Sheets for looking at things: one long text, or a list with more about its highlighted item."""

from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from textual import events
from textual.content import Content
from textual.widget import Widget

from widgets.buttons import Button
from widgets.field import Field
from widgets.fuzzy import Index
from widgets.pager import Block, Pager
from widgets.picker import Picker
from widgets.sheet import CLOSE, Sheet

Item = TypeVar("Item")


class Reader(Sheet):
    def __init__(
        self, title: str, blocks: Sequence[Block], buttons: Sequence[Button] = (CLOSE,)
    ) -> None:
        super().__init__(title, buttons, "↑↓ PgUp PgDn scroll · Esc close")
        self.pager = Pager(blocks)

    def body(self) -> Iterable[Widget]:
        yield self.pager

    def press(self, event: events.Key) -> bool:
        return self.pager.press(event.key)


class Browser(Sheet, Generic[Item]):
    DEFAULT_CSS = """
    Browser Picker { height: auto; max-height: 40%; margin-top: 1; }
    Browser Pager { border-top: solid $line; }
    """

    def __init__(self, title: str, empty: str, hint: str) -> None:
        super().__init__(title, hint=hint)
        self.picker = Picker(self.draw, empty)
        self.detail = Pager()
        self._described: Item | None = None

    def draw(self, item: Item, width: int) -> Content:
        raise NotImplementedError

    def identity(self, item: Item) -> object:
        """What stays the same when an item changes."""
        return item

    def describe(self, item: Item) -> Sequence[Block]:
        return ()

    def actions(self, item: Item) -> Sequence[Button]:
        return ()

    def body(self) -> Iterable[Widget]:
        self.follow()
        yield self.picker
        yield self.detail

    def press(self, event: events.Key) -> bool:
        paging = event.key in ("pageup", "pagedown") and self.detail.top + self.detail.below > 0
        used = (self.detail if paging else self.picker).press(event.key)
        self.follow()
        return used

    def on_picker_moved(self) -> None:
        self.follow()

    def on_picker_clicked(self, message: Picker.Clicked) -> None:
        if message.twice:
            self.act(None)

    def renew(self, items: Sequence[Item]) -> None:
        """Show the list as it is now, and keep the person's place in it."""
        if items == self.picker.items:
            return
        was = self.picker.item
        place = next((at for at, item in enumerate(items) if self._same(item, was)), None)
        if place is None:
            self.buttons.let_go()  # It was chosen for an item that has gone.
        self.picker.fill(items, (self.picker.index or 0) if place is None else place)
        self.follow()

    def _same(self, one: Item | None, other: Item | None) -> bool:
        return one is not None and other is not None and self.identity(one) == self.identity(other)

    def follow(self) -> None:
        """Make the detail and the buttons those of the highlighted item."""
        item = self.picker.item
        if item is not self._described:
            top = self.detail.top if self._same(item, self._described) else 0
            self._described = item
            self.detail.fill(() if item is None else self.describe(item), top)
            self.buttons.offer([*(() if item is None else self.actions(item)), CLOSE])


class Finder(Browser[Item]):
    """A browser whose list narrows as one types."""

    DEFAULT_CSS = """
    Finder Field { height: 2; border-bottom: solid $line; }
    Finder Picker { max-height: 55%; margin-top: 0; }
    """

    def __init__(self, title: str, field: Field, hint: str) -> None:
        super().__init__(title, "Nothing matches.", hint)
        self.field = field
        self._index: Index[Item] = Index((), self.keys)
        self._searched: str | None = None

    def keys(self, item: Item) -> tuple[str, str]:
        """An item's name, and whatever else it may be found by."""
        raise NotImplementedError

    def body(self) -> Iterable[Widget]:
        yield self.field
        yield from super().body()

    def offer(self, items: Iterable[Item]) -> None:
        self._index = Index(items, self.keys)
        self._searched = None
        self.search()

    def renew(self, items: Sequence[Item]) -> None:
        self._index = Index(items, self.keys)
        self._searched = self._searched or ""
        super().renew(self._index.search(self._searched))

    def search(self) -> None:
        if self._searched != self.field.text:
            self._searched = self.field.text
            self.picker.fill(self._index.search(self.field.text))
            self.follow()

    def press(self, event: events.Key) -> bool:
        on_buttons = self.buttons.chosen and event.key in ("left", "right")
        if not on_buttons and self.field.press(event):
            self.buttons.let_go()
            # Left to the end of the queue, so a burst of keys costs one search.
            self.call_later(self.search)
            return True
        self.search()
        return super().press(event)

    def paste(self, text: str) -> None:
        self.field.insert(text)
        self.search()
