"""One line of `canvas doctor`."""

from typing import Literal

from msgspec import Struct


class Finding(Struct, frozen=True):
    check: str
    status: Literal["ok", "note", "warning", "error"]
    """A note is about something optional. Only an error makes the exit status 1."""
    text: str
    fix: str = ""
