"""What each command line asks of the hub, and how its answer is printed."""

import io
import json
import sys

import pytest

from canvas.cli.root import run
from canvas.protocol import client
from canvas.protocol import operations as op


class Hub:
    def __init__(self):
        self.calls = []
        self.result = op.Result()

    def call(self, operation, at=None, start=True):
        self.calls.append((operation, at))
        return self.result


@pytest.fixture
def hub(monkeypatch):
    hub = Hub()
    monkeypatch.setattr(client, "call", hub.call)
    return hub


def give_input(monkeypatch, data):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))


def request(text, wait=False, timeout=None):
    return op.Send(["a"], "request", text, wait, timeout)


@pytest.mark.parametrize(
    ("line", "operation"),
    [
        ("msg a r ls -la --wait", request("ls -la", True)),
        ("msg --wait a r ls --all -h", request("ls --all -h", True)),
        ("msg a r --wait --timeout=2 ls", request("ls", True, 2)),
        ("msg a r ls --json --timeout 2", request("ls", True, 2)),
        ("msg a r gh pr list --json title", request("gh pr list --json title")),
        ("msg a r curl --timeout 5 url --wait", request("curl --timeout 5 url", True)),
        ("msg a r git --help", request("git --help")),
        ("msg a r -5 degrees", request("-5 degrees")),
        ("msg a r -- code --wait", request("code --wait")),
        ("msg -- a r --wait", request("--wait")),
        ("msg a r --wait git checkout -- file", request("git checkout -- file", True)),
        ("msg A R cat -", request("cat -")),
        ("broadcast * i hi", op.Send(["all"], "info", "hi")),
        ("broadcast a,b,a command hi", op.Send(["a", "b"], "command", "hi")),
        ("spawn a --provider shell --task -x", op.Spawn([op.NewAgent("a", "shell", task="-x")])),
        (
            "spawn --json -- top --json",
            op.Spawn([op.NewAgent(command=["top", "--json"])]),
        ),
        (
            "report all done --status blocked --file a --file b",
            op.Report("all done", "blocked", ["a", "b"]),
        ),
        ("wait --timeout 1.5", op.Wait(1.5)),
        ("cast cart totals", op.Cast("cart totals")),
        ("read a --page 2", op.Read("a", 2)),
        ("dismiss a b", op.Dismiss(["a", "b"])),
        ("forget a --yes", op.Forget("a")),
        (
            "ask api --subject s --topic fact which unit",
            op.AskProject("api", "s", "fact", "which unit"),
        ),
        ("reply 3 cents --topic fact --expects-answer", op.Reply(3, "fact", "cents", True)),
        ("more 3 the unit", op.AskMore(3, "the unit")),
        ("ask-person which one", op.AskPerson("which one")),
        ("let a talk to b on the api about units", op.Let("a", "b", "api", "units")),
        ("conversations --close 3", op.CloseConversation(3)),
        ("allow 4 --always --agent b --answer yes", op.Decide(4, True, True, "b", "yes")),
        ("refuse 4", op.Decide(4, False)),
    ],
)
def test_a_command_line_asks_for(hub, line, operation):
    assert run(line.split()) == 0
    assert hub.calls == [(operation, None)]


@pytest.mark.parametrize("line", ["--as b msg a r x", "msg --as b a r x", "msg a r x --as b"])
def test_as_names_the_agent_that_it_runs_at(hub, line):
    run(line.split())
    assert hub.calls == [(request("x"), "b")]


@pytest.mark.parametrize(
    "line",
    [
        "msg a r",
        "msg a r --wait",
        "msg a shout x",
        "msg --wiat a r x",
        "msg a r x --timeout nan",
        "msg a r x --timeout -1",
        "spawn a b",
        "allow one",
        "allow 99999999999999999999999",
        "ask api --topic gossip --subject s x",
        "let a be",
        "stauts",
    ],
)
def test_wrong_usage_exits_2_and_asks_nothing(hub, capsys, line):
    assert run(line.split()) == 2
    out, err = capsys.readouterr()
    assert (hub.calls, out) == ([], "")
    assert "Error: " in err


def test_a_dash_reads_the_text_from_standard_input_up_to_the_limit(hub, monkeypatch, capsys):
    text = "é\r\n " * 52428 + "1234"
    give_input(monkeypatch, text.encode())
    assert run(["msg", "a", "r", "-", "--wait"]) == 0
    give_input(monkeypatch, text.encode() + b"x")
    assert run(["msg", "a", "r", "-"]) == 1
    assert hub.calls == [(request(text, True), None)]
    assert "256 KB" in capsys.readouterr().err


@pytest.mark.parametrize(("answer", "status"), [(b"y\n", 0), (b"\n", 1), (b"", 1)])
def test_forget_asks_first(hub, monkeypatch, answer, status):
    give_input(monkeypatch, answer)
    assert run(["forget", "a"]) == status
    assert len(hub.calls) == 1 - status


def test_partial_success_prints_both_parts_as_plain_text(hub, capsys):
    hub.result = op.Result("sent \x1b[2J", {"reached": ["a"]}, "no \x07")
    assert run(["cast"]) == 1
    assert capsys.readouterr() == ("sent ␛[2J\n", "canvas: no ␇\n")
    assert run(["cast", "--json"]) == 1
    assert json.loads(capsys.readouterr().out) == {"reached": ["a"]}


def test_json_is_an_object_when_the_result_has_only_words(hub, capsys):
    hub.result = op.Result("halted")
    run(["halt", "--json"])
    assert json.loads(capsys.readouterr().out) == {"text": "halted"}
