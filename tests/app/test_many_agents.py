"""Layouts, the roster and attention."""

import pytest

from tests.app.probe import Probe
from tests.harness import until
from tests.window import Window

NAMES = [f"{first}{second}" for first in ("ba", "ce", "di", "fo") for second in "klmnp"]


def team_file(canvas, names, layout="grid"):
    path = canvas.root / "team.yaml"
    agents = "".join(f"- {{name: {name}, command: [cat]}}\n" for name in names)
    path.write_text(f"layout: {layout}\nagents:\n{agents}")
    return path


@pytest.mark.parametrize("size", [(200, 50), (80, 24)])
def test_each_of_twenty_agents_is_two_keys_and_its_name_away(canvas, size):
    with Window(canvas, "open", "--team", team_file(canvas, NAMES), size=size) as window:
        window.wait_for("20 agents")
        assert all(name in window.text() for name in NAMES)
        for name in (NAMES[19], NAMES[7], NAMES[14]):
            window.type(f"\x1bk{name}\rtyped at {name}")
            window.wait_for(f"typed at {name}")
            assert f"typed at {name}" in canvas.screen(name)
        window.click(*window.find(NAMES[17]))
        window.type("clicked")
        until(lambda: "clicked" in canvas.screen(NAMES[17]))


def test_layouts_and_zoom_are_kept_for_the_project(canvas):
    with Window(canvas, "open", "--team", team_file(canvas, NAMES[:3], "rows")) as window:
        until(lambda: window.find("3 bam") == (3, 32), window.text)
        window.bar(":layout sideways")
        window.wait_for("grid|columns|rows|main")
        window.bar(":layout main")
        until(lambda: window.find("3 bam") == (123, 24), window.text)
        window.bar(":zoom bal")
        window.wait_gone("3 bam")
        window.bar(":quit")
        assert window.wait_exit() == 0
    with Window(canvas) as window:
        window.wait_for("zoomed")
        assert window.find("2 bal") == (3, 0)
        window.bar(":zoom")
        until(lambda: window.find("3 bam") == (123, 24), window.text)


def test_two_windows_of_different_sizes_both_stay_usable(canvas):
    canvas.shells("ada")
    with Window(canvas) as large, Window(canvas, size=(80, 24)) as small:
        large.type("echo both $((6*7))\r")
        small.wait_for("both 42")
        for window, other, size in ((large, small, "46 198"), (small, large, "20 78")) * 2:
            window.type("clear; seq 100; echo size $(stty size)\r")
            window.wait_for(f"size {size}")
            other.wait_for(f"size {size}")
            assert all(len(line) == 80 for line in small.lines()[:22])


def test_an_agent_that_needs_you_is_counted_announced_and_one_key_away(canvas):
    probe = Probe(canvas)
    backend = canvas.project("backend")
    (canvas.home / ".bashrc").write_text("read -p 'go on? ' answer; echo got $answer\n")
    with Window(canvas) as window:
        window.press("alt+n")
        window.wait_for("Nobody needs you")
        canvas.run("spawn", "ares", "--provider", "shell", cwd=backend)
        window.wait_for("1 needs you, 1 elsewhere", timeout=60)
        assert b"\x1b]9;Canvas: ares on backend needs you" in window.output
        window.type("\x1bnyes\r")
        window.wait_for("got yes")
        assert probe.heard == b""


def test_a_short_panel_that_needs_you_has_the_window_until_it_is_answered(canvas):
    canvas.shells("ada")
    (canvas.home / ".bashrc").write_text("read -p 'go on? ' answer\n")
    canvas.run("spawn", "bo", "--provider", "shell")
    with Window(canvas, size=(90, 26)) as window:
        window.wait_for("1 needs you", timeout=60)
        assert "1 ada" in window.text()
        window.press("alt+n")
        window.wait_gone("1 ada")
        until(lambda: len(canvas.json("read", "bo", "--screen")["rows"]) > 16)
        window.type("yes\r")
        window.wait_for("1 ada")


def test_in_a_small_window_a_dialog_gets_the_room_of_the_roster_and_the_transcript(canvas):
    canvas.shells("ada")
    probe = Probe(canvas, says="\x1b]7501;state=blocked\x07")
    canvas.run("msg", "probe", "info", "for the transcript")
    with Window(canvas, size=(80, 24)) as window:
        window.wait_for("1 needs you")
        window.press("alt+n")
        until(lambda: probe.sizes[-1:] == [(78, 20)], lambda: f"{probe.sizes}\n{window.text()}")


def test_a_project_without_panels_says_what_to_do(canvas):
    canvas.shells("ada")
    with Window(canvas) as window:
        window.wait_for("1 ada")
        canvas.run("dismiss", "ada")
        window.wait_for("No agent is open here")
        window.type("!echo at $((6*7))\r")
        window.wait_for("▏ at 42")
        window.type(":spawn bo --provider shell\r")
        window.wait_for("1 bo")


def test_a_click_on_a_partner_goes_to_its_project(canvas):
    canvas.shells("tristan")
    canvas.shells("ares", cwd=canvas.project("backend"))
    with Window(canvas) as window:
        window.bar("let tristan talk to ares on the backend")
        window.click(*window.find("⇄ ares on backend, 4 of 4 left"))
        window.type("echo here is ${PWD##*/}\r")
        window.wait_for("here is backend")
        window.wait_for("⇄ tristan on shop")
