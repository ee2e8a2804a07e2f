"""The command line that the benchmarks share: which measures, and how often."""

import argparse
import signal
import sys
import time
import traceback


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


def take_turns(chosen, measure):
    """Call `measure` with each name in turn. Gives the names that failed; the rest go on."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it tidies up
    names, start, failed = chosen.names * chosen.repeat, time.monotonic(), []
    for number, name in enumerate(names, 1):
        print(f"{time.monotonic() - start:4.0f} s  {number}/{len(names)} {name}", file=sys.stderr)
        try:
            measure(name)
        except Exception:
            traceback.print_exc()
            failed.append(name)
    return failed


def summary(chosen, failed):
    failures = f" These turns failed and gave no figures: {', '.join(failed)}." if failed else ""
    return f"Repeats: {chosen.repeat}.{failures}"
