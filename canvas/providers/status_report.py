"""The escape sequence in which a program tells its terminal what it is doing."""

import base64
import contextlib
from dataclasses import dataclass

STATUS_OSC = 7501


@dataclass(frozen=True)
class Status:
    state: str = ""
    """idle, working, blocked, done, error or clear."""
    message: str = ""
    task: str = ""
    """The id of a background task, if the report is about one."""


def parse_status(report: str) -> Status:
    fields = dict(field.partition("=")[::2] for field in report.split(":"))
    message = ""
    with contextlib.suppress(ValueError):
        message = base64.b64decode(fields.get("msg", "")).decode("utf-8", "replace")
    return Status(fields.get("state", ""), message, fields.get("id", ""))
