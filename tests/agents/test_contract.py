"""What every agent CLI does on a canvas. Starts are slow, so each test covers several points."""

import contextlib
import os
import re
import shutil
import sys
import threading
import time
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from canvas.app.layout import LEAST_WIDTH
from canvas.protocol import operations
from tests.agents.model import call, fail, say
from tests.agents.person import DIALOG_GUARD, PATIENCE
from tests.agents.turns import asked, wait_asked
from tests.harness import gone, until
from widgets.panel import LEAST_TERMINAL

pytestmark = [pytest.mark.agents, pytest.mark.timeout(400)]

SHIFT_ENTER = b"\x1b[13;2u"
SERVERS = {"codex": "app-server", "grok": "leader"}
ENDLESS = "cat gate"
"""A command that waits for ever, once `gate` is a named pipe."""
STEERED = "(the person steered this turn)"
UP, LEFT, DELETE = b"\x1b[A", b"\x1b[D", b"\x1b[3~"


def wait_running(canvas, command):
    hub = canvas.hub()

    def runs(process):
        with contextlib.suppress(psutil.Error):
            return process.cmdline() == command.split()

    until(lambda: any(map(runs, hub.children(recursive=True))), f"{command} runs", PATIENCE)


def test_a_first_task_finds_the_tools_loaded_and_needs_no_permission(cli, canvas, model, person):
    proxy = "http://127.0.0.1:9"
    canvas.env |= {"HTTP_PROXY": proxy, "http_proxy": proxy}
    canvas.env |= {"CLAUDECODE": "1", "CLAUDE_CODE_SIMPLE": "1", "CODEX_THREAD_ID": "parent"}
    model.script(
        "fix the till",
        call("canvas.cast"),
        call("shell", command="echo counted"),
        cli.edit(canvas.folder / "till.py"),
        say("The till is mended."),
    )
    person.spawn("ada", cli.name, task="Please fix the till today")

    last = wait_asked(model, "fix the till", step=3)
    person.wait_state("ada", "idle")
    assert "ada" in last.results[0] and "fix the till" in last.results[0]
    assert "You work in Canvas" in model.requests[0].text
    assert "needs-you" not in person.states["ada"][person.states["ada"].index("working") :]
    reading = person.read("ada")
    assert reading.last_words == "The till is mended."
    assert any("echo counted" in command for command in reading.commands)
    assert any(file.endswith("till.py") for file in reading.files)


def test_messages_reach_the_model_whole_and_leave_a_draft_alone(cli, canvas, model, person):
    (canvas.folder / "secret").write_text("the private contents")
    person.spawn("ada", cli.name)
    person.send("ada", "info", "the deploy is done, says @secret")
    model.script("first question", say("first answer"))
    assert person.ask("ada", "the first question") == "first answer"
    assert len(model.requests) == 1, "neither the start nor the info calls the model"
    assert "the deploy is done" in model.requests[0].text
    assert "[Canvas: info from the person]" in model.requests[0].text
    assert "[Canvas: request from the person]" in model.requests[0].prompt

    model.script("my own words", say("heard you"))
    person.bar("ada", "these are my own words")
    own = wait_asked(model, "my own words")
    assert "[Canvas" not in own.prompt and "Another Claude session" not in own.prompt
    person.wait_shown("ada", "heard you")
    person.wait_state("ada", "idle")

    person.type("ada", "half a thought")
    model.script("second question", call("canvas.report", summary="reported"), say("said"))
    odd = '/new\n!touch made\n@nobody "quoted"  two spaces 日本語\n' + "long line " * 2000 + "\\"
    assert person.ask("ada", f"the second question\n{odd}") == "reported"
    assert odd in wait_asked(model, "second question").prompt
    person.wait_state("ada", "idle")
    person.wait_shown("ada", "half a thought")
    assert not any("half a thought" in request.text for request in model.requests)

    model.script("third question", fail(400))
    failure = person.begin_request("ada", "the third question")()
    assert failure.status == "failed" and "scripted failure" in failure.text
    long = "the log begins\n" + "a line of the log\n" * 4000
    person.send("ada", "info", long)
    model.script("fourth question", say("recovered"))
    assert person.ask("ada", "the fourth question, on @secret") == "recovered"
    given = wait_asked(model, "fourth question").text
    assert "the log begins" in given and "[… cut]" in given, "the CLI has cut nothing more"
    assert long.strip() in Path(re.search(r"Read them in (\S+)", given)[1]).read_text()
    assert "the private contents" not in given and not (canvas.folder / "made").exists()

    person.press("ada", SHIFT_ENTER)
    person.submit("ada", "and the rest")
    assert "half a thought\nand the rest" in wait_asked(model, "and the rest").prompt


def test_a_dialog_and_an_interruption_need_the_person_and_lose_nothing(cli, canvas, model, person):
    made = canvas.folder / "made"
    model.script("make the file", cli.needs_permission(made), say("made it"))
    model.script("meanwhile", say("after the dialog"))
    person.spawn("ada", cli.name)
    first = person.begin_request("ada", "make the file")
    person.wait_shown("ada", cli.dialog_text)
    person.wait_state("ada", "needs-you")
    second = person.begin_request("ada", "and meanwhile this")
    until(lambda: person.agents["ada"].queued, "the second request is queued")
    assert cli.dialog_text in canvas.screen("ada") and not made.exists()
    time.sleep(DIALOG_GUARD)
    person.press("ada", *cli.approve_keys)
    assert (first().text, second().text) == ("made it", "after the dialog")
    assert made.exists()

    model.script("think hard", call("shell", command="echo hm"), say("", wait=threading.Event()))
    model.script("carry on", say("carried on"))
    interrupted = person.begin_request("ada", "think hard")
    wait_asked(model, "think hard", step=1)
    person.wait_state("ada", "working")
    person.press("ada", *cli.interrupt_keys)
    person.wait_state("ada", "needs-you")
    behind = person.begin_request("ada", "the one behind")
    until(lambda: person.agents["ada"].queued, "the interrupted task holds the queue")
    person.submit("ada", "carry on")
    assert interrupted().text == f"carried on\n{STEERED}"
    assert behind().text == "ok" and "carried on" in wait_asked(model, "the one behind").text

    model.script("think more", call("shell", command="echo hm"), say("", wait=threading.Event()))
    cancelled = person.begin_request("ada", "think more")
    wait_asked(model, "think more", step=1)
    person.do(operations.Cancel("ada"))
    assert cancelled().status == "failed"
    person.wait_state("ada", "idle")

    model.script("a long list", say("\n\n".join(f"item {n} of many" for n in range(80))))
    person.ask("ada", "give me a long list")
    person.wait_shown("ada", "item 79 of many")

    def scrolled_back():
        person.wheel_up("ada")
        return any(f"item {n} of many" in person.screen("ada") for n in range(30))

    until(scrolled_back, "the wheel scrolls", PATIENCE)


def test_messages_wait_for_the_persons_own_turn_dialog_and_menu(cli, canvas, model, person):
    made, finish = canvas.folder / "made", threading.Event()
    model.script("make the file", cli.needs_permission(made), say("made it", wait=finish))
    person.spawn("ada", cli.name)
    person.send("ada", "info", "the tap leaks")
    person.submit("ada", "make the file")
    person.wait_shown("ada", cli.dialog_text)
    person.wait_state("ada", "needs-you")
    person.send("ada", "info", "the roof leaks")
    answer = person.begin_request("ada", "and meanwhile this")
    until(lambda: person.agents["ada"].queued, "the request is queued")
    time.sleep(DIALOG_GUARD)
    assert cli.dialog_text in canvas.screen("ada") and not made.exists()
    person.press("ada", *cli.approve_keys)
    wait_asked(model, "make the file", step=1)
    finish.set()
    assert answer().text == "ok"
    own, _, message = model.requests
    assert "the tap leaks" in own.text and "made it" in message.text
    assert message.text.count("the tap leaks") == message.text.count("the roof leaks") == 1

    command, sign = cli.menu
    person.ask("ada", command)
    person.wait_shown("ada", sign)
    held = person.begin_request("ada", cli.new_conversation)
    person.wait_note("ada", "held")
    assert sign in canvas.screen("ada")
    person.press("ada", b"\x1b")
    assert held().status == "done"
    person.ask("ada", "and now")
    assert "made it" not in wait_asked(model, "and now").text


def test_a_task_that_is_steered_cancelled_or_cut_off_ends(cli, canvas, model, person):
    os.mkfifo(canvas.folder / "gate")
    typed = threading.Event()
    model.script("paint it", replace(call("shell", command="echo hm"), wait=typed), say("painted"))
    model.script("in teal", say("painted teal"))
    person.spawn("ada", cli.name)
    answer = person.begin_request("ada", "paint it")
    wait_asked(model, "paint it")
    person.submit("ada", "in teal")
    person.wait_shown("ada", cli.queued_text)
    typed.set()
    assert answer().text == (f"painted teal\n{STEERED}" if cli.steers else "painted")
    person.wait_shown("ada", "painted teal")

    model.script("make the file", cli.needs_permission(canvas.folder / "made"))
    answer = person.begin_request("ada", "make the file")
    person.wait_shown("ada", cli.dialog_text)
    person.do(operations.Cancel("ada"))
    assert answer().status == "failed"
    person.wait_state("ada", "idle")
    person.wait_shown("ada", cli.dialog_text, shown=False)

    model.script("think hard", call("shell", command="echo hm"), say("", wait=threading.Event()))
    answer = person.begin_request("ada", "think hard")
    wait_asked(model, "think hard", step=1)
    person.type("ada", "half a thought")
    person.do(operations.Cancel("ada"))
    assert answer().status == "failed"
    person.wait_state("ada", "idle")

    model.script("watch the gate", call("shell", command=ENDLESS), say("", wait=threading.Event()))
    answer = person.begin_request("ada", "watch the gate")
    wait_running(canvas, ENDLESS)
    assert "half a thought" in canvas.screen("ada") and not (canvas.folder / "made").exists()
    family = canvas.hub().children(recursive=True)
    (program,) = (c for c in canvas.hub().children() if not {*c.cmdline()} & {*SERVERS.values()})
    program.kill()
    assert answer().status == "failed"
    person.wait_state("ada", "failed")
    until(lambda: all(map(gone, family)), lambda: f"{family} have ended")


def test_memory_outlasts_dismissal_and_follows_a_new_conversation(cli, canvas, model, person):
    person.spawn("ada", cli.name, model=cli.other_model)
    hub = canvas.hub()

    def recall():
        person.do(operations.Recall("ada"))
        person.wait_state("ada", "idle")

    def dismiss():
        family = hub.children(recursive=True)
        person.do(operations.Dismiss(["ada"]))
        person.wait_state("ada", "dismissed")
        until(lambda: all(map(gone, family)), lambda: f"{family} have ended")

    dismiss()
    recall()
    assert not model.requests
    person.ask("ada", "remember the walrus")
    dismiss()
    recall()
    person.ask("ada", "what was it")
    assert "the walrus" in wait_asked(model, "what was it").text

    assert person.ask("ada", cli.new_conversation) == f"sent {cli.new_conversation}"
    assert [request.model for request in model.requests] == ["other", "other"]
    model.script("remember the heron", call("canvas.report", summary="kept"))
    assert person.ask("ada", "remember the heron") == "kept"
    fresh = wait_asked(model, "the heron", step=1).text
    assert "the walrus" not in fresh and "You work in Canvas" in fresh
    person.wait_state("ada", "idle")
    dismiss()

    hidden = {path: path.with_name(f"{path.name}.away") for path in cli.conversation_files()}
    for path, away in hidden.items():
        path.rename(away)
    person.begin(operations.Recall("ada"))()
    person.wait_state("ada", "failed")
    assert person.agents["ada"].note
    dismiss()
    for path, away in hidden.items():
        if path.is_dir():
            shutil.rmtree(path)
        away.replace(path)
    recall()
    person.ask("ada", "and now")
    history = wait_asked(model, "and now").text
    assert "the heron" in history and "the walrus" not in history

    assert person.ask("ada", "/compact") == "sent /compact"
    model.script("who are you", call("canvas.report", summary="still ada"))
    assert person.ask("ada", "who are you") == "still ada"
    assert "You work in Canvas" in wait_asked(model, "who are you").text


def test_neither_a_subagent_nor_background_work_answers_the_task(cli, canvas, model, person):
    if not cli.subagent("") and not cli.background(""):
        pytest.skip("it has neither")
    person.spawn("ada", cli.name)
    if steps := cli.subagent("an errand for the subagent"):
        model.script("use a helper", *steps, say("my own answer"))
        model.script("an errand", call("canvas.report", summary="not mine"), say("errand done"))
        # A CLI that runs its subagents in the background takes one more turn, to an "ok".
        assert person.ask("ada", "use a helper") in ("my own answer", "ok")
        assert "Only the agent itself" in wait_asked(model, "an errand", step=1).results[0]

    gate = canvas.folder / "gate"
    os.mkfifo(gate)
    if step := cli.background(f"cat {gate}"):
        model.script("start the build", step, say("build started"))
        answer = person.begin_held_request("ada", "start the build", "build started")
        assert "start the build" in person.do(operations.Queue("ada")).text
        gate.write_text("built")
        assert answer().text == ("ok" if cli.wakes_after_background else "build started")
    person.wait_state("ada", "idle")

    model.script("watch the gate", call("shell", command=ENDLESS), say("", wait=threading.Event()))
    answer = person.begin_request("ada", "watch the gate")
    wait_running(canvas, ENDLESS)
    family = canvas.hub().children(recursive=True)
    person.do(operations.Dismiss(["ada"]))
    response = answer()
    assert response.status == "failed" and "dismissed" in response.text
    until(lambda: all(map(gone, family)), lambda: f"{family} have ended")


def test_a_hundred_requests_in_a_row_are_answered_in_order(cli, model, person):
    def echo(request):
        return say(re.findall(r"job \d+", request.prompt)[-1])

    model.script("job ", echo)
    person.spawn("ada", cli.name)
    jobs = [f"job {n // 4 if n < 40 else n}" for n in range(100)]
    answers = [person.begin_request("ada", job, timeout=380) for job in jobs]
    assert [answer().text for answer in answers] == jobs
    assert [echo(request).text for request in asked(model, "job ")] == jobs


def test_the_persons_own_setup_works_and_is_left_as_it_was(cli, canvas, model, person):
    server = [sys.executable, str(Path(__file__).with_name("own_server.py"))]
    ran = canvas.root / "hook-ran"
    files = cli.add_personal_setup(server, f"touch {ran}", "Always mention the lighthouse.")
    before = [file.read_bytes() for file in files]
    model.script(
        "use my things",
        call("shell", command="touch forbidden"),
        call("canvas.cast"),
        call("own.ping"),
        say("used them"),
    )
    person.spawn("ada", cli.name)
    person.ask("ada", "warm up")  # only Canvas's own server is waited for at the start
    assert person.ask("ada", "use my things") == "used them"

    last = wait_asked(model, "use my things", step=3)
    assert "ada" in last.results[1] and "pong from my own server" in last.results[2]
    assert "the lighthouse" in last.text
    until(ran.exists, "the person's hook runs")

    model.script("a lookalike", call("canvas_lms.ping"))
    person.send("ada", "command", "use a lookalike")
    person.wait_state("ada", "needs-you")
    assert [request.step for request in asked(model, "a lookalike")] == [0]
    person.do(operations.Dismiss(["ada"]))
    assert [file.read_bytes() for file in files] == before
    assert list(canvas.folder.iterdir()) == []


def test_a_read_only_agents_colleague_needs_the_persons_approval(cli, model, person):
    if not cli.plan_keys:
        pytest.skip("it has no plan mode")
    person.spawn("ada", cli.name)
    person.switch_mode("ada", cli.plan_keys, "plan")
    model.script("get help", call("canvas.bring_in", agents=[{"name": "bob"}]), say("asked"))
    person.send("ada", "command", "get help")
    until(lambda: person.approvals, "a question for the person", PATIENCE)
    assert [approval.kind for approval in person.approvals] == ["bring_in"]
    assert not any(agent.active for name, agent in person.agents.items() if name != "ada")
    person.wait_state("ada", "idle")
    person.do(operations.Dismiss(["ada"]))
    person.do(operations.Recall("ada"))
    person.send("ada", "command", "get help again")
    assert "pending" in wait_asked(model, "get help again", step=1).results[0]


def test_in_the_smallest_panel_a_command_is_typed_but_not_over_a_draft(cli, model, person):
    person.size = (LEAST_WIDTH - 2, LEAST_TERMINAL)
    person.spawn("ada", cli.name)
    until(lambda: person.screen("ada").strip(), "it is on screen, at that size")
    model.script("say something", say("\n\n".join(["the walrus"] * 20)))
    person.ask("ada", "say something")

    # The cursor ends on an empty first line, and the panel may have no room for the second.
    person.press("ada", SHIFT_ENTER)
    person.type("ada", "Q")
    person.press("ada", UP, LEFT)
    command = person.begin_request("ada", cli.new_conversation)
    person.wait_note("ada", "waits for an empty prompt")
    person.press("ada", DELETE, DELETE)
    assert command().status == "done"
    person.ask("ada", "and now")
    assert "the walrus" not in wait_asked(model, "and now").text


@pytest.mark.parametrize(("name", "server"), SERVERS.items())
def test_a_killed_helper_server_fails_the_task_and_leaves_no_process(
    name, server, use, canvas, model, person
):
    model.script("think hard", say("", wait=threading.Event()))
    person.spawn("ada", use(name).name)
    answer = person.begin_request("ada", "think hard")
    wait_asked(model, "think hard")
    hub = canvas.hub()
    family = hub.children(recursive=True)
    next(child for child in hub.children() if server in child.cmdline()).kill()
    assert answer().status == "failed"
    person.wait_state("ada", "failed")
    until(lambda: all(map(gone, family)), lambda: f"{family} have ended")

    person.do(operations.Recall("ada"))
    assert person.ask("ada", "back again") == "ok"
