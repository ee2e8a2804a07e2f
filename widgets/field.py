"""One row of editable text. Its owner hands it each key, so keys act in the order typed."""

import re
from collections.abc import Callable

from rich.cells import cell_len
from textual import events
from textual.content import Content
from textual.geometry import Offset
from textual.widget import Widget

_WORD = re.compile(r"\W*\w*")
_ARGUMENT = re.compile(r"\s*\S*")


class Field(Widget):
    """Unlike Textual's Input it keeps newlines, and draws only what is in view.

    `shown` makes text safe to draw; the text itself stays as it was typed or pasted.
    """

    ALLOW_SELECT = False
    DEFAULT_CSS = "Field { height: 1; text-wrap: nowrap; text-overflow: clip; }"

    def __init__(self, shown: Callable[[str], str], prompt: str = "› ", hint: str = "") -> None:
        super().__init__()
        self.text = ""
        self.cursor = 0
        self.prompt = prompt
        self.hint = hint
        self.live = True
        """Whether keys come here now, and so whether the cursor shows."""
        self._shown = shown
        self._start = 0
        self._cut = ""
        self._offered = False

    def put(self, text: str, cursor: int | None = None) -> None:
        self.text = text
        self.cursor = len(text) if cursor is None else cursor
        self._offered = False
        self.refresh()

    def offer(self, text: str) -> None:
        """Put it in as selected: moving or deleting keeps it, and typing replaces it."""
        self.put(text)
        self._offered = True

    def insert(self, text: str) -> None:
        if self._offered:
            self.put("")
        # Terminals paste a line's end as a carriage return.
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        before, after = self.text[: self.cursor], self.text[self.cursor :]
        self.put(before + text + after, self.cursor + len(text))

    def press(self, event: events.Key) -> bool:
        """Apply an editing key, much as a shell would. False if it is not one."""
        at, end = self.cursor, len(self.text)
        match event.key:
            case "left" | "ctrl+b":
                self.put(self.text, max(at - 1, 0))
            case "right" | "ctrl+f":
                self.put(self.text, min(at + 1, end))
            case "ctrl+left" | "alt+left" | "alt+b":
                self.put(self.text, at - _span(_WORD, self.text[:at][::-1]))
            case "ctrl+right" | "alt+right" | "alt+f":
                self.put(self.text, at + _span(_WORD, self.text[at:]))
            case "home" | "ctrl+a":
                self.put(self.text, 0)
            case "end" | "ctrl+e":
                self.put(self.text)
            case "backspace" | "shift+backspace" | "ctrl+h":
                self._remove(max(at - 1, 0), at)
            case "delete" | "ctrl+d":
                self._remove(at, at + 1)
            case "ctrl+w" | "alt+backspace" | "ctrl+backspace":
                self._cut = self._remove(at - _span(_ARGUMENT, self.text[:at][::-1]), at)
            case "ctrl+u":
                self._cut = self._remove(0, at)
            case "ctrl+y":
                self.insert(self._cut)
            case "shift+enter" | "alt+enter":
                self.insert("\n")
            case key if event.character and event.character >= " " and not _is_chord(key):
                self.insert(event.character)
            case _:
                return False
        return True

    def _remove(self, start: int, end: int) -> str:
        removed = self.text[start:end]
        self.put(self.text[:start] + self.text[end:], start)
        return removed

    def _visible(self, start: int, end: int) -> str:
        return self._shown(self.text[start:end]).replace("\n", "↵").replace("\t", "⇥")

    def render(self) -> Content:
        room = max(self.size.width - cell_len(self.prompt) - 1, 1)
        self._start = max(min(self._start, self.cursor, len(self.text) - room), 0)
        self._start = max(self._start, self.cursor - room)
        while cell_len(before := self._visible(self._start, self.cursor)) > room:
            self._start += 1
        after = self._visible(self.cursor, self.cursor + room) if self.text else self.hint
        prompt = "… ".rjust(len(self.prompt)) if self._start else self.prompt
        rest = Content.styled(after or " ", "" if self.text else "$muted")
        if self.live:
            rest = rest.stylize("reverse $foreground", 0, 1)
            # Input methods open their window at the terminal's own cursor.
            x, y = self.content_region.offset
            self.app.cursor_position = Offset(x + cell_len(prompt + before), y)
        sign = Content.styled(prompt, "bold $primary" if self.live else "$muted")
        return sign + Content.styled(before, "on $selection" * self._offered) + rest

    def on_click(self, event: events.Click) -> None:
        column = event.x - self.gutter.left - cell_len(self.prompt)
        at = self._start
        while at < len(self.text) and cell_len(self._visible(self._start, at + 1)) <= column:
            at += 1
        self.put(self.text, at)


def _span(pattern: re.Pattern[str], text: str) -> int:
    found = pattern.match(text)
    return found.end() if found else 0


def _is_chord(key: str) -> bool:
    return any(modifier in key for modifier in ("ctrl+", "alt+", "super+", "meta+"))
