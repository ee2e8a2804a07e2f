import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from canvas.base.errors import CanvasError
from canvas.terminal.input import InputParser, Key
from canvas.terminal.keys import encode_keys, encode_paste, key_bytes
from canvas.terminal.modes import Modes
from canvas.terminal.mouse import encode_mouse
from tests.terminal.test_input import JUNK, KEYS

PLAIN = Modes()
KITTY = Modes(kitty_flags=1)
OTHER_KEYS = Modes(modify_other_keys=2)
SOME_OTHER_KEYS = Modes(modify_other_keys=1)
EVERY = [PLAIN, KITTY, Modes(kitty_flags=7), OTHER_KEYS, SOME_OTHER_KEYS]


def typed(raw, modes):
    parser = InputParser()
    return b"".join(encode_keys(key.raw, modes) for key in parser.feed(raw) + parser.flush())


@pytest.mark.parametrize("modes", EVERY)
def test_every_ctrl_and_alt_key_of_a_plain_terminal_arrives_unchanged(modes):
    for code in set(range(128)) - {27}:
        for raw in (bytes([code]), bytes([27, code])):
            assert typed(raw, modes) == raw


@pytest.mark.parametrize("spelling", ["\x1b[{code};{held}u", "\x1b[27;{held};{code}~"])
def test_every_ctrl_and_alt_key_of_a_newer_terminal_reaches_a_shell_as_usual(spelling):
    def press(character, held):
        return typed(spelling.format(code=ord(character), held=held).encode(), PLAIN)

    for character in string.ascii_lowercase + "@[\\]^_ ":
        control = bytes([ord(character) & 0x1F])
        assert (press(character, 5), press(character, 7)) == (control, b"\x1b" + control)
    for character in string.ascii_lowercase + string.digits + string.punctuation:
        assert press(character, 3) == b"\x1b" + character.encode()


def test_a_program_that_speaks_the_terminals_protocol_gets_its_bytes():
    for code in map(ord, string.ascii_lowercase + string.digits + string.punctuation):
        for held in (3, 5, 7):
            kitty, other = b"\x1b[%d;%du" % (code, held), b"\x1b[27;%d;%d~" % (held, code)
            assert typed(kitty, KITTY) == typed(other, KITTY) == kitty
            assert typed(kitty, OTHER_KEYS) == typed(other, OTHER_KEYS) == other


@pytest.mark.parametrize(
    ("raw", "modes", "expected"),
    [
        (b"\x1b[13;2u", PLAIN, b"\r"),
        (b"\x1b[13;2u", Modes(alternate_screen=True, mouse=1002), b"\r"),
        (b"\x1b[13;2u", Modes(alternate_screen=True, mouse=1003), b"\x1b\r"),
        (b"\x1b[13;2u", SOME_OTHER_KEYS, b"\x1b[27;2;13~"),
        (b"\x1b[27;2;13~", KITTY, b"\x1b[13;2u"),
        (b"\x1b[13;3u", PLAIN, b"\x1b\r"),
        (b"\x1b[99;5u", SOME_OTHER_KEYS, b"\x03"),
        (b"\x1b[9;2u", PLAIN, b"\x1b[Z"),
        (b"\x1b[9;2u", OTHER_KEYS, b"\x1b[Z"),
        (b"\x1b[27u", PLAIN, b"\x1b"),
        (b"\x1b[27u", OTHER_KEYS, b"\x1b"),
        (b"\x1b", KITTY, b"\x1b[27u"),
        (b"\x1b[45;6u", PLAIN, b"\x1f"),
        (b"\x1b[44;4u", PLAIN, b"\x1b<"),
        (b"\x1b[44:59;4u", PLAIN, b"\x1b;"),
        (b"\x1b[1089::99;5u", PLAIN, b"\x03"),
        (b"\x1b[1089::99;5u", KITTY, b"\x1b[99;5u"),
        (b"\x1b[127;5u", PLAIN, b"\x08"),
        (b"\x1b[127;3u", PLAIN, b"\x1b\x7f"),
        (b"\x1b[27;2;65~", KITTY, b"A"),
        (b"\x1b[27;2;32~", PLAIN, b" "),
        (b"\x1b[27;6;65~", KITTY, b"\x1b[97;6u"),
        (b"\x1b[99;9u", PLAIN, b""),
        (b"\x1b[57428u", PLAIN, b""),
        (b"\x1b[57414u", PLAIN, b"\r"),
        (b"\x1b[A", Modes(application_cursor=True), b"\x1bOA"),
        (b"\x1b[1;129A", Modes(application_cursor=True), b"\x1bOA"),
        (b"\x1b[1;5A", Modes(application_cursor=True), b"\x1b[1;5A"),
        (b"\x1bOA", PLAIN, b"\x1b[A"),
        (b"\x1b[4~", PLAIN, b"\x1b[F"),
        (b"\x1b[P", PLAIN, b"\x1bOP"),
        (b"\x1b[13~", PLAIN, b"\x1bOR"),
        (b"\x1b[1;2R", KITTY, b"\x1b[13;2~"),
        (b"A\r", Modes(kitty_flags=31), b"\x1b[97:65;2;65u\x1b[13u"),
        (b"a\x1b[99;5ub\x1b[D", Modes(application_cursor=True), b"a\x03b\x1bOD"),
    ],
)
def test_a_key_is_spelled_as_the_program_asked(raw, modes, expected):
    assert encode_keys(raw, modes) == expected


@pytest.mark.parametrize(
    ("raw", "numeric", "application"),
    [
        (b"\x1bOp\x1bOy\x1bOn", b"09.", b"\x1bOp\x1bOy\x1bOn"),
        (b"\x1bOk\x1bOM", b"+\r", b"\x1bOk\x1bOM"),
        (b"\x1bO2m\x1bO3M", b"-\x1b\r", b"\x1bO2m\x1bO3M"),
        (b"\x1b[57413u\x1b[57414u", b"+\r", b"\x1bOk\x1bOM"),
        (b"\x1b[57414;129u", b"\r", b"\r"),  # with Num Lock
        (b"\x1b[57400u\x1b[57409u", b"1.", b"1."),
        (b"1+\r", b"1+\r", b"1+\r"),
    ],
)
def test_the_keypad_follows_the_programs_mode(raw, numeric, application):
    assert typed(raw, Modes(alternate_screen=True)) == numeric
    assert typed(raw, Modes(alternate_screen=True, application_keypad=True)) == application


def test_application_keypad_mode_spares_a_shell_on_kitty_and_yields_to_its_protocol():
    assert typed(b"\x1b[57414u", Modes(application_keypad=True)) == b"\r"
    both = Modes(alternate_screen=True, application_keypad=True, kitty_flags=1)
    assert typed(b"\x1bOq\x1b[57414u", both) == b"1\x1b[57414u"


@given(JUNK, st.sampled_from([*EVERY, Modes(kitty_flags=31)]))
def test_any_key_can_be_recoded_and_plain_text_stays(data, modes):
    for key in InputParser().feed(data):
        if isinstance(key, Key):
            spelled = encode_keys(key.raw, modes)
            assert spelled == key.raw or key.raw[0] == 27 or modes.kitty_flags & 8


def test_a_paste_is_bracketed_only_if_the_program_asked():
    assert encode_paste(b"a\rb", PLAIN) == b"a\rb"
    assert encode_paste(b"a\rb", Modes(bracketed_paste=True)) == b"\x1b[200~a\rb\x1b[201~"


@given(st.lists(st.sampled_from([b"\x1b[201~", b"\x1b[20", b"1~", b"\x1b", b"[201~", b"x\r"])))
def test_nothing_in_a_paste_can_end_it(pieces):
    sent = encode_paste(b"".join(pieces), Modes(bracketed_paste=True))
    assert sent.index(b"\x1b[201~") == len(sent) - 6


@pytest.mark.parametrize("name", sorted(set(KEYS.values()) - {"unknown", "slightly_smiling_face"}))
def test_a_named_key_reads_back_as_itself(name):
    assert [key.name for key in InputParser().feed(key_bytes(name))] == [name]


def test_keys_may_be_named_as_people_write_them():
    assert key_bytes("Ctrl+\\") == b"\x1c"
    assert key_bytes("Alt+K") == b"\x1bk"
    assert key_bytes("cmd+k") == b"\x1b[107;9u"
    assert key_bytes("alt++") == b"\x1b+"
    assert key_bytes("Esc") == b"\x1b"


@pytest.mark.parametrize("name", ["", "ctrl+", "hyperspace", "fn+a", "\x07"])
def test_an_unknown_key_is_refused(name):
    with pytest.raises(CanvasError, match="no key is called"):
        key_bytes(name)


@pytest.mark.parametrize(
    ("mode", "wanted"),
    [
        (0, set()),
        (9, {"press"}),
        (1000, {"press", "release", "wheel"}),
        (1002, {"press", "release", "wheel", "drag"}),
        (1003, {"press", "release", "wheel", "drag", "move"}),
    ],
)
def test_a_program_gets_only_the_mouse_events_that_it_tracks(mode, wanted):
    events = {"press": 0, "release": 0, "wheel": 64, "drag": 32, "move": 35}
    sent = {n for n in events if encode_mouse(events[n], 0, 0, n == "release", Modes(mouse=mode))}
    assert sent == wanted


@pytest.mark.parametrize(
    ("encoding", "expected"),
    [
        (1006, b"\x1b[<18;300;2m"),
        (1015, b"\x1b[51;300;2M"),
        (1005, '\x1b[M3Ō"'.encode()),
        (0, b'\x1b[M3\xff"'),
    ],
)
def test_a_mouse_release_in_each_encoding(encoding, expected):
    assert encode_mouse(18, 299, 1, True, Modes(mouse=1000, mouse_encoding=encoding)) == expected


def test_the_wheel_is_arrows_in_a_pager():
    pager = Modes(alternate_screen=True, application_cursor=True)
    assert encode_mouse(65, 0, 0, False, pager) == b"\x1bOB" * 3
    assert encode_mouse(0, 0, 0, False, pager) == b""
    pager.alternate_scroll = False
    assert encode_mouse(65, 0, 0, False, pager) == b""
