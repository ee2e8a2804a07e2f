import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st
from textual.keys import _character_to_key

from canvas.terminal.input import LARGEST_PASTE, Focus, InputParser, Key, Mouse, Paste, Reply

KEYS = {
    b"a": "a",
    b"A": "A",
    b" ": "space",
    "é".encode(): "é",
    "日".encode(): "日",
    "🙂".encode(): "slightly_smiling_face",
    b"\r": "enter",
    b"\t": "tab",
    b"\n": "ctrl+j",
    b"\x7f": "backspace",
    b"\x00": "ctrl+space",
    b"\x1c": "ctrl+backslash",
    b"\x1b[92;5u": "ctrl+backslash",
    b"\x1b[27;5;92~": "ctrl+backslash",
    b"\x1b[92;197u": "ctrl+backslash",
    b"\x1bk": "alt+k",
    b"\x1b[107;3u": "alt+k",
    b"\x1b[27;3;107~": "alt+k",
    b"\x1b1": "alt+1",
    b"\x1b[27;4;49~": "alt+1",
    b"\x1b[38:49;4u": "alt+1",
    b"\x1bK": "alt+shift+k",
    b"\x1b[107;4u": "alt+shift+k",
    "\x1bé".encode(): "alt+é",
    b"\x1b\r": "alt+enter",
    b"\x1b\x7f": "alt+backspace",
    b"\x1b\x01": "alt+ctrl+a",
    b"\x1b[107;9u": "super+k",
    b"\x1b[13;2u": "shift+enter",
    b"\x1b[27;2;13~": "shift+enter",
    b"\x1b[27;2;65~": "A",
    b"\x1b[1089::99;5u": "ctrl+c",
    b"\x1b[27u": "escape",
    b"\x1b[Z": "shift+tab",
    b"\x1b[9;2u": "shift+tab",
    b"\x1b[A": "up",
    b"\x1bOA": "up",
    b"\x1b[1;129A": "up",
    b"\x1b[1;5D": "ctrl+left",
    b"\x1b\x1b[D": "alt+left",
    b"\x1b[1~": "home",
    b"\x1b[5;2~": "shift+pageup",
    b"\x1bOP": "f1",
    b"\x1b[[A": "f1",
    b"\x1b[R": "f3",
    b"\x1b[1;2R": "shift+f3",
    b"\x1b[24~": "f12",
    b"\x1b[57414u": "enter",
    b"\x1b[57400u": "1",
    b"\x1b[99~": "unknown",
}
REPLIES = [
    b"\x1b[?62;22c",
    b"\x1b[>41;390;0c",
    b"\x1b[?1u",
    b"\x1b[>4;2m",
    b"\x1b[?2026;2$y",
    b"\x1b[?997;1n",
    b"\x1b[12;40R",
    b"\x1b[6;16;8t",
    b"\x1b]11;rgb:0000/0000/0000\x07",
    b"\x1b]10;rgb:ffff/ffff/ffff\x1b\\",
    b"\x1bP>|tmux 3.6\x1b\\",
    b"\x1bP1+r4d73=1b\x1b\\",
    b"\x1b_Gi=1;OK\x1b\\",
    b"\x1b[97;1:3u",
    b"\x1b[201~",
]
OTHERS = {
    b"\x1b[<0;1;1M": Mouse(0, 0, 0, False),
    b"\x1b[<2;300;40m": Mouse(2, 299, 39, True),
    b"\x1b[M`!\xff": Mouse(64, 0, 222, False),
    b"\x1b[M#!!": Mouse(0, 0, 0, True),
    b"\x1b[I": Focus(True),
    b"\x1b[O": Focus(False),
    b"\x1b[200~a\r\x1b[A\x1b[200~\x1b[20\x1b[201~": Paste(b"a\r\x1b[A\x1b[200~\x1b[20"),
    b"\x1b[200~\x1b[201~": Paste(b""),
    **{raw: Reply(raw) for raw in REPLIES},
}


def names(events):
    return [event.name for event in events]


@pytest.mark.parametrize(("raw", "name"), KEYS.items())
def test_a_key_has_one_name_in_every_protocol_and_keeps_its_bytes(raw, name):
    (key,) = InputParser().feed(raw)
    assert (key.raw, key.name) == (raw, name)


def test_text_is_named_as_textual_names_it():
    for character in map(chr, range(32, 127)):
        raw = character.encode()
        assert InputParser().feed(raw) == [Key(raw, _character_to_key(character), character)]


def test_a_key_with_ctrl_or_alt_types_nothing():
    assert {key.character for key in InputParser().feed(b"\x1bk\x01\x1b[107;9u\r")} == {None}


@pytest.mark.parametrize(("raw", "event"), OTHERS.items())
def test_what_nobody_typed_is_never_a_key(raw, event):
    assert InputParser().feed(raw) == [event]


def test_a_lone_escape_is_a_key_at_once():
    parser = InputParser()
    assert names(parser.feed(b"a\x1b\x1b")) == ["a", "escape", "escape"]
    assert not parser.pending


def test_escape_just_before_a_mouse_report_stays_escape():
    escape, mouse = InputParser().feed(b"\x1b\x1b[<35;2;2M")
    assert (escape.name, mouse) == ("escape", Mouse(35, 1, 1, False))


@pytest.mark.parametrize(
    ("raw", "name"),
    [
        (b"\x1b[", "alt+left_square_bracket"),
        (b"\x1b]", "alt+right_square_bracket"),
        (b"\x1bO", "alt+shift+o"),
        (b"\x1bP", "alt+shift+p"),
        (b"\x1b_", "alt+underscore"),
    ],
)
def test_alt_keys_that_look_like_the_start_of_a_sequence_still_work(raw, name):
    parser = InputParser()
    assert parser.feed(raw) == []
    assert parser.pending
    assert parser.flush() == [Key(raw, name, None)]
    assert names(parser.feed(raw + b"\r")) == [name, "enter"]


def test_a_reply_that_is_cut_off_is_not_typed():
    parser = InputParser()
    parser.feed(b"\x1b]11;rgb:00")
    assert parser.flush() == [Reply(b"\x1b]11;rgb:00")]


def test_a_slow_paste_is_not_cut_by_a_flush():
    parser = InputParser()
    assert parser.feed(b"\x1b[200~rm -rf x\r\x1b") + parser.flush() == []
    assert not parser.pending
    assert parser.feed(b"[201~") == [Paste(b"rm -rf x\r")]


@pytest.mark.parametrize("extra", [0, 1])
def test_a_paste_arrives_whole_up_to_the_limit_and_not_at_all_past_it(extra):
    data = b"x" * (LARGEST_PASTE + extra)
    stream = b"\x1b[200~" + data + b"\x1b[201~a"
    parser = InputParser()
    paste, key = (
        e for at in range(0, len(stream), 4096) for e in parser.feed(stream[at : at + 4096])
    )
    assert paste == (Paste(b"", too_long=True) if extra else Paste(data))
    assert key.name == "a"


@pytest.mark.parametrize(("start", "end"), [(b"\x1b]52;", b"\x07"), (b"\x1b[", b"c")])
def test_an_endless_sequence_takes_bounded_memory(start, end):
    parser = InputParser()
    parser.feed(start)
    tracemalloc.start()
    assert not any(parser.feed(b"1" * 4096) for _ in range(500))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000
    reply, key = parser.feed(end + b"a")
    assert (type(reply), key.name) == (Reply, "a")


@given(st.lists(st.sampled_from([*KEYS, *OTHERS])), st.randoms())
def test_reads_may_end_anywhere_but_after_an_opening_escape(sequences, random):
    whole, cut = [], []
    parser = InputParser()
    for raw in sequences:
        whole += InputParser().feed(raw)
        at = random.randint(min(len(raw), 3 if raw.startswith(b"\x1b\x1b") else 2), len(raw))
        cut += parser.feed(raw[:at]) + parser.feed(raw[at:])
    assert cut == whole == InputParser().feed(b"".join(sequences))


PIECES = [b"\x1b", b"\x1b[", b"\x1b]", b"\x1bO", b"\x1bP", b"27;", b"9" * 9, b"55296", b"\xed\xa0"]
JUNK = st.lists(
    st.sampled_from(PIECES + [bytes([byte]) for byte in b"0123;:<?u~AM[\\\x07"])
    | st.binary(max_size=3)
).map(b"".join)


@given(st.lists(JUNK, max_size=4))
def test_junk_never_raises_and_no_typed_byte_is_lost(reads):
    parser = InputParser()
    events = [event for data in reads for event in parser.feed(data)] + parser.flush()
    assert not parser.pending
    if all(isinstance(event, Key | Reply) for event in events):
        assert b"".join(event.raw for event in events) == b"".join(reads)
