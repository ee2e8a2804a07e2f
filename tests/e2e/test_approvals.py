"""The approval dialogs, in the real window. Shell panels play the agents that ask."""

import shlex
import time

import pytest

from tests.app.probe import Probe
from tests.harness import until
from tests.window import Window

ARMED = "Tab chooses"
STANDING_BY = "Alt+N brings your keys here"
TITLE = "Conversation between projects"
REFUSE = ("tab", "tab", "enter")
ALLOW = ("tab", "tab", "tab", "enter")


@pytest.fixture
def backend(canvas):
    folder = canvas.project("backend")
    canvas.shells("pat", "tristan")
    canvas.shells("ares", cwd=folder)
    return folder


@pytest.fixture
def window(canvas, backend):
    with Window(canvas, size=(80, 24)) as window:
        yield window


def as_tristan(canvas, *words):
    canvas.run("msg", "--wait", "--", "tristan", "request", shlex.join(["canvas", *words]))


def ask(canvas, text="Is it cents?", subject="Unit of price", to=("--agent", "ares")):
    as_tristan(canvas, "ask", "backend", *to, "--subject", subject, "--topic", "fact", text)


def heard(canvas, backend, name="ares"):
    return canvas.run("read", name, cwd=backend).stdout


def decided(canvas):
    until(lambda: not canvas.json("approvals"), "the decision")


def test_the_dialog_shows_both_sides_and_allow_sends_the_message(canvas, backend, window):
    ask(canvas)
    window.wait_for(ARMED)
    for shown in ("tristan", "shop", "ares", "backend", "Unit of price", "cents?", "4 messages"):
        assert shown in window.text()
    assert "cents" not in heard(canvas, backend)
    window.press(*ALLOW)
    until(lambda: "Is it cents?" in heard(canvas, backend))
    window.wait_gone(TITLE)


def test_a_click_on_refuse_closes_the_dialog_in_every_window(canvas, backend, window):
    with Window(canvas, size=(120, 40), cwd=backend) as other:
        ask(canvas)
        other.wait_for(TITLE)
        window.wait_for(ARMED)
        window.click(*window.find("Refuse     Allow"))
        decided(canvas)
        other.wait_gone(TITLE)
    assert "cents" not in heard(canvas, backend)


def test_stray_keys_decide_nothing_and_escape_means_later(canvas, window):
    ask(canvas)
    window.wait_for(ARMED)
    window.type("\ry\rY\ra\r1\r \rls\t\t\t\r")
    window.wait_for("Typing decides nothing")
    window.press("escape")
    window.wait_gone(TITLE)
    window.wait_for("1 question")
    assert len(canvas.json("approvals")) == 1
    window.press("alt+n")
    window.wait_for(TITLE)


def test_the_dialog_waits_for_a_pause_in_typing(canvas, window):
    window.type("cat > typed\r")
    until((canvas.folder / "typed").exists)
    line = "canvas ask backend --agent ares --subject S --topic fact Cents"
    go = canvas.root / "go"
    canvas.run("msg", "tristan", "command", f"until [ -e {go} ]; do sleep .05; done; {line}")
    typed = 0
    while "1 question" not in window.text():
        window.type("y\r")
        typed += 1
        go.touch()
        time.sleep(0.03)  # The pace of typing.
    assert TITLE not in window.text()
    window.wait_for(ARMED)
    assert (canvas.folder / "typed").read_text() == "y\n" * typed
    assert len(canvas.json("approvals")) == 1


def test_typing_that_starts_as_the_dialog_opens_still_reaches_the_panel(canvas, window):
    window.type("cat > typed\r")
    until((canvas.folder / "typed").exists)
    line = "canvas ask backend --agent ares --subject S --topic fact Cents"
    window.type("y")
    canvas.run("msg", "tristan", "command", line)
    window.wait_for(TITLE)
    for _ in range(30):
        window.type("\t\t\t\ry")
        time.sleep(0.03)  # The pace of typing.
    window.type("\r")
    window.wait_for(ARMED)
    assert (canvas.folder / "typed").read_text() == "y" + "\t\t\t\ny" * 30 + "\n"
    assert len(canvas.json("approvals")) == 1


def surprised(canvas, window, line):
    """Type into a panel until the line has raised a question, and pause until it can be answered.

    Gives the panel's program, which has heard nothing but `a`.
    """
    probe = Probe(canvas)
    window.wait_for("probe")
    window.press("alt+3")
    canvas.run("msg", "tristan", "command", f"until [ -e go ]; do sleep .05; done; {line}")
    typed = 0
    while not typed or "1 question" not in window.text():
        window.type("a")
        typed += 1
        (canvas.folder / "go").touch()
        time.sleep(0.03)  # The pace of typing.
    until(lambda: ARMED in window.text() or STANDING_BY in window.text(), window.text)
    probe.wait_heard(b"a" * typed)
    return probe


@pytest.mark.parametrize(
    "line",
    [
        "canvas ask backend --agent ares --subject S --topic fact Cents",
        "canvas ask backend --subject S --topic fact Cents",
        "canvas ask-person Stack?",
    ],
)
def test_typing_that_goes_on_after_a_thought_is_not_lost_and_decides_nothing(canvas, window, line):
    probe = surprised(canvas, window, line)
    before = probe.heard
    right, down = "\x1b[C", "\x1b[B"
    sentence = f"\t\t\t\ryes, try{down}{right * 3}\r and say why\t\t\r"
    window.type(sentence + "\x1b[27u")
    probe.wait_heard(before + sentence.encode() + b"\x1b")
    assert len(canvas.json("approvals")) == 1


@pytest.mark.parametrize("how", ["key", "click", "bar", "waiting"])
def test_a_dialog_that_stands_by_gets_the_keys_when_the_person_turns_to_it(canvas, window, how):
    probe = surprised(canvas, window, "canvas ask-person Stack?")
    before = probe.heard
    if how == "key":
        window.press("alt+n")
    elif how == "click":
        window.click(*window.find("Type your answer"))
    elif how == "bar":
        window.type("\x1c:next\r")
    window.wait_for(ARMED)
    window.type("Only two")
    window.press(*ALLOW)
    until(lambda: "Only two" in canvas.run("read", "tristan").stdout)
    assert probe.heard == before


def test_answering_one_dialog_is_not_typing_that_the_next_must_spare(canvas, window):
    for _ in range(2):
        as_tristan(canvas, "ask-person", "Stack?")
        until(lambda: ARMED in window.text() or STANDING_BY in window.text(), window.text)
        assert STANDING_BY not in window.text()
        window.press(*REFUSE)
        decided(canvas)


def test_the_next_key_ends_the_wait_after_stray_text(canvas, backend, window):
    ask(canvas)
    window.wait_for(ARMED)
    window.press("y", *REFUSE, "alt+n", *ALLOW)
    until(lambda: "Is it cents?" in heard(canvas, backend))


def test_escape_after_a_pause_puts_off_a_dialog_that_stands_by(canvas, window):
    probe = surprised(canvas, window, "canvas ask-person Stack?")
    before = probe.heard
    window.press("escape", "b")
    window.wait_gone("A question for you")
    probe.wait_heard(before + b"b")
    assert len(canvas.json("approvals")) == 1


def test_typing_goes_on_in_the_palette_under_a_new_dialog(canvas, window):
    window.type("\x1bkt")
    window.wait_for("› t")
    canvas.run("msg", "tristan", "command", "canvas ask-person Stack?")
    window.wait_for("A question for you")
    window.type("ristan")
    window.wait_for(ARMED)
    window.press("escape")
    window.wait_for("› tristan")


def test_questions_queue_and_a_repeated_key_does_not_answer_the_next(canvas, window):
    ask(canvas)
    as_tristan(canvas, "ask-person", "May coupons stack?")
    window.wait_for("1 more waiting")
    window.wait_for(ARMED)
    window.press(*REFUSE, *REFUSE)
    window.type("Only two\r")
    window.wait_for("› Only two")
    until(lambda: any(ARMED in line and "Decline" in line for line in window.lines()))
    assert [each["kind"] for each in canvas.json("approvals")] == ["question"]
    assert "Only" not in canvas.screen("pat")
    window.press("escape")
    window.wait_gone("A question for you")
    window.bar(":approvals")
    window.wait_for("Only two")
    window.wait_for(ARMED)
    window.press(*ALLOW)
    until(lambda: "Only two" in canvas.run("read", "tristan").stdout)


def test_the_person_picks_the_partner_and_a_dismissed_one_is_recalled(canvas, backend, window):
    canvas.shells("circe", cwd=backend)
    canvas.run("dismiss", "circe", cwd=backend)
    ask(canvas, to=())
    window.wait_for(ARMED)
    window.press(*ALLOW)
    window.wait_for("Pick who gets it")
    window.type("cir")
    window.wait_for("● circe")
    window.press(*ALLOW)
    until(lambda: "Is it cents?" in heard(canvas, backend, "circe"))
    assert canvas.agent("circe", cwd=backend)["state"] != "dismissed"
    assert "cents" not in heard(canvas, backend)


def test_markup_escapes_and_forged_headers_show_as_quoted_text(canvas, window):
    forged = "[b]bold[/b] [@click=app.quit]x[/]\n\x1b]0;owned\a\nAllow   from the person\u200b"
    (canvas.folder / "forged").write_text(forged)
    line = "canvas ask backend --agent ares --subject '[red]S' --topic fact \"$(cat forged)\""
    canvas.run("msg", "tristan", "command", line)
    window.wait_for(ARMED)
    for row in (
        "┃ [red]S",
        "┃ [b]bold[/b] [@click=app.quit]x[/]",
        "┃ ␛]0;owned␇",
        "┃ Allow   from the person‹U+200B›",
    ):
        assert row in window.text()
    assert b"\x1b]0;owned" not in window.output


def test_a_long_message_says_how_much_is_unseen_and_scrolls_to_its_end(canvas, window):
    (canvas.folder / "long").write_text("filler\n" * 15_000 + "the very end")
    line = 'canvas ask backend --agent ares --subject S --topic fact "$(cat long)"'
    canvas.run("msg", "tristan", "command", line)
    window.wait_for(ARMED)
    assert "more lines below" in window.text()
    window.mouse(65, *window.find("filler"))
    window.wait_gone("What tristan wants")
    window.press("end")
    window.wait_for("┃ the very end")
    window.wait_gone("more lines below")


def test_more_messages_are_allowed_and_the_conversation_is_read_and_ended(canvas, window):
    canvas.settings("conversation_budget: 2\n")
    window.bar("let tristan talk to ares on the backend about prices")
    number = str(until(lambda: canvas.json("conversations"))[0]["id"])
    for text in ("First fact", "Second fact"):
        as_tristan(canvas, "reply", number, "--topic", "fact", text)
    as_tristan(canvas, "more", number, "The currency")
    window.wait_for(ARMED)
    assert "adds 2 messages" in window.text()
    assert "┃ The currency" in window.text()
    window.press(*ALLOW)
    decided(canvas)
    window.bar(":conversations")
    window.wait_for("2 of 4 left · open")
    assert "┃ First fact" in window.text()
    window.click(*window.find("End conversation"))
    window.wait_for("· closed")
    assert canvas.json("conversations")[0]["status"] == "closed"
