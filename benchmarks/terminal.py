"""Measures of a multiplexer from outside. Each gives lists of samples, by figure."""

import contextlib
import functools
import itertools
import os
import random
import sys
import time
from pathlib import Path

from benchmarks import workloads
from benchmarks.multiplexers import MULTIPLEXERS
from benchmarks.outer import Outer
from benchmarks.scratch import cpu_seconds, ending_new_processes, megabytes, own_processes, scratch

TYPING_SECONDS = 4
WATCHING_SECONDS = 4
SETTLING_SECONDS = 0.5

_flood = functools.cache(workloads.flood)


def panes(place, roles, payload=b""):
    """A command for each role. They wait until `opened_gate`."""
    os.mkfifo(place.root / "gate")
    (place.root / "payload").write_bytes(payload)
    program = [sys.executable, "-S", str(Path(__file__).with_name("pane.py"))]
    return [[*program, role, str(n), str(place.root)] for n, role in enumerate(roles)]


def opened_gate(place):
    return open(place.root / "gate", "r+b", buffering=0)


@contextlib.contextmanager
def playing(multiplexer, roles, payload=b"", settings=""):
    """The outer terminal of a multiplexer whose panes have this moment begun their roles."""
    with scratch() as place:
        place.settings(settings)
        argv = MULTIPLEXERS[multiplexer](place, panes(place, roles, payload))
        with Outer(place, argv) as terminal:
            terminal.wait_for(workloads.READY[: min(len(roles), 9)])
            terminal.drain(SETTLING_SECONDS)
            with opened_gate(place):
                yield terminal


def keystrokes(outer, seconds=TYPING_SECONDS, escape=False):
    """Milliseconds from each key to its echo, for keys 15 to 45 ms apart."""
    rng, samples = random.Random(0), []
    letters = [bytes([key]) for key in range(ord("a"), ord("z") + 1)]
    keys = [b"\x1b"] * 26 if escape else letters
    pairs = itertools.cycle(zip(keys, workloads.ESCAPE if escape else workloads.ECHO, strict=True))
    deadline = time.perf_counter() + seconds
    while time.perf_counter() < deadline:
        key, glyph = next(pairs)
        since, start = len(outer.output), time.perf_counter()
        outer.send(key)
        outer.wait_for([glyph], since)
        samples.append((time.perf_counter() - start) * 1000)
        outer.drain(rng.uniform(0.015, 0.045))
    return samples


def watch(outer, seconds=WATCHING_SECONDS):
    """The share of a core that is used, and how many frames of pane 1 are shown a second."""
    processes = own_processes(outer.place)
    since, used = len(outer.output), cpu_seconds(processes)
    outer.drain(seconds)
    used = cpu_seconds(processes) - used
    frames = set(outer.output[since:].decode(errors="replace")).intersection(workloads.FRAMES)
    return {"cpu": [used / seconds * 100], "frames": [len(frames) / seconds]}


def echo(multiplexer, beside=(), escape=False):
    payload = _flood("plain", 500_000) if "loop" in beside else b""
    with playing(multiplexer, ["echo", *beside], payload) as outer:
        outer.drain(SETTLING_SECONDS)
        return {"time": keystrokes(outer, TYPING_SECONDS / (4 if escape else 1), escape)}


def flood(multiplexer, kind, size):
    with playing(multiplexer, ["once"], _flood(kind, size * 1_000_000)) as outer:
        start = time.perf_counter()
        outer.wait_for(workloads.DONE[:1], len(outer.output))
        return {"time": [(time.perf_counter() - start) * 1000]}


def cpu(multiplexer, role):
    with playing(multiplexer, ["echo", *[role] * 8]) as outer:
        outer.drain(1)
        return watch(outer)


def memory(multiplexer):
    with playing(multiplexer, ["once"] * 9, workloads.history(10_000)) as outer:
        outer.wait_for(workloads.DONE)
        outer.drain(1)
        return {"memory": [megabytes(own_processes(outer.place))]}


def launch(multiplexer):
    """No server is running, but the home has been used once before, by another project."""
    pane = ["/bin/sh", "-c", f"printf {workloads.READY[0]}; exec sleep 60"]
    samples = []
    with scratch() as place:
        for number in range(4):
            place.folder = place.project(f"project{number}")
            argv = MULTIPLEXERS[multiplexer](place, [pane])
            with ending_new_processes(), Outer(place, argv) as outer:
                outer.wait_for(workloads.READY[:1])
                samples.append((time.perf_counter() - outer.started) * 1000)
                if not number:  # zellij keeps the terminal's answers for next time, after a key
                    outer.drain(0.7)
                    outer.send("a")
                    outer.drain(0.3)
    return {"first": samples[:1], "time": samples[1:]}
