"""The lines entered in the bar, kept from one window to the next."""

import contextlib
import json
import os
from functools import cached_property
from pathlib import Path

from canvas.base import folders

_KEPT = 500
_LONGEST_SAVED = 4096


class History:
    """Losing history must never stop a line, so a file that cannot be used is passed over."""

    def __init__(self) -> None:
        self._path = Path(folders.data_folder(), "history.jsonl")
        self._back = 0
        self._draft = ""

    @cached_property
    def _lines(self) -> list[str]:
        lines = []
        with contextlib.suppress(OSError):
            records = self._path.read_bytes().splitlines(keepends=True)
            if len(records) > 2 * _KEPT:
                self._path.write_bytes(b"".join(records[-_KEPT:]))
            for record in records[-_KEPT:]:
                with contextlib.suppress(ValueError):
                    lines.append(str(json.loads(record)))
        return lines

    def add(self, line: str) -> None:
        """As in a shell, a line that starts with a space stays off the disk."""
        self._back = 0
        if self._lines[-1:] == [line]:
            return
        self._lines.append(line)
        if len(line) <= _LONGEST_SAVED and not line.startswith(" "):
            with contextlib.suppress(OSError), open(self._path, "a", opener=_private) as file:
                file.write(json.dumps(line) + "\n")

    def step(self, back: int, line: str) -> str:
        """The line that many further back. `line`, now in the bar, returns after the newest."""
        if not self._back:
            self._draft = line
            # A refused line is in the bar already.
            back += back > 0 and self._lines[-1:] == [line]
        self._back = max(min(self._back + back, len(self._lines)), 0)
        return self._lines[-self._back] if self._back else self._draft


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
