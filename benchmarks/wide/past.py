"""A project with a long past."""

import contextlib
import multiprocessing
import sqlite3
import threading

from benchmarks import large_cast, multiplexers, terminal, workloads
from benchmarks.scratch import scratch
from benchmarks.tools import Tools
from benchmarks.wide import doors

TRIES = 3


def measure(scale):
    """A cast of 500 with 50,000 transcript lines."""
    with scratch() as place:
        words = large_cast.fill(place.data, place.folder, 500 * scale, 50_000 * scale)
        common, rare = words[0], words[len(words) // 2]
        doors.allow_played_agents(place)
        argv = multiplexers.canvas(place, terminal.panes(place, ["echo"]))
        with doors.Window(place, argv) as window, terminal.opened_gate(place):
            yield "Launch to first output", "ms", window.see(workloads.READY[0], window.started)
            lead = doors.Lead(place)
            yield from _typing_beside_the_database(window, lead, common)
            for _ in range(TRIES):
                yield from _window(window, common)
                yield doors.command(place, "cast", "cast")
                yield doors.command(place, "cast` + the commonest `WORD", "cast", common)
                yield doors.command(place, "cast` + a rare `WORD", "cast", rare)
                yield doors.command(place, "read", "read", "past321")
                yield lead.time("`cast`", "cast")
                yield lead.time("`cast`, the commonest word", "cast", query=common)
                yield lead.time("`cast`, a rare word", "cast", query=rare)
                yield lead.time("`read_agent`", "read_agent", name="past321")


def _window(window, common):
    yield window.time("open the palette", "\x1bk", "Go to, recall or run")
    window.close_screen("Go to, recall or run")
    yield window.time("open it, with the cast loaded", "\x1bk", "dismissed")
    yield window.time("find a name in it", "past321", "▸ past321")
    window.close_screen("Go to, recall or run")
    for line, text, title in (
        (":cast", "Cast of shop", None),
        (f":cast {common}", "Who worked on", "`:cast`, the commonest word"),
        (":read past321", "pytest src/", "`:read`"),
    ):
        yield window.bar(line, text, title)
        window.close_screen(text)


def _keep_searching(access, word, done):
    tools = Tools(**access)
    while not done.is_set():
        tools.call("cast", query=word)
        tools.call("cast")


def _typing_beside_the_database(window, lead, common):
    done = multiprocessing.Event()
    # A thread would share this process's interpreter lock with the stopwatch.
    worker = multiprocessing.Process(target=_keep_searching, args=(lead.access, common, done))
    worker.start()
    yield from doors.typing(window, "Key to echo while an agent searches without pause,")
    done.set()
    worker.join()
    with contextlib.closing(sqlite3.connect(window.place.data / "canvas.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        worker = threading.Thread(target=window.place.run, args=("msg", "lead", "info", "hello"))
        worker.start()
        yield from doors.typing(window, "Key to echo while the database is locked,", 1)
    worker.join()
