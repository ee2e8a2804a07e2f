"""The scripted model picks the step that a test means."""

import json
import urllib.error
import urllib.request

import pytest

from tests.agents.model import Model, call, fail, say


@pytest.fixture
def scripted():
    model = Model().start()
    yield model
    model.close()


def ask(model, *messages, tools=("bash", "canvas_report")):
    body = {
        "messages": [{"role": "user", "content": m} if isinstance(m, str) else m for m in messages],
        "tools": [{"function": {"name": name}} for name in tools],
    }
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(model.url + "/v1/chat/completions", json.dumps(body).encode()) as reply:
            return json.load(reply)["choices"][0]["message"]
    except urllib.error.HTTPError as error:
        return error.code


def test_steps_are_played_one_per_request_in_the_callers_own_form(scripted):
    scripted.script("go", call("canvas.report", summary="stop"), lambda r: say(r.results[0]))
    scripted.script("stop", fail(400))
    first = ask(scripted, "go")
    assert first["tool_calls"][0]["function"]["name"] == "canvas_report"
    assert ask(scripted, "go", first, {"role": "tool", "content": "stop!"})["content"] == "stop!"
    wrapped = ask(scripted, "go", tools=("read", "use_tool"))["tool_calls"][0]["function"]
    assert json.loads(wrapped["arguments"])["tool_name"] == "canvas__report"


def test_only_the_newest_prompt_triggers(scripted):
    scripted.script("boom", fail(400))
    scripted.script("hello", say("hi"))
    assert ask(scripted, "boom") == ask(scripted, "boom") == 400
    assert ask(scripted, "boom", "next")["content"] == "ok"
    assert ask(scripted, "boom, then hello")["content"] == "hi"
    assert ask(scripted, "hello <system-reminder>boom</system-reminder>")["content"] == "hi"


def test_a_retry_gets_the_step_after_a_failure(scripted):
    scripted.script("flaky", fail(500), say("better"))
    assert ask(scripted, "flaky") == 500
    assert ask(scripted, "flaky")["content"] == "better"


def test_side_requests_are_not_part_of_the_conversation(scripted):
    scripted.script("boom", fail(400))
    assert "title" in ask(scripted, "name this: boom", tools=())["content"]
    assert scripted.requests == []
