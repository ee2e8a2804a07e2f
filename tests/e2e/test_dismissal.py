import shlex
import sys

import psutil
import pytest

from tests.harness import gone, until

# Leaves behind a process that ignores polite signals, and prints its pid once it is settled.
LEAVE = """
import os, signal, sys
ways = sys.argv[1:]
reader, writer = os.pipe()
if "forked" in ways and os.fork():
    print("left", os.read(reader, 20).decode())
    sys.exit()
if "setsid" in ways:
    os.setsid()
    if os.fork(): os._exit(0)
signal.signal(signal.SIGHUP, signal.SIG_IGN)
signal.signal(signal.SIGTERM, signal.SIG_IGN)
os.write(writer, b"%d" % os.getpid())
for descriptor in (0, 1, 2): os.close(descriptor)
os.execve("/bin/sleep", ["sleep", "300"], {} if "scrubbed" in ways else os.environ)
"""
WAYS = ["forked", "forked scrubbed", "forked setsid"]


def running(processes):
    return [p for p in processes if not gone(p)]


@pytest.fixture
def leave(canvas):
    (canvas.folder / "leave.py").write_text(LEAVE)
    left = []

    def leave(name, ways=WAYS):
        """The agent's shell, and one process that it has left behind in each way."""
        line = "; ".join(f"{shlex.quote(sys.executable)} leave.py {way}" for way in ways)
        said = canvas.run("msg", name, "request", f"echo left $$; {line}", "--wait").stdout
        pids = [int(row.split()[1]) for row in said.splitlines() if row.startswith("left ")]
        assert len(pids) == 1 + len(ways), said
        left.extend(processes := [psutil.Process(pid) for pid in pids])
        return processes

    yield leave
    for process in running(left):
        process.kill()


def test_dismissal_ends_the_whole_tree_and_nobody_elses(canvas, leave):
    canvas.shells("ada", "bilal")
    adas, bilals = leave("ada"), leave("bilal")
    canvas.run("dismiss", "ada")
    until(lambda: not any(p.is_running() for p in adas), "each to be ended and reaped")
    assert running(bilals) == bilals


def test_a_shell_that_exits_leaves_nothing_behind(canvas, leave):
    canvas.shells("ada")
    processes = leave("ada")
    canvas.run("msg", "ada", "command", "exit")
    canvas.wait_state("ada", "exited")
    until(lambda: not running(processes))


def test_stopping_ends_even_what_no_longer_looks_like_an_agents(canvas, leave):
    canvas.shells("ada")
    adopted = ["forked setsid scrubbed"] if sys.platform == "linux" else []
    processes = leave("ada", WAYS + adopted)
    canvas.run("stop")
    until(lambda: not running(processes))


def test_what_outlives_a_killed_hub_is_ended_at_the_next_start(canvas, leave):
    canvas.shells("ada")
    processes = leave("ada", ["forked", "forked setsid"])
    hub = psutil.Process(canvas.json("status")["pid"])
    hub.kill()
    until(lambda: not running([hub]))
    assert running(processes)
    canvas.run("cast")
    until(lambda: not running(processes))
