import os
import socket
import subprocess
import sys
import uuid

import psutil
import pytest

from canvas.base import processes, system
from canvas.base.errors import CanvasError
from tests.harness import gone

# Prints the pid of a child that it starts in the way that the arguments name.
PARENT = """
import os, signal, sys, time
ways = sys.argv[1:]
if os.fork() == 0:
    if "setsid" in ways: os.setsid()
    if "orphan" in ways and os.fork(): os._exit(0)
    if "stubborn" in ways:
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    print(os.getpid(), flush=True)
else:
    os.wait()
time.sleep(120)
"""


@pytest.fixture
def start():
    roots, children = [], []

    def start(*ways, marker=None):
        root = subprocess.Popen(
            [sys.executable, "-c", PARENT, *ways],
            env={"CANVAS_AGENT": marker} if marker else {},
            stdout=subprocess.PIPE,
            start_new_session="ours" not in ways,
        )
        roots.append(root)
        children.append(psutil.Process(int(root.stdout.readline())))
        return root, children[-1].pid

    yield start
    for child in children:
        if child.is_running():
            child.kill()
    for root in roots:
        with root:
            root.kill()


def test_a_process_is_known_by_its_ancestors_marker_session_and_birth(start):
    root, child = start(marker="ada")
    assert processes.lineage(child)[:3] == [child, root.pid, os.getpid()]
    assert processes.marker_of(child) == "ada"
    assert processes.session_of(child) == root.pid
    assert processes.started_at(child) == processes.started_at(child) != processes.started_at(1)


def test_a_process_that_has_gone_has_none_of_those():
    with subprocess.Popen(["true"]) as process:
        pid = process.pid
    assert processes.lineage(pid) == [pid]
    assert processes.marker_of(pid) is processes.session_of(pid) is None
    assert processes.started_at(pid) == 0


@pytest.mark.parametrize("ways", ["", "setsid", "orphan", "setsid stubborn", "orphan stubborn"])
def test_a_family_ends_whole_without_any_marker(start, ways):
    root, child = start(*ways.split())
    bystander, _ = start()
    processes.end_family([root.pid], [], grace=0.2)
    assert gone(child) and not gone(bystander.pid)
    assert root.wait(0) < 0, "it is left for its owner to reap"


def test_a_daemon_is_found_by_its_marker(start):
    marker = uuid.uuid4().hex
    _, daemon = start("setsid", "orphan", marker=marker)
    _, other = start("setsid", "orphan", marker=marker + "2")
    processes.end_family([], [marker])
    assert gone(daemon) and not gone(other)


def test_a_stopped_process_gets_to_end_by_itself(start):
    root, _ = start()
    psutil.Process(root.pid).suspend()
    processes.end_family([root.pid], [], grace=60)
    assert root.wait(0) in (-1, -15)


def test_a_session_outlives_its_leader(start):
    root, child = start()
    root.kill()
    root.wait()
    assert [member.pid for member in processes.family([root.pid], [])] == [child]


def test_this_process_and_its_session_are_nobodys_family(start):
    root, child = start("ours")
    assert {member.pid for member in processes.family([root.pid], [])} == {root.pid, child}
    assert processes.family([os.getpid()], []) == []


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets a process adopt orphans")
def test_only_adopted_orphans_are_reaped():
    script = """
import os, subprocess
from canvas.base import processes, system
from tests.harness import gone
system.adopt_orphans()
own = subprocess.Popen(["sh", "-c", "exit 3"])
kept = subprocess.Popen(
    ["sh", "-c", "sleep 60 & echo $!; exit 4"], stdout=subprocess.PIPE, start_new_session=True
)
orphan = int(kept.stdout.readline())
os.waitid(os.P_PID, kept.pid, os.WEXITED | os.WNOWAIT)
os.kill(orphan, 9)
for pid in (own.pid, orphan):
    os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
processes.reap_orphans([kept.pid])
print(own.wait(), kept.wait(), os.path.exists(f"/proc/{orphan}"))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "3 4 False\n", done.stderr


def test_a_socket_names_its_peer_and_refuses_another_user(monkeypatch):
    near, far = socket.socketpair()
    with near, far:
        assert system.peer_pid(near) == os.getpid()
        monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
        with pytest.raises(CanvasError, match="another user"):
            system.peer_pid(near)
