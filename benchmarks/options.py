"""The command line that the benchmarks share: which measures, and how often."""

import argparse
import signal
import sys
import time


def parser(description, measures, repeat):
    made = argparse.ArgumentParser(description=description)
    choices = f"measures, or how their names begin: {', '.join(measures)}. Default: all"
    made.add_argument("names", nargs="*", metavar="NAME", help=choices)
    made.add_argument("--repeat", type=int, default=repeat, metavar="N", help=f"default: {repeat}")
    return made


def parse(made, measures):
    chosen = made.parse_args()
    if sys.platform != "linux":
        made.error("the benchmarks read /proc, so they need Linux")
    if chosen.repeat < 1:
        made.error("--repeat must be at least 1")
    for start in chosen.names:
        if not any(name.startswith(start) for name in measures):
            made.error(f"no measure is named {start}; there are {', '.join(measures)}")
    chosen.names = [name for name in measures if name.startswith(tuple(chosen.names or [""]))]
    return chosen


def turns(chosen):
    """The names in the order to measure them, with progress on standard error."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it tidies up
    names, start = chosen.names * chosen.repeat, time.monotonic()
    for number, name in enumerate(names, 1):
        print(f"{time.monotonic() - start:4.0f} s  {number}/{len(names)} {name}", file=sys.stderr)
        yield name
