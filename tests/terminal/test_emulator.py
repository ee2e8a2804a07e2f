import pytest

from canvas.protocol.screen import Colours
from canvas.terminal.emulator import Emulator

DARK = Colours("#eeeeee", "#101418", {1: "#cc0000"})


def shown(text, columns=20, rows=4, **options):
    emulator = Emulator(columns, rows, **options)
    emulator.feed(text.encode())
    return emulator


def replies(text, colours=DARK):
    emulator, answers = Emulator(20, 4), []
    emulator.colours, emulator.on_reply = colours, answers.append
    emulator.feed(text.encode())
    assert not any(emulator.lines())
    return b"".join(answers).decode()


@pytest.mark.parametrize(
    "sequence",
    [
        *("[?4m", "[?6n", "[?996n", "[?1049r", "[1;2A", "[3K", "[²m", "[<u", "[<1u", "[=1;1u"),
        *("[!p", "[>4;2m", "[>4m", "[0 q", "[?2026$p", "P+q4d73\x1b\\", "_Gi=1;AAAA\x1b\\"),
        *("]11;?\a", "]133;A\x1b\\", "]66;w=1; \x1b\\", "%G", "[31\x18", "[1:2H"),
    ],
)
def test_a_sequence_that_draws_nothing_leaves_no_trace(sequence):
    emulator = shown(f"a\x1b{sequence}b")
    assert emulator.row(0) == [("ab".ljust(20), "")]
    assert emulator.title == ""


@pytest.mark.parametrize(
    ("parameters", "style"),
    [
        ("4:3", "4:3"),
        ("21", "4:2"),
        ("38:2::1:2:3", "38;2;1;2;3"),
        ("48:2:1:2:3", "48;2;1;2;3"),
        ("58;2;1;2;3;1", "1;58;2;1;2;3"),
        ("38;5;9", "38;5;9"),
        ("105;2;8", "2;8;105"),
        ("1;2;31;22;39", ""),
        ("1;;3", "3"),
        ("01;034", "1;34"),
        ("38;2;1;2;300;1", "1"),
        ("38;5", ""),
    ],
)
def test_each_spelling_of_a_style_is_understood(parameters, style):
    assert shown(f"\x1b[{parameters}mx").row(0)[0][1] == style


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("界", 2),
        ("e\u0301", 1),
        ("น้ำ", 2),
        ("⚠️", 2),
        ("👍🏽", 2),
        ("🇸🇪", 2),
        ("👨‍👩‍👧", 2),
        ("🏳️‍🌈", 2),
    ],
)
def test_a_grapheme_is_kept_whole_at_its_width(text, cells):
    emulator = shown(f"a{text} tail")
    assert emulator.lines()[0] == f"a{text} tail"
    assert emulator.cursor.x == 6 + cells


@pytest.mark.parametrize("character", ["界", "⚠️", "🇸🇪"])
def test_a_wide_character_in_the_last_column_wraps(character):
    assert shown(f"abc{character}", columns=4).lines()[:2] == ["abc", character]


def test_overwriting_half_of_a_wide_character_blanks_the_other():
    assert shown("終端画\x1b[2Gxy").lines()[0] == " xy 画"


def test_line_drawing_is_translated_while_selected():
    assert shown("\x1b(0lqk\x1b(Blqk\x1b)0\x0eq\x0fq").lines()[0] == "┌─┐lqk─q"


def test_tab_stops_can_be_set_and_cleared():
    assert shown("\x1b[3g\x1b[4G\x1bH\ra\tb\tc\x1b[Zd").lines()[0] == "a  d" + "c".rjust(16)


def test_a_link_outlasts_a_style_reset():
    row = shown("\x1b]8;id=1;file:///a\a\x1b[1ma\x1b[mb\x1b]8;;\ac").row(0)
    assert row[:2] == [("a", "1\0file:///a"), ("b", "\0file:///a")]


def test_the_main_screen_survives_the_alternate_one_and_gets_none_of_its_rows():
    emulator = shown("main\x1b[?1049h" + "other\r\n" * 9 + "\x1b[?1049l!")
    assert (emulator.lines(), emulator.top) == (["main!", "", "", ""], 0)


def test_only_a_region_at_the_top_scrolls_into_history():
    assert shown("\x1b[1;2r" + "x\r\n" * 5).top == 4
    assert shown("\x1b[2;3r" + "x\r\n" * 5).top == 0


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("[c", "[?62;22;52c"),
        ("[>c", "[>1;10;0c"),
        ("[>0q", "P>|Canvas\x1b\\"),
        ("[2;3H\x1b[6n", "[2;3R"),
        ("[2;4r\x1b[?6h\x1b[?6n", "[?1;1R"),
        ("[?2026$p", "[?2026;2$y"),
        ("[?1002h\x1b[?1002$p", "[?1002;1$y"),
        ("[?1016$p", "[?1016;0$y"),
        ("[4$p", "[4;2$y"),
        ("[18t", "[8;4;20t"),
        ("[?996n", "[?997;1n"),
        ("[>4;2m\x1b[?4m", "[>4;2m"),
        ("[4:3m\x1bP$qm\x1b\\", "P1$r0;4:3m\x1b\\"),
        ("P+q436f\x1b\\", "P1+r436f=323536\x1b\\"),
        ("]11;?\a", "]11;rgb:1010/1414/1818\a"),
        ("]10;?\x1b\\", "]10;rgb:eeee/eeee/eeee\x1b\\"),
        ("]4;1;?;2;?;196;?\a", "]4;1;rgb:cccc/0000/0000\a\x1b]4;196;rgb:ffff/0000/0000\a"),
        ("]7501;?\a", "]7501;?\x1b\\"),
    ],
)
def test_queries_are_answered(query, answer):
    assert replies("\x1b" + query) == "\x1b" + answer


def test_the_clipboard_the_title_and_unknown_colours_are_never_reported():
    assert replies("\x1b]52;c;?\a\x1b]2;x\a\x1b[21t\x1b]11;?\a\x1b[?996n", colours=None) == ""


def test_a_program_that_asked_hears_of_a_new_colour_scheme():
    emulator, answers = shown("\x1b[?2031h"), []
    emulator.on_reply = answers.append
    for _ in range(2):
        emulator.colours = Colours("#000000", "#ffffff")
    assert answers == [b"\x1b[?997;2n"]


def test_each_screen_has_its_own_stack_of_keyboard_flags():
    emulator = Emulator(20, 4)
    steps = [(">1u", 1), (">5u", 5), ("?1049h", 0), ("=3u", 3), ("=1;3u", 2), ("?1049l", 5)]
    for sequence, flags in [*steps, ("<u", 1), ("<9u", 0)]:
        emulator.feed(f"\x1b[{sequence}".encode())
        assert emulator.modes.kitty_flags == flags


def test_modes_are_noted_until_a_reset():
    emulator = shown("\x1b[?1;1003;1006;1004;2004h\x1b=\x1b[5 q\x1b[?25l")
    modes = emulator.modes
    assert modes.application_cursor and modes.application_keypad
    assert modes.focus_events and modes.bracketed_paste
    assert (modes.mouse, modes.mouse_encoding, emulator.cursor_shape) == (1003, 1006, 5)
    emulator.feed(b"\x1bc")
    assert emulator.modes == Emulator(20, 4).modes and not emulator.cursor.hidden


def test_commands_arrive_in_order_with_the_screen_as_it_then_was():
    emulator, seen = Emulator(20, 4), []
    emulator.on_osc = lambda code, text: seen.append((code, text, emulator.lines()[0]))
    emulator.feed(b"a\x1b]133;C\ab\x1b]2;ti\ntle\x1b\\c\x1b]7501;state=idle\a")
    assert seen == [(133, "C", "a"), (2, "title", "ab"), (7501, "state=idle", "abc")]
