"""The parts that draw, with our emulator standing in for the outer terminal."""

from hypothesis import given
from hypothesis import strategies as st
from textual.geometry import Region

from canvas.app.outer import OuterColours
from canvas.app.painter import Painter
from canvas.app.pens import Pens
from canvas.app.theming import load_theme
from canvas.terminal.emulator import Emulator
from widgets.header import Header
from widgets.look import Look
from widgets.panel import Panel
from widgets.roster import Member, Roster
from widgets.rows import cut, text_of, width_of
from widgets.transcript import Entry, TranscriptView

DARK, OWN = load_theme("dark"), load_theme("terminal")
LOOK = Look(DARK)
words = st.lists(
    st.sampled_from(["a", "word ", " ", "終", "⚠️", "👩‍💻", "🇫🇷", "é"]), max_size=60
).map("".join)


def painted(rows, holes=()):
    painter, screen = Painter(Pens(OWN, truecolour=True)), Emulator(12, 2)
    painter.cover(list(holes), None)
    screen.feed(b"\x1b[?7l" + b"#" * 12 + "".join(painter.paint(rows)).encode())
    return screen


def transcript(*entries, width=40, height=4):
    view = TranscriptView(LOOK)
    view.place(width, height, LOOK)
    for number, (kind, heading, text) in enumerate(entries):
        view.add(Entry(number, kind, heading, text, 0))
    return view


@given(words, words, st.integers(0, 40), st.integers(0, 40))
def test_a_cut_is_exactly_as_wide_as_asked(one, two, start, length):
    row = [(one, ""), (two, "1"), (" " * 80, "")]
    assert width_of(cut(row, start, start + length)) == length


@given(words, words, words, st.integers(4, 120), st.integers(3, 30), st.booleans())
def test_every_row_of_a_panel_is_as_wide_as_the_panel(name, mission, text, width, height, expanded):
    header = Header(name, "shell", "needs-you", 1, mission, text, 3, name, ((7, mission),))
    panel = Panel(header, LOOK)
    panel.expanded = expanded
    panel.transcript.add(Entry(1, "sent", name, text, None))
    panel.transcript.add(Entry(2, "response", name, f"{text}\n{mission}", 2))
    panel.place(Region(0, 0, width, height), LOOK)
    rows = list(panel.rows(1, True, True, [(text, "")]))
    assert sorted(y for _, y, _ in rows) == list(range(height))
    assert {width_of(row) for _, _, row in rows} == {width}


def test_a_narrow_header_moves_details_to_the_lower_edge_and_keeps_the_partner_clickable():
    header = Header("lead", "claude", "waiting", 0, "ship the cart", "", 2, "bo", ((7, "⇄ ares"),))
    panel = Panel(header, LOOK)
    panel.place(Region(0, 0, 60, 12), LOOK)
    lines = {y: text_of(row) for _, y, row in panel.rows(1, False, False, [])}
    for part in ("lead", "claude", "waiting", "ship the cart", "2 queued", "waits for bo"):
        assert part in lines[0] + lines[11]
    ((region, partner),) = panel.links
    assert (lines[region.y][region.x : region.right].strip(), partner) == ("⇄ ares", 7)


def test_the_painter_keeps_out_of_holes():
    screen = painted([(0, 0, [("ab終cdef終gh", "")])], [Region(3, 0, 2, 1), Region(7, 0, 2, 2)])
    assert screen.lines()[0] == "ab ##de## gh"


def test_a_row_that_is_on_screen_already_is_not_painted_again():
    painter = Painter(Pens(DARK, truecolour=True))
    assert painter.paint([(0, 0, [("a", "")])])
    assert not painter.paint([(0, 0, [("a", "")])])


def test_the_column_is_set_again_after_each_emoji_that_terminals_disagree_on():
    (output,) = Painter(Pens(OWN, True)).paint([(0, 0, [("a⚠️b👩‍💻c🇫🇷d", "")])])
    for cluster, column in (("⚠️", 4), ("👩‍💻", 7), ("🇫🇷", 10)):
        assert f"{cluster}\x1b[{column}G" in output


def test_styles_and_links_reach_the_terminal_unchanged():
    row = [("ab", "1;4:3;38;2;1;2;3"), ("cd", "31\0https://example.org/")]
    expected = Emulator(12, 2)
    expected.feed(b"\x1b[1;4:3;38;2;1;2;3mab\x1b[0;31m\x1b]8;;https://example.org/\x1b\\cd")
    assert painted([(0, 0, row)]).row(0)[:2] == expected.row(0)[:2]


def test_numbered_colours_follow_the_theme_and_others_are_kept():
    pen = Pens(DARK, truecolour=True).pen
    assert "38;2;240;113;123" in pen("31")
    assert pen("31") == pen("38;5;1")
    assert "48;5;200" in pen("48;5;200")


def test_without_truecolour_rows_and_dialogs_get_the_same_nearest_colour():
    pens = Pens(DARK, truecolour=False)
    assert pens.pen("38;2;255;0;0") == "\x1b[0;38;5;196;48;5;234m"
    assert pens.match("\x1b[48;2;20;22;28m38;2;1;1;1") == "\x1b[48;5;234m38;2;1;1;1"


def test_programs_are_told_the_colours_that_they_really_get():
    colours = OuterColours()
    assert colours.learn(b"\x1b]11;rgb:ffff/8080/0000\x07")
    assert colours.learn(b"\x1b]4;1;rgb:aa/00/00\x1b\\")
    assert not colours.learn(b"\x1b[?62c")
    assert (colours.seen_in(OWN).background, colours.seen_in(OWN).ansi) == (
        "#ff8000",
        {1: "#aa0000"},
    )
    assert colours.seen_in(DARK).background == DARK.background


def test_responses_that_came_together_each_keep_their_heading():
    view = transcript(
        ("sent", "→ bo (request)", "ls"),
        ("response", "response from bo", "one\ntwo\nthree"),
        ("response", "response from cy", "four\nfive\nsix"),
    )
    lines = [text_of(row).strip(" ▏…") for row in view.digest()]
    assert lines == ["response from bo", "one", "response from cy", "four"]


def test_a_scrolled_transcript_stays_put_and_copies_a_wrapped_entry_as_one_line():
    long = "word " * 30 + "end"
    view = transcript(("sent", "→ bo (info)", long), *[("note", "", str(n)) for n in range(9)])
    view.scroll_to(-1000)
    before = [view.shown(y, "7") for y in range(4)]
    view.add(Entry(99, "note", "", "later", None))
    assert [view.shown(y, "7") for y in range(4)] == before
    assert view.text((view.first, 0), (view.first + 4, 40)) == f"→ bo (info): {long}"


def test_the_roster_shows_each_agent_under_whoever_brought_it_in():
    team = [("lead", None), ("solo", None), ("aide", "lead"), ("stray", "gone")]
    members = [
        Member(n, n, Header(name, "shell", "idle", n), parent, True)
        for n, (name, parent) in enumerate(team, 1)
    ]
    roster = Roster()
    roster.show(members, Region(0, 0, 28, 6), 1)
    lines = [" ".join(text_of(row).strip("│▸").split()) for _, _, row in roster.rows(LOOK)]
    assert lines[1:5] == ["1 lead ○ idle", "3 └ aide ○ idle", "2 solo ○ idle", "4 stray ○ idle"]
    assert roster.agent_at(2) == 3
