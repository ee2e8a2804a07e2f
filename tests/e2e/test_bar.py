"""The command bar and the palette, with real keys."""

import pytest

from tests.harness import until
from tests.window import Window

PALETTE = "Go to, recall or run"


@pytest.fixture
def window(canvas):
    canvas.shells("lead", "bilal", "cavus")
    with Window(canvas, size=(160, 40)) as window:
        yield window


def bar_shows(window, text):
    until(lambda: text in window.lines()[-2], window.text)


def transcript(canvas, name):
    return [line["text"] for line in canvas.json("read", name)["transcript"]]


def test_tab_completes_and_lists_and_the_label_says_what_a_line_is(canvas, window):
    window.to_bar()
    window.type("msg bi\ti\tthe deploy is done")
    bar_shows(window, "msg bilal info the deploy is done")
    bar_shows(window, "info → bilal")
    window.type("\r:re\t")
    window.wait_for(":read    :recall  :resume  :revoke")
    assert "the deploy is done" in transcript(canvas, "bilal")
    for line, kind in ("!ls", "shell command"), ("ls", "command line"), (":x", "unknown command"):
        window.type(f"\x03{line}")
        bar_shows(window, kind)


def test_lines_run_in_order_and_a_paste_is_kept_as_written(canvas, window):
    window.to_bar()
    window.type("".join(f"msg bilal i n{number}\r" for number in range(5)) + "msg bilal i ")
    window.paste("two  [b]lines\r\tof 'text'")
    bar_shows(window, "2 lines")
    window.type("\r")
    expected = ["n0", "n1", "n2", "n3", "n4", "two  [b]lines\n\tof 'text'"]
    until(lambda: transcript(canvas, "bilal")[-6:] == expected, window.text)


def test_a_refused_line_comes_back_to_be_mended(canvas, window):
    window.bar("msg bilalx info hello")
    bar_shows(window, "msg bilalx info hello")
    until(lambda: "bilalx" in window.lines()[-4], window.text)
    window.press("home", *["right"] * 9, "delete", "enter")
    until(lambda: "hello" in transcript(canvas, "bilal"), window.text)


def test_history_lasts_beyond_the_window_and_keeps_the_draft(canvas, window):
    window.bar("msg bilal i first")
    window.bar(" msg bilal i secret")
    until(lambda: "secret" in transcript(canvas, "bilal"))
    with Window(canvas) as later:
        later.to_bar()
        later.type("draft")
        later.press("up")
        bar_shows(later, "msg bilal i first")
        later.press("down")
        bar_shows(later, "› draft")


def test_each_palette_key_finds_a_dismissed_agent_and_enter_recalls_it(canvas, window):
    canvas.run("spawn", "circe", "--provider", "shell", "--task", "echo rounding bug")
    until(lambda: "rounding" in canvas.agent("circe")["mission"])
    for opening in ("\x1b[107;9ucir", "\x1bkroundi", "\x1c\x0bcrce"):
        canvas.run("dismiss", "circe")
        window.wait_gone("circe ")
        window.to_panel()
        window.type(f"{opening}\r")
        canvas.wait_state("circe", "idle")
        window.wait_gone(PALETTE)


def test_keys_typed_straight_after_the_palette_go_to_the_chosen_panel(canvas, window):
    window.type("\x1bkcav\recho arrived\r")
    until(lambda: "\narrived" in canvas.screen("cavus"), window.text)
    assert "arrived" not in canvas.screen("lead")


def test_the_mouse_alone_runs_a_command_with_an_argument(canvas, window):
    window.click(*window.find("≡ palette"))
    window.click(*window.find(":dismiss"))
    x, y = window.find(":dismiss ›")
    until(lambda: "cavus" in window.lines()[y + 3], window.text)
    window.click(x + 2, y + 3)
    canvas.wait_state("cavus", "dismissed")


def test_a_command_that_needs_words_is_begun_in_the_bar(canvas, window):
    window.type("\x1bkbroadc\rall i hello\r")
    until(lambda: "hello" in transcript(canvas, "cavus"), window.text)
