"""The HTTP side alone, with a recording agent behind it."""

import asyncio
import http.client
import json
import socket
import threading

import pytest

from canvas.hub.endpoint import MAX_CALL_BYTES, MAX_HOOK_BYTES, Endpoint
from canvas.hub.tools import TOOLS
from canvas.protocol.operations import Cast, NewAgent, Report, Result, Spawn
from tests.harness import until
from tests.mcp_client import McpClient


class Recorder:
    def __init__(self):
        self.program = self
        self.operations = []
        self.listed = 0
        self.result = Result("fine")

    async def perform(self, operation):
        self.operations.append(operation)
        return self.result

    async def on_hook(self, payload, headers):
        return {"saw": payload, "mark": headers["x-mark"]}

    def on_tools_listed(self):
        self.listed += 1

    async def is_subagent(self, tool, meta):
        return "inner" in meta


class Served:
    def __init__(self):
        self.agent = Recorder()
        self.tokens = {"secret": self.agent}
        self.loop = asyncio.new_event_loop()
        self.thread = threading.Thread(target=self.loop.run_forever)
        self.thread.start()
        self.endpoint = Endpoint(self.tokens.get)
        listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self.run(self.endpoint.start(listener))

    def run(self, work):
        return asyncio.run_coroutine_threadsafe(work, self.loop).result(30)

    def post(self, path, body="{}", **headers):
        headers = {"Authorization": "Bearer secret", "Content-Type": "application/json", **headers}
        connection = http.client.HTTPConnection(self.url.removeprefix("http://"), timeout=30)
        try:
            connection.request("POST", path, body, {k: v for k, v in headers.items() if v})
            reply = connection.getresponse()
            return reply.status, reply.read().decode()
        finally:
            connection.close()

    def close(self):
        self.run(self.endpoint.close())
        self.loop.call_soon_threadsafe(self.loop.stop)
        self.thread.join()
        self.loop.close()


@pytest.fixture
def served():
    instance = Served()
    yield instance
    instance.close()


@pytest.fixture(params=["auto", "legacy"])
def client(served, request):
    return McpClient(served.url, "secret", mode=request.param)


@pytest.mark.parametrize("path", ["/mcp", "/hook"])
def test_a_missing_wrong_or_stale_token_is_refused(served, path):
    for authorization in (None, "Bearer ", "Bearer guess", "Basic secret"):
        assert served.post(path, Authorization=authorization)[0] == 401
    served.tokens.clear()
    assert served.post(path)[0] == 401


@pytest.mark.parametrize("path", ["/mcp", "/hook"])
@pytest.mark.parametrize(
    "header",
    [{"Origin": "https://site.test"}, {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"},
     {"Host": "site.test"}],
)  # fmt: skip
def test_a_foreign_origin_or_host_is_refused_even_with_a_token(served, path, header):
    assert served.post(path, **header)[0] == 403


@pytest.mark.parametrize(("path", "limit"), [("/mcp", MAX_CALL_BYTES), ("/hook", MAX_HOOK_BYTES)])
def test_an_oversized_body_is_refused_before_it_is_read(served, path, limit):
    assert served.post(path, "", **{"Content-Length": str(limit + 1)})[0] == 413


def test_a_hook_is_answered_by_the_agents_program(served):
    status, body = served.post("/hook", '{"a": 1}', **{"X-Mark": "m"})
    assert (status, json.loads(body)) == (200, {"saw": {"a": 1}, "mark": "m"})
    half_an_emoji = '{"a": "\\ud83d", "a": "the later one is echoed"}'
    assert served.post("/hook", half_an_emoji, **{"X-Mark": "m"})[0] == 200
    assert served.post("/hook", "[1]")[0] == served.post("/hook", b'{"\xff')[0] == 400


def test_the_program_learns_that_its_tools_were_listed(served, client):
    assert [tool.name for tool in client.tools()] == list(TOOLS)
    until(lambda: served.agent.listed)


def test_a_call_becomes_an_operation_of_its_caller(served, client):
    assert client.call("bring_in", agents=[{"name": "ada", "model": None}]) == ("fine", False)
    assert served.agent.operations == [Spawn([NewAgent("ada")])]


def test_only_a_call_that_achieved_nothing_is_an_error(served, client):
    served.agent.result = Result("reached ada", error="no bob")
    assert client.call("cast") == ("reached ada\nno bob", False)
    served.agent.result = Result(error="no bob")
    assert client.call("cast") == ("no bob", True)


def test_a_subagent_may_look_but_not_report(served, client):
    text, failed = client.call("report", summary="done", meta={"inner": True})
    assert failed
    assert "internal subagents" in text
    client.call("cast", meta={"inner": True})
    client.call("report", summary="done")
    assert served.agent.operations == [Cast(), Report("done")]
