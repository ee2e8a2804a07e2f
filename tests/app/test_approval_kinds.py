"""The questions that only an agent CLI can raise, put by a stand-in for the hub."""

import asyncio

import pytest
from textual.app import App

from canvas.app.screens import Questions
from canvas.app.theming import load_theme, textual_theme
from canvas.protocol.operations import Decide, Result
from canvas.protocol.views import ApprovalView, ProjectView


class Desk(App):
    project = ProjectView(1, "shop", "/")
    last_key_at = 0.0

    def __init__(self, approval):
        super().__init__()
        self.register_theme(textual_theme(load_theme("terminal")))
        self.theme = "terminal"
        self.agents, self.approvals = {}, [approval]
        self.called = asyncio.Queue()
        self.questions = Questions(self)

    async def call(self, operation):
        self.called.put_nowait(operation)
        return Result()


@pytest.mark.parametrize(
    ("kind", "tabs", "decision"),
    [
        ("line", 2, Decide(7, False)),
        ("line", 3, Decide(7, True)),
        ("line", 4, Decide(7, True, always=True)),
        ("bring_in", 3, Decide(7, True)),
        ("brake", 3, Decide(7, True)),
    ],
)
def test_each_button_sends_its_own_decision(kind, tabs, decision, tmp_path, monkeypatch):
    monkeypatch.setenv("CANVAS_HOME", str(tmp_path))
    text = "!make" + " " * 5000 + "; rm -r src"

    async def answer():
        desk = Desk(ApprovalView(7, kind, "lead", "shop", text, partner="bilal"))
        async with desk.run_test(size=(80, 24)) as pilot:
            desk.questions.changed()
            while not desk.screen.armed:
                await pilot.pause(0.05)
            shown = desk.export_screenshot().replace("&#160;", " ")
            assert "more lines below" in shown
            await pilot.press(*["tab"] * tabs, "enter")
            return await desk.called.get()

    assert asyncio.run(asyncio.wait_for(answer(), 30)) == decision
