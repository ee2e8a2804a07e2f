"""The frame of every dialog and screen that opens over the panels."""

from collections.abc import Iterable, Sequence

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget

from widgets.buttons import Button, Buttons

CLOSE = Button("close", "Close")


class Sheet(ModalScreen[None], inherit_bindings=False):
    """Nothing in a sheet takes the focus. It gets every key itself and hands it on at once, so keys
    typed before it is drawn wait in its queue, and each acts on the outcome of the one before."""

    AUTO_FOCUS = ""
    DEFAULT_CSS = """
    Sheet {
        align: center middle;
        overflow: hidden hidden;
        & > #frame {
            width: 100%;
            max-width: 132;
            height: 100%;
            max-height: 44;
            padding: 0 1;
            border: round $primary;
            border-title-style: bold;
            border-subtitle-color: $muted;
            background: $surface;
            color: $foreground;
        }
        & > #frame.warning { border: round $warning; }
        & > #frame.error { border: round $error; }
        &:ansi > #frame { background: ansi_default; }
    }
    """

    def __init__(self, title: str, buttons: Sequence[Button] = (CLOSE,), hint: str = "") -> None:
        super().__init__()
        self.buttons = Buttons(buttons, hint)
        self.frame = Vertical(id="frame")
        self.frame.border_title = Content(title)
        self._closing_sheet = False

    def body(self) -> Iterable[Widget]:
        raise NotImplementedError

    def press(self, event: events.Key) -> bool:
        """Use a key, or leave it to the buttons by returning False."""
        return False

    def paste(self, text: str) -> None:
        """Take pasted text, if the sheet has a place for it."""

    def act(self, button: str | None) -> None:
        """A button was pressed, or Enter with none chosen."""

    def compose(self) -> ComposeResult:
        with self.frame:
            yield from self.body()
            yield self.buttons

    def close(self) -> None:
        """Leave now or, if something has opened on top, as soon as that has left."""
        self._closing_sheet = True
        if self.app.screen_stack[-1:] == [self]:
            self.app.pop_screen()

    def on_screen_resume(self) -> None:
        if self._closing_sheet:
            self.close()

    def on_key(self, event: events.Key) -> None:
        event.stop()
        event.prevent_default()
        if self._closing_sheet or self.press(event) or self.buttons.press(event.key):
            return
        if event.key == "escape":
            self.run_button(CLOSE.id)
        elif event.key == "enter":
            self.run_button(self.buttons.chosen)

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        self.paste(event.text)

    def on_buttons_clicked(self, message: Buttons.Clicked) -> None:
        if not self._closing_sheet:
            self.run_button(message.button)

    def run_button(self, button: str | None) -> None:
        if button == CLOSE.id:
            self.close()
        else:
            self.act(button)
