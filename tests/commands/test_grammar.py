import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from canvas.base.errors import CanvasError
from canvas.commands.grammar import Prompt, ShellLine, SlashLine, WindowCommand, describe, parse
from canvas.commands.table import COMMANDS
from canvas.protocol import operations as op

is_agent = {"tristan", "bilal"}.__contains__


@pytest.mark.parametrize(
    ("line", "parsed"),
    [
        ("msg Bilal i the deploy is done", op.Send(["bilal"], "info", "the deploy is done")),
        (" msg a  request echo 'a  b\"\nc ", op.Send(["a"], "request", "echo 'a  b\"\nc ")),
        ("msg a c\n  indented", op.Send(["a"], "command", "  indented")),
        ("msg a r msg b i hi", op.Send(["a"], "request", "msg b i hi")),
        ("broadcast * r ls", op.Send(["all"], "request", "ls")),
        ("broadcast ALL c ls", op.Send(["all"], "command", "ls")),
        ("broadcast a,B,b, i x", op.Send(["a", "b"], "info", "x")),
        ("let tristan talk to ares on the backend", op.Let("tristan", "ares", "backend")),
        (
            "Let Tristan talk to ares on my app about what it is about",
            op.Let("tristan", "ares", "my app", "what it is about"),
        ),
        ("let users talk to us on the phone", Prompt("let users talk to us on the phone")),
        ("let tristan finish", Prompt("let tristan finish")),
        ("read the README", Prompt("read the README")),
        ("msgfmt  x.po ", Prompt("msgfmt  x.po ")),
        ("!git  status", ShellLine("git  status")),
        ("/compact keep the plan", SlashLine("/compact keep the plan")),
        ("/plugin:review", SlashLine("/plugin:review")),
        ("/bin/ls -l", Prompt("/bin/ls -l")),
        ("/notes.md is stale", Prompt("/notes.md is stale")),
        (":spawn", op.Spawn([op.NewAgent()])),
        (
            ":spawn ada --provider=p --model m --task 'fix  it' --worktree",
            op.Spawn([op.NewAgent("ada", "p", "m", "fix  it", True)]),
        ),
        (
            ":spawn -- top --model -- x",
            op.Spawn([op.NewAgent(command=["top", "--model", "--", "x"])]),
        ),
        (":dismiss a b,c", op.Dismiss(["a", "b", "c"])),
        (":read a --screen --page 2", op.Read("a", 2, True)),
        (":cast src/cart.py  totals", op.Cast("src/cart.py  totals")),
        (":queue", op.Queue()),
        (":cancel 12", op.Cancel("12")),
        (":RECALL a ", op.Recall("a")),
        (":conversations close 3", op.CloseConversation(3)),
        (":stop", op.Stop()),
        (":layout main", WindowCommand("layout", "main")),
        (":find two  words", WindowCommand("find", "two  words")),
        (":key ctrl+\\", WindowCommand("key", "ctrl+\\")),
        (":quit", WindowCommand("quit", "")),
    ],
)
def test_a_line_runs_as(line, parsed):
    assert parse(line, is_agent) == parsed


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("msg", "usage: msg AGENT"),
        ("msg a hello there", "'hello' is not a kind"),
        ("msg a info  ", "text is missing"),
        ("msg a,b i x", "use broadcast"),
        ("broadcast , i x", "no recipient"),
        ("!", "usage: !"),
        (":dismis a", "did you mean :dismiss"),
        (":xyzzy", ":help lists"),
        (":recall a b", "usage: :recall AGENT"),
        (":stop bilal", "usage: :stop"),
        (":quit bilal", "usage: :quit"),
        (":layout diagonal", "grid|columns"),
        (":spawn --task 'open", "a quote is not closed"),
        (":spawn --help", "usage: :spawn"),
        (":read a --page 0", "usage: :read"),
    ],
)
def test_a_wrong_command_says_how_to_write_it(line, error):
    with pytest.raises(CanvasError, match=error):
        parse(line, is_agent)


@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
def test_every_command_in_the_table_parses(command):
    argument = {"msg": "a i x", "broadcast": "a i x", "let": "bilal talk to b on c"}
    line = f"{command.name} {argument.get(command.name, 'a' * command.needs_argument)}"
    assert isinstance(parse(line, is_agent), WindowCommand if command.window else op.Operation)


@pytest.mark.parametrize(
    ("line", "at_an_agent", "at_a_shell"),
    [
        ("", "", ""),
        ("read the README", "prompt", "command line"),
        ("/compact", "slash command", "command line"),
        ("!", "shell command", "shell command"),
        (":sp", "canvas command", "canvas command"),
        (":zz", "unknown command", "unknown command"),
        ("msg bi", "message", "message"),
        ("broadcast a,b r ls", "request → a, b", "request → a, b"),
        ("let bilal talk to b on c", "conversation", "conversation"),
    ],
)
def test_the_bar_can_say_what_a_line_is(line, at_an_agent, at_a_shell):
    assert describe(line, is_agent, shell=False) == at_an_agent
    assert describe(line, is_agent, shell=True) == at_a_shell


WORDS = [
    *COMMANDS,
    "bilal",
    "all",
    "i",
    "talk to",
    "on",
    "about",
    "close",
    "--",
    "--task",
    "--page",
]
LINES = st.lists(
    st.sampled_from([*WORDS, *" \n\t'\"\\,!/:*~@\0", "9" * 30]) | st.text(max_size=3)
).flatmap(lambda words: st.sampled_from([" ".join(words), "".join(words)]))


@given(LINES)
def test_no_line_crashes_the_grammar(line):
    assert "\n" not in describe(line, is_agent, shell=False)
    with contextlib.suppress(CanvasError):
        parse(line, is_agent)


@given(st.text(min_size=1).filter(lambda text: not text[0].isspace()))
def test_the_text_of_a_message_is_kept_as_written(text):
    assert parse(f"msg a i {text}", is_agent).text == text


@pytest.mark.parametrize("start", ["msg a i x", "let bilal talk to a on b", ":cast x", "x"])
def test_a_huge_line_of_blanks_causes_no_backtracking(start):
    assert parse(start + " " * 1_000_000 + "y", is_agent)
