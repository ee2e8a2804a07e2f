"""The attached windows."""

from typing import Protocol

from msgspec import Struct


class Window(Protocol):
    def show(self, message: Struct) -> None: ...


class Windows(set[Window]):
    def send_all(self, message: Struct) -> None:
        for window in self:
            window.show(message)
