import pytest

from canvas.base.errors import CanvasError
from canvas.protocol import operations as op
from canvas.protocol import program as events

ASK = op.AskProject("api", "payload", "fact", "which unit?", "ares")


@pytest.fixture
def two(lead):
    lead.spawn("ares", project="api")
    return lead


@pytest.fixture
def talking(two):
    """`ares` is in the turn that the first message started; `lead` waits."""
    two.do(ASK, by="lead")
    two.end("lead")
    two.decide(True)
    two.take("ares")
    return two


def reply(rig, by, text, expects=False, topic="fact"):
    return rig.do(op.Reply(1, topic, text, expects), by=by)


def test_nothing_crosses_before_approval_or_after_refusal(two):
    two.do(ASK, by="lead")
    two.end("lead")
    assert two.view("lead").state == "waiting"
    two.decide(False)
    assert "refused" in two.take("lead")
    assert two.transcript("ares", "api") == [] and not two.has_delivery("ares")
    assert two.do(op.Conversations(), project="api").data == []
    with pytest.raises(CanvasError, match="refused"):
        two.do(ASK, by="lead")
    two.end("lead")
    two.prompt("lead")
    assert two.do(ASK, by="lead").data["status"] == "pending"


def test_the_budget_stops_the_fifth_message_until_more_are_allowed(talking):
    reply(talking, "ares", "cents. And yours?", expects=True)
    talking.end("ares")
    wake = talking.take("lead")
    assert "cents" in wake and "payload" in wake and "You owe an answer" in wake
    reply(talking, "lead", "euros")
    talking.end("lead")
    assert "euros" in talking.take("ares")
    assert "last message" in reply(talking, "ares", "thanks").text
    talking.end("ares")
    assert "budget is used up" in talking.context("lead")
    talking.restart()
    with pytest.raises(CanvasError, match="budget of 4"):
        reply(talking, "lead", "one more")
    talking.do(op.AskMore(1, "the rounding"), by="lead")
    with pytest.raises(CanvasError, match="already"):
        talking.do(op.AskMore(1, "me too"), by="ares")
    talking.decide(True)
    assert "Messages left: 4" in talking.take("lead")
    assert reply(talking, "lead", "rounding?").data["left"] == 3


def test_thanks_do_not_bounce(talking):
    reply(talking, "ares", "cents")
    talking.end("ares")
    talking.take("lead")
    reply(talking, "lead", "thanks")
    talking.end("lead")
    assert "thanks" in talking.context("ares")
    assert talking.offered == {}


def test_a_side_that_owes_is_reminded_once_and_its_words_do_not_cross(talking):
    talking.do(op.Report("secret report"), by="ares")
    talking.end("ares", "secret words")
    assert "still waits for your answer" in talking.take("ares")
    talking.end("ares", "secret words")
    wake = talking.take("lead")
    assert "did not answer" in wake and "secret" not in wake


def test_a_report_after_an_interruption_does_not_cross(talking):
    talking.emit("ares", events.Interrupted())
    talking.prompt("ares")
    talking.do(op.Report("secret report"), by="ares")
    assert not talking.has_delivery("lead")


@pytest.mark.parametrize(
    "ending",
    [
        lambda rig: rig.emit("ares", events.TurnFailed("secret error")),
        lambda rig: rig.do(op.Dismiss(["ares"]), project="api"),
        lambda rig: rig.do(op.CloseConversation(1)),
        lambda rig: rig.restart(),
    ],
)
def test_the_waiting_side_is_woken_once_when_no_answer_can_come(talking, ending):
    ending(talking)
    wake = talking.take("lead")
    assert "no answer is coming" in wake and "secret" not in wake
    talking.end("lead")
    assert not talking.has_delivery("lead")


@pytest.mark.parametrize("topic", ["scope", "priority", "behaviour"])
def test_what_is_the_persons_to_decide_goes_to_them_for_free(talking, topic):
    reply(talking, "ares", "drop refunds?", topic=topic)
    talking.end("ares")
    assert not talking.has_delivery("ares") and not talking.has_delivery("lead")
    assert talking.view("ares").partners[0].left == 3
    talking.decide(True, answer="keep refunds")
    assert "keep refunds" in talking.take("ares")
    assert "refunds" not in str(talking.transcript("lead"))


def test_the_person_picks_the_partner_and_a_dismissed_one_is_recalled(two):
    two.spawn("old", project="api")
    two.do(op.Dismiss(["old"]), project="api")
    two.do(op.AskProject("API", "payload", "fact", "!rm -rf ."), by="lead")
    assert [choice.name for choice in two.questions()[0].choices] == ["ares", "old"]
    with pytest.raises(CanvasError, match="pick"):
        two.decide(True)
    two.decide(True, agent="old")
    assert two.offered[two.ids["old"]].kind == "message"


def test_a_line_that_the_person_opened_needs_no_dialog(two):
    two.do(op.Let("lead", "ares", "api"))
    assert "lets you talk to lead" in two.context("ares")
    two.do(ASK, by="lead")
    assert two.questions() == [] and "which unit?" in two.take("ares")
    assert two.do(op.Conversations()).data[0].subject == "payload"


def test_another_project_shows_only_its_name(two):
    text = two.do(op.Cast(), by="lead").text
    assert "api" in text and "ares" not in text
    with pytest.raises(CanvasError, match="no such agent"):
        two.do(op.Read("ares"), by="lead")


def test_two_projects_of_one_name_are_told_apart(rig):
    rig.spawn("a", project="work/api")
    rig.spawn("b", project="play/api")
    assert [project.name for project in rig.ledger.projects.values()] == ["api", "play/api"]
