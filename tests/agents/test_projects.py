"""Agent CLIs of two vendors, in two projects, and the person between them."""

import pytest

from canvas.protocol import operations
from tests.agents.model import call, say
from tests.agents.turns import turns_of, wait_asked

pytestmark = [pytest.mark.agents, pytest.mark.timeout(400)]


@pytest.fixture
def pair():
    return "claude", "codex"


@pytest.fixture(autouse=True)
def two_projects(pair, use, canvas, person):
    person.spawn("tristan", use(pair[0]).name, wait=False)
    person.spawn("ares", use(pair[1]).name, folder=canvas.project("backend"))
    person.wait_state("tristan", "idle")


def ask(text, topic="fact"):
    about = {"project": "backend", "agent": "ares", "subject": "the order payload"}
    return call("canvas.ask_project", **about, topic=topic, text=text)


@pytest.mark.parametrize("pair", [("claude", "codex"), ("grok", "opencode")], ids="-".join)
def test_a_conversation_needs_approval_and_stops_at_its_budget(canvas, model, person):
    model.script("find out", ask("message one"), say("Asked."))
    person.send("tristan", "command", "find out about the payload")
    approval = person.wait_approval("message one")
    assert (approval.kind, approval.partner, approval.budget) == ("conversation", "ares", 4)
    number = approval.conversation

    def reply(text, **more):
        return call("canvas.reply", conversation=number, topic="fact", text=text, **more)

    more = call("canvas.ask_more", conversation=number, missing="the unit of the total")
    model.script("message one", reply("message two"), say("."))
    model.script("message two", reply("message three", expects_answer=True), say("."))
    model.script("message three", reply("message four"), say("."))
    model.script("message four", reply("message five", expects_answer=True), more, say("."))
    model.script("decision on more messages", reply("message six", expects_answer=True), say("."))
    model.script("message six", reply("message seven"), say("."))
    canvas.run("allow", approval.id)

    assert "used its budget" in wait_asked(model, "message four", step=1).results[0]
    canvas.run("allow", person.wait_approval("the unit of the total").id)
    wait_asked(model, "message seven")
    assert "message five" not in wait_asked(model, "message six").text
    (conversation,) = person.do(operations.Conversations()).data
    said = [message["text"].split()[1] for message in conversation["messages"]]
    assert said == ["one", "two", "three", "four", "six", "seven"]


def test_neither_a_refused_message_nor_a_question_of_scope_crosses(canvas, model, person):
    model.script("first attempt", ask("a secret plan"), say("Asked."))
    person.send("tristan", "command", "the first attempt")
    canvas.run("refuse", person.wait_approval("a secret plan").id)
    assert "first attempt" in wait_asked(model, "refused").text

    for topic in ("scope", "priority", "behaviour"):
        model.script(f"settle the {topic}", ask(f"a secret doubt on {topic}", topic), say("Asked."))
        person.send("tristan", "command", f"settle the {topic}")
        question = person.wait_approval(f"doubt on {topic}")
        assert question.kind == "question"
        person.do(operations.Decide(question.id, True, answer=f"my ruling on {topic}"))
        assert "first attempt" in wait_asked(model, f"my ruling on {topic}").text

    assert model.requests == turns_of(model, "first attempt")
    person.ask("ares", "anything new")
    assert "secret plan" not in (far := wait_asked(model, "anything new").text)
    assert "secret doubt" not in far and "tristan" not in far
    assert "secret" not in str(person.read("ares").transcript)
