"""Crashes and faults, on the real hub."""

import os
import random
import shutil
import signal
import socket
import sqlite3
import subprocess
import threading
from contextlib import closing

import psutil
import pytest
from msgspec import msgpack

from canvas.base import folders
from canvas.protocol import operations as op
from canvas.protocol.wire import VERSION, Call, Hello, pack
from tests.harness import BIN, gone, until
from tests.window import Window


@pytest.mark.parametrize("how", ["kill", "stop"])
def test_after_the_hub_ends_a_running_line_fails_and_the_queue_goes_on(canvas, how):
    canvas.shells("lead", "a")
    stubborn = "echo once >> ran; (trap '' HUP; exec sleep 600) & echo $! > pid; wait"
    for line in (stubborn, "echo second >> ran", "echo third >> ran"):
        canvas.run("msg", "a", "r", line, "--as", "lead")
    pid = canvas.folder / "pid"
    leftover = psutil.Process(int(until(lambda: pid.exists() and pid.read_text())))
    hub = canvas.hub()
    hub.kill() if how == "kill" else canvas.run("stop")
    until(lambda: gone(hub))

    assert [agent["state"] for agent in canvas.json("cast")] == ["exited", "exited"]
    assert gone(leftover)
    with closing(Window(canvas)):
        until(lambda: sum("response from a" in line for line in canvas.transcript("lead")) == 3)
    assert (canvas.folder / "ran").read_text().split() == ["once", "second", "third"]
    assert "response from a: failed: hub restarted" in canvas.transcript("lead")


def test_a_killed_agent_fails_its_tasks_and_no_one_elses(canvas):
    canvas.shells("a", "b")
    canvas.run("msg", "a", "r", "echo $$ > pid", "--wait")
    done = canvas.run("broadcast", "a,b", "r", '[ "$$" = "$(cat pid)" ] && kill -9 $$; echo fine',
                      "--wait", check=False)  # fmt: skip
    assert done.returncode == 1 and "a was killed by signal 9" in done.stdout
    assert done.stdout.count("fine") == 1
    assert canvas.agent("a")["state"] == "failed"
    canvas.run("recall", "a")
    assert "back" in canvas.run("msg", "a", "r", "echo back", "--wait").stdout


def test_a_deleted_folder_is_that_agents_trouble(canvas):
    subprocess.run(["git", "init", "-q"], cwd=canvas.folder, check=True)
    canvas.shells("a", cwd=canvas.project("shop/sub"))
    canvas.shells("b")
    shutil.rmtree(canvas.folder / "sub")
    assert "cannot run" in canvas.run("msg", "a", "r", "!ls", "--wait", check=False).stdout
    canvas.run("dismiss", "a")
    canvas.run("recall", "a")
    canvas.wait_state("a", "failed")
    assert "is gone" in canvas.agent("a")["note"]
    assert "fine" in canvas.run("msg", "b", "r", "echo fine", "--wait").stdout


def test_a_caller_that_goes_away_leaves_the_response_to_the_transcript(canvas):
    canvas.shells("lead", "a")
    os.mkfifo(canvas.folder / "gate")
    argv = [BIN / "canvas", "msg", "a", "r", "cat gate", "--wait", "--as", "lead"]
    with subprocess.Popen(argv, cwd=canvas.folder, env=canvas.env) as caller:
        canvas.wait_state("a", "working")
        caller.send_signal(signal.SIGKILL)
    (canvas.folder / "gate").write_text("late")
    until(lambda: "response from a: late\nexit status 0" in canvas.transcript("lead"))


def test_a_locked_database_refuses_clearly_and_keeps_what_happened_meanwhile(canvas):
    canvas.shells("lead", "a")
    os.mkfifo(canvas.folder / "gate")
    canvas.run("msg", "a", "r", "cat gate", "--as", "lead")
    until(lambda: canvas.json("read", "a")["commands"])
    with closing(sqlite3.connect(canvas.data / "canvas.db", timeout=30)) as other:
        other.execute("BEGIN IMMEDIATE")
        (canvas.folder / "gate").write_text("meanwhile")
        refused = canvas.run("msg", "a", "info", "unstored", check=False)
    assert refused.returncode == 1 and "database is locked" in refused.stderr
    until(lambda: any("meanwhile" in line for line in canvas.transcript("lead")))
    assert not any("unstored" in line for line in canvas.transcript("a"))


@pytest.mark.parametrize("damage", ["junk", "cut"])
def test_a_damaged_database_is_named_and_left_alone(canvas, damage):
    canvas.shells("a")
    hub = canvas.hub()
    canvas.run("stop")
    until(lambda: gone(hub))
    path = canvas.data / "canvas.db"
    assert path.with_name("canvas.db-wal").stat().st_size == 0
    broken = b"not a database" * 100 if damage == "junk" else path.read_bytes()[:9000]
    path.write_bytes(broken)
    done = canvas.run("cast", check=False)
    assert done.returncode == 1 and str(path) in done.stderr and "move it away" in done.stderr
    assert path.read_bytes() == broken


def test_a_hub_of_another_version_is_told_nothing(canvas, monkeypatch):
    heard = []
    with listening(canvas, monkeypatch) as server:

        def old_hub():
            with server.accept()[0] as link:
                link.sendall(pack(Hello(VERSION - 1, 4242)))
                heard.append(link.recv(100))

        thread = threading.Thread(target=old_hub)
        thread.start()
        done = canvas.run("stop", check=False)
        thread.join()
    assert "another version" in done.stderr and "kill 4242" in done.stderr
    assert heard == [b""]


def socket_path(canvas, monkeypatch):
    monkeypatch.setenv("CANVAS_HOME", str(canvas.data))
    return folders.hub_socket()


def listening(canvas, monkeypatch):
    return socket.create_server(socket_path(canvas, monkeypatch), family=socket.AF_UNIX)


def odd(rng, value):
    """The value, or something of its shape that no client of ours would send."""
    if isinstance(value, dict):
        return {k: v if k == "type" else odd(rng, v) for k, v in value.items()}
    if rng.random() < 0.6:
        return value
    choices = {
        str: ["", " ", "\0", "a", "all", "-1", "٣", "é" * 999, "%s{0}[b]", "../..", "#" + "9" * 30],
        int: [0, -1, 2**63 - 1, 2**64 - 1, -(2**63)],
        bytes: [b"", b"\xff", b"/\0", b"relative", b"/nowhere"],
        float: [float("nan"), -1.0, 0.0],
        list: [[], [""], ["a"] * 300],
    }
    return rng.choice(choices.get(type(value), [None, 7, "x"]))


def test_junk_and_odd_calls_on_the_socket_get_errors_and_harm_nothing(canvas, monkeypatch):
    canvas.shells("a")
    path, rng = socket_path(canvas, monkeypatch), random.Random(7)
    samples = [
        op.Send(["a"], "info", "x"), op.Send(["a"], "request", ":cast", True, 0.01), op.Wait(0.01),
        op.Report("x"), op.Cast("x"), op.Read("a", 1), op.Transcript("a", 5, 5), op.Queue("a"),
        op.Cancel("1"), op.Wake("a"), op.AskProject("shop", "s", "fact", "x", "a"), op.Diff("a"),
        op.Reply(1, "fact", "x"), op.AskMore(1, "x"), op.Let("a", "a", "shop"), op.Decide(1, True),
        op.CloseConversation(1), op.Recall("a"), op.Forget("a"), op.Timeline(), op.SaveLayout({}),
        op.RunLine(":queue"), op.SetSetting("scrollback", 5), op.Conversations(),
    ]  # fmt: skip
    for round_ in range(600):
        call = Call(1, rng.choice(samples), os.fsencode(canvas.folder), "a")
        body = msgpack.encode(odd(rng, msgpack.decode(msgpack.encode(call))))
        if round_ % 5 == 0:
            body = rng.choice([rng.randbytes(40), body[: len(body) // 2], b"\x91" * 9999])
        with socket.socket(socket.AF_UNIX) as link:
            link.settimeout(30)
            link.connect(path)
            assert link.recv(100)
            link.sendall((len(body) if round_ % 50 else 2**32 - 1).to_bytes(4, "big") + body)
            if b"Wait" not in body:
                assert b"Answer" in link.recv(1 << 20), body
    assert "Traceback" not in (log := (canvas.data / "hub.log").read_text()), log
    assert "fine" in canvas.run("msg", "a", "r", "echo fine", "--wait").stdout
