"""Scrollback, resizing, searching and capturing."""

import pytest

from canvas.terminal.emulator import Emulator
from tests.terminal.test_emulator import shown

LONG = "0123456789" * 5


def numbered(count, text=""):
    return "".join(f"\x1b[32m{number}\x1b[m{text}\r\n" for number in range(count))


def all_text(emulator):
    return emulator.text((emulator.oldest, 0), (emulator.top + emulator.size[1], 0)).rstrip("\n")


def test_history_keeps_the_last_rows_under_their_numbers():
    emulator = shown(numbered(50_000), scrollback=1000)
    assert (emulator.oldest, emulator.top) == (48_997, 49_997)
    assert emulator.read_rows(49_000, 1) == [[("49000", "32"), (" " * 15, "")]]
    assert all_text(emulator).split() == [str(number) for number in range(48_997, 50_000)]


def test_clearing_the_screen_keeps_it_in_history_and_clearing_history_keeps_the_screen():
    emulator = shown("old\x1b[H\x1b[2Jnew")
    assert all_text(emulator) == "old\nnew"
    emulator.feed(b"\x1b[3J")
    assert all_text(emulator) == "new"


def test_copying_joins_wrapped_rows_and_takes_wide_characters_whole():
    assert shown(LONG + "\r\nnext").text((0, 5), (3, 2)) == LONG[5:] + "\nne"
    assert shown("終端画面").text((0, 3), (0, 5)) == "端画"


@pytest.mark.parametrize("text", [LONG, "終端 " * 11 + "⚠️", "\ta\tb", "gone\r\x1b[K"])
def test_narrowing_and_widening_loses_no_text(text):
    emulator = shown(numbered(700, text) + "$ ", columns=30)
    before = all_text(emulator)
    for size in [(7, 3), (100, 20), (13, 50), (30, 4)]:
        emulator.resize(*size)
        assert all_text(emulator) == before
        assert (emulator.lines()[emulator.cursor.y], emulator.cursor.x) == ("$", 2)


def test_the_cursor_stays_on_its_character_and_blank_rows_are_used_first():
    emulator = shown("first\r\nabcdefghijklmnop\x1b[3D")
    emulator.resize(6, 4)
    emulator.feed(b"!")
    assert emulator.lines() == ["first", "abcdef", "ghijkl", "m!op"]


def test_rows_go_to_history_when_the_screen_shrinks_and_return_when_it_grows():
    emulator = shown("a\r\nb\r\nc\r\nd")
    emulator.resize(20, 2)
    assert (emulator.lines(), emulator.cursor.y) == (["c", "d"], 1)
    emulator.resize(20, 5)
    assert (emulator.lines(), emulator.cursor.y) == (["a", "b", "c", "d", ""], 3)


def test_the_main_screen_is_reflowed_behind_the_alternate_one():
    emulator = shown("abcdefgh\x1b[?1049h\x1b[Hfull screen")
    emulator.resize(5, 4)
    assert emulator.lines()[:2] == ["full", ""]
    emulator.feed(b"\x1b[?1049l!")
    assert emulator.lines()[:2] == ["abcde", "fgh!"]


def test_search_steps_through_history_both_ways():
    emulator = shown(numbered(5000, " 界 Word"))
    assert emulator.find("12 界 word", (emulator.top, 0), True) == (4912, 2, 10)
    assert emulator.find("12 界 word", (4912, 2), True) == (4812, 2, 10)
    assert emulator.find("Word", (12, 6), False) == (13, 6, 4)
    assert emulator.find("WORD", (0, 0), False) is None
    assert emulator.find("", (0, 0), False) is None


def test_search_finds_text_across_a_wrap():
    emulator = shown("x" * 18 + "needle\r\n" + numbered(500))
    assert emulator.find("needle", (emulator.top, 0), True) == (0, 18, 6)


def captured(*steps, **options):
    emulator = shown("earlier\r\n$ ", **options)
    emulator.start_capture()
    for step in steps:
        emulator.feed(step.encode()) if isinstance(step, str) else emulator.resize(*step)
    return emulator.end_capture()


@pytest.mark.parametrize(
    ("steps", "text"),
    [
        ([], ""),
        (["a\r\n\x1b[31mb"], "a\nb"),
        (["\r\n10%\r100%\r\x1b[Kdone\r\n"], "\ndone\n"),
        (["\r\none\r\ntwo\x1b[A\r\x1b[2K1"], "\n1\ntwo"),
        ([LONG * 9], LONG * 9),
        (["a\x1b[?1049hhidden\x1b[?1049lb"], "ab"),
        (["gone\x1b[H\x1b[2J\x1b[3Jkept"], "kept"),
        ([(9, 2), LONG, (40, 9), "\r\nmore", (5, 3), " text"], LONG + "\nmore text"),
    ],
)
def test_a_capture_is_the_text_as_it_ended_up(steps, text):
    assert captured(*steps) == text


def test_a_capture_does_not_depend_on_the_scrollback():
    assert captured(numbered(20_000), scrollback=0).split() == list(map(str, range(20_000)))


def test_a_huge_capture_keeps_both_ends_and_says_what_is_missing():
    lines = captured(numbered(400_000)).splitlines()
    (note,) = (line for line in lines if not line.isdigit())
    assert (lines[0], lines[-1]) == ("0", "399999")
    assert note == f"[… {400_001 - len(lines):,} rows of output left out …]"


def test_wrapping_again_keeps_each_flag_in_one_row():
    emulator = Emulator(20, 3)
    emulator.feed("ab🇸🇪🇳🇴🇩🇰".encode())
    emulator.resize(5, 3)
    assert emulator.lines() == ["ab🇸🇪", "🇳🇴🇩🇰", ""]


def test_a_mark_on_a_trailing_blank_survives_narrowing():
    emulator, line = Emulator(20, 3), "abc      \u0301"
    emulator.feed(f"{line}\r\n".encode() * 1000)
    for columns in (4, 30):
        emulator.resize(columns, 3)
    assert emulator.text((0, 0), (999, 30)).split("\n") == [line] * 1000


@pytest.mark.parametrize("count", [20, 1000])
def test_coloured_blanks_in_history_take_no_row_and_return_with_the_width(count):
    emulator = shown("\x1b[41mab        \x1b[m\r\n" * count)
    emulator.resize(4, 4)
    assert emulator.read_rows(0, count) == [[("ab  ", "41")]] * count
    emulator.resize(12, 4)
    assert emulator.read_rows(0, count - 3) == [[("ab        ", "41"), ("  ", "")]] * (count - 3)
