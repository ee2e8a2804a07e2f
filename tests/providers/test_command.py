import sys

import pytest

from canvas.base.errors import CanvasError
from canvas.providers.command import Command
from tests.providers.panel import Panel

SHOUT = [sys.executable, "-c", "while True: print(input('say> ').upper())"]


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
