"""Grok takes no context by itself, so info rides on a prompt or on a tool's result."""

import os
import re
from pathlib import Path

from canvas.providers.grok.turns import ASIDE

_MENTION = re.compile(r"(?<!\w)@(?=\s*@?([^\s@]\S{0,1023}))")
_LINE_RANGE = re.compile(r":L?\d+(-L?\d+)?$")


def as_aside(info: str, folder: Path) -> str:
    return f"{ASIDE}\n{without_mentions(info, folder)}\n</system-reminder>"


def without_mentions(text: str, folder: Path) -> str:
    """Grok attaches the file of each `@path` as if the person had, past any rule that denies it."""

    def inert(mention: re.Match[str]) -> str:
        named = os.path.isfile(folder / _LINE_RANGE.sub("", mention[1]))
        return "＠" if named else "@"

    return _MENTION.sub(inert, text)
