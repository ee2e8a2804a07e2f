"""A row or a few of ready-made content. Never markup."""

from textual.content import Content
from textual.widget import Widget


class Label(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = "Label { height: auto; text-wrap: nowrap; text-overflow: ellipsis; }"

    def __init__(self, content: Content | None = None, id: str | None = None) -> None:
        super().__init__(id=id)
        self._content = content or Content(" ")

    def put(self, content: Content) -> None:
        if not content.is_same(self._content):
            resized = content.cell_length != self._content.cell_length
            self._content = content
            self.refresh(layout=resized)

    def render(self) -> Content:
        return self._content
