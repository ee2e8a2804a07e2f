"""Closing, crashing and stopping: of the window, and of its hub."""

import os
import signal
import termios

import pytest

from canvas.app import outer
from tests.harness import until
from tests.window import Window


def assert_restored(window):
    assert window.output.rfind(outer.LEAVE.encode()) > window.output.rfind(b"\x1b[?1049h")
    assert window.emulator.modes == type(window.emulator.modes)()
    assert not window.emulator.cursor.hidden
    assert termios.tcgetattr(window.process.fd)[3] & termios.ICANON


def test_the_first_window_opens_one_agent_and_names_the_keys(canvas):
    with Window(canvas, size=(80, 24)) as window:
        for hint in ("Ctrl+\\ command bar", "Alt+K palette", "Alt+N who needs you", ":spawn"):
            window.wait_for(hint)
        window.type("echo $((6*7))th\r")
        window.wait_for("42th")


def test_a_new_window_shows_the_same_live_panels(canvas):
    canvas.shells("ada", "bo")
    with Window(canvas) as window:
        window.bar("msg bo info remember me")
        window.type("\x1b2kept=$((6*7)); echo set $kept\r")
        window.wait_for("set 42")
        window.bar(":quit")
        assert window.wait_exit() == 0
        assert_restored(window)
    with Window(canvas) as window:
        window.wait_for("set 42")
        window.wait_for("→ bo (info): remember me")
        window.type("echo still $kept\r")
        window.wait_for("still 42")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_restores_the_terminal_and_stops_no_agent(canvas, number):
    canvas.shells("ada")
    with Window(canvas) as window:
        window.process.kill(number)
        assert window.wait_exit() == 128 + number
        assert_restored(window)
    assert canvas.agent("ada")["state"] == "idle"


@pytest.mark.parametrize("victim", ["actions.Actions.run", "bar.Bar.on_key"])
def test_an_exception_restores_the_terminal_and_shows_no_variables(canvas, tmp_path, victim):
    canvas.shells("ada")
    (tmp_path / "sitecustomize.py").write_text(
        f"import canvas.app.{victim.split('.')[0]}\n"
        "def fail(self, event):\n    secret = 'hunter' + '2'\n    1 / 0\n"
        f"canvas.app.{victim} = fail\n"
    )
    with Window(canvas, env={"PYTHONPATH": str(tmp_path)}) as window:
        window.type("\x1cx")
        assert window.wait_exit() == 1
        assert_restored(window)
        assert "ZeroDivisionError" in window.text()
        assert b"hunter2" not in window.output


def test_a_killed_hub_is_announced_and_started_again(canvas):
    canvas.shells("ada")
    with Window(canvas) as window:
        old = canvas.json("status")["pid"]
        os.kill(old, signal.SIGKILL)
        window.wait_for("The hub ended")
        window.wait_gone("hub lost")
        canvas.wait_state("ada", "idle")
        window.type("echo back $((6*7))\r")
        window.wait_for("back 42")
        assert canvas.json("status")["pid"] != old


def test_a_stopped_hub_closes_the_window_and_stays_stopped(canvas):
    with Window(canvas) as window:
        canvas.run("stop")
        assert window.wait_exit() == 0
        assert_restored(window)
    assert canvas.run("status", check=False).returncode == 1


@pytest.mark.parametrize("number", [signal.SIGSTOP, signal.SIGTSTP])
def test_a_suspended_window_slows_no_agent_and_catches_up(canvas, number):
    canvas.shells("ada")
    with Window(canvas) as window:
        window.process.kill(number)
        os.waitpid(window.process.pid, os.WUNTRACED)
        canvas.run("msg", "ada", "request", "seq 300000; echo end $((6*7))", "--wait")
        window.process.kill(signal.SIGCONT)
        window.wait_for("end 42")
        window.type("echo awake $((6*7))\r")
        window.wait_for("awake 42")


def test_a_refused_start_is_a_plain_error(canvas):
    team = canvas.root / "team.yaml"
    team.write_text("agents:\n- {name: ada, provider: nonesuch}\n")
    with Window(canvas, "open", "--team", team, ready=False) as window:
        assert window.wait_exit() == 1
        assert "nonesuch" in window.text()
        assert b"\x1b[?1049h" not in window.output


def test_a_resized_terminal_is_filled_again_even_after_being_tiny(canvas):
    canvas.shells("ada")
    with Window(canvas) as window:
        window.resize(12, 4)
        window.wait_for("Too small")
        window.resize(90, 20)
        until(lambda: window.lines()[17].endswith("┛"), window.text)
        window.type("stty size\r")
        window.wait_for("16 88")
