"""Every tool and link rule, through the real hub and the official MCP client."""

import json
import subprocess
import sys
import urllib.error

import pytest

from canvas.hub.tools import TOOLS
from tests.harness import until
from tests.hub import stand_in
from tests.mcp_client import McpClient


class Agent:
    """A running stand-in, whose model the test plays."""

    def __init__(self, canvas, name):
        self._log = canvas.root / "logs" / f"{name}.jsonl"
        self._taken = 0
        access = until(self._lines, f"{name} has started")[0]
        self.access = (access["url"], access["token"])
        self.client = McpClient(*self.access)

    def _lines(self):
        text = self._log.read_text() if self._log.exists() else ""
        return [json.loads(line) for line in text.split("\n")[:-1]]

    @property
    def prompts(self):
        return self._lines()[1:]

    def next_prompt(self):
        self._taken += 1
        return until(lambda: self.prompts[self._taken - 1 :], f"a prompt in {self._log}")[0]

    def end_turn(self, words="ok"):
        stand_in.hook(*self.access, "Stop", last_assistant_message=words)

    def call(self, tool, **arguments):
        text, failed = self.client.call(tool, **arguments)
        assert not failed, text
        return text

    def refusal(self, tool, **arguments):
        text, failed = self.client.call(tool, **arguments)
        assert failed, text
        return text


@pytest.fixture
def lead(canvas):
    logs = canvas.project("logs")
    command = [sys.executable, "-IS", stand_in.__file__, str(logs)]
    usable = {"base": "codex", "command": command, "agents_may_use": True}
    providers = {"played": usable, "private": {"base": "codex", "command": command}}
    canvas.settings(json.dumps({"providers": providers}))
    return spawn(canvas, "lead")


def spawn(canvas, name, cwd=None):
    """An agent of the person's, in a turn that the person began."""
    canvas.run("spawn", name, "--provider", "played", "--task", "begin", cwd=cwd)
    agent = Agent(canvas, name)
    agent.next_prompt()
    return agent


def bring_in(canvas, caller, *names, task=None):
    caller.call("bring_in", agents=[{"name": name, "task": task} for name in names])
    return [Agent(canvas, name) for name in names]


def decide(canvas, verdict, kind):
    (approval,) = canvas.json("approvals")
    assert approval["kind"] == kind
    canvas.run(verdict, approval["id"])


def test_a_batch_wakes_its_delegator_once_with_every_answer(canvas, lead):
    ada, bo, cy = bring_in(canvas, lead, "ada", "bo", "cy", task="review it")
    lead.call("dismiss", names=["cy"])
    lead.end_turn()
    assert "lead (an agent, not the person)" in ada.next_prompt()
    ada.call("report", summary="two bugs", status="blocked", files=["a.py"])
    ada.end_turn("not the answer")
    bo.next_prompt()
    assert canvas.agent("lead")["waits_for"] == ["bo"]
    bo.end_turn("all fine")
    wake = lead.next_prompt()
    for answer in ("blocked: two bugs", "a.py", "all fine", "cy was dismissed"):
        assert answer in wake
    assert "not the answer" not in wake
    lead.end_turn()
    canvas.wait_state("lead", "idle")
    assert len(lead.prompts) == 2
    with pytest.raises(urllib.error.HTTPError, match="401"):
        cy.end_turn()


def test_messages_go_only_along_links(canvas, lead):
    spawn(canvas, "stranger")
    ada, _ = bring_in(canvas, lead, "ada", "bo")
    (grandchild,) = bring_in(canvas, ada, "kid")
    for kind in ("info", "request", "command"):
        assert "sent to ada" in lead.call("message", to=["ADA"], kind=kind, text="hello")
        for sender, to in ((ada, "bo"), (lead, "kid"), (grandchild, "lead"), (lead, "stranger")):
            assert "can reach" in sender.refusal("message", to=[to], kind=kind, text="hello")
    assert "sent to lead" in ada.call("message", to=["lead"], kind="info", text="hello")
    for kind in ("request", "command"):
        refusal = ada.refusal("message", to=["lead"], kind=kind, text="hello")
        assert "lead (info only)" in refusal
        assert "kid (any kind)" in refusal
    assert "sender" in lead.refusal("message", to=["lead"], kind="info", text="hello")


def test_all_means_the_senders_links_and_a_partial_failure_is_named(canvas, lead):
    spawn(canvas, "stranger")
    ada, _ = bring_in(canvas, lead, "ada", "bo")
    assert lead.call("message", to=["all"], kind="info", text="hi") == "sent to ada, bo"
    assert ada.call("message", to=["all"], kind="info", text="hi") == "sent to lead"
    reached, *refused = lead.call(
        "message", to=["ada", "ada", "nobody", "stranger"], kind="info", text="hi"
    ).splitlines()
    assert reached == "sent to ada"
    assert [line.split(":")[0] for line in refused] == ["nobody", "stranger"]


def test_a_relayed_line_keeps_the_links_and_authority_of_its_origin(canvas, lead):
    (ada,) = bring_in(canvas, lead, "ada")
    (kid,) = bring_in(canvas, ada, "kid")
    lead.call("message", to=["ada"], kind="request", text="msg kid request do this")
    lead.call("message", to=["ada"], kind="request", text=":halt")
    lead.end_turn()
    wake = lead.next_prompt()
    assert "lead has no link" in wake
    assert "for the person alone" in wake
    assert ada.prompts == kid.prompts == []


def test_info_and_a_report_with_no_task_start_no_turn(canvas, lead):
    (ada,) = bring_in(canvas, lead, "ada")
    lead.end_turn()
    ada.call("message", to=["lead"], kind="info", text="the build is green")
    assert "as info" in ada.call("report", summary="nothing to do")
    canvas.run("msg", "lead", "command", "carry on")
    prompt = lead.next_prompt()
    assert prompt.index("carry on") < prompt.index("is green") < prompt.index("nothing to do")
    assert "4,000" in ada.refusal("report", summary="x" * 4001)


def test_one_bad_entry_fails_bring_in_before_anything_starts(canvas, lead):
    spawn(canvas, "stranger")
    for bad, why in (
        ({"provider": "private"}, "agents_may_use"),
        ({"provider": "command"}, "for the person alone"),
        ({"provider": "nonesuch"}, "no provider named"),
        ({"command": ["sh"]}, "Unknown argument"),
        ({"model": "--yolo"}, "not the name of a model"),
        ({"name": "stranger"}, "taken"),
        ({"name": "all"}, "reserved"),
        ({"worktree": True}, "git repository"),
    ):
        assert why in lead.refusal("bring_in", agents=[{"name": "ada"}, bad])
    assert {agent["name"] for agent in canvas.json("cast")} == {"lead", "stranger"}


def test_a_colleague_can_get_its_own_worktree(canvas, lead):
    for command in ("init", "-c user.name=t -c user.email=t@t.test commit --allow-empty -m first"):
        git = ["git", *command.split()]
        subprocess.run(git, cwd=canvas.folder, env=canvas.env, check=True, capture_output=True)
    lead.call("bring_in", agents=[{"name": "ada", "worktree": True}])
    canvas.wait_state("ada", "idle")
    assert canvas.agent("ada")["folder"] != str(canvas.folder)


def test_only_its_own_colleagues_can_be_dismissed_and_they_stay_readable(canvas, lead):
    stranger = spawn(canvas, "stranger")
    (ada,) = bring_in(canvas, lead, "ada", task="study the invoices")
    ada.next_prompt()
    patch = {"command": "*** Add File: billing/tax.py"}
    stand_in.hook(*ada.access, "PostToolUse", tool_name="apply_patch", tool_input=patch)
    ada.end_turn("rounding is off")
    assert "did not bring it in" in stranger.refusal("dismiss", names=["ada"])
    assert "did not bring it in" in ada.refusal("dismiss", names=["lead"])
    assert lead.call("dismiss", names=["ada"]) == "dismissed ada"

    reading = stranger.call("read_agent", name="ada")
    for fact in ("dismissed", "study the invoices", "billing/tax.py", "rounding is off"):
        assert fact in reading
    assert stranger.call("cast", query="billing/tax.py").startswith("ada ")
    assert "not active" in lead.refusal("message", to=["ada"], kind="request", text="more")

    (canvas.root / "logs/ada.jsonl").unlink()
    (recalled,) = bring_in(canvas, lead, "ada", task="once more")
    assert "once more" in recalled.next_prompt()


def test_what_canvas_would_execute_waits_for_the_person(canvas, lead):
    bring_in(canvas, lead, "ada")
    assert "pending" in lead.call("message", to=["ada"], kind="request", text="!touch x")
    lead.end_turn()
    assert not (canvas.folder / "x").exists()
    decide(canvas, "allow", "line")
    assert "exit status 0" in lead.next_prompt()
    assert (canvas.folder / "x").exists()


def test_nothing_of_another_project_shows_but_its_name(canvas, lead):
    spawn(canvas, "ares", cwd=canvas.project("backend"))
    cast = lead.call("cast")
    assert "other projects: backend" in cast
    assert "ares" not in cast
    lead.refusal("read_agent", name="ares")
    lead.refusal("dismiss", names=["ares"])
    lead.refusal("message", to=["ares"], kind="info", text="hello")


def test_a_conversation_needs_approval_and_stops_at_its_budget(canvas, lead):
    canvas.settings(
        (canvas.data / "settings.yaml").read_text()[:-1] + ', "conversation_budget": 2}'
    )
    ares = spawn(canvas, "ares", cwd=canvas.project("backend"))
    ares.end_turn()
    ask = {"project": "backend", "agent": "ares", "subject": "prices", "topic": "fact"}
    assert "Conversation 1" in lead.call("ask_project", **ask, text="cents or euros?")
    lead.end_turn()
    assert len(ares.prompts) == 1
    decide(canvas, "allow", "conversation")
    assert "cents or euros?" in ares.next_prompt()
    ares.call("reply", conversation=1, topic="fact", text="in cents")
    ares.end_turn()
    assert "in cents" in lead.next_prompt()
    again = {"conversation": 1, "topic": "fact", "text": "with tax?", "expects_answer": True}
    assert "budget" in lead.refusal("reply", **again)
    lead.call("ask_more", conversation=1, missing="whether tax is included")
    lead.end_turn()
    decide(canvas, "allow", "more")
    lead.next_prompt()
    lead.call("reply", **again)
    assert "with tax?" in ares.next_prompt()


def test_the_persons_answer_wakes_the_agent_that_asked(canvas, lead):
    lead.call("ask_person", question="Ship it today?")
    lead.end_turn()
    (approval,) = canvas.json("approvals")
    assert approval["text"] == "Ship it today?"
    canvas.run("allow", approval["id"], "--answer", "On Monday.")
    assert "On Monday." in lead.next_prompt()


def test_a_hook_that_cannot_be_followed_is_told_and_the_task_goes_on(canvas, lead):
    assert stand_in.hook(*lead.access, "PostToolUse", tool_input="of another version") == ""
    until(lambda: "lost track of lead (TypeError" in canvas.transcript("lead")[-1])
    lead.end_turn("still here")
    until(lambda: canvas.json("read", "lead")["last_words"] == "still here")


def test_the_hub_refuses_a_missing_or_stale_token_and_a_foreign_origin(canvas, lead):
    url, token = lead.access
    assert [tool.name for tool in lead.client.tools()] == list(TOOLS)
    listing = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    with pytest.raises(urllib.error.HTTPError, match="401"):
        stand_in.post(f"{url}/mcp", "", listing)
    with pytest.raises(urllib.error.HTTPError, match="403"):
        stand_in.post(f"{url}/mcp", token, listing, Origin="https://site.test")
    canvas.run("dismiss", "lead")
    canvas.run("recall", "lead")
    canvas.wait_state("lead", "idle")
    assert Agent(canvas, "lead").call("cast")
    with pytest.raises(urllib.error.HTTPError, match="401"):
        stand_in.post(f"{url}/mcp", token, listing)
