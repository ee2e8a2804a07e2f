"""What a script that waits is told when things happen in an odd order."""

import subprocess
from contextlib import contextmanager

import pytest

from tests.harness import BIN, until
from tests.window import Window


@contextmanager
def started(canvas, *args, cwd=None):
    with subprocess.Popen(
        [BIN / "canvas", *args],
        cwd=cwd or canvas.folder,
        env=canvas.env,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def printed(canvas, name, line, **options):
    return canvas.run("msg", name, "r", line, "--timeout", 30, **options).stdout


@pytest.mark.parametrize(
    ("ending", "words"),
    [
        (lambda canvas: canvas.run("dismiss", "a"), "failed: a was dismissed"),
        (lambda canvas: canvas.run("stop"), "the hub ended before it answered"),
        (lambda canvas: canvas.hub().kill(), "the hub ended before it answered"),
    ],
    ids=["dismissed", "stopped", "killed"],
)
def test_whoever_waits_exits_1_with_the_reason(canvas, ending, words):
    canvas.shells("a")
    with started(canvas, "msg", "a", "r", "sleep 600", "--wait") as caller:
        canvas.wait_state("a", "working")
        ending(canvas)
        assert words in caller.communicate(timeout=30)[0] and caller.returncode == 1
    canvas.run("cast")  # A new hub ends what the old one left.


def test_a_script_learns_from_wait_which_conversation_to_reply_in(canvas):
    api = canvas.project("api")
    canvas.shells("a")
    canvas.shells("far", cwd=api)
    printed(canvas, "a", "canvas ask api --subject s --topic fact hello")
    canvas.run("allow", 1)
    assert canvas.json("wait", "--as", "far", cwd=api)[0]["conversation"] == 1
    printed(canvas, "far", "canvas reply 1 --topic fact cents", cwd=api)
    assert "response from far@api (conversation 1)\ncents" in printed(canvas, "a", "canvas wait")


def test_a_recall_straight_after_a_dismissal_keeps_only_the_new_program(canvas):
    canvas.run("spawn", "a", "--provider", "shell")
    for _ in range(4):
        with started(canvas, "dismiss", "a") as dismissal:
            until(lambda: canvas.run("recall", "a", check=False).returncode == 0)
            assert dismissal.wait(30) == 0
    assert "fine" in printed(canvas, "a", "echo fine")
    assert len(canvas.hub().children()) == 1


def test_an_agent_has_the_environment_that_its_project_was_last_given(canvas):
    api = canvas.project("api")
    for value, name, folder in [("1", "a", None), ("2", "b", None), ("3", "far", api)]:
        canvas.env["WHICH"] = value
        canvas.shells(name, cwd=folder)
    printed(canvas, "a", "WHICH=mine canvas spawn kid")
    assert "is 1" in printed(canvas, "a", "echo is $WHICH")
    assert "is 2" in printed(canvas, "kid", "echo is $WHICH")
    with Window(canvas, env={"WHICH": "4"}):
        assert "is 4" in printed(canvas, "a", "!echo is $WHICH")


def test_after_a_restart_a_window_brings_back_only_its_own_project(canvas):
    api = canvas.project("api")
    canvas.shells("a")
    canvas.shells("far", cwd=api)
    canvas.run("stop")
    with Window(canvas):
        canvas.wait_state("a", "idle")
        refused = canvas.run("msg", "far", "r", "true", cwd=api, check=False)
    assert "comes back when a window opens its project" in refused.stderr


def test_a_team_file_opens_its_agents_unless_they_are_open(canvas):
    team = canvas.folder / "team.yaml"
    team.write_text(
        "agents:\n- {name: a, provider: shell, task: echo once}\n"
        "- {name: server, command: [sleep, '600']}\n"
    )
    for _ in range(2):
        with Window(canvas, "open", "--team", team):
            canvas.wait_state("a", "idle")
    assert [(a["name"], a["provider"]) for a in canvas.json("cast")] == [
        ("a", "shell"),
        ("server", "command"),
    ]
    assert canvas.transcript("a") == ["← you (request): echo once"]


def test_of_two_replies_racing_for_the_last_message_one_passes(canvas):
    api = canvas.project("api")
    canvas.settings("conversation_budget: 2")
    canvas.shells("a")
    canvas.shells("far", cwd=api)
    canvas.run("let", "a", "talk", "to", "far", "on", "the", "api")
    printed(canvas, "a", "canvas reply 1 --topic fact first")
    reply = ("r", "canvas reply 1 --topic fact last", "--wait")
    with (
        started(canvas, "msg", "a", *reply) as near,
        started(canvas, "msg", "far", *reply, cwd=api) as far,
    ):
        outputs = [process.communicate(timeout=60)[0] for process in (near, far)]
    assert sorted("has used its budget" in output for output in outputs) == [False, True]
    assert len(canvas.json("conversations")[0]["messages"]) == 2


def test_a_line_cannot_wait_on_the_queue_that_it_holds(canvas):
    canvas.shells("a", "b")
    assert "would wait on itself" in printed(canvas, "a", "!canvas msg a r 'touch ran' --wait")
    around = "!canvas msg b r \"!canvas msg a r 'touch ran' --wait\" --wait"
    assert "a cannot answer before this command has ended" in printed(canvas, "a", around)
    assert "fine" in printed(canvas, "a", "!canvas msg b r 'echo fine' --wait")
    assert canvas.json("queue") == [] and not (canvas.folder / "ran").exists()


def test_wait_in_a_line_does_not_wait_for_that_line(canvas):
    canvas.shells("a")
    script = "canvas spawn kid && canvas msg kid r '!canvas wait'"
    printed(canvas, "a", script)
    until(lambda: "would wait on itself" in canvas.transcript("a")[-1])
