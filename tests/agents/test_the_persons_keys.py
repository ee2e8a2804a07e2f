"""What the person does in a panel while its agent has a task."""

import threading

import pytest

from tests.agents.model import call, say
from tests.agents.person import PATIENCE
from tests.agents.turns import wait_asked
from tests.harness import until

pytestmark = [pytest.mark.agents, pytest.mark.timeout(400)]

CTRL_Z, LEFT = b"\x1a", b"\x1b[D"


def test_a_panel_outlives_ctrl_z_and_its_task_is_answered(cli, model, person):
    go = threading.Event()
    model.script("take your time", say("all done", wait=go))
    person.spawn("ada", cli.name)
    answer = person.begin_request("ada", "take your time")
    wait_asked(model, "take your time")
    person.press("ada", CTRL_Z)
    go.set()
    assert answer().text == "all done"
    person.wait_shown("ada", "all done")
    person.submit("ada", "still with me")
    wait_asked(model, "still with me")


def test_claude_keeps_the_answer_before_a_queued_prompt_and_fails_a_task_on_exit(
    use, model, person
):
    claude, go = use("claude"), threading.Event()
    model.script("the real task", say("the real answer", wait=go))
    model.script("tidy up", say("tidied"))
    person.spawn("ada", "claude")
    answer = person.begin_request("ada", "the real task")
    wait_asked(model, "the real task")
    person.submit("ada", "tidy up")
    person.wait_shown("ada", claude.queued_text)
    go.set()
    assert answer().text.startswith("the real answer")
    until(lambda: person.read("ada").last_words == "tidied", "its next turn ends", PATIENCE)

    model.script("think hard", say("", wait=threading.Event()))
    answer = person.begin_request("ada", "think hard")
    wait_asked(model, "think hard")
    person.submit("ada", "/exit")
    response = answer()
    assert (response.status, response.text) == ("failed", "ada exited with status 0")


def test_claude_does_not_move_to_a_daemon_that_other_panels_would_share(use, canvas, model, person):
    use("claude")
    model.script("who are you", call("canvas.cast"), lambda request: say(request.results[0]))
    for name in ("ada", "bob"):
        person.spawn(name, "claude")
        person.ask(name, "hello")
        person.press(name, LEFT, LEFT)
        person.submit(name, f"typed to {name}")
        wait_asked(model, f"typed to {name}")
        person.wait_state(name, "idle")
        assert f"{name} (you)" in person.ask(name, "who are you")
    assert not any("daemon" in p.cmdline() for p in canvas.hub().children(recursive=True))
    assert "for agents" not in person.screen("bob")
