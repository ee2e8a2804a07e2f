"""The `canvas` command as a process, where it needs no hub."""

import os
import re
import subprocess

import pytest

from tests.harness import BIN


def no_hub_was_started(canvas):
    return not (canvas.data / "hub.lock").exists()


def test_status_and_stop_start_no_hub(canvas):
    status = canvas.run("status", "--json", check=False)
    assert (status.returncode, status.stdout) == (1, "")
    assert "no hub is running" in status.stderr
    canvas.run("stop")
    assert no_hub_was_started(canvas)


def test_version_and_help(canvas):
    assert re.fullmatch(r"canvas \d+\.\d+\S*\n", canvas.run("--version").stdout)
    assert re.search(r"^  msg +Message one agent", canvas.run("--help").stdout, re.MULTILINE)


@pytest.mark.parametrize(
    ("args", "error"),
    [
        ([], "needs a terminal"),
        (["open", "nowhere"], "no folder nowhere"),
        (["open", "--team", "absent.yaml"], "absent.yaml"),
    ],
)
def test_a_window_that_cannot_open_says_why(canvas, args, error):
    done = canvas.run(*args, check=False)
    assert done.returncode == 1
    assert error in done.stderr
    assert no_hub_was_started(canvas)


def test_broken_settings_keep_the_window_from_opening(canvas):
    canvas.settings("theem: dark\n")
    assert "settings.yaml" in canvas.run(check=False).stderr


@pytest.mark.parametrize("args", [["--help"], ["stop"], ["stop", "--json"]])
def test_a_closed_pipe_gives_no_traceback(canvas, args):
    reader, writer = os.pipe()
    os.close(reader)
    command = [BIN / "canvas", *args]
    done = subprocess.run(command, env=canvas.env, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b""


@pytest.mark.parametrize("command", ["msg", "cast"])
def test_the_commands_that_scripts_repeat_import_nothing_heavy(canvas, command):
    canvas.env["PYTHONPROFILEIMPORTTIME"] = "1"
    imported = set(re.findall(r"\| +(\S+)$", canvas.run(command, "--help").stderr, re.MULTILINE))
    assert "canvas.protocol.client" in imported
    assert not imported & {"asyncio", "yaml", "psutil", "importlib.metadata", "textual", "rich"}


def test_completing_an_agent_starts_no_hub(canvas):
    canvas.env |= {
        "_CANVAS_COMPLETE": "bash_complete",
        "COMP_WORDS": "canvas msg ",
        "COMP_CWORD": "2",
    }
    assert canvas.run().stdout.strip() == ""
    del canvas.env["_CANVAS_COMPLETE"]
    assert no_hub_was_started(canvas)


def test_installing_completion_twice_adds_one_line_and_keeps_the_rest(canvas):
    startup = canvas.home / ".bashrc"
    startup.write_bytes(b"alias caf\xe9=ls")
    for _ in range(2):
        canvas.run("completion", "--install")
    lines = startup.read_bytes().splitlines()
    assert lines[0] == b"alias caf\xe9=ls"
    assert sum(b"completion.bash" in line for line in lines) == 1
