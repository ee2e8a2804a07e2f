"""Each limit, just under and just over, with the hub's memory capped."""

import resource
import subprocess
import sys

import psutil
import pytest

from canvas.protocol import client
from canvas.protocol import operations as op
from tests.harness import BIN, until
from tests.window import Window

CAP = 500 << 20


@pytest.fixture
def call(canvas, monkeypatch):
    canvas.shells("a", "b")
    if sys.platform == "linux":
        psutil.Process(canvas.json("status")["pid"]).rlimit(resource.RLIMIT_DATA, (CAP, CAP))
    monkeypatch.setenv("CANVAS_HOME", str(canvas.data))
    monkeypatch.chdir(canvas.folder)
    return lambda operation, at=None: client.call(operation, at, start=False)


def test_a_message_may_have_256_kb(canvas, call):
    def send(text):
        argv = [BIN / "canvas", "msg", "a", "info", "-"]
        return subprocess.run(argv, input=text.encode(), env=canvas.env, capture_output=True)

    whole = "é" * (128 << 10)
    assert send(whole).returncode == 0
    assert call(op.Read("a")).data["transcript"][-1]["text"] == whole
    over = send(whole + "x")
    assert over.returncode == 1 and b"256 KB" in over.stderr


def test_a_recipient_may_have_1000_queued(call):
    call(op.Halt())
    for number in range(1000):
        assert not call(op.Send(["a"], "info", f"{number}")).error
    over = call(op.Send(["a", "b"], "info", "more"))
    assert "1,000 messages queued" in over.error and over.data["reached"] == ["b"]
    call(op.Resume())
    texts = [line["text"] for line in call(op.Transcript("a", count=2000)).data]
    assert texts == [f"{number}" for number in range(1000)]


def test_a_line_may_be_relayed_8_times(canvas, call):
    def relayed(times, name):
        line = f"!touch {name}"
        for hop in range(times, 0, -1):
            line = f"msg {'ab'[hop % 2]} c {line}"
        call(op.Send(["a"], "command", line))

    relayed(8, "under")
    until((canvas.folder / "under").exists)
    relayed(9, "over")
    until(lambda: "relayed 8 times" in call(op.Read("a")).text + call(op.Read("b")).text)
    assert not (canvas.folder / "over").exists()


def test_a_report_may_have_4000_characters(call):
    assert not call(op.Report("é" * 4000), "a").error
    assert "4,000" in call(op.Report("é" * 4001), "a").error


def test_an_agent_may_have_100_questions_waiting(call):
    for _ in range(100):
        assert not call(op.AskPerson("well?"), "a").error
    assert "100 questions" in call(op.AskPerson("well?"), "a").error


@pytest.mark.parametrize("prefix", ["", "!"])
def test_output_past_16_kb_is_cut_and_kept_in_a_file(call, prefix):
    def printed(size):
        line = f"{prefix}head -c {size} /dev/zero | tr '\\0' x"
        return call(op.Send(["a"], "request", line, wait=True)).data["responses"][0]["text"]

    assert printed(16384) == "x" * 16384
    cut = printed(16385)
    assert len(cut.encode()) <= 16384
    with open(cut.partition("bytes are in ")[2].partition(" ]")[0]) as file:
        assert file.read() == "x" * 16385


def test_a_bang_line_that_never_stops_printing_is_ended(call):
    assert "more than 32 MB" in call(op.Send(["a"], "request", "!yes", wait=True)).text


def test_a_suspended_window_is_not_buffered_for_and_then_shows_the_latest(canvas, call):
    def flood():
        for _ in range(60):
            assert not call(op.Send(["a", "b"], "info", "😀" * 20_000)).error
        return hub.memory_info().rss

    hub = psutil.Process(canvas.json("status")["pid"])
    with Window(canvas) as window:
        process = psutil.Process(window.process.pid)
        process.suspend()
        try:
            before = flood()
            assert flood() - before < 8 << 20  # Each flood is 19 MB of updates.
            call(op.Send(["a"], "info", "the latest"))
        finally:
            process.resume()
        window.wait_for("the latest")


def test_the_log_is_two_files_of_1_mb(canvas):
    for name in ("hub.log", "hub.log.1"):
        (canvas.data / name).write_text(name.ljust(1 << 20))
    canvas.run("cast")
    logs = {path.name: path.read_text() for path in canvas.data.glob("hub.log*")}
    assert sorted(logs) == ["hub.log", "hub.log.1"]
    assert logs["hub.log.1"].strip() == "hub.log" and len(logs["hub.log"]) < 1000
