"""The entry point of the `canvas` command."""

import gc
import os
import sys


def main() -> int:
    """Scripts call this in loops, so a short command neither collects garbage nor tidies up.

    Those would be a quarter of its time. Output must go through `click.echo`, which flushes. A
    command that runs for long turns the collector back on, and then exits in the usual way.
    """
    gc.disable()
    try:
        from canvas.cli.root import run

        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = 130
    if not gc.isenabled():
        os._exit(status)
    return status
