"""Scratch git repositories."""

import os
import shutil
import subprocess

import pytest

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


def git(folder, *args):
    options = ["user.name=Test", "user.email=test@example.com", "protocol.file.allow=always"]
    return subprocess.check_output(
        ["git", *(word for option in options for word in ("-c", option)), *map(str, args)],
        cwd=folder,
        env={"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"},
        text=True,
    ).strip()


def commit(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    git(folder, "add", *files)
    git(folder, "commit", "-qm", "Change files")


def repository(folder):
    """With one commit: `app.py`, and a `.gitignore` for `.env` and `build/`."""
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init", "-qb", "main")
    commit(folder, {"app.py": "one\n", ".gitignore": ".env\nbuild/\n"})
    return folder
