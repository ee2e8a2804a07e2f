"""The program in each of the demo's panels. It knows a few tasks, and does them with `canvas`."""

import shlex
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from canvas.base.text import plain

PROMPT = "script>"
LEAD = "get the checkout ready"
PARTNER = "answer questions about the api"

_BEAT_SECONDS = 0.9
"""Time for the person to read each step."""


def _say(text: str, beats: float = 1) -> None:
    print(f"\n\x1b[1m● {text}\x1b[m", flush=True)
    time.sleep(beats * _BEAT_SECONDS)


def _canvas(*arguments: str) -> None:
    print(f"\x1b[36m$ canvas {shlex.join(arguments)}\x1b[m", flush=True)
    done = subprocess.run([sys.argv[1], *arguments], capture_output=True, encoding="utf-8")
    print(plain(done.stdout + done.stderr).rstrip(), flush=True)


def _lead() -> None:
    _say("I will bring in three colleagues, each with a task.")
    for name, task in zip(("circe", "bruno", "iris"), _COLLEAGUES, strict=True):
        _canvas("spawn", name, "--task", task)
    _say("Now I wait. I hear back once, with all three answers.", 0)
    _canvas("wait")
    _say("iris is finished. Dismissed, she can be recalled with Alt+K.", 3)
    _canvas("dismiss", "iris")
    _say("Only the api project knows the unit. That needs your approval.", 3)
    question = "The checkout posts `amount` to /orders. Is that in euros or in cents?"
    _canvas("ask", "api", "--agent=ares", "--subject=the order payload", "--topic=fact", question)
    _canvas("wait")
    _say("That is the demo. Look around: Alt+K, :timeline, :conversations. :quit ends it.", 0)


def _review() -> None:
    _say("Reading cart.py", 2)
    print(Path("cart.py").read_text(encoding="utf-8"))
    _canvas("report", "total() adds plain numbers, with no unit.", "--file", "cart.py")


def _count() -> None:
    time.sleep(4 * _BEAT_SECONDS)
    lines = sum(len(path.read_bytes().splitlines()) for path in Path().glob("*.py"))
    print(f"The shop has {lines} lines of Python.")


def _test() -> None:
    _say("Looking for tests", 5)
    _canvas("report", f"Found {len(list(Path().glob('test*')))} tests.", "--status", "blocked")


def _partner() -> None:
    _say("Waiting for a question from another project.", 0)
    _canvas("wait")
    _say("The shop asks about the payload. The contract has the answer.")
    _canvas(
        "reply", "1", "--topic", "fact", Path("CONTRACT.md").read_text(encoding="utf-8").strip()
    )


_COLLEAGUES = {"review the cart": _review, "count the lines": _count, "run the tests": _test}
_TASKS: dict[str, Callable[[], None]] = {LEAD: _lead, PARTNER: _partner, **_COLLEAGUES}


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    print("\x1b[7m This is a script, not a model. \x1b[m")
    print(PROMPT, end=" ", flush=True)
    for line in sys.stdin:
        if task := _TASKS.get(line.strip()):
            task()
        else:
            print(f"This script knows only: {'; '.join(_COLLEAGUES)}")
        print(PROMPT, end=" ", flush=True)


if __name__ == "__main__":
    main()
