"""The program in a pane: `pane.py ROLE NUMBER FOLDER`. It waits at FOLDER/gate, then plays."""

import itertools
import json
import os
import random
import signal
import sys
import time
import tty
from pathlib import Path

import workloads

AGENT_FRAMES_A_SECOND = 30


def emit(data):
    sys.stdout.buffer.write(data.encode() if isinstance(data, str) else data)
    sys.stdout.buffer.flush()


def sleep_until(moment):
    time.sleep(max(0, moment - time.monotonic()))


def echo(number, payload):
    tty.setraw(0)
    escapes = itertools.cycle(workloads.ESCAPE)
    glyphs = dict(enumerate(workloads.ECHO, ord("a")))
    while keys := os.read(0, 64):
        shown = next(escapes) if keys == b"\x1b" else "".join(glyphs.get(key, "") for key in keys)
        emit("\r" + shown)


def idle(number, payload):
    """A Python that stayed would share pages with Canvas, and so flatter its memory."""
    os.execvp("sleep", ["sleep", "3600"])


def once(number, payload):
    emit(payload)
    emit(f"\x1b[0m\n{workloads.DONE[number]}")
    idle(number, payload)


def loop(number, payload):
    while True:
        emit(payload)


def agent(number, payload):
    start = time.monotonic() + number / 9 / AGENT_FRAMES_A_SECOND
    for frame in itertools.count():
        sleep_until(start + frame / AGENT_FRAMES_A_SECOND)
        emit(workloads.agent_frame(frame, number))


def replay(number, payload):
    """The payload is a list of recordings, each a list of (seconds since the last, text)."""
    tty.setraw(0)
    recordings = json.loads(payload)
    events = recordings[number % len(recordings)]
    moment = time.monotonic() + number / 9
    for pause, text in itertools.cycle(events):
        sleep_until(moment := moment + pause)
        emit(text)


def colours(number, payload):
    """The payload is the number of lines."""
    rng = random.Random(0)
    for _ in range(int(payload)):
        emit(workloads.random_colours(rng))
    once(number, b"")


def resized(number, payload):
    """Prints the payload, and then its width whenever that changes."""
    signal.signal(
        signal.SIGWINCH, lambda *_: os.write(1, b"\rwidth %d." % os.get_terminal_size()[0])
    )
    emit(payload + workloads.DONE[number].encode())
    while True:
        signal.pause()


ROLES = {role.__name__: role for role in (echo, idle, once, loop, agent, replay, colours, resized)}


def main(role, number, folder):
    Path(folder, f"{os.getpid()}.pane").touch()
    payload = Path(folder, "payload").read_bytes()
    emit(workloads.READY[int(number) % len(workloads.READY)] + "\n")
    Path(folder, "gate").open("rb").close()
    ROLES[role](int(number), payload)


if __name__ == "__main__":
    main(*sys.argv[1:])
