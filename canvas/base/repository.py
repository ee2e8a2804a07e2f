"""Finds the project around a folder. Every `canvas` command does, so it only reads a few files."""

import os


def project_root(folder: str) -> str:
    """The main checkout of the repository around the folder, else the folder, as a real path."""
    start = checkout = os.path.realpath(folder)
    while not (git_folder := _git_folder(checkout)):
        if checkout == os.path.dirname(checkout):
            return start
        checkout = os.path.dirname(checkout)
    shared = _pointer(os.path.join(git_folder, "commondir"))
    return _main_checkout(shared) if shared else checkout


def is_repository(root: str) -> bool:
    return bool(_git_folder(root)) or _holds_history(root)


def _git_folder(checkout: str) -> str | None:
    entry = os.path.join(checkout, ".git")
    folder = _pointer(entry) or entry
    return folder if os.path.lexists(os.path.join(folder, "HEAD")) else None


def _holds_history(folder: str) -> bool:
    return all(os.path.lexists(os.path.join(folder, name)) for name in ("HEAD", "objects", "refs"))


def _pointer(file: str) -> str | None:
    """The folder that one of git's one-line files names."""
    try:
        with open(file, "rb") as lines:
            target = os.fsdecode(lines.read(8192)).removeprefix("gitdir: ").rstrip("\r\n")
        return os.path.realpath(os.path.join(os.path.dirname(file), target))
    except (OSError, ValueError):
        return None


def _main_checkout(shared: str) -> str:
    parent = os.path.dirname(shared)
    if _git_folder(parent) == shared:
        return parent
    # A submodule names its checkout in its settings. A bare repository has none but itself.
    from canvas.base.git import ask

    checkout = ask(shared, "config", "--file", "config", "core.worktree")
    return os.path.realpath(os.path.join(shared, checkout or ""))
