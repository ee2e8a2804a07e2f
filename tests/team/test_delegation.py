import pytest

from canvas.base.errors import CanvasError
from canvas.protocol import operations as op
from canvas.protocol import program as events
from tests.team.rig import Rig


def delegate(rig, *names, by="lead"):
    rig.spawn(*names, by=by, task="do your part")
    rig.end(by)


def test_one_wake_brings_a_report_last_words_and_a_failure(lead):
    delegate(lead, "a", "b", "c")
    assert (lead.view("lead").state, lead.view("lead").waits_for) == ("waiting", ["a", "b", "c"])
    lead.take("a")
    lead.do(op.Report("reported", files=["x.py"]), by="a")
    lead.end("a", "not the answer")
    lead.answer("b", "last words")
    assert not lead.has_delivery("lead")
    lead.take("c")
    lead.emit("c", events.TurnFailed("API error"))
    wake = lead.take("lead")
    assert all(part in wake for part in ("reported", "x.py", "last words", "failed: API error"))
    assert "not the answer" not in wake
    lead.end("lead")
    assert not lead.has_delivery("lead")
    assert lead.view("lead").state == "idle"


def test_a_model_is_told_whom_it_brought_in_and_who_has_a_task(lead):
    entries = [op.NewAgent("a", task="review"), op.NewAgent("b")]
    told = lead.do(op.Spawn(entries), by="lead").text.splitlines()
    assert told[:2] == ["a (claude) has your task", "b (claude) is open, with no task"]


def test_tasks_of_one_turn_form_one_batch_even_if_the_first_is_answered_early(lead):
    lead.spawn("a", by="lead", task="first")
    lead.answer("a", "one")
    lead.spawn("b", by="lead", task="second")
    lead.end("lead")
    assert not lead.has_delivery("lead")
    lead.answer("b", "two")
    assert {"one", "two"} <= set(lead.take("lead").split())


def test_a_colleague_that_delegates_answers_only_after_its_own_wake(lead):
    delegate(lead, "mid")
    lead.take("mid")
    lead.spawn("leaf", by="mid", task="dig")
    lead.end("mid", "waiting for leaf")
    assert not lead.has_delivery("lead")
    lead.answer("leaf", "dug")
    assert "dug" in lead.take("mid")
    lead.do(op.Report("the real answer"), by="mid")
    wake = lead.take("lead")
    assert "the real answer" in wake and "waiting for leaf" not in wake


def test_waiting_does_not_hold_the_queue_and_each_report_finds_its_task(lead):
    delegate(lead, "mid")
    lead.take("mid")
    delegate(lead, "leaf", by="mid")
    lead.send("mid", "request", "meanwhile")
    lead.take("mid")
    lead.do(op.Report("for the person"), by="mid")
    lead.end("mid")
    assert lead.transcript(None)[-1] == "response from mid: for the person"
    assert not lead.has_delivery("lead")
    lead.answer("leaf", "dug")
    lead.answer("mid", "for the lead")
    assert "for the lead" in lead.take("lead")


def test_background_work_keeps_a_task_open(lead):
    delegate(lead, "a")
    lead.take("a")
    lead.end("a", "started the build", background=["build"])
    assert not lead.has_delivery("lead")
    lead.emit("a", events.TurnStarted(by_itself=True), events.TurnEnded("it passed"))
    assert "it passed" in lead.take("lead")


def test_a_task_waits_for_its_own_background_work_and_no_other(lead):
    lead.spawn("a", by="lead")
    lead.prompt("a")
    lead.end("a", "server is up", background=["server"])
    delegate(lead, "a")
    lead.take("a")
    lead.end("a", "building", background=["server", "build"])
    lead.prompt("a")
    lead.end("a", "an answer to something else", background=["server", "build"])
    assert not lead.has_delivery("lead")
    lead.emit("a", events.TurnStarted(by_itself=True), events.TurnEnded("built", ["server"]))
    assert "built" in lead.take("lead")


def test_an_interrupted_task_holds_the_queue_until_the_person_continues_it(lead):
    delegate(lead, "a")
    lead.take("a")
    lead.send("a", "request", "later")
    lead.emit("a", events.Interrupted())
    assert lead.view("a").state == "needs-you"
    assert not lead.has_delivery("a") and not lead.has_delivery("lead")
    lead.do(op.RunLine("go on, but differently"), at="a")
    assert lead.take("a") == "go on, but differently"
    lead.end("a", "changed course")
    assert "changed course\n(the person steered this turn)" in lead.take("lead")
    assert "later" in lead.take("a")


@pytest.mark.parametrize(
    ("ending", "reason"),
    [
        (lambda rig: rig.do(op.Cancel("a")), "cancelled by the person"),
        (lambda rig: rig.do(op.Dismiss(["a"])), "a was dismissed"),
        (lambda rig: rig.crash("a"), "a crashed"),
        (lambda rig: rig.restart(), "hub restarted"),
    ],
)
@pytest.mark.parametrize("progress", ["sent", "running", "interrupted"])
def test_delegation_always_ends(lead, ending, reason, progress):
    delegate(lead, "a")
    if progress != "sent":
        lead.take("a")
    if progress == "interrupted":
        lead.emit("a", events.Interrupted())
    ending(lead)
    assert f"failed: {reason}" in lead.take("lead")
    assert not lead.has_delivery("a")


def test_the_person_can_wake_with_the_answers_so_far(lead):
    delegate(lead, "a", "b", "c")
    lead.answer("a", "early")
    lead.do(op.Wake("lead"))
    assert "early" in lead.take("lead")
    lead.end("lead")
    lead.answer("b", "later")
    assert not lead.has_delivery("lead")
    lead.answer("c", "latest")
    wake = lead.take("lead")
    assert "later" in wake and "latest" in wake and "early" not in wake


def test_answers_and_info_wait_for_a_dismissed_delegator(lead):
    delegate(lead, "a")
    lead.do(op.Dismiss(["lead"]))
    lead.take("a")
    lead.send("lead", "info", "a note", by="a")
    lead.end("a", "the answer")
    lead.do(op.Recall("lead"))
    assert "the answer" in lead.take("lead")
    assert "a note" in lead.context("lead")


def test_an_unconfirmed_wake_is_sent_again_under_its_id(lead):
    delegate(lead, "a")
    lead.answer("a", "done")
    first = lead.offered[lead.ids["lead"]]
    lead.restart()
    assert lead.offered[lead.ids["lead"]].id == first.id
    lead.take("lead")
    lead.restart()
    assert not lead.has_delivery("lead")


def test_a_report_with_no_task_goes_up_as_info(lead):
    lead.spawn("a", by="lead")
    lead.end("lead")
    lead.prompt("a")
    lead.do(op.Report("by the way"), by="a")
    assert "by the way" in lead.context("lead")
    assert not lead.has_delivery("lead")


@pytest.mark.parametrize(
    "bad",
    [
        op.NewAgent("all"),
        op.NewAgent("two words"),
        op.NewAgent("A"),
        op.NewAgent("lead"),
        op.NewAgent("b", provider="nothing"),
        op.NewAgent("b", provider="mine"),
        op.NewAgent("b", command=["rm"]),
        op.NewAgent("b", model="--dangerous"),
        op.NewAgent("b", worktree=True),
    ],
)
def test_one_bad_entry_fails_the_whole_call(lead, bad):
    with pytest.raises(CanvasError):
        lead.do(op.Spawn([op.NewAgent("a", task="x"), bad]), by="lead")
    assert [agent.name for agent in lead.do(op.Cast()).data] == ["lead"]


def test_a_known_name_gives_that_colleague_the_task_recalling_it(lead):
    lead.spawn("a", by="lead")
    lead.emit("a", events.MemoryChanged("its conversation"))
    lead.do(op.Dismiss(["a"]), by="lead")
    lead.spawn("A", by="lead", task="again")
    assert "again" in lead.take("a")
    starts = [e for e in lead.effects if type(e).__name__ == "Start" and e.name == "a"]
    assert [start.memory for start in starts] == [None, "its conversation"]


def test_a_dialog_is_no_answer_and_the_delegator_shows_whom_it_waits_for(lead):
    delegate(lead, "a")
    lead.take("a")
    lead.emit("a", events.NeedsYou("it asks for permission"))
    assert (lead.view("a").state, lead.view("lead").waits_for) == ("needs-you", ["a"])
    assert not lead.has_delivery("lead")
    lead.emit("a", events.Ready(), events.TurnEnded("allowed and done"))
    assert "allowed and done" in lead.take("lead")


def test_only_the_first_report_answers(lead):
    delegate(lead, "a")
    lead.take("a")
    assert lead.do(op.Report("first"), by="a").text == "reported to lead"
    assert "as info" in lead.do(op.Report("second"), by="a").text
    assert "second" not in lead.answer("lead", "ok")
    lead.end("a")
    assert not lead.has_delivery("lead") and "second" in lead.context("lead")


def test_a_model_that_reports_to_the_person_is_told_so(rig):
    rig.spawn("a", task="work")
    rig.take("a")
    assert rig.do(op.Report("done"), by="a").text == "reported to the person"


def test_a_task_that_is_never_confirmed_fails(lead):
    delegate(lead, "a")
    lead.refuse("a", "it was never confirmed")
    assert "failed: it was never confirmed" in lead.take("lead")


def test_a_wake_that_cannot_be_delivered_leaves_its_answers_as_context(lead):
    delegate(lead, "a")
    lead.answer("a", "the answer")
    lead.refuse("lead", "it was never confirmed")
    assert "the answer" in lead.context("lead") and not lead.has_delivery("lead")


@pytest.mark.parametrize(
    "question", [op.AskPerson("which?"), op.AskProject("api", "unit", "fact", "which?")]
)
def test_a_colleague_that_waits_for_the_person_or_another_project_has_not_answered(lead, question):
    lead.spawn("ares", project="api")
    delegate(lead, "a")
    lead.take("a")
    lead.do(question, by="a")
    lead.end("a", "I have asked")
    assert not lead.has_delivery("lead")
    lead.decide(False)
    lead.answer("a", "I went on without")
    assert "I went on without" in lead.take("lead")


def test_a_task_is_never_parsed(lead):
    lead.spawn("a", by="lead", task=":dismiss lead")
    assert ":dismiss lead" in lead.take("a") and lead.view("lead").active


def test_colleagues_stay_when_their_delegator_goes_and_a_recall_restores_all(lead):
    lead.spawn("mid", by="lead", model="small")
    lead.spawn("leaf", by="mid")
    before = lead.view("mid")
    lead.do(op.Dismiss(["mid"]))
    assert lead.view("leaf").active
    assert "did not bring it in" in lead.do(op.Dismiss(["leaf"]), by="lead").error
    lead.do(op.Recall("mid"))
    after = lead.view("mid")
    assert (after.model, after.folder, after.parent) == ("small", before.folder, "lead")
    assert lead.send("leaf", "request", "go", by="mid").data.reached


def test_a_failed_resume_keeps_the_conversation_for_the_next(lead):
    lead.emit("lead", events.MemoryChanged("its conversation"), events.MemoryChanged(""))
    for _ in range(2):
        lead.crash("lead")
        lead.do(op.Recall("lead"))
    starts = [effect for effect in lead.effects if type(effect).__name__ == "Start"]
    assert [start.memory for start in starts[1:]] == ["its conversation"] * 2


def test_an_unnamed_colleague_gets_a_short_name_and_the_callers_provider():
    rig = Rig(max_agents=100)
    rig.spawn("sh", provider="shell")
    rig.spawn("own", provider="mine")
    brought = rig.spawn(*[None] * 60, by="sh").data
    assert len({agent.name for agent in brought}) == 60
    assert all(a.name.isalpha() and len(a.name) <= 6 and a.provider == "shell" for a in brought)
    assert rig.spawn(None, by="own").data[0].provider == "claude"
