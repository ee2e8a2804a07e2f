"""A column of any number of rows, of which only those in view are ever built."""

from textual import events
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

_WHEEL_ROWS = 3
BAR_WIDTH = 2


class Scroller(Widget):
    DEFAULT_CSS = "Scroller { height: 1fr; text-wrap: nowrap; text-overflow: clip; }"
    ALLOW_SELECT = False

    class Scrolled(Message):
        """What is in view has changed."""

    def __init__(self) -> None:
        super().__init__()
        self._top = 0

    def count(self) -> int:
        raise NotImplementedError

    def row(self, index: int, width: int) -> Content:
        raise NotImplementedError

    @property
    def top(self) -> int:
        return max(min(self._top, self.count() - self.size.height), 0)

    @property
    def below(self) -> int:
        """How many rows lie under the last one in view."""
        return max(self.count() - self.top - self.size.height, 0)

    @property
    def page(self) -> int:
        return max(self.size.height - 1, 1)

    def show_from(self, top: int) -> None:
        self._top = top
        self.refresh()
        self.post_message(self.Scrolled())

    def render(self) -> Content:
        width, height = self.size.width - BAR_WIDTH, self.size.height
        count, top = self.count(), self.top
        thumb = max(height * height // max(count, 1), 1)
        thumb_top = round((height - thumb) * top / (count - height)) if count > height else 0
        rows = []
        for y in range(min(height, count)):
            row = fit(self.row(top + y, width), width)
            if count > height:
                held = thumb_top <= y < thumb_top + thumb
                row += Content.styled(" ┃", "$muted") if held else Content.styled(" │", "$line")
            rows.append(row)
        return Content("\n").join(rows)

    def on_resize(self) -> None:
        self.show_from(self._top)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        event.stop()
        self.show_from(self.top + _WHEEL_ROWS)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        event.stop()
        self.show_from(self.top - _WHEEL_ROWS)

    def over_bar(self, event: events.MouseEvent) -> bool:
        return event.x - self.gutter.left >= self.size.width - BAR_WIDTH

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if self.over_bar(event):
            self.capture_mouse()
            self._drag(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self._drag(event)

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def _drag(self, event: events.MouseEvent) -> None:
        spare = self.count() - self.size.height
        self.show_from(round(spare * (event.y - self.gutter.top) / self.page))


def fit(content: Content, width: int) -> Content:
    """Exactly `width` cells: padded, or cut with an ellipsis."""
    return content.truncate(width, ellipsis=True, pad=True) if width > 0 else Content()


def spread(left: Content, right: Content, width: int) -> Content:
    """One at each end of a row. The left one gives way."""
    return fit(left, width - right.cell_length - 1) + " " + right
