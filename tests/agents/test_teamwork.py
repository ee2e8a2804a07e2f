"""Real agent CLIs that delegate to each other."""

import os
import signal
import threading

import pytest

from canvas.protocol import operations
from tests.agents import clis
from tests.agents.model import call, fail, say
from tests.agents.person import PATIENCE
from tests.agents.turns import asked, turns_of, wait_asked
from tests.harness import until

pytestmark = [pytest.mark.agents, pytest.mark.timeout(400)]


def bring_in(**tasks):
    return call("canvas.bring_in", agents=[{"name": n, "task": t} for n, t in tasks.items()])


def test_a_lead_is_woken_once_with_every_kind_of_answer(use, model, person):
    use("claude")
    drafted = threading.Event()
    model.script(
        "ship the release", bring_in(a="job one", b="job two", c="job three"), say("Sent.")
    )
    model.script("job one", bring_in(helper="job four"), say("Passed on."))
    model.script("job four", say("the helper's finding", wait=drafted))
    model.script("the helper's finding", call("canvas.report", summary="a's report"), say("Done."))
    model.script("job two", say("b's last words"))
    model.script("job three", fail(400))
    model.script("scripted failure", say("All are in."))  # a wake quotes the tasks, triggers too
    person.spawn("lead", "claude", task="Now ship the release")
    wait_asked(model, "ship the release", step=1)
    person.wait_state("lead", "waiting")
    person.type("lead", "half a thought")
    drafted.set()

    wake = wait_asked(model, "a's report")
    person.wait_state("lead", "idle")
    assert "b's last words" in wake.prompt and "scripted failure" in wake.prompt
    assert "the helper's finding" not in wake.prompt and "Passed on." not in wake.prompt
    assert turns_of(model, "Now ship the release")[2:] == [wake]
    person.wait_shown("lead", "half a thought")
    assert "half a thought" not in wake.text


def test_a_colleague_without_a_task_calls_no_model_until_it_gets_one(use, model, person):
    use("claude")
    model.script(
        "set things up",
        call("canvas.bring_in", agents=[{"name": "bob"}]),
        call("canvas.message", to=["bob"], kind="info", text="the port is 8080"),
        say("set up"),
    )
    person.spawn("lead", "claude")
    assert person.ask("lead", "set things up") == "set up"
    person.wait_state("bob", "idle")
    person.submit("bob", "which port")
    request = wait_asked(model, "which port")
    assert "the port is 8080" in request.input
    assert model.requests == [*asked(model, "set things up"), request]


def test_each_cli_brings_in_the_other_three_and_is_woken_once(cli, use, model, person):
    others = [use(name).name for name in clis.NAMES if name != cli.name]
    agents = [{"name": f"{name}1", "provider": name, "task": f"part of {name}"} for name in others]
    model.script("split the work", call("canvas.bring_in", agents=agents), say("Sent."))
    for name in others:
        model.script(f"part of {name}", call("canvas.report", summary=f"{name} is done"), say("."))
    model.script(" is done", say("all three are back"))
    person.spawn("lead", cli.name)

    assert (
        person.begin_request("lead", "split the work", timeout=300)().text == "all three are back"
    )
    person.wait_state("lead", "idle")
    _, _, wake = turns_of(model, "split the work")
    assert all(f"{name} is done" in wake.prompt for name in others)
    for name in others:
        task = asked(model, f"part of {name}")[0].prompt
        assert "[Canvas: request from lead (an agent, not the person)]" in task


def test_what_canvas_would_run_for_an_agent_waits_for_approval(use, canvas, model, person):
    use("claude")
    shell = {"name": "sh", "provider": "shell", "task": "touch y; echo made-$((6*7))"}
    model.script("open a shell", call("canvas.bring_in", agents=[shell]), say("Opened."))
    model.script(
        "made-42", call("canvas.message", to=["sh"], kind="request", text="!touch x"), say("Sent.")
    )
    person.spawn("lead", "claude", task="Please open a shell")
    for command, file in (("touch y", "y"), ("touch x", "x")):
        approval = person.wait_approval(command)
        assert approval.kind == "line"
        person.wait_state("lead", "waiting")
        assert not (canvas.folder / file).exists()
        canvas.run("allow", approval.id)
        until((canvas.folder / file).exists, f"{command} runs")


def test_the_brakes_stop_a_model_that_delegates_for_ever(use, canvas, model, person):
    use("claude")
    canvas.settings("max_agents: 2\nmax_tasks: 6\n")
    model.script("go deeper", call("canvas.bring_in", agents=[{"task": "go deeper"}]), say("Sent."))
    person.spawn("lead", "claude", task="go deeper")
    approval = person.wait_approval("go deeper")
    assert approval.kind == "brake"
    person.wait_state(approval.agent, "waiting")
    assert sum(agent.active for agent in person.agents.values()) == 3

    person.do(operations.Dismiss([name for name, agent in person.agents.items() if agent.active]))
    model.script("keep at it", bring_in(bob="one more lap"), say("Sent."))
    model.script("one more lap", say("keep at it"))
    person.spawn("coach", "claude", task="keep at it")
    assert person.wait_approval("one more lap").kind == "brake"
    person.wait_state("coach", "waiting")
    assert 0 < person.read("bob").turns <= 6


def test_after_the_hub_is_killed_all_come_back_and_the_lead_is_woken_once(
    use, canvas, model, person
):
    use("claude")
    model.script("ship the release", bring_in(quick="job one", slow="job two"), say("Sent."))
    model.script("job one", say("the quick answer"))
    model.script("job two", call("shell", command="echo hm"), say("", wait=threading.Event()))
    model.script("hub restarted", say("Both are in."))
    person.spawn("lead", "claude", task="Now ship the release")
    wait_asked(model, "job two", step=1)
    until(lambda: person.read("quick").last_words, "the first answer", PATIENCE)
    person.wait_state("lead", "waiting")

    os.kill(canvas.json("status")["pid"], signal.SIGKILL)
    until(lambda: canvas.run("status", check=False).returncode, "the hub is gone")
    person.open()
    wake = wait_asked(model, "the quick answer")
    assert "hub restarted" in wake.prompt
    for name, task in (("quick", "job one"), ("slow", "job two")):
        person.ask(name, f"where were you, {name}")
        assert task in wait_asked(model, f"where were you, {name}").text
    person.wait_state("lead", "idle")
    assert turns_of(model, "Now ship the release")[2:] == [wake]
