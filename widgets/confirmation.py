"""Asks before something that cannot be undone."""

from collections.abc import Callable, Iterable

from textual.widget import Widget

from widgets.buttons import Button
from widgets.pager import Block, Pager
from widgets.sheet import CLOSE, Sheet


class Confirmation(Sheet):
    DEFAULT_CSS = """
    Confirmation > #frame { max-width: 66; height: auto; padding: 1 2 0 2; }
    Confirmation Pager { height: auto; }
    """

    def __init__(self, title: str, text: str, verb: str, confirmed: Callable[[], object]) -> None:
        buttons = [CLOSE._replace(label="Cancel"), Button("confirm", verb, "$error")]
        super().__init__(title, buttons, "Tab chooses · Esc cancels")
        self.frame.add_class("error")
        self._text = text
        self._confirmed = confirmed

    def body(self) -> Iterable[Widget]:
        yield Pager([Block(self._text)])

    def act(self, button: str | None) -> None:
        if button:
            self.close()
            self._confirmed()
