"""Gives an agent a checkout of its own, and shows what changed in one. Every call blocks."""

import itertools
import os
import re
import shutil
import tempfile
import threading
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from canvas.base import folders
from canvas.base.errors import CanvasError
from canvas.base.git import ask, git
from canvas.base.repository import is_repository, project_root

LONGEST_DIFF = 1 << 20

_one_at_a_time = threading.Lock()
"""Git trips over another worktree that is half made."""


@dataclass(frozen=True)
class Worktree:
    folder: str
    branch: str
    base: str
    """The commit that the branch started from."""


def add_worktree(
    root: str, name: str, environment: Mapping[str, str], copy: Sequence[str]
) -> Worktree:
    """A new branch from the main checkout's HEAD, with the ignored files that match `copy`.

    It lies in the data folder, where no test runner, file watcher or `git clean` of the main
    checkout meets it.
    """
    if not is_repository(root):
        raise CanvasError(f"a worktree needs a git repository, and {root} is not in one")
    with _one_at_a_time:
        folder, branch = _unused_place(root, name, environment)
        base = ask(root, "rev-parse", "--verify", "HEAD", environment=environment)
        if not base:
            raise CanvasError(f"a worktree starts from a commit, and {root} has none yet")
        git(root, "worktree", "add", "--quiet", "-b", branch, folder, base, environment=environment)
    try:
        _copy_ignored(root, folder, copy, environment)
    except OSError as error:
        remove_worktree(root, folder, branch, base)
        raise CanvasError(f"cannot copy the worktree_files: {error}") from error
    return Worktree(folder, branch, base)


def remove_worktree(root: str, folder: str, branch: str, base: str) -> bool:
    """Delete it and its branch. False, with nothing touched, if that could lose work."""
    tips = [ask(root, "rev-parse", "--verify", f"refs/heads/{branch}")]
    if present := os.path.exists(folder):
        tips.append(ask(folder, "rev-parse", "--verify", "HEAD"))
        if ask(folder, "status", "--porcelain", "-unormal", "--ignore-submodules=none") != "":
            return False
    kept = (base, "HEAD", f"--exclude={branch}", "--branches")
    if ask(root, "rev-list", "-1", *filter(None, tips), "--not", *kept, "--") != "":
        return False
    with _one_at_a_time:
        if ask(root, "worktree", "remove", folder) is None and present:
            return False
        ask(root, "branch", "-D", branch)
    return True


def changed_files(folder: str, base: str) -> list[str]:
    """What differs from `base`, whether committed, uncommitted or untracked."""
    names = _compare(folder, base, (), "--name-only", "--no-renames", "-z")
    return _as_text(names).split("\0")[:-1]


def diff(folder: str, base: str | None, paths: Sequence[str] = ()) -> str:
    """The same as a unified diff, by default since the last commit, cut at `LONGEST_DIFF`."""
    text = _compare(folder, base, paths, "--src-prefix=a/", "--dst-prefix=b/", limit=LONGEST_DIFF)
    if len(os.fsencode(text)) == LONGEST_DIFF:
        text = text[: text.rfind("\n") + 1] + f"… cut at 1 MB; run git diff in {folder}\n"
    return _as_text(text)


def _as_text(output: str) -> str:
    return os.fsencode(output).decode(errors="replace")


def _compare(
    folder: str, base: str | None, paths: Sequence[str], *options: str, limit: int = -1
) -> str:
    if not is_repository(project_root(folder)):
        raise CanvasError(f"{folder} is not in a git repository, so its changes cannot be shown")
    top = git(folder, "rev-parse", "--show-toplevel").removesuffix("\n")
    named = (os.path.relpath(os.path.realpath(os.path.join(folder, path)), top) for path in paths)
    only = [f":(literal){path}" for path in named if path.split(os.sep)[0] != os.pardir]
    if paths and not only:
        return ""
    base = (
        base
        or ask(top, "rev-parse", "--verify", "HEAD")
        or git(top, "hash-object", "-t", "tree", "--stdin").strip()
    )
    with tempfile.TemporaryDirectory() as scratch:
        # Untracked files show once an index knows of them, so a copy of the index is told.
        index = os.path.join(scratch, "index")
        with suppress(FileNotFoundError):
            original = git(top, "rev-parse", "--git-path", "index").removesuffix("\n")
            shutil.copy2(os.path.join(top, original), index)
        ask(top, "add", "--intent-to-add", "--ignore-errors", ".", index=index)
        plain = ("--no-ext-diff", "--no-textconv", "--no-color")
        return git(top, "diff", *plain, *options, base, "--", *only, index=index, limit=limit)


def _unused_place(root: str, name: str, environment: Mapping[str, str]) -> tuple[str, str]:
    listing = git(root, "branch", "--format=%(refname:lstrip=2)", environment=environment)
    branches = listing.lower().splitlines()
    # Branches are files: `canvas/x` cannot stand beside `canvas` or `canvas/x/y`.
    prefix = "canvas-" if "canvas" in branches else "canvas/"
    project = f"{_slug(os.path.basename(root))}-{zlib.crc32(os.fsencode(root)):08x}"
    parent = os.path.realpath(os.path.join(folders.data_folder(), "worktrees", project))
    stem = _slug(name)
    candidates = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    unused = next(
        candidate
        for candidate in candidates
        if not os.path.lexists(os.path.join(parent, candidate))
        and not any(f"{branch}/".startswith(f"{prefix}{candidate}/") for branch in branches)
    )
    return os.path.join(parent, unused), prefix + unused


def _slug(name: str) -> str:
    return re.sub(r"[^\w-]+", "-", name.lower())[:40]


def _copy_ignored(
    root: str, folder: str, patterns: Sequence[str], environment: Mapping[str, str]
) -> None:
    if not patterns:
        return
    wanted = [f"--exclude={pattern}" for pattern in patterns]
    found = ask(root, "ls-files", "-z", "--others", "--ignored", *wanted, environment=environment)
    ignored = ask(root, "check-ignore", "-z", "--stdin", given=found or "", environment=environment)
    for path in (ignored or "").split("\0")[:-1]:
        if not path.endswith("/"):  # another repository
            target = os.path.join(folder, path)
            os.makedirs(os.path.dirname(target), exist_ok=True)
            shutil.copy2(os.path.join(root, path), target, follow_symlinks=False)
