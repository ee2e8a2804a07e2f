"""What a program's OSC asks of the outer terminal."""

import base64
import re
from typing import Literal

from canvas.base.text import one_line

Kind = Literal["bell", "title", "clipboard", "notification"]

_LONGEST_NOTIFICATION = 250
_NOT_A_MESSAGE = re.compile(r"\d+(;|$)").match
"""OSC 9 with a number first is a progress report or another extension."""


class SignalReader:
    """Reads one program's commands. A kitty notification may come in several."""

    def __init__(self) -> None:
        self._parts = {"title": "", "body": ""}

    def read(self, code: int, text: str) -> tuple[Kind, str] | None:
        if code in (0, 2):
            return "title", one_line(text)
        if code == 52:
            # A request to read has "?" for its data, which decodes to nothing.
            copied = _decode(text.partition(";")[2])
            return ("clipboard", copied) if copied else None
        parts: list[str] = []
        if code == 9 and not _NOT_A_MESSAGE(text):
            parts = [text]
        elif code == 777 and text.startswith("notify;"):
            parts = text.split(";", 2)[1:]
        elif code == 99:
            parts = self._kitty_parts(text)
        message = one_line(": ".join(filter(None, parts)), _LONGEST_NOTIFICATION)
        return ("notification", message) if message else None

    def _kitty_parts(self, text: str) -> list[str]:
        metadata, _, payload = text.partition(";")
        fields = dict(field.partition("=")[::2] for field in metadata.split(":"))
        if (name := fields.get("p", "title")) in self._parts:
            payload = _decode(payload) if fields.get("e") == "1" else payload
            self._parts[name] = (self._parts[name] + payload)[:_LONGEST_NOTIFICATION]
        if fields.get("d") == "0":
            return []
        parts, self._parts = self._parts, dict.fromkeys(self._parts, "")
        return list(parts.values())


def _decode(text: str) -> str:
    try:
        return base64.b64decode(text + "==").decode(errors="replace")
    except ValueError:
        return ""
