"""What is particular to Grok, with its leader and in plain mode."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
from functools import partial
from pathlib import Path

import pytest

from canvas.protocol import operations
from tests.agents.clis import STOP_HOOK
from tests.agents.install import BIN
from tests.agents.model import call, fail, say
from tests.agents.person import PATIENCE
from tests.agents.turns import asked, wait_asked
from tests.harness import until

pytestmark = [pytest.mark.agents, pytest.mark.timeout(400)]

CLEAR_LINE = b"\x15"
# What it offers the model. A new version's additions must be checked for a way to other copies.
TOOLS = """
    ask_user_question enter_plan_mode exit_plan_mode get_command_or_subagent_output grep image_edit
    image_gen image_to_video kill_command_or_subagent list_dir monitor read_file reference_to_video
    run_terminal_command scheduler_create scheduler_delete scheduler_list search_replace search_tool
    send_feedback spawn_subagent todo_write use_tool wait_commands_or_subagents web_search workflow
    write
"""
QUESTION = {
    "question": "Which colour?",
    "options": [{"label": name, "description": name} for name in ("teal", "plum")],
}


@pytest.fixture
def grok(use):
    return use("grok")


@pytest.fixture
def plain(grok, canvas):
    """A provider whose deny flag a leader would ignore."""
    grok.settings(allow=["Bash(echo *)", "Bash(cat *)"], ask=[])
    return canvas.own_provider("grok", args=["--deny", "Bash(touch *)", "--rules", "Mind the gap."])


@pytest.fixture(params=["leader", "plain"])
def either(request, grok):
    return request.getfixturevalue("plain") if request.param == "plain" else "grok"


def leader(canvas):
    family = canvas.hub().children()
    return next((process for process in family if "leader" in process.cmdline()), None)


def test_a_first_task_waits_behind_the_trust_screen(either, canvas, model, person):
    hooks = {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}
    (canvas.folder / ".grok/hooks").mkdir(parents=True)
    (canvas.folder / ".grok/hooks/own.json").write_text(json.dumps({"hooks": hooks}))
    model.script("the first task", call("canvas.cast"))
    person.spawn("ada", either, task="the first task")
    person.wait_note("ada", "trust")
    assert person.agents["ada"].state == "needs-you" and not model.requests
    person.press("ada", b"y")
    assert "ada" in wait_asked(model, "the first task", step=1).results[0]


def test_a_login_screen_needs_the_person(grok, canvas, person):
    grok.write(".grok/config.toml", "[features]\nremote_fetch = false\n")
    del canvas.env["XAI_API_KEY"]
    person.spawn("ada", "grok", wait=False)
    person.wait_note("ada", "log in")


def test_a_wake_keeps_plan_mode_and_the_model(either, canvas, model, person):
    canvas.run("spawn", "ada", "--provider", either, "--model", "other")
    person.open()
    person.wait_state("ada", "idle")
    person.press("ada", b"\x1b[Z")
    person.wait_shown("ada", "other · plan")
    model.script("get help", call("canvas.bring_in", agents=[{"name": "bob"}]))
    person.send("ada", "command", "get help")
    until(lambda: person.approvals, "a question for the person", PATIENCE)
    request = wait_asked(model, "get help")
    assert request.model == "other" and "plan mode is active" in request.text.lower()

    model.script("plan it", call("exit_plan_mode"), say("begun"))
    answer = person.begin_request("ada", "plan it")
    person.wait_shown("ada", "plan approval")
    person.wait_state("ada", "needs-you")
    person.press("ada", b"a")
    assert answer().text == "begun"


def test_a_question_needs_the_person(either, model, person):
    released = threading.Event()
    model.script(
        "ask me", call("ask_user_question", questions=[QUESTION]), say("noted", wait=released)
    )
    person.spawn("ada", either)
    answer = person.begin_request("ada", "ask me")
    person.wait_note("ada", "asks a question")
    person.wait_shown("ada", "plum")
    person.press("ada", b"\r")
    person.wait_state("ada", "working")
    released.set()
    assert answer().text == "noted" and "teal" in model.requests[-1].results[0]


def test_a_turn_stopped_before_the_model_spoke_is_an_interruption(either, model, person):
    model.script("think", say("", wait=threading.Event()))
    person.spawn("ada", either)
    person.begin_request("ada", "think")
    wait_asked(model, "think")
    person.wait_shown("ada", "[stop]")
    person.press("ada", b"\x03")
    person.wait_note("ada", "interrupted")


def test_info_comes_with_the_persons_own_turn(either, model, person):
    model.script("my words", call("shell", command="echo hm"))
    person.spawn("ada", either)
    person.send("ada", "info", "the tap leaks")
    person.submit("ada", "my words")
    request = wait_asked(model, "my words", step=0 if either == "grok" else 1)
    assert "the tap leaks" in request.text
    person.ask("ada", "and then")
    assert wait_asked(model, "and then").text.count("the tap leaks") == 1


def test_a_message_attaches_no_file_but_the_persons_prompt_does(grok, canvas, model, person):
    (canvas.folder / "notes.txt").write_text("the private contents")
    person.spawn("ada", "grok")
    person.send("ada", "info", "see @notes.txt:1-1")
    person.ask("ada", "look at @notes.txt and @decorator")
    assert "the private contents" not in model.requests[0].text
    assert "＠notes.txt and @decorator" in model.requests[0].prompt
    person.bar("ada", "now read @notes.txt")
    assert "the private contents" in wait_asked(model, "now read").text


def test_background_work_holds_its_own_task_and_no_later_one(either, grok, canvas, model, person):
    gate = canvas.folder / "gate"
    os.mkfifo(gate)
    model.script("build it", grok.background(f"cat {gate}"), say("started"))
    person.spawn("ada", either)
    answer = person.begin_request("ada", "build it")
    assert person.ask("ada", "something else") == "ok"
    model.script("Background task", say("built"))
    gate.write_text("done")
    assert answer().text == "built"


def test_plain_mode_keeps_deny_flags_and_types_only_into_an_empty_prompt(
    plain, grok, canvas, model, person
):
    model.script(
        "try it",
        call("shell", command="touch forbidden"),
        grok.needs_permission("made"),
        call("canvas.report", summary="tried"),
    )
    person.spawn("ada", plain)
    assert not leader(canvas)
    person.send("ada", "info", "the tap leaks")
    person.type("ada", "my draft")
    answer = person.begin_request("ada", "try it\n" + "long line " * 2000)
    person.wait_note("ada", "empty prompt")
    assert not model.requests
    person.press("ada", CLEAR_LINE)
    person.wait_note("ada", "asks for permission")
    person.wait_shown("ada", grok.dialog_text)
    person.press("ada", *grok.approve_keys)
    assert answer().text == "tried"
    assert [file.name for file in canvas.folder.iterdir()] == ["made"]
    for words in ("the tap leaks", "Mind the gap.", "You work in Canvas"):
        assert words in model.requests[0].text

    model.script("break", fail(400))
    assert "scripted failure" in person.begin_request("ada", "break")().text

    model.script("think", say("", wait=threading.Event()))
    cancelled = person.begin_request("ada", "think")
    wait_asked(model, "think")
    person.type("ada", "another draft")
    person.do(operations.Cancel("ada"))
    assert cancelled().status == "failed"
    person.wait_state("ada", "idle")
    assert "another draft" in person.screen("ada")


def test_plain_mode_follows_a_new_conversation_and_resumes_it(plain, model, person):
    person.spawn("ada", plain)
    person.ask("ada", "remember the walrus")
    person.ask("ada", "/new")
    model.script("the heron", call("canvas.report", summary="kept"))
    assert person.ask("ada", "remember the heron") == "kept"
    person.wait_state("ada", "idle")
    person.do(operations.Dismiss(["ada"]))
    person.do(operations.Recall("ada"))
    model.script("and now", call("canvas.report", summary="back"))
    assert person.ask("ada", "and now") == "back"
    history = wait_asked(model, "and now").text
    assert "the heron" in history and "the walrus" not in history


def test_a_background_subagent_holds_the_answer_and_cannot_report(either, grok, model, person):
    grok.settings(ask=[])
    done = threading.Event()
    model.script("get help", call("spawn_subagent", description="x", prompt="dig"), say("begun"))
    model.script("dig", call("canvas.report", summary="not mine"), say("gold", wait=done))
    person.spawn("ada", either)
    answer = person.begin_held_request("ada", "get help", "begun")
    assert "Only the agent itself" in wait_asked(model, "dig", step=1).results[0]
    done.set()
    assert answer().text == "ok"


def test_work_that_ends_during_the_last_message_holds_the_answer(
    either, grok, canvas, model, person
):
    grok.settings(ask=[])
    os.mkfifo(gate := canvas.folder / "gate")
    spoken = threading.Event()
    model.script("the build", grok.background(f"cat {gate}"), say("begun", wait=spoken))
    person.spawn("ada", either)
    answer = person.begin_request("ada", "start the build")
    wait_asked(model, "the build", step=1)
    person.wait_shown("ada", "Task started")
    gate.write_text("built")
    person.wait_shown("ada", "Task completed")
    spoken.set()
    assert answer().text == "ok"


def test_a_subagent_that_was_collected_or_killed_holds_nothing(either, grok, model, person):
    grok.settings(ask=[])

    def subagent(request):
        return re.search(r"subagent_id: (\S+)", request.results[0])[1]

    def collect(request):
        return call(
            "get_command_or_subagent_output", task_ids=[subagent(request)], timeout_ms=60000
        )

    def kill(request):
        wait_asked(model, "dig deep")
        return call("kill_command_or_subagent", task_id=subagent(request))

    start = partial(call, "spawn_subagent", description="x")
    model.script("collect it", start(prompt="rake"), collect, say("collected"))
    model.script("call it off", start(prompt="dig deep"), kill, say("killed"))
    model.script("dig deep", say("", wait=threading.Event()))
    person.spawn("ada", either)
    assert person.ask("ada", "collect it") == "collected"
    assert person.ask("ada", "call it off") == "killed"


def test_plain_mode_keeps_the_tools_that_flags_remove_removed(plain, canvas, model, person):
    canvas.own_provider("grok", args=["--disable-web-search", "--no-subagents", "--no-plan"])
    person.spawn("ada", plain, task="look")
    tools = set(wait_asked(model, "look").tools)
    assert "read_file" in tools and not tools & {"web_search", "spawn_subagent", "enter_plan_mode"}


def bubblewrap_works():
    trial = ["bwrap", "--unshare-user", "--bind", "/", "/", "--proc", "/proc", "true"]
    return shutil.which("bwrap") and not subprocess.run(trial, capture_output=True).returncode


@pytest.mark.parametrize("profile", ["devbox", "read-only", "strict"])
def test_a_sandbox_in_the_persons_settings_is_kept(profile, grok, canvas, model, person):
    confining = profile != "devbox"
    if confining and sys.platform == "linux" and not bubblewrap_works():
        pytest.skip("this profile needs a bubblewrap that can make its namespaces")
    # Every profile lets it write below /tmp, where the project is, but for its own settings.
    settings = grok.settings(ask=[], more=f'[sandbox]\nprofile = "{profile}"\n')
    model.script(
        "look",
        call("shell", command=f"test -w {settings} && echo may write || echo confined"),
        call("canvas.bring_in", agents=[{"name": "bob", "provider": "shell"}]),
        call("canvas.report", summary="sandboxed"),
    )
    person.spawn("ada", "grok")
    assert person.ask("ada", "look") == "sandboxed" and not leader(canvas)
    writable, colleague = wait_asked(model, "look", step=2).results
    assert ("confined" if confining else "may write") in writable
    assert ("pending" in colleague) == (profile == "read-only")


def test_a_message_does_not_run_unseen_behind_the_welcome_screen(grok, model, person):
    person.spawn("ada", "grok")
    person.ask("ada", "hello")
    person.ask("ada", "/home")
    person.wait_shown("ada", "Resume session")
    model.script("are you there", say("in plain sight"))
    assert person.ask("ada", "are you there") == "in plain sight"
    person.wait_shown("ada", "in plain sight")


def test_a_version_without_a_leader_is_typed_to(plain, grok, canvas, model, person):
    older = grok.write("grok", f'#!/bin/sh\n[ "$1" != agent ] && exec {BIN}/grok "$@"\n')
    older.chmod(0o755)
    person.spawn("ada", canvas.own_provider("grok", command=[str(older)]))
    assert person.ask("ada", "hello") == "ok" and not leader(canvas)


def test_a_leader_that_stops_confirming_is_named_and_gets_no_second_copy(
    grok, canvas, model, person
):
    person.spawn("ada", "grok")
    stalled = leader(canvas)
    stalled.suspend()
    answer = person.begin_request("ada", "are you there")
    person.wait_note("ada", "not confirmed")
    stalled.resume()
    assert answer().text == "ok"
    person.ask("ada", "and now")
    assert len(asked(model, "are you there")) == 1


def test_a_message_that_the_leader_refuses_is_typed_but_not_over_a_draft(
    grok, canvas, model, person
):
    script = Path(__file__).with_name("refusing_grok.py")
    refusing = grok.write("grok", f'#!/bin/sh\nexec "{sys.executable}" "{script}" "$@"\n')
    refusing.chmod(0o755)
    person.spawn("ada", canvas.own_provider("grok", command=[str(refusing)]))
    assert leader(canvas)
    model.script("are you there", say("here"))
    person.send("ada", "info", "the tap leaks")
    person.type("ada", "my draft")
    answer = person.begin_request("ada", "are you there")
    person.wait_note("ada", "empty prompt")
    assert not model.requests
    person.press("ada", CLEAR_LINE)
    assert [answer().text, person.ask("ada", "are you there")] == ["here", "here"]
    assert [request.text.count("the tap leaks") for request in model.requests] == [1, 1]


def test_a_prompt_that_the_persons_hook_blocks_fails(either, grok, model, person):
    refuse = "if grep -q unwanted; then echo not today >&2; exit 2; fi"
    hooks = {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": refuse}]}]}
    grok.write(".grok/hooks/own.json", {"hooks": hooks})
    person.spawn("ada", either)
    response = person.begin_request("ada", "something unwanted")()
    assert response.status == "failed" and "a hook blocked the prompt: not today" in response.text

    if either == "grok":  # only a typed prompt is offered for editing
        person.submit("ada", "unwanted too")
    person.wait_note("ada", "a hook blocked")
    person.wait_shown("ada", "Discard")
    answer = person.begin_request("ada", "something else")
    until(lambda: person.agents["ada"].queued, "the request is queued")
    assert person.agents["ada"].state == "needs-you" and not model.requests
    person.press("ada", b"3")
    assert answer().text == "ok" and len(model.requests) == 1


def test_a_stop_hook_that_keeps_the_model_working_is_waited_for(grok, model, person):
    grok.write(".grok/hooks/own.json", {"hooks": STOP_HOOK})
    model.script("try it", say("too early"))
    model.script("check once more", say("checked"))
    person.spawn("ada", "grok")
    assert person.ask("ada", "try it") == "checked"


def test_it_reaches_its_own_subagents_but_no_other_copy(either, grok, canvas, model, person):
    def pry(target):
        return (
            call("send_subagent_message", subagent_id=target, text="a word"),
            call("spawn_subagent", description="x", prompt="a word", resume_from=target, **waited),
            call("get_command_or_subagent_output", task_ids=[target]),
        )

    def message_it(request):
        aide = re.search(r"subagent_id: (\S+)", request.results[0])[1]
        return call("send_subagent_message", subagent_id=aide, text="once more")

    waited = {"background": False}
    grok.settings(ask=[])
    canvas.env["GROK_ACTIVE_AGENT_MESSAGES"] = "1"
    model.script("get help", *grok.subagent("remember the walrus"), message_it)
    person.spawn("far", either, task="get help")
    assert "the walrus" in wait_asked(model, "once more").text
    assert set(model.requests[0].tools) <= {*TOOLS.split(), "send_subagent_message"}

    far, aide = (file.parent.name for file in canvas.home.glob(".grok/sessions/*/*/summary.json"))
    model.script("pry", *pry(far), *pry(aide))
    person.spawn("ada", either, task="pry")
    results = wait_asked(model, "pry", step=6).results
    assert len(results) == 6 and all("not found" in result for result in results)
    assert not asked(model, "a word")
