import json

import pytest
from ptyprocess import PtyProcess

from canvas.base.settings import AGENT_CLIS
from canvas.providers.registry import BUILT_IN
from tests.harness import BIN

FIRST, SECOND, THIRD, FOURTH = AGENT_CLIS


@pytest.fixture
def programs(canvas):
    """The only folder on PATH, so that no real agent CLI is found."""
    folder = canvas.project("bin")
    canvas.env["PATH"] = str(folder)

    def add(name, script):
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)

    return add


def by_check(text):
    return {finding["check"]: finding for finding in json.loads(text)}


def test_each_cli_is_compared_with_its_tested_version(canvas, programs):
    programs(FIRST, f"echo '{BUILT_IN[FIRST].tested_version} (the CLI)'")
    programs(SECOND, "echo cli v0.0.1")
    programs(THIRD, "echo 'no runtime' >&2; exit 127")
    found = by_check(canvas.run("doctor", "--json").stdout)
    assert [found[name]["status"] for name in AGENT_CLIS] == ["ok", "warning", "warning", "note"]
    assert BUILT_IN[FIRST].delivery_path in found[FIRST]["text"]
    assert "0.0.1" in found[SECOND]["text"]
    assert BUILT_IN[SECOND].tested_version in found[SECOND]["fix"]
    assert "no runtime" in found[THIRD]["text"]
    assert BUILT_IN[FOURTH].install in found[FOURTH]["fix"]
    assert FIRST in found["default"]["text"]
    assert canvas.run("status", check=False).returncode == 1


def test_broken_settings_are_an_error_with_their_line(canvas, programs):
    canvas.settings("theme: dark\nconversation_budget: 5\n")
    done = canvas.run("doctor", check=False)
    assert done.returncode == 1
    (line,) = (line for line in done.stdout.splitlines() if line.startswith("error"))
    assert "settings.yaml" in line
    assert "5 is not offered" in line


def doctor_in_a_terminal(canvas, *exchanges, flags=()):
    doctor = PtyProcess.spawn([str(BIN / "canvas"), "doctor", "--json", *flags], env=canvas.env)
    seen = b""
    for awaited, answer in (*exchanges, (b"}]", b"")):
        while awaited not in seen:
            seen += doctor.read()
        doctor.write(answer)
    assert doctor.wait() == 0
    assert doctor.getecho()
    doctor.close()
    assert b"\x1b[<u" in seen
    return by_check(seen[seen.index(b"[{") :])


@pytest.mark.parametrize(
    ("answers", "status"), [(b"\x1b[?1u", "ok"), (b"\x1b[>4;2m", "ok"), (b"", "warning")]
)
def test_the_terminal_is_asked_whether_it_reports_shift_enter(canvas, programs, answers, status):
    canvas.env["TERM_PROGRAM"] = "WezTerm"
    found = doctor_in_a_terminal(canvas, (b"\x1b[c", answers + b"\x1b[?62c"))
    assert found["Shift+Enter"]["status"] == status
    assert ("wezterm.lua" in found["Shift+Enter"]["fix"]) == (status == "warning")


@pytest.mark.parametrize(
    ("told", "status"),
    [("on RGB,extkeys", "ok"), ("off RGB,extkeys", "warning"), ("on RGB", "warning")],
)
def test_tmux_is_asked_for_its_settings(canvas, programs, told, status):
    tmux = canvas.project("multiplexer") / "tmux"
    tmux.write_text(f"#!/bin/sh\necho {told}\n")
    tmux.chmod(0o755)
    canvas.env |= {"TERM_PROGRAM": "tmux", "PATH": f"{tmux.parent}:{canvas.env['PATH']}"}
    found = doctor_in_a_terminal(canvas, (b"\x1b[c", b"\x1b[?1;2c"))
    assert found["Shift+Enter"]["status"] == status


@pytest.mark.parametrize(("command_k", "status"), [(b"\x1b[107;9u", "ok"), (b"", "note")])
def test_pressing_the_keys_shows_whether_the_terminal_keeps_one(
    canvas, programs, command_k, status
):
    found = doctor_in_a_terminal(
        canvas,
        (b"\x1b[c", b"\x1b[?1u\x1b[?62c"),
        (b"Shift+Enter", b"\x1b[13;2u"),
        (b"then Enter", command_k + b"\r"),
        flags=["--keys"],
    )
    assert (found["Shift+Enter"]["status"], found["⌘K"]["status"]) == ("ok", status)
