"""The entry point of the `canvas` command."""

import gc
import sys


def main() -> int:
    # Scripts call this in loops, and most runs are all imports: collecting during them, and again
    # at exit, would be a fifth of the time. Whatever runs for long turns the collector back on.
    gc.disable()
    try:
        from canvas.cli.root import run

        return run(sys.argv[1:])
    except KeyboardInterrupt:
        return 130
    finally:
        gc.freeze()
