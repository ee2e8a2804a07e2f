import base64
import sys

import pytest

from canvas.base.errors import CanvasError
from canvas.protocol.program import NeedsYou, TurnEnded, TurnStarted
from canvas.providers.command import Command
from tests.harness import until
from tests.providers.panel import Panel
from tests.window import Window

SHOUT = [sys.executable, "-c", "while True: print(input('say> ').upper())"]
REPORTER = ["sh", "-c", r"while printf 'say> '; read x; do printf '\033]7501;state=%s\a' $x; done"]
"""Reports each line that it reads as its status."""


@pytest.fixture
def panel(tmp_path):
    panel = Panel(tmp_path)
    yield panel
    panel.close()


def test_a_program_with_no_pattern_is_ready_at_once_and_takes_no_lines(panel):
    panel.start(Command, ["cat"])
    with pytest.raises(CanvasError, match="no `prompt` pattern"):
        panel.run("hello")


@pytest.mark.parametrize("pattern", ["^>>> $", ">>>", r">>>\s*$"])
def test_a_request_ends_when_the_prompt_shows_again(panel, pattern):
    panel.start(Command, [sys.executable, "-q"], prompt=pattern)
    assert panel.run("x = 6 * 7") == ("", None)
    assert panel.run("import time; print('a'); time.sleep(0.4); print(x)") == ("a\n42", None)
    assert panel.run("print('no newline', end='\\n' * 2); x")[0] == "no newline\n\n42"


def test_several_lines_are_one_request(panel):
    panel.start(Command, SHOUT, prompt="say> $")
    assert panel.run("one")[0] == "ONE"
    text = panel.run("two\nthree")[0]
    assert "TWO" in text and "THREE" in text
    assert panel.run("four")[0] == "FOUR"


def test_control_characters_are_not_keys(panel):
    panel.start(Command, SHOUT, prompt="say> $")
    assert panel.run("a\x03b\x04")[0] == "A␃B␄"


def test_a_line_that_the_terminal_would_cut_is_refused(panel):
    panel.start(Command, SHOUT, prompt="say> $")
    with pytest.raises(CanvasError, match="at most"):
        panel.run("x" * 5000)
    assert panel.run("x" * 900)[0] == "X" * 900


@pytest.mark.parametrize("release", ["\r", "\x7f" * 9])
def test_a_draft_holds_a_request_even_if_it_looks_like_the_prompt(panel, release):
    panel.start(Command, SHOUT, prompt="> $")
    panel.shows("say>")
    panel.type("my say> ")
    number = panel.send("request")
    assert "half-typed" in panel.held(number)
    panel.type(release)
    assert panel.answer(number).text == "REQUEST"


def test_status_reports_show_as_the_panels_state(canvas):
    canvas.run("spawn", "job", "--", *REPORTER)
    message = base64.b64encode(b"Go on?\nreally").decode()
    with Window(canvas) as window:
        for report, shown in (
            ("working", "● working"),
            (f"blocked:kind=question:msg={message}", "! needs-you"),
            ("working", "● working"),
            ("done", "○ idle"),
            ("blocked:msg=not*base64", "! needs-you"),
            ("clear", "○ idle"),
            (f"error:msg={message}", "✗ failed"),
            ("working", "● working"),
            ("idle", "○ idle"),
        ):
            window.type(f"{report}\r")
            until(lambda shown=shown: shown in window.lines()[0], window.text)
            assert ("Go on? really" in window.lines()[0]) == (message in report)


@pytest.mark.parametrize("state", ["working", "blocked"])
def test_a_request_is_not_typed_while_the_program_reports_that_it_is_busy(panel, state):
    panel.start(Command, REPORTER, prompt="say> $")
    panel.type(f"{state}\ridle:id=task\rnonsense\r")
    panel.until(lambda: panel.screen().count("say>") == 4)
    number = panel.send("done")
    assert state in panel.held(number)
    assert "done" not in panel.screen()
    panel.type("idle\r")
    assert panel.answer(number).text == ""


def test_a_request_lasts_until_the_program_stops_reporting_that_it_is_busy(panel):
    panel.start(Command, REPORTER, prompt="say> $")
    number = panel.send("blocked")
    panel.until(lambda: panel.all(NeedsYou) and panel.screen().count("say>") == 2)
    panel.type("working\r")
    panel.until(lambda: panel.screen().count("say>") == 3)
    panel.type("done\r")
    assert panel.answer(number).text == "say> working\nsay> done"
    assert (len(panel.all(TurnStarted)), len(panel.all(TurnEnded))) == (1, 1)
