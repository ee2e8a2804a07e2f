"""The questions that only an agent CLI can raise, from its tool call to the person's key."""

import json

import pytest

from tests.e2e.test_approvals import ALLOW, ARMED, REFUSE, decided
from tests.harness import until
from tests.hub import stand_in
from tests.hub.test_tools_through_the_hub import Agent, lead
from tests.window import Window

__all__ = ["lead"]
ALWAYS = ("tab", *ALLOW)


@pytest.fixture
def window(canvas, lead):
    with Window(canvas, size=(80, 24)) as window:
        yield window


def answer(canvas, window, keys, *shown):
    window.wait_for(ARMED)
    for text in shown:
        assert text in window.text()
    window.press(*keys)
    decided(canvas)
    window.wait_gone(ARMED)


def test_a_line_is_refused_allowed_once_and_allowed_always(canvas, lead, window):
    lead.call("bring_in", agents=[{"name": "bo", "provider": "shell"}])
    for name, keys in (("no", REFUSE), ("once", ALLOW), ("always", ALWAYS)):
        lead.call("message", to=["bo"], kind="command", text=f"touch {name}")
        answer(canvas, window, keys, "Run this for an agent?", f"┃ touch {name}")
    lead.call("message", to=["bo"], kind="command", text="touch unasked")
    until((canvas.folder / "unasked").exists)
    assert {file.name for file in canvas.folder.iterdir()} == {"once", "always", "unasked"}


def test_a_line_cannot_hide_its_end_behind_blanks(canvas, lead, window):
    task = "make" + " " * 5000 + "; touch hidden"
    lead.call("bring_in", agents=[{"name": "bo", "provider": "shell", "task": task}])
    answer(canvas, window, REFUSE, "more lines below")


def test_an_agent_in_a_read_only_mode_brings_in_only_whom_the_person_allows(canvas, lead, window):
    # With no transcript to tell its mode, it counts as read-only.
    stand_in.hook(*lead.access, "PreToolUse", tool_name="mcp__canvas__bring_in", transcript_path="")
    for name, keys in (("ada", REFUSE), ("bo", ALLOW), ("cy", ALWAYS)):
        lead.call("bring_in", agents=[{"name": name, "task": "edit it"}])
        answer(canvas, window, keys, "Bring in colleagues?", f"┃ {name} (played): edit it")
    assert "edit it" in Agent(canvas, "bo").next_prompt()
    lead.call("bring_in", agents=[{"name": "di"}])
    assert [agent["name"] for agent in canvas.json("cast")] == ["lead", "bo", "cy", "di"]


def test_the_hubs_files_hold_no_token(canvas, lead):
    lead.call("cast")
    token = lead.access[1].encode()
    assert len(token) > 30 and b"127.0.0.1" not in token
    for name in ("hub.log", "canvas.db", "canvas.db-wal"):
        assert token not in (canvas.data / name).read_bytes()


def test_each_brake_asks_and_lets_go(canvas, lead, window):
    settings = json.loads((canvas.data / "settings.yaml").read_text())
    canvas.settings(json.dumps({**settings, "max_agents": 0, "max_tasks": 0}))
    lead.call("bring_in", agents=[{"name": "bo"}])
    answer(canvas, window, ALLOW, "A brake is on", "more than 0 active agents")
    bo = Agent(canvas, "bo")
    lead.call("message", to=["bo"], kind="request", text="one more")
    answer(canvas, window, ALLOW, "A brake is on", "┃ one more")
    assert "one more" in bo.next_prompt()
