import pytest

from canvas.base.errors import CanvasError
from canvas.protocol import operations as op
from canvas.protocol import program as events


@pytest.fixture
def past(rig):
    work = {
        "circe": ("fix the login redirect", events.ToolUsed(edited=["/shop/auth/login.py"])),
        "bruno": ("review the docs", events.ToolUsed(read=["auth/login.py"])),
        "iris": ("speed up checkout", events.ToolUsed(command="pytest tests/cart")),
    }
    for name, (task, tool) in work.items():
        rig.spawn(name, task=task)
        rig.take(name)
        rig.emit(name, tool, events.TurnEnded(f"{name} is done"))
    rig.do(op.Dismiss(["circe"]))
    rig.spawn("far", project="api", task="login elsewhere")
    rig.take("far")
    return rig


@pytest.mark.parametrize("query", ["auth/login.py", "/shop/auth/login.py", "who worked on logins?"])
def test_the_cast_ranks_who_has_worked_on_something_with_the_evidence(past, query):
    found = past.do(op.Cast(query)).data
    assert [agent.name for agent in found] == ["circe", "bruno"]
    assert "edited: auth/login.py" in found[0].evidence


@pytest.mark.parametrize(
    "query", ['"', "NEAR(a b)", "x OR", "*", "a:b", "'; drop table work", "\0"]
)
def test_a_query_is_never_search_syntax(past, query):
    assert past.do(op.Cast(query)).data == []


def test_a_dismissed_agent_can_be_read(past):
    reading = past.do(op.Read("Circe"), by="iris").data
    assert (reading.task, reading.files, reading.last_words, reading.turns, reading.more) == (
        "fix the login redirect",
        ["auth/login.py"],
        "circe is done",
        1,
        False,
    )


def test_reading_pages_back(past):
    past.emit("iris", *(events.ToolUsed(command=f"step {n}") for n in range(25)))
    first, second = (past.do(op.Read("iris", page)).data for page in (1, 2))
    assert first.more and not second.more
    assert second.commands + first.commands == ["pytest tests/cart"] + [
        f"step {n}" for n in range(25)
    ]


def test_forgetting_erases_the_record_and_frees_the_name(past):
    with pytest.raises(CanvasError, match="dismiss it first"):
        past.do(op.Forget("iris"))
    past.do(op.Forget("circe"))
    past.spawn("circe")
    assert [agent.name for agent in past.do(op.Cast("redirect")).data] == []
    assert past.do(op.Read("circe")).data.transcript == []


def test_the_timeline_has_each_agents_spans_and_the_tasks(past):
    view = past.do(op.Timeline()).data
    states = [span.state for span in view.spans if span.agent == "circe"]
    assert states == ["starting", "working", "idle", "dismissed"]
    assert (view.messages[0].recipient, view.messages[0].answer) == ("circe", "circe is done")


def test_a_model_reads_long_last_words_in_short_and_the_person_whole(lead):
    lead.spawn("a")
    lead.prompt("a")
    lead.end("a", "x" * 15_000)
    short = lead.do(op.Read("a"), by="lead").text
    assert len(short) < 5500 and "/kept/1" in short and lead.world.kept == ["x" * 15_000]
    assert "x" * 15_000 in lead.do(op.Read("a")).text
