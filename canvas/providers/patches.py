"""Reads the input of `apply_patch`, the editing tool that several agent CLIs share."""

import re

_FILE = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$", re.MULTILINE)


def patched_files(patch: str) -> list[str]:
    return _FILE.findall(patch)
