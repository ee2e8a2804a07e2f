"""What is particular to Codex."""

import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from canvas.protocol import operations
from tests.agents.clis import STOP_HOOK
from tests.agents.model import call, fail, say
from tests.agents.person import DIALOG_GUARD, KEY_GAP, PATIENCE
from tests.agents.turns import asked, wait_asked
from tests.harness import until
from tests.repositories import repository

pytestmark = [pytest.mark.agents, pytest.mark.timeout(400)]

CLEAR_LINE = b"\x15"
GOES_ON = "Continue working toward the active thread goal"
WITHOUT_APP_SERVER = ["sh", "-c", '[ "$1" != app-server ] && exec codex "$@"', "codex"]


@pytest.fixture
def codex(use):
    return use("codex")


def recall(person, name):
    person.do(operations.Dismiss([name]))
    person.do(operations.Recall(name))
    person.wait_state(name, "idle")


def results(person, model, *steps):
    """What these calls return to ada's model, in a turn of their own."""
    trigger = f"errand {len(model.requests)}."
    model.script(trigger, *steps, say("done"))
    assert person.ask("ada", trigger) == "done"
    return wait_asked(model, trigger, step=len(steps)).results


@pytest.mark.parametrize("command", [["codex"], WITHOUT_APP_SERVER], ids=["relayed", "plain"])
def test_a_task_waits_behind_the_trust_dialog(codex, canvas, model, person, command):
    subprocess.run(["git", "init", "-q"], cwd=canvas.folder, env=canvas.env, check=True)
    codex.folders = []
    codex.settings()
    person.spawn("ada", canvas.own_provider("codex", command=command), "the first task")
    person.wait_note("ada", "trust this folder")
    person.wait_shown("ada", "Trust this folder?")
    assert not model.requests
    time.sleep(DIALOG_GUARD)
    person.press("ada", b"\r")
    assert "mcp__canvas.report" in wait_asked(model, "the first task").tools
    person.wait_state("ada", "idle")


@pytest.mark.parametrize("command", [["codex"], WITHOUT_APP_SERVER], ids=["relayed", "plain"])
def test_a_worktree_is_trusted_only_if_its_main_checkout_is(codex, canvas, model, person, command):
    repository(canvas.folder)
    provider = canvas.own_provider("codex", command=command)
    settings = codex.settings()
    before = settings.read_text()
    canvas.run("spawn", "ada", "--provider", provider, "--worktree")
    person.open()
    person.wait_state("ada", "idle")
    worktree = Path(person.agents["ada"].folder)
    model.script("make it", codex.edit(worktree / "made"))
    assert "changed files: made" in person.ask("ada", "make it")
    assert settings.read_text() == before

    codex.folders = []
    codex.settings()
    canvas.run("spawn", "bob", "--provider", provider, "--worktree")
    person.wait_state("bob", "needs-you")
    person.wait_note("bob", "trust this folder")


def test_a_sign_in_screen_needs_the_person(codex, canvas, person):
    codex.write(".codex/config.toml", "check_for_update_on_startup = false\n")
    person.spawn("ada", "codex", wait=False)
    person.wait_note("ada", "sign in")


def test_a_read_only_provider_stays_so_through_wakes_recall_and_new(codex, canvas, model, person):
    person.spawn(
        "ada", canvas.own_provider("codex", args=["--sandbox", "read-only", "-a", "never"])
    )
    for change in (lambda: None, lambda: recall(person, "ada"), lambda: person.ask("ada", "/new")):
        change()
        touch = call("shell", command="touch made; echo token=$CANVAS_TOKEN.")
        (output,) = results(person, model, touch)
        assert "token=." in output and not (canvas.folder / "made").exists()
    model.script("get help", call("canvas.bring_in", agents=[{"name": "bob"}]), say("asked"))
    person.send("ada", "command", "get help")
    assert person.wait_approval("bob").kind == "bring_in"


def test_a_wake_keeps_plan_mode_and_waits_behind_the_offer_of_a_plan(codex, model, person):
    person.spawn("ada", "codex")
    person.switch_mode("ada", codex.plan_keys, "Plan mode")
    model.script("make a plan", say("<proposed_plan>\nFirst measure.\n</proposed_plan>"))
    assert person.ask("ada", "make a plan").strip() == "First measure."
    assert "You are in **Plan Mode**" in model.requests[0].text
    person.wait_note("ada", "implement its plan")
    answer = person.begin_request("ada", "one more thing")
    until(lambda: person.agents["ada"].queued, "the request is queued")
    person.press("ada", b"\x1b")
    assert answer().text == "ok"
    person.wait_shown("ada", "Plan mode (")


def test_messages_follow_the_person_back_to_an_earlier_conversation(codex, model, person):
    person.spawn("ada", "codex")
    person.ask("ada", "remember the walrus")
    person.ask("ada", "/new")
    recall(person, "ada")
    person.ask("ada", "remember the heron")
    assert "the walrus" not in wait_asked(model, "the heron").text
    person.submit("ada", "/resume")
    person.wait_shown("ada", "1 / 2")
    person.press("ada", b"\x1b[B", b"\r")
    person.wait_shown("ada", "remember the walrus")
    person.ask("ada", "which animal")
    recall(person, "ada")
    person.ask("ada", "which again")
    history = wait_asked(model, "which again").text
    assert "the walrus" in history and "which animal" in history and "the heron" not in history


def test_a_conversation_that_a_message_opens_is_named_after_its_agent(codex, person):
    def titled(title):
        person.wait_shown("ada", f"shop · {title}")

    person.size = (200, 40)
    person.spawn("ada", "codex")
    person.send("ada", "info", "the port is 8080")
    person.ask("ada", "fix the till")
    titled("ada on Canvas")
    recall(person, "ada")
    titled("ada on Canvas")

    for line, title in (("my own words", "my own words"), ("/rename The till", "The till")):
        person.ask("ada", "/new")
        person.bar("ada", line)
        titled(title)
        person.ask("ada", "fix the till")
        recall(person, "ada")
        titled(title)


def test_the_primer_outlasts_compaction_and_info_outlasts_dismissal(codex, model, person):
    person.spawn("ada", "codex")
    person.send("ada", "info", "the port is 8080")
    recall(person, "ada")
    person.ask("ada", "which port")
    assert wait_asked(model, "which port").text.count("the port is 8080") == 1
    assert person.ask("ada", "/compact") == "sent /compact"
    person.ask("ada", "who are you")
    assert wait_asked(model, "who are you").text.count("You are ada.") == 1


def test_a_subagent_left_running_holds_the_answer_and_can_need_the_person(
    codex, canvas, model, person
):
    ended = threading.Event()
    spawn, _ = codex.subagent("an errand")
    model.script("use a helper", spawn, say("left it running"))
    made = canvas.folder / "made"
    model.script("an errand", lambda _: ended.wait() and codex.needs_permission(made), say("."))
    person.spawn("ada", "codex")
    answer = person.begin_held_request("ada", "use a helper", "left it running")
    ended.set()
    person.wait_shown("ada", codex.dialog_text)
    person.wait_state("ada", "needs-you")
    assert "use a helper" in person.do(operations.Queue("ada")).text
    time.sleep(DIALOG_GUARD)
    person.press("ada", *codex.approve_keys)
    assert answer().text == "left it running" and made.exists()


def test_a_command_left_running_does_not_hold_the_answer(codex, model, person):
    person.spawn("ada", "codex")
    (output,) = results(person, model, call("shell", command="sleep 600", yield_time_ms=250))
    assert "session_id" in output


def test_a_question_needs_the_person(codex, canvas, model, person):
    options = [{"label": name, "description": name} for name in ("Tea", "Coffee")]
    question = {"id": "q", "header": "Drink", "question": "Which drink?", "options": options}
    model.script("ask me", call("request_user_input", questions=[question]), say("noted"))
    person.spawn("ada", canvas.own_provider("codex", model="gpt-5.5"), wait=False)
    person.wait_shown("ada", "Use existing model")
    person.wait_note("ada", "asks a question")
    time.sleep(DIALOG_GUARD)
    person.press("ada", b"\x1b[B", b"\r")
    person.wait_state("ada", "idle")
    person.switch_mode("ada", codex.plan_keys, "Plan mode")
    answer = person.begin_request("ada", "ask me")
    person.wait_note("ada", "asks a question")
    person.wait_shown("ada", "Which drink?")
    time.sleep(DIALOG_GUARD)
    person.press("ada", b"\r")
    assert answer().text == "noted"
    assert model.requests[0].model == "gpt-5.5"


@pytest.mark.parametrize("command", [["codex"], WITHOUT_APP_SERVER], ids=["relayed", "plain"])
def test_it_cannot_read_or_message_other_sessions(codex, canvas, model, person, command):
    person.spawn("ada", canvas.own_provider("codex", command=command))
    tools = (
        "codex_tui__list_threads",
        "codex_tui.list_threads",
        "codex_tui.send_message_to_thread",
    )
    for output in results(person, model, *map(call, tools)):
        assert "is not a function" in output or "out of reach" in output


def test_without_an_app_server_messages_are_typed_with_care(codex, canvas, model, person):
    person.spawn("ada", canvas.own_provider("codex", command=WITHOUT_APP_SERVER))
    person.send("ada", "info", "the port is 8080")
    person.type("ada", "my draft")
    steps = (call("shell", command="echo counted"), codex.edit(canvas.folder / "till.py"))
    model.script("first job", *steps, call("canvas.report", summary="reported"), say("."))
    answer = person.begin_request("ada", "the first job, for @ada")
    person.wait_note("ada", "empty prompt")
    person.press("ada", CLEAR_LINE)
    assert answer().text == "reported"
    given = model.requests[0].text
    assert "the port is 8080" in given and "You are ada." in given and "my draft" not in given
    reading = person.read("ada")
    assert (reading.commands, reading.files) == (["echo counted"], ["till.py"])

    person.send("ada", "info", "a line of the log\n" * 1000)
    model.script("second job", fail(400))
    assert person.begin_request("ada", "the second job")().status == "failed"
    given = wait_asked(model, "second job").text
    assert "Read them in" in given and "tokens truncated" not in given

    model.script("third job", codex.needs_permission(canvas.folder / "made"))
    model.script("leave it", say("left it"))
    answer = person.begin_request("ada", "the third job")
    person.wait_shown("ada", codex.dialog_text)
    person.wait_state("ada", "needs-you")
    time.sleep(DIALOG_GUARD)
    person.press("ada", b"\x1b")
    person.wait_shown("ada", codex.dialog_text, shown=False)
    time.sleep(KEY_GAP)
    person.submit("ada", "leave it")
    assert answer().text.startswith("left it") and not (canvas.folder / "made").exists()

    recall(person, "ada")
    model.script("an errand", call("canvas.report", summary="not mine"), say("errand done"))
    results(person, model, *codex.subagent("an errand"))
    assert "the first job" in model.requests[-1].text


def test_a_profile_is_kept_whole_by_running_without_an_app_server(codex, canvas, model, person):
    codex.write(".codex/work.config.toml", 'developer_instructions = "Mind the lighthouse."\n')
    person.spawn("ada", canvas.own_provider("codex", args=["--profile", "work"]))
    shell = {"provider": "shell"}
    (opened,) = results(person, model, call("canvas.bring_in", agents=[{"name": "bob", **shell}]))
    assert "pending" not in opened and "the lighthouse" in model.requests[0].text
    person.switch_mode("ada", codex.plan_keys, "Plan mode")
    (held,) = results(person, model, call("canvas.bring_in", agents=[{"name": "cy", **shell}]))
    assert "pending" in held


def test_a_prompt_that_the_persons_hook_blocks_fails(codex, canvas, model, person):
    codex.add_personal_setup(["cat"], "echo no >&2; exit 2", "")
    config = canvas.home / ".codex/config.toml"
    unused = "mcp_servers.own.enabled = false\nmcp_servers.canvas_lms.enabled = false\n"
    config.write_text(config.read_text() + unused)
    person.spawn("ada", "codex")
    response = person.begin_request("ada", "anything")()
    assert response.status == "failed" and "hook" in response.text and not model.requests


@pytest.mark.parametrize("command", [["codex"], WITHOUT_APP_SERVER], ids=["relayed", "plain"])
def test_a_stop_hook_that_keeps_the_model_working_is_waited_for(
    codex, canvas, model, person, command
):
    hooks = codex.write(".codex/hooks.json", {"hooks": STOP_HOOK})
    codex.settings(codex.trust(hooks, "stop", STOP_HOOK["Stop"][0]["hooks"][0]["command"]))
    model.script("try it", say("too early"))
    model.script("check once more", say("checked"))
    person.spawn("ada", canvas.own_provider("codex", command=command))
    assert person.ask("ada", "try it") == "checked"


def test_a_wake_runs_with_the_permissions_that_the_person_has_just_chosen(
    codex, canvas, model, person
):
    made = canvas.folder / "made"
    touch = call("shell", command=f"touch {made}")
    person.spawn("ada", canvas.own_provider("codex", args=["--yolo"]))
    results(person, model, touch)
    made.unlink()
    person.submit("ada", "/permissions")
    person.wait_shown("ada", "4. Read Only")
    time.sleep(DIALOG_GUARD)
    person.press("ada", b"4")
    person.wait_shown("ada", "Permission selection requested")
    results(person, model, touch)
    assert not made.exists()
    recall(person, "ada")
    results(person, model, touch)
    assert not made.exists()


def test_a_review_is_over_before_the_next_message(codex, model, person):
    person.spawn("ada", "codex")
    model.script("the till", say("looks fine", wait=1))
    person.ask("ada", "/review the till")
    assert person.ask("ada", "and next") == "ok"
    assert "the till" in model.requests[0].prompt


def test_an_active_goal_holds_the_answer(codex, model, person):
    person.spawn("ada", "codex")
    model.script("set a goal", call("goals__create_goal", objective="count sheep"), say("begun"))
    model.script(GOES_ON, call("goals__update_goal", status="complete"), say("all counted"))
    assert person.ask("ada", "set a goal") == "all counted"

    model.script(GOES_ON, say("", wait=threading.Event()))
    answer = person.begin_request("ada", "set a goal")
    until(lambda: len(asked(model, GOES_ON)) == 3, "it goes on by itself", PATIENCE)
    person.do(operations.Cancel("ada"))
    assert answer().status == "failed"
    person.wait_state("ada", "idle")
    person.wait_shown("ada", "Goal paused")


def test_a_silent_server_is_named_in_the_header_and_nothing_is_sent_twice(
    codex, canvas, model, person
):
    person.spawn("ada", "codex")
    family = canvas.hub().children(recursive=True)
    server = next(p for p in reversed(family) if "app-server" in p.cmdline())
    server.suspend()
    answer = person.begin_request("ada", "are you there")
    person.wait_note("ada", "not confirmed")
    server.resume()
    assert answer().text == "ok" and len(model.requests) == 1


def test_a_message_that_the_server_refuses_is_typed(codex, canvas, model, person):
    command = [sys.executable, str(Path(__file__).with_name("refusing_codex.py"))]
    person.spawn("ada", canvas.own_provider("codex", command=command))
    model.script("are you there", say("here"))
    assert [person.ask("ada", "are you there") for _ in range(2)] == ["here", "here"]
    assert len(model.requests) == 2
    assert "takes no message without keys" in (canvas.data / "hub.log").read_text()


def test_a_conversation_begun_elsewhere_loses_those_tools_too(codex, canvas, model, person):
    person.spawn("ada", canvas.own_provider("codex", command=WITHOUT_APP_SERVER))
    person.ask("ada", "hello")
    canvas.own_provider("codex")
    recall(person, "ada")
    (output,) = results(person, model, call("codex_tui__list_threads"))
    assert "out of reach" in output
    family = canvas.hub().children(recursive=True)
    assert any("app-server" in process.cmdline() for process in family)


def test_a_side_conversation_keeps_the_sandbox_and_answers_no_task(codex, canvas, model, person):
    person.spawn(
        "ada", canvas.own_provider("codex", args=["--sandbox", "read-only", "-a", "never"])
    )
    person.ask("ada", "hello")
    model.script("by the way", call("shell", command="touch made"), say("said aside"))
    person.submit("ada", "/side by the way")
    person.wait_shown("ada", "said aside")
    assert not (canvas.folder / "made").exists()
    assert person.ask("ada", "back to work") == "ok"
    assert "said aside" not in wait_asked(model, "back to work").text
