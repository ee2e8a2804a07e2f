"""Runs git. Every call blocks."""

import os
import subprocess
import tempfile
from collections.abc import Mapping

from canvas.base.errors import CanvasError
from canvas.base.text import one_line

# An agent can edit a repository's hooks, and Canvas runs outside that agent's sandbox.
_OPTIONS = (
    *("-c", "core.hooksPath=/dev/null"),
    *("-c", "core.fsmonitor=false"),
    *("-c", "core.quotePath=false"),
    "--no-optional-locks",
)
_OTHER_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE")


def git(
    folder: str,
    *args: str,
    environment: Mapping[str, str] = os.environ,
    index: str | None = None,
    given: str = "",
    limit: int = -1,
) -> str:
    """What git printed, up to `limit` bytes, with `given` as its input and `index` as its index."""
    variables = {key: value for key, value in environment.items() if key not in _OTHER_REPOSITORY}
    if index:
        variables["GIT_INDEX_FILE"] = index
    try:
        with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as errors:
            source.write(os.fsencode(given))
            source.seek(0)
            with subprocess.Popen(
                ["git", *_OPTIONS, "-C", folder, *args],
                env=variables,
                stdin=source,
                stdout=subprocess.PIPE,
                stderr=errors,
            ) as process:
                assert process.stdout
                output = process.stdout.read(limit)
            if process.returncode and len(output) != limit:
                errors.seek(0)
                reason = one_line(errors.read(4000).decode(errors="replace"), 400)
                raise CanvasError(f"git failed in {folder}: {reason}")
    except FileNotFoundError as error:
        raise CanvasError("this needs git, which is not on PATH; install git") from error
    except OSError as error:
        raise CanvasError(f"cannot run git: {error.strerror}") from error
    return os.fsdecode(output)


def ask(
    folder: str,
    *args: str,
    environment: Mapping[str, str] = os.environ,
    index: str | None = None,
    given: str = "",
) -> str | None:
    """Git's answer without its final newline, or None if it fails."""
    try:
        answer = git(folder, *args, environment=environment, index=index, given=given)
    except CanvasError:
        return None
    return answer.removesuffix("\n")
