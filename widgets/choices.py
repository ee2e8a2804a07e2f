"""Settings under headings, each with its values side by side."""

from dataclasses import dataclass

from textual import events
from textual.content import Content
from textual.message import Message

from widgets.scroller import BAR_WIDTH, Scroller, fit

_LABEL_WIDTH = 34


@dataclass
class Setting:
    key: str
    section: str
    label: str
    meaning: str
    values: dict[str, str | int]
    """By their labels."""
    value: str | int


class Choices(Scroller):
    DEFAULT_CSS = "Choices { margin-top: 1; }"

    class Moved(Message):
        """Another setting is the current one."""

    class Chosen(Message):
        def __init__(self, setting: Setting, value: str | int) -> None:
            super().__init__()
            self.setting, self.value = setting, value

    def __init__(self, settings: list[Setting]) -> None:
        super().__init__()
        self.settings = settings
        self.current = settings[0]
        self._lines: list[Setting | str] = []
        for before, setting in zip([None, *settings], settings, strict=False):
            if not before or before.section != setting.section:
                self._lines += ["", setting.section] if before else [setting.section]
            self._lines.append(setting)

    def press(self, key: str) -> bool:
        if key in ("up", "down"):
            at = self.settings.index(self.current) + (1 if key == "down" else -1)
            self.current = self.settings[at % len(self.settings)]
            line = self._lines.index(self.current)
            self.show_from(max(min(self.top, line - 1), line - self.page))
            self.post_message(self.Moved())
        elif key in ("left", "right"):
            values = list(self.current.values.values())
            at = values.index(self.current.value) + (1 if key == "right" else -1)
            if 0 <= at < len(values):
                self._choose(values[at])
        else:
            return False
        return True

    def _choose(self, value: str | int) -> None:
        if value != self.current.value:
            self.current.value = value
            self.post_message(self.Chosen(self.current, value))
        self.refresh()

    def count(self) -> int:
        return len(self._lines)

    def _faces(self, setting: Setting, width: int) -> list[tuple[Content, str | int]]:
        """The values as drawn. Where they do not all fit, the first ones give way to an arrow."""
        values = list(setting.values.values())
        faces = [
            Content.styled(f"[{label}]", "bold reverse $primary")
            if value == setting.value
            else Content(f" {label} ")
            for label, value in setting.values.items()
        ]
        start, end = 0, values.index(setting.value) + 2
        while start < end - 2 and sum(face.cell_length for face in faces[start:end]) > width - 2:
            start += 1
        earlier = [(Content.styled("‹ ", "$muted"), values[start - 1])] if start else []
        return earlier + list(zip(faces[start:], values[start:], strict=True))

    def row(self, index: int, width: int) -> Content:
        line = self._lines[index]
        if isinstance(line, str):
            return Content.styled(line, "bold $primary")
        label = Content(f"  {line.label}")
        if line is self.current:
            label = Content.assemble(("▸ ", "bold $primary"), (line.label, "bold"))
        faces = self._faces(line, width - _LABEL_WIDTH)
        return Content.assemble(fit(label, _LABEL_WIDTH), *(face for face, _ in faces))

    def on_click(self, event: events.Click) -> None:
        index = self.top + event.y
        if index >= len(self._lines) or isinstance(line := self._lines[index], str):
            return
        self.current = line
        self.post_message(self.Moved())
        self.refresh()
        left = _LABEL_WIDTH
        for face, value in self._faces(line, self.size.width - BAR_WIDTH - _LABEL_WIDTH):
            if left <= event.x < left + face.cell_length:
                self._choose(value)
            left += face.cell_length
