"""One agent's trouble stays its own, on the real hub."""

import json
import os
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from tests.harness import gone, until

DEAF = "import time, tty; tty.setraw(0); print(end='ready> ', flush=True); time.sleep(600)"


@pytest.fixture(autouse=True)
def bystander(canvas):
    """`calm` starts before the trouble, and afterwards is the same shell on the same hub."""
    modules = canvas.project("modules")
    shutil.copy(Path(__file__).with_name("faulty.py"), modules / "sitecustomize.py")
    canvas.env["PYTHONPATH"] = str(modules)
    canvas.shells("calm")
    hub, shell = canvas.hub(), ask(canvas, "calm", "echo $$")
    yield
    assert ask(canvas, "calm", "echo $$") == shell and canvas.hub() == hub


def ask(canvas, name, line):
    return canvas.json("msg", name, "r", line, "--timeout", 60, check=False)["responses"][0]


def process_in(path):
    return psutil.Process(int(until(lambda: path.exists() and path.read_text())))


@pytest.mark.parametrize("name", ["at-start", "at-delivery"])
def test_a_providers_exception_fails_its_agent_and_its_task(canvas, name):
    canvas.run("spawn", name, "--provider", "shell", "--task", "true", "--as", "calm")
    canvas.wait_state(name, "failed")
    assert "RuntimeError in its provider" in canvas.transcript("calm")[-1]
    assert "a fault in the provider" in (canvas.data / "hub.log").read_text()
    until(lambda: len(canvas.hub().children()) == 1, "its shell has been ended")


def test_an_exception_over_a_programs_output_is_told_once_and_the_agent_goes_on(canvas):
    canvas.shells("at-output")
    assert ask(canvas, "at-output", "echo fine")["text"] == "fine"
    assert sum("lost track of at-output" in line for line in canvas.transcript("at-output")) == 1
    assert "a fault in the provider" in (canvas.data / "hub.log").read_text()


def test_half_a_character_from_a_program_does_not_lose_its_answer(canvas):
    canvas.shells("garbled")
    assert ask(canvas, "garbled", "true")["text"] == "cut inside an emoji: ?"


def test_a_killed_helper_server_fails_its_agent_until_it_is_recalled(canvas):
    canvas.shells("helped")
    for line in ("sh -c 'echo $$ > job; exec sleep 600'", "touch never"):
        canvas.run("msg", "helped", "r", line, "--as", "calm")
    job = process_in(canvas.folder / "job")
    process_in(canvas.folder / "helper").kill()
    canvas.wait_state("helped", "failed")
    assert sum("its helper server" in line for line in canvas.transcript("calm")) == 2
    until(lambda: gone(job))
    canvas.run("recall", "helped")
    assert ask(canvas, "helped", "echo back")["text"] == "back"
    assert not (canvas.folder / "never").exists()


def test_a_program_that_stops_reading_holds_up_only_its_own_queue(canvas):
    deaf = {"base": "command", "command": [sys.executable, "-IS", "-c", DEAF], "prompt": "ready> $"}
    canvas.settings(json.dumps({"providers": {"deaf": deaf}}))
    canvas.run("spawn", "deaf", "--provider", "deaf")
    for _ in range(2):
        canvas.run("msg", "deaf", "r", "x" * 120_000, "--as", "calm")
    until(lambda: [m["status"] for m in canvas.json("queue")] == ["delivered", "queued"])
    assert ask(canvas, "calm", "echo fine")["text"] == "fine"
    canvas.run("dismiss", "deaf")
    assert canvas.transcript("calm").count("response from deaf: failed: deaf was dismissed") == 2


def test_a_flood_leaves_the_others_working_and_can_be_cancelled(canvas):
    canvas.shells("loud")
    canvas.run("msg", "loud", "r", "yes 'a line of the flood'")
    until(lambda: "a line of the flood\na line" in canvas.screen("loud"))
    for number in range(5):
        assert ask(canvas, "calm", f"echo {number}")["text"] == str(number)
    assert canvas.hub().memory_info().rss < 300 << 20
    canvas.run("cancel", "loud")
    assert ask(canvas, "loud", "echo quiet")["text"] == "quiet"


def test_a_database_that_is_locked_for_a_while_ends_no_agent(canvas):
    os.mkfifo(canvas.folder / "gate")
    canvas.run("msg", "calm", "r", "cat gate")
    until(lambda: "cat gate" in canvas.json("read", "calm")["commands"])
    with closing(sqlite3.connect(canvas.data / "canvas.db", timeout=30)) as other:
        other.execute("BEGIN IMMEDIATE")
        (canvas.folder / "gate").write_text("opened")
        until((canvas.folder / "asked").exists)
        assert "database is locked" in canvas.run("cast", check=False).stderr
        assert not (canvas.folder / "stored").exists()
    until((canvas.folder / "stored").exists)


@pytest.mark.skipif(sys.platform != "linux", reason="sets a limit on another process")
def test_a_database_that_cannot_grow_refuses_the_message_and_recovers(canvas):
    hub = canvas.hub()
    usual = hub.rlimit(psutil.RLIMIT_FSIZE)
    hub.rlimit(psutil.RLIMIT_FSIZE, ((canvas.data / "canvas.db-wal").stat().st_size, usual[1]))
    refused = canvas.run("msg", "calm", "info", "unstored " * 10_000, check=False)
    hub.rlimit(psutil.RLIMIT_FSIZE, usual)
    assert refused.returncode == 1 and "Nothing was changed" in refused.stderr
    assert not any("unstored" in line for line in canvas.transcript("calm"))
