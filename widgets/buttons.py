"""A hint and a row of buttons. None is chosen until the person chooses one."""

from collections.abc import Sequence
from typing import NamedTuple

from textual import events
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from widgets.scroller import spread


class Button(NamedTuple):
    id: str
    label: str
    colour: str = "$foreground"


class Buttons(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = "Buttons { height: 1; margin-top: 1; text-wrap: nowrap; text-overflow: clip; }"

    class Clicked(Message):
        def __init__(self, button: str) -> None:
            super().__init__()
            self.button = button

    def __init__(self, buttons: Sequence[Button], hint: str = "") -> None:
        super().__init__()
        self._buttons = buttons
        self._index: int | None = None
        self._hint = Content.styled(hint, "$muted")
        self._dimmed = False

    @property
    def chosen(self) -> str | None:
        return None if self._index is None else self._buttons[self._index].id

    def offer(self, buttons: Sequence[Button]) -> None:
        if buttons != self._buttons:
            self._buttons = buttons
            self.let_go()

    def let_go(self) -> None:
        self._index = None
        self.refresh()

    def say(self, hint: str, style: str = "$muted") -> None:
        self._hint = Content.styled(hint, style)
        self.refresh()

    def dim(self, dimmed: bool) -> None:
        self._dimmed = dimmed
        self.refresh()

    def press(self, key: str) -> bool:
        """Move along the row. Every way in leads to the first button: make it a harmless one."""
        if key not in ("tab", "shift+tab", "left", "right"):
            return False
        if self._index is None:
            self._index = 0
        elif key == "tab":
            self._index = (self._index + 1) % len(self._buttons)
        else:
            step = 1 if key == "right" else -1
            self._index = max(min(self._index + step, len(self._buttons) - 1), 0)
        self.refresh()
        return True

    def _face(self, index: int) -> Content:
        _, label, colour = self._buttons[index]
        if index == self._index:
            return Content.styled(f"▸ {label} ◂", f"bold reverse {colour}")
        colour = "$muted" if self._dimmed else f"bold {colour}"
        if self.app.native_ansi_color:
            return Content.styled(f"[ {label} ]", colour)
        return Content.styled(f"  {label}  ", f"{colour} on $selection")

    def render(self) -> Content:
        faces = Content(" ").join(map(self._face, range(len(self._buttons))))
        return spread(self._hint, faces, self.size.width)

    def on_click(self, event: events.Click) -> None:
        right = self.size.width
        for index in reversed(range(len(self._buttons))):
            left = right - self._face(index).cell_length
            if left <= event.x - self.gutter.left < right:
                self.post_message(self.Clicked(self._buttons[index].id))
            right = left - 1
