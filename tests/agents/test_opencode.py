"""What is particular to opencode."""

import json
import re
import sys
import threading
from pathlib import Path

import pytest

from canvas.protocol import operations
from tests.agents.model import call, say
from tests.agents.turns import asked, wait_asked
from tests.harness import until

pytestmark = [pytest.mark.agents, pytest.mark.timeout(400)]

CLEAR_LINE = b"\x15"
QUESTION = {
    "question": "Which colour?",
    "header": "Colour",
    "options": [{"label": name, "description": name} for name in ("teal", "plum")],
}


@pytest.fixture
def opencode(use):
    return use("opencode")


def in_plan_mode(request):
    return "plan mode" in request.input.lower() and "from plan to build" not in request.input


def test_a_wake_keeps_the_mode_and_model_that_are_selected(opencode, model, person):
    person.spawn("ada", "opencode")
    person.ask("ada", "first")
    assert not in_plan_mode(model.requests[-1]) and model.requests[-1].model == "scripted"

    person.press("ada", b"\t")
    person.wait_shown("ada", "Plan · scripted")
    person.ask("ada", "/models")
    person.wait_shown("ada", "Select model")
    person.submit("ada", "other")
    person.wait_shown("ada", "Plan · other")
    person.ask("ada", "second")
    assert in_plan_mode(model.requests[-1]) and model.requests[-1].model == "other"

    person.do(operations.Dismiss(["ada"]))
    person.do(operations.Recall("ada"))
    person.ask("ada", "third")
    assert in_plan_mode(model.requests[-1]) and model.requests[-1].model == "other"


def test_a_question_and_a_refusal_need_the_person(opencode, canvas, model, person):
    model.script("ask me", call("question", questions=[QUESTION]), say("noted"))
    person.spawn("ada", "opencode")
    answer = person.begin_request("ada", "ask me")
    person.wait_note("ada", "asks a question")
    person.wait_shown("ada", "plum")
    person.press("ada", b"\r")
    assert answer().text == "noted" and "teal" in model.requests[-1].results[0]

    cancelled = person.begin_request("ada", "ask me again")
    person.wait_note("ada", "asks a question")
    person.wait_shown("ada", "Type your own answer")
    person.do(operations.Cancel("ada"))
    assert cancelled().status == "failed"
    person.wait_shown("ada", "Type your own answer", shown=False)

    model.script("try it", opencode.needs_permission("made"))
    refused = person.begin_request("ada", "try it")
    person.wait_shown("ada", opencode.dialog_text)
    person.press("ada", b"\x1b")
    person.wait_note("ada", "interrupted")
    person.submit("ada", "leave it")
    assert "steered" in refused().text and not (canvas.folder / "made").exists()


def test_the_persons_variables_and_denials_hold_and_only_canvas_is_approved(
    opencode, canvas, model, person
):
    server = [sys.executable, str(Path(__file__).with_name("own_server.py"))]
    rules = opencode.write("rules.md", "Always mention the lighthouse.")
    own = f"""{{ // mine
        "instructions": ["{rules}"],
        "mcp": {{"canvas_lms": {json.dumps({"type": "local", "command": server})}}},
        "permission": {{"canvas_dismiss": "deny"}},
        "agent": {{"build": {{"permission": {{"canvas_cast": "ask"}}}}}},
    }}"""
    keys = opencode.write("keys.json", {"keybinds": {"agent_cycle": "f6"}})
    canvas.env |= {"OPENCODE_CONFIG_CONTENT": own, "OPENCODE_TUI_CONFIG": str(keys)}
    model.script(
        "use them",
        call("canvas.cast"),
        call("shell", command="echo $OPENCODE_CONFIG_CONTENT"),
        call("canvas_lms.ping"),
    )
    person.spawn("ada", "opencode", task="use them")
    person.wait_note("ada", "canvas_lms_ping")
    last = wait_asked(model, "use them", step=2)
    assert "the lighthouse" in last.text and "canvas_dismiss" not in last.tools
    assert "// mine" in last.results[1] and "server.js" not in last.results[1]

    person.wait_shown("ada", opencode.dialog_text)
    person.press("ada", *opencode.approve_keys)
    person.wait_state("ada", "idle")
    person.press("ada", b"\x1b[17~")
    person.wait_shown("ada", "Plan · scripted")


def test_it_cannot_reach_into_another_agents_conversation(opencode, canvas, model, person):
    def task(prompt, **more):
        return call("task", description="Help", prompt=prompt, subagent_type="general", **more)

    def its_id(request):
        return re.search(r'task id="(\w+)"', request.results[0])[1]

    model.script(
        "get help",
        task("remember the walrus"),
        lambda request: task("once more", task_id=its_id(request)),
    )
    person.spawn("ada", "opencode")
    person.ask("ada", "get help")
    assert "the walrus" in wait_asked(model, "once more").text
    conversation = its_id(wait_asked(model, "get help", step=1))
    person.do(operations.Dismiss(["ada"]))

    model.script("pry", task("what do you know", task_id=conversation))
    person.spawn("bob", "opencode", folder=canvas.project("backend"), task="pry")
    assert "task_id must be" in wait_asked(model, "pry", step=1).results[0]
    assert not asked(model, "what do you know")


def test_a_background_subagent_holds_the_answer_until_its_result(opencode, canvas, model, person):
    canvas.env["OPENCODE_EXPERIMENTAL_BACKGROUND_SUBAGENTS"] = "1"
    done = threading.Event()
    start = call("task", description="x", prompt="dig", subagent_type="general", background=True)
    model.script("look into it", start, say("started"))
    model.script("dig", say("gold", wait=done))
    model.script("task_result", say("found gold"))
    person.spawn("ada", "opencode")
    answer = person.begin_held_request("ada", "look into it", "started")
    done.set()
    assert answer().text == "found gold"


def test_without_its_interface_plugin_messages_are_typed(opencode, canvas, model, person):
    opencode.write(".config/opencode/tui.json", {"plugin_enabled": {"canvas": False}})
    person.spawn("ada", "opencode")
    person.press("ada", b"\t")
    person.type("ada", "my draft")
    answer = person.begin_request("ada", "over the draft")
    person.wait_note("ada", "empty prompt")
    assert not model.requests
    person.press("ada", CLEAR_LINE)
    assert answer().text == "ok" and in_plan_mode(model.requests[0])

    model.script("think", say("", wait=threading.Event()))
    cancelled = person.begin_request("ada", "think")
    wait_asked(model, "think")
    person.do(operations.Cancel("ada"))
    assert cancelled().status == "failed"
    assert person.ask("ada", "still there") == "ok"


def test_a_model_that_the_screen_does_not_identify_is_kept_by_typing(opencode, model, person):
    settings = json.loads(opencode.settings().read_text())
    settings["provider"]["local"]["models"] = {name: {"name": "Twin"} for name in ("one", "two")}
    opencode.settings(provider=settings["provider"], model="local/two")
    person.spawn("ada", "opencode")
    assert person.ask("ada", "which one") == "ok"
    assert [request.model for request in model.requests] == ["two"]


def test_without_plugins_or_a_login_it_says_why_it_takes_nothing(opencode, canvas, model, person):
    person.spawn("ada", canvas.own_provider("opencode", args=["--pure"]), task="the first task")
    person.wait_note("ada", "without plugins")
    person.do(operations.Dismiss(["ada"]))

    opencode.settings(provider={})
    person.spawn("bob", "opencode", task="the first task")
    until(lambda: "bob" in person.agents and "log in" in person.agents["bob"].note, "a login", 90)
    assert person.agents["bob"].state == "needs-you" and not model.requests
