"""What the window shows of each agent, and the ways to get around in it."""

from pathlib import Path

import pytest

from canvas.app.keymap import BINDINGS, Keymap
from canvas.commands.table import COMMANDS
from tests.app.probe import Probe
from tests.app.test_many_agents import NAMES, team_file
from tests.harness import until
from tests.hub.test_tools_through_the_hub import bring_in, lead
from tests.repositories import needs_git, repository
from tests.window import BAR_KEY, Window

__all__ = ["lead"]
PALETTE = "Go to, recall or run"


def row_with(window, *parts):
    """The number of the first row that has all the parts, once there is one."""

    def rows():
        return [y for y, line in enumerate(window.lines()) if all(part in line for part in parts)]

    return until(rows, lambda: f"no row with {parts} in\n{window.text()}")[0]


def test_the_first_window_opens_one_agent_and_the_second_none(canvas):
    for _ in range(2):
        with Window(canvas) as window:
            (agent,) = canvas.json("cast")
            assert row_with(window, "┏", f"1 {agent['name']} shell") == 0


def test_headers_follow_the_work_and_the_bar_and_hints_are_below_the_panels(canvas, lead):
    with Window(canvas, size=(150, 40)) as window:
        window.bar(":layout rows")
        (bo,) = bring_in(canvas, lead, "bo", task="mend the cart")
        bo.next_prompt()
        lead.end_turn()
        for _ in range(2):
            canvas.run("msg", "bo", "command", "true")
        assert row_with(window, "1 lead played", "waiting", "waits for bo") == 0
        assert row_with(window, "2 bo played", "working", "mend the cart", "2 queued") == 19
        assert window.lines()[37].startswith("╰")
        assert (row_with(window, " › "), row_with(window, "Ctrl+K palette")) == (38, 39)


def test_a_transcript_is_a_few_rows_under_the_terminal_until_it_is_expanded(canvas):
    Probe(canvas)
    with Window(canvas, size=(100, 40)) as window:
        window.bar("".join(f"!echo line-{n:02}\r" for n in range(6)) + "!echo last-$((6*7))")
        last = row_with(window, "last-42")
        assert row_with(window, "listening") < last - 7 < row_with(window, "─ transcript") < last
        assert "line-00" not in window.text()
        window.bar(":transcript")
        window.wait_for("▏ line-00")
        window.bar(":transcript")
        window.wait_gone("line-00")


def test_alt_and_a_digit_goes_to_each_of_nine_panels(canvas):
    names = NAMES[:9]
    with Window(canvas, "open", "--team", team_file(canvas, names)) as window:
        window.wait_for(f"9 {names[-1]}")
        window.type("".join(f"\x1b{number}at {number}." for number in range(9, 0, -1)))
        for number, name in enumerate(names, 1):
            window.wait_for(f"at {number}.")
            assert canvas.screen(name).strip() == f"at {number}."


@pytest.mark.parametrize("binding", BINDINGS, ids=lambda binding: binding.id)
def test_each_binding_can_be_given_another_key(binding):
    keymap = Keymap({binding.id: ["f6"]})
    assert keymap.action("f6", in_terminal=False) == binding.id
    assert not any(keymap.action(key, in_terminal=False) for key in binding.keys)


def test_key_sends_each_of_the_windows_keys_to_the_program(canvas):
    probe = Probe(canvas, says="\x1b[>1u")
    with Window(canvas) as window:
        for name in ("ctrl+\\", "cmd+k", "alt+k", "alt+n", "alt+1", "alt+9"):
            window.bar(f":key {name}")
        probe.wait_heard(b"\x1c\x1b[107;9u\x1bk\x1bn\x1b1\x1b9")


def test_the_bar_does_what_the_alt_keys_do(canvas):
    ada = Probe(canvas, "ada")
    Probe(canvas, "bo")
    stuck = Probe(canvas, "cy", says="\x1b]7501;state=blocked\a")
    with Window(canvas) as window:
        window.wait_for("1 needs you")
        window.type(f"{BAR_KEY}:next\ryes{BAR_KEY}:focus 1\rfirst{BAR_KEY}:palette\r")
        stuck.wait_heard(b"yes")
        ada.wait_heard(b"first")
        window.wait_for(PALETTE)


@pytest.mark.parametrize(("line", "title"), [(":cast", "Cast of"), (":help", "all others belong")])
def test_the_palette_keys_work_on_a_screen_and_replace_it(canvas, line, title):
    Probe(canvas, "ada")
    bo = Probe(canvas, "bo")
    with Window(canvas) as window:
        for count, key in enumerate(("\x0b", "\x1bk", "\x1b[107;9u"), 1):
            window.bar(line)
            window.wait_for(title)
            window.type(f"{key}bo\rx")
            bo.wait_heard(b"x" * count)
            window.wait_for("command bar")


def test_the_palette_does_not_open_over_a_question_that_has_the_keys(canvas):
    canvas.shells("ada")
    with Window(canvas) as window:
        canvas.run("msg", "ada", "command", "canvas ask-person Stack?")
        window.wait_for("Tab chooses")
        window.type("\x0b\x1bkonly two")
        window.wait_for("› only two")
        assert PALETTE not in window.text() and "Stack?" in window.text()


@needs_git
def test_the_palette_has_both_kinds_of_agent_in_one_list_and_finds_one_by_a_file(canvas):
    repository(canvas.folder)
    canvas.shells("lead")
    canvas.run("spawn", "circe", "--provider", "shell", "--worktree")
    Path(canvas.agent("circe")["folder"], "invoice.py").touch()
    canvas.run("msg", "--wait", "circe", "request", "true")
    until(lambda: canvas.agent("circe")["files"] == ["invoice.py"])
    canvas.run("dismiss", "circe")
    with Window(canvas) as window:
        window.press("alt+k")
        rows = ("lead  ", "idle"), ("circe  ", "dismissed"), (":spawn  ", "command")
        assert len({row_with(window, *parts) for parts in rows}) == 3
        window.type("invoice.py")
        row_with(window, "▸ circe", "· invoice.py")
        window.press("enter")
        canvas.wait_state("circe", "idle")


def test_the_palette_finds_every_command(canvas):
    with Window(canvas, size=(80, 24)) as window:
        window.press("alt+k")
        for name in sorted(COMMANDS.keys() - {":palette"}):
            window.type(f"\x15{name}")
            row_with(window, f"▸ {name} ", "command")


def test_the_cast_gives_each_agents_provider_parent_and_mission(canvas):
    canvas.shells("lead")
    line = "canvas spawn bo --provider shell --task 'echo rounding' && canvas wait"
    canvas.run("msg", "--wait", "lead", "request", line)
    canvas.run("dismiss", "bo")
    Probe(canvas)
    with Window(canvas) as window:
        window.bar(":cast")
        row_with(window, "bo  ", "shell", "dismissed", "by lead", "echo rounding")
        row_with(window, "probe  ", "command", "idle", "by you")
