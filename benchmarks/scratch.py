"""A scratch home for one measurement, and the processes that were started in it."""

import contextlib
import os
import tempfile
import time

import psutil

from canvas.base.system import adopt_orphans
from tests.harness import Canvas

ON_DISK = "/var/tmp"
"""/tmp is often in memory, where a database's syncs would cost nothing."""


@contextlib.contextmanager
def scratch():
    """A `tests.harness.Canvas`, whose folders and emptied environment serve the peers too."""
    adopt_orphans()  # Servers that detach then remain our descendants.
    with tempfile.TemporaryDirectory(prefix="cv", dir=ON_DISK) as root, ending_new_processes():
        place = Canvas(root)
        place.env |= {"TMPDIR": root, "SHELL": "/bin/sh", "COLORTERM": "truecolor"}
        yield place


def descendants():
    return set(psutil.Process().children(recursive=True))


def running():
    """The descendants that have not ended."""
    for process in descendants():
        with contextlib.suppress(psutil.NoSuchProcess):
            if process.status() != psutil.STATUS_ZOMBIE:
                yield process


@contextlib.contextmanager
def ending_new_processes():
    earlier = descendants()
    try:
        yield
    finally:
        while left := descendants() - earlier:
            for process in left:
                with contextlib.suppress(psutil.NoSuchProcess, ChildProcessError):
                    process.kill()
                    os.waitpid(process.pid, os.WNOHANG)
            time.sleep(0.01)


def own_processes(place):
    """Ours, without the programs in the panes."""
    panes = {int(path.stem) for path in place.root.glob("*.pane")}
    return [process for process in running() if process.pid not in panes]


def cpu_seconds(processes):
    """From each process's CPU clock: the times in /proc move in steps of 10 ms."""
    return sum(time.clock_gettime(~process.pid << 3 | 2) for process in processes)


def megabytes(processes):
    return sum(process.memory_full_info().pss for process in processes) / 2**20
