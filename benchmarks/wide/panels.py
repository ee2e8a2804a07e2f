"""Panels under load: many of them, long histories, real recordings and endless colours."""

import json
import re
import time

from benchmarks import multiplexers, terminal, workloads
from benchmarks.outer import COLUMNS, ROWS
from benchmarks.scratch import megabytes, own_processes, scratch
from benchmarks.wide import doors

TRIES = 3
LONGEST_PAUSE = 0.1
"""Seconds. Longer pauses in a recording are cut to this."""
_WIDTH = re.compile(r"width \d+\.")


def _typing_and_cpu(outer):
    outer.drain(1)
    yield "CPU", "%", terminal.watch(outer, 2)["cpu"][0]
    yield from doors.typing(outer, "Key to echo", 3)


def streaming(scale):
    """5 streaming agents; of 50, most are off screen."""
    with terminal.playing("Canvas", ["echo", *["agent"] * 5 * scale]) as outer:
        yield from _typing_and_cpu(outer)


def recordings(scale, files=()):
    """Recordings of agent CLIs, replayed in 9 panels at their own speed."""
    played = []
    for file in files:
        events = map(json.loads, file.read_text().splitlines()[1:])
        output = [(moment, text) for moment, kind, text in events if kind == "o"]
        moments = [0, *(moment for moment, _ in output)]
        played.append(
            [
                (min(moment - before, LONGEST_PAUSE) / scale, text)
                for before, (moment, text) in zip(moments, output, strict=False)
            ]
        )
    with terminal.playing(
        "Canvas", ["echo", *["replay"] * 9], json.dumps(played).encode()
    ) as outer:
        yield from _typing_and_cpu(outer)


def scrollback(scale):
    """9 full scrollbacks of 10,000 lines."""
    lines = 10_000 * scale
    with scratch() as place:
        place.settings(f"scrollback: {lines}")
        panes = terminal.panes(place, ["resized"] * 9, workloads.history(lines))
        with (
            doors.Window(place, multiplexers.canvas(place, panes)) as window,
            terminal.opened_gate(place),
        ):
            window.wait_for(workloads.DONE)
            for number in range(TRIES):
                for columns in (COLUMNS - 30, COLUMNS):
                    yield _resize(window, columns)
                window.bar(":scroll", "g G")
                yield window.time("go to the oldest line", "g", f"{0:08}")
                window.send("G")
                yield window.time(
                    "search for one of the oldest", f"/{number + 50:08}\r", f"{number + 50:08} "
                )
                window.send("G")
                yield window.time("search in vain", "/nowhere\r", "no match for")
                window.close_screen("no match for")
            yield "Memory (PSS)", "MB", megabytes(own_processes(place))


def _resize(window, columns):
    """Until all nine programs have shown their new width."""
    window.drain(0.1)
    before, start = set(_WIDTH.findall(window.text())), time.perf_counter()
    window.resize(columns, ROWS)

    def all_new():
        return sum(width not in before for width in _WIDTH.findall(window.text())) == 9

    window.until(all_new, "nine new widths")
    return "Window: resize", "ms", (window.last_read - start) * 1000


def colours(scale):
    """3,000 lines in which each cell has new colours and an accent, with 1,000 kept."""
    lines = str(3000 * scale).encode()
    with terminal.playing("Canvas", ["colours"], lines, "scrollback: 1000") as outer:
        outer.wait_for(workloads.DONE[:1])
        yield "Memory (PSS) afterwards", "MB", megabytes(own_processes(outer.place))
