import time

import pytest

from canvas.base.errors import CanvasError
from canvas.protocol import operations as op
from canvas.protocol import program as events
from canvas.team import authority, effects
from tests.team.rig import Rig


def ran(rig):
    return [effect.text for effect in rig.effects if isinstance(effect, effects.RunShell)]


@pytest.mark.parametrize(
    ("provider", "line"), [("claude", "!touch x"), ("claude", "/compact"), ("shell", "touch x")]
)
def test_what_canvas_would_execute_for_an_agent_cli_waits_for_the_person(lead, provider, line):
    lead.spawn("a", by="lead", provider=provider)
    assert lead.send("a", "request", line, by="lead").data.pending == ["a"]
    assert not lead.has_delivery("a") and not ran(lead)
    assert [(q.kind, q.text) for q in lead.questions()] == [("line", line)]
    lead.decide(True)
    assert lead.has_delivery("a") or ran(lead) == ["touch x"]


def test_a_refused_line_counts_in_its_batch(lead):
    lead.do(op.Spawn([op.NewAgent("sh", "shell", task="ls"), op.NewAgent("a", task="x")]), "lead")
    lead.end("lead")
    lead.answer("a", "fine")
    assert not lead.has_delivery("lead")
    lead.decide(False)
    wake = lead.take("lead")
    assert "fine" in wake and "the person refused it" in wake


def test_always_covers_that_agent_alone(lead):
    lead.spawn("other")
    for name in ("lead", "other"):
        lead.spawn(f"{name}-sh", by=name, provider="shell", task="ls")
    lead.send("lead-sh", "command", "pwd", by="lead")
    lead.decide(True, always=True)
    assert [question.agent for question in lead.questions()] == ["other"]
    assert lead.send("lead-sh", "command", "id", by="lead").data.reached == ["lead-sh"]
    assert [m.text for m in lead.do(op.Queue("lead-sh")).data] == ["ls", "pwd", "id"]


@pytest.mark.parametrize("dismissed", ["lead", "sh"])
def test_a_dismissal_withdraws_the_question(lead, dismissed):
    lead.spawn("sh", by="lead", provider="shell", task="ls")
    lead.do(op.Dismiss([dismissed]))
    assert lead.questions() == []


def test_bringing_in_from_plan_mode_waits_and_leaves_no_trace_if_refused(lead):
    lead.emit("lead", events.ModeChanged(True))
    assert "pending" in lead.spawn("a", by="lead", task="edit it").text
    assert [agent.name for agent in lead.do(op.Cast()).data] == ["lead"]
    lead.decide(False)
    lead.spawn("a", by="lead", task="edit it")
    lead.restart()
    lead.decide(True)
    assert "edit it" in lead.take("a")


def test_the_brakes_ask_instead_of_failing():
    rig = Rig(max_agents=2, max_tasks=3)
    rig.spawn("lead", "x", "y")
    rig.spawn("a", "b", by="lead", task="work")
    rig.spawn("c", by="lead")
    assert "2 active agents" in rig.questions()[0].subject and "c" not in rig.ids
    rig.decide(True)
    assert rig.send("c", "request", "third", by="lead").data.reached
    assert rig.send("c", "request", "fourth", by="lead").data.pending
    assert rig.send("c", "request", "the person's").data.reached
    rig.decide(True)
    assert rig.send("c", "request", "fifth", by="lead").data.reached


@pytest.mark.parametrize(
    "operation",
    [
        op.Decide(1, True),
        op.Approvals(),
        op.Let("lead", "b", "api"),
        op.Forget("a"),
        op.Recall("other"),
        op.Halt(),
        op.Revoke("other"),
        op.Resume(),
        op.Cancel("1"),
        op.RunLine("!id"),
        op.Conversations(),
        op.Open(),
        op.Stop(),
        op.SetSetting("conversation_budget", 20),
    ],
)
def test_an_agent_is_denied_what_is_the_persons(lead, operation):
    lead.spawn("other")
    with pytest.raises(CanvasError, match="for the person alone"):
        if isinstance(operation, op.Recall):
            lead.do(operation, by="lead")
        caller = effects.Caller(lead.ids["lead"])
        lead.transact(lambda ledger: authority.stand(ledger, caller, operation))


def test_always_for_colleagues_does_not_cover_lines(lead):
    lead.emit("lead", events.ModeChanged(True))
    lead.spawn("a", by="lead")
    lead.decide(True, always=True)
    assert lead.spawn("b", by="lead").text.startswith("b (claude) is open")
    assert lead.send("a", "command", "!rm -r .", by="lead").data.pending == ["a"]


def test_always_for_lines_does_not_cover_colleagues_in_plan_mode(lead):
    lead.spawn("sh", by="lead", provider="shell", task="ls")
    lead.decide(True, always=True)
    lead.emit("lead", events.ModeChanged(True))
    assert "pending" in lead.spawn("a", by="lead").text


def test_an_always_can_be_taken_back_for_good(lead):
    lead.spawn("sh", by="lead", provider="shell", task="ls")
    lead.decide(True, always=True)
    lead.do(lead.do(op.RunLine(":revoke lead")))
    lead.restart()
    assert lead.send("sh", "command", "id", by="lead").data.pending == ["sh"]
    with pytest.raises(CanvasError, match="not been allowed anything always"):
        lead.do(op.Revoke("lead"))


def test_always_is_refused_where_it_would_mean_nothing(lead):
    lead.do(op.AskPerson("well?"), by="lead")
    with pytest.raises(CanvasError, match="only once"):
        lead.decide(True, always=True)
    assert len(lead.questions()) == 1


@pytest.mark.parametrize("task", [None, "edit it"])
def test_a_recall_that_waits_for_approval_outlives_the_hub(lead, task):
    lead.spawn("a", by="lead")
    lead.do(op.Dismiss(["a"]))
    lead.emit("lead", events.ModeChanged(True))
    lead.spawn("a", by="lead", task=task)
    lead.restart()
    lead.decide(True)
    assert lead.view("a").active and lead.has_delivery("a") == bool(task)


def test_dismissing_a_colleague_withdraws_the_call_that_would_give_it_a_task(lead):
    lead.spawn("a", by="lead")
    lead.emit("lead", events.ModeChanged(True))
    lead.spawn("a", by="lead", task="edit it")
    lead.do(op.Dismiss(["a"]))
    assert lead.questions() == []
    assert lead.do(op.Recall("a")).text == "recalled a"


def test_links_are_checked_again_on_approval(lead):
    lead.spawn("sh", by="lead", provider="shell", task="ls")
    lead.end("lead")
    lead.transact(lambda x: setattr(x.agent(lead.ids["sh"]), "parent_id", None))
    lead.decide(True)
    assert not lead.has_delivery("sh") and "no link" in lead.take("lead")


def test_a_line_needs_approval_however_it_is_relayed(lead):
    lead.spawn("a", by="lead")
    lead.spawn("sh", by="lead", provider="shell")
    for line in ("msg sh c touch x", ":spawn new --provider shell --task 'touch y'"):
        lead.send("a", "command", line, by="lead")
        lead.relay()
    assert [(q.agent, q.text) for q in lead.questions()] == [
        ("lead", "touch x"),
        ("lead", "touch y"),
    ]
    assert not lead.offered


def test_the_task_brake_forgets_what_is_ten_minutes_old(monkeypatch):
    rig = Rig(max_tasks=1)
    rig.spawn("lead")
    rig.spawn("a", by="lead", task="work")
    start = time.time()
    monkeypatch.setattr(time, "time", lambda: start + 590)
    assert rig.send("a", "request", "soon", by="lead").data.pending
    monkeypatch.setattr(time, "time", lambda: start + 601)
    assert rig.send("a", "request", "later", by="lead").data.reached
