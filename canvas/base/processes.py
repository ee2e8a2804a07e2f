"""Finds out whose a process is, and ends whole process trees."""

import os
import signal
import time
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress

import psutil

from canvas.base import system
from canvas.base.marker import MARKER

_KILL_PATIENCE = 5.0
"""Seconds to wait after SIGKILL: a process stuck in the kernel must not hold up the hub."""
_LONGEST_PAUSE = 0.05
"""Seconds between looks. Nothing portable announces the end of a process that is not a child."""


def lineage(pid: int) -> list[int]:
    """The pid and its ancestors, nearest first, as far as they can be seen."""
    pids = [pid]
    with suppress(psutil.Error):
        while (parent := psutil.Process(pids[-1]).ppid()) and parent not in pids:
            pids.append(parent)
    return pids


def marker_of(pid: int) -> str | None:
    """The agent marker in the environment that the process was started with."""
    try:
        return psutil.Process(pid).environ().get(MARKER) or None
    except (psutil.Error, OSError):
        return None


def exists(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return pid > 0


def children() -> list[int]:
    return [child.pid for child in psutil.Process().children()]


def session_of(pid: int) -> int | None:
    try:
        return os.getsid(pid)
    except OSError:
        return None


def started_at(pid: int) -> float:
    """Tells a process from a later one with its pid: only compare it. 0.0 if there is none."""
    try:
        return system.birth_stamp(pid)
    except (psutil.Error, OSError):
        return 0.0


def family(roots: Collection[int], markers: Collection[str]) -> list[psutil.Process]:
    """The roots and this user's marked processes, with their descendants and their sessions.

    A session counts even if the root that led it has ended. This process is never included, and
    nothing is reached through it.
    """
    me, user = os.getpid(), os.getuid()
    running: dict[int, psutil.Process] = {}
    followers: defaultdict[int | None, list[int]] = defaultdict(list)
    pending = list(roots)
    for pid in psutil.pids():
        with suppress(psutil.Error):
            process = running[pid] = psutil.Process(pid)
            followers[process.ppid()].append(pid)
            followers[session_of(pid)].append(pid)
            if markers and process.uids().real == user and marker_of(pid) in markers:
                pending.append(pid)
    seen = {0, 1, me}
    members = []
    for pid in pending:
        if pid not in seen:
            seen.add(pid)
            pending += followers[pid]
            if pid in running:
                members.append(running[pid])
    return members


def end_family(roots: Collection[int], markers: Collection[str], grace: float = 2.0) -> None:
    """Ask the family to end, kill what is left after `grace` seconds, and return once it is gone.

    It blocks. It reaps nothing: that is up to each process's owner.
    """
    deadline = time.monotonic() + grace
    members: list[psutil.Process] = []
    # Those found earlier stay roots: once its parent has ended, nothing else may lead to a child.
    while members := _alive(family([*roots, *(member.pid for member in members)], markers)):
        if time.monotonic() < deadline:
            members = _signal(members, signal.SIGHUP, signal.SIGTERM, signal.SIGCONT)
            _wait(members, deadline)
        elif time.monotonic() < deadline + _KILL_PATIENCE:
            members = _signal(members, signal.SIGKILL)
            _wait(members, deadline + _KILL_PATIENCE)
        else:
            return
        if not members:
            return


def reap_orphans(keep: Collection[int]) -> None:
    """Collect adopted processes that have ended. `keep` and this session's have other owners."""
    if not system.may_have_dead_orphans():
        return
    own = os.getsid(0)
    for child in psutil.Process().children():
        if child.pid not in keep and session_of(child.pid) != own:
            with suppress(ChildProcessError):
                os.waitpid(child.pid, os.WNOHANG)


def _alive(processes: list[psutil.Process]) -> list[psutil.Process]:
    alive = []
    for process in processes:
        with suppress(psutil.Error):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                alive.append(process)
    return alive


def _signal(processes: list[psutil.Process], *signals: signal.Signals) -> list[psutil.Process]:
    """Returns all but those that this user may not signal, such as a command under sudo."""
    reached = []
    for process in processes:
        with suppress(psutil.AccessDenied):
            with suppress(psutil.NoSuchProcess):
                for number in signals:
                    process.send_signal(number)
            reached.append(process)
    return reached


def _wait(processes: list[psutil.Process], deadline: float) -> None:
    pause = 0.001
    while (processes := _alive(processes)) and time.monotonic() < deadline:
        time.sleep(pause)
        pause = min(pause * 2, _LONGEST_PAUSE)
