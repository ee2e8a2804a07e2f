import pytest
from hypothesis import given
from hypothesis import strategies as st

from canvas.commands.completion import Names, complete
from tests.commands.test_grammar import LINES


@pytest.fixture(scope="module")
def names(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    (folder / "src").mkdir()
    for file in ("README.md", "my notes.txt", ".env", "src/cart.py", "src/card.py", "src/\x1b[2J"):
        (folder / file).touch()
    return Names(
        active=["lead", "bilal", "cavus", "carla"],
        dismissed=["circe"],
        providers=["shell", "command"],
        projects=["backend", "my app"],
        themes=["dark", "light"],
        keys=["alt+k"],
        folder=str(folder),
        focused="lead",
    )


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("br|", "broadcast |"),
        (":dis|", ":dismiss |"),
        ("msg bi|", "msg bilal |"),
        ("msg BI|", "msg bilal |"),
        ("msg bi| info hi", "msg bilal |info hi"),
        ("msg ci|", "msg ci|"),
        ("msg a|", "msg a|"),
        ("msg le|", "msg lead |"),
        ("msg bilal r|", "msg bilal request |"),
        ("broadcast a|", "broadcast all|"),
        ("broadcast bilal,cav|", "broadcast bilal,cavus|"),
        ("broadcast carla,ca|", "broadcast carla,cavus|"),
        ("broadcast bilal,c|", "broadcast bilal,ca|"),
        ("broadcast all c|", "broadcast all command |"),
        (":recall |", ":recall circe |"),
        (":read ci|", ":read circe |"),
        (":dismiss carla ca|", ":dismiss carla cavus |"),
        (":spawn a --p|", ":spawn a --provider |"),
        (":spawn a --provider s|", ":spawn a --provider shell |"),
        (":spawn --provider=s|", ":spawn --provider=shell |"),
        (":spawn s|", ":spawn s|"),
        (":spawn -- cat R|", ":spawn -- cat README.md |"),
        (":project my a|", ":project my app |"),
        (":theme l|", ":theme light |"),
        (":layout m|", ":layout main |"),
        (":key |", ":key alt+k |"),
        ("let bilal t|", "let bilal talk |"),
        ("let bilal talk to ares on the b|", "let bilal talk to ares on the backend |"),
        ("let me see R|", "let me see README.md |"),
        ("read R|", "read README.md |"),
        ("msg bilal r cat s|", "msg bilal r cat src/|"),
        ("look at @src/|", "look at @src/car|"),
        ("!cat my|", "!cat my\\ notes.txt |"),
        ("!cat my\\ n|", "!cat my\\ notes.txt |"),
        ("!./R|", "!./README.md |"),
        ("cat .e|", "cat .env |"),
        ("cat nowhere/|", "cat nowhere/|"),
    ],
)
def test_tab_completes_the_word_before_the_cursor(names, typed, completed):
    result = complete(typed.replace("|", ""), typed.index("|"), names)
    assert f"{result.line[: result.cursor]}|{result.line[result.cursor :]}" == completed


@pytest.mark.parametrize(
    ("line", "matches"),
    [
        ("msg ", ["bilal", "carla", "cavus"]),
        ("broadcast bilal,", ["all", "carla", "cavus"]),
        ("msg bilal ", ["command", "info", "request"]),
        (":re", [":read", ":recall", ":resume", ":revoke"]),
        ("cat ", ["README.md", "my\\ notes.txt", "src/"]),
    ],
)
def test_several_matches_are_listed(names, line, matches):
    assert complete(line, len(line), names).matches == matches


@given(LINES, st.data())
def test_tab_never_raises_or_shortens_what_was_typed(names, line, data):
    cursor = data.draw(st.integers(0, len(line)))
    result = complete(line, cursor, names)
    assert cursor <= result.cursor <= len(result.line)
    assert result.line.endswith(line[cursor:].removeprefix(" "))
