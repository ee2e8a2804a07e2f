"""What holds for any bytes: nothing raises, rows fill the width, and chunking does not matter."""

import random
import sys
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from canvas.terminal.emulator import Emulator
from canvas.terminal.stream import LONGEST_STRING
from tests.terminal import sequences as make

SCROLLING = [make.text] * 3 + [make.newline] * 3 + [make.style, make.background]
COLUMNS = [make.newline, make.style, lambda chance: chance.choice(["\t", "ab", "cde "])]
WIDE_SCROLLING = [*SCROLLING, make.wide, make.grapheme, make.stray_mark, make.overwrite]
EVERYTHING = [
    *WIDE_SCROLLING,
    *(make.link, make.move, make.control, make.erase, make.edit, make.scroll, make.shift),
    *(make.region, make.mode, make.tab, make.tab_stop, make.backspace, make.alternate),
]
FRAGMENTS = [
    *(bytes([byte]) for byte in b"\x1b\x1b\x1b[[]P_;:?<>=$! #(0189\a\b\t\n\r\x0e\x0f\x18\\"),
    *(bytes([byte]) for byte in b"@ABCDHIJKLMPSTXZbchlmnpqrstu\xe7\x95\x8c\xff"),
    *(
        text.encode()
        for text in ["\x1b[", "\x1b[?", "\x1b]", "\r\n", "界", "⚠", "\ufe0f", "\u200d"]
    ),
    *b"1049 38 2 5 4 6 7 52 +q $q 99999999999".split(),
]
noise = st.lists(st.sampled_from(FRAGMENTS) | st.binary(max_size=4), max_size=150).map(b"".join)
sizes = st.tuples(st.integers(0, 24), st.integers(0, 6))


def everything_about(emulator):
    rows = emulator.read_rows(emulator.oldest, 100_000)
    assert len(rows) == emulator.top - emulator.oldest + emulator.size[1]
    for row in rows:
        text = "".join(text for text, _ in row)
        assert cell_len(text) == sum(cell_len(text) for text, _ in row) == emulator.size[0]
        assert not any(character < " " or "\x7f" <= character < "\xa0" for character in text)
    cursor = emulator.cursor
    assert 0 <= cursor.x <= emulator.size[0] and 0 <= cursor.y < emulator.size[1]
    text = emulator.text((emulator.oldest, 0), (emulator.top + 1000, 0))
    return rows, text, emulator.top, cursor.x, cursor.y, cursor.hidden, emulator.modes


def fed(data, size, chunk_sizes, scrollback=10_000):
    emulator, events = Emulator(*size, scrollback), []
    emulator.on_reply = events.append
    emulator.on_osc = lambda *command: events.append(command)
    emulator.start_capture()
    position = 0
    while position < len(data):
        emulator.feed(data[position : (position := position + chunk_sizes())])
    return emulator, [everything_about(emulator), events, emulator.end_capture()]


@settings(max_examples=200)
@given(noise, sizes)
def test_any_bytes_give_the_same_screen_whole_or_one_by_one(data, size):
    assert fed(data, size, lambda: len(data))[1] == fed(data, size, lambda: 1)[1]


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("makers", [SCROLLING, COLUMNS, WIDE_SCROLLING, EVERYTHING], ids=len)
def test_floods_give_the_same_screen_history_and_capture_in_any_chunks(makers, seed):
    chance = random.Random(seed)
    pieces = [piece.encode() for piece in make.sequences(seed, makers, 4000)]
    for odd in (b"\x1b[6n", b"\n", b"\xe7\x1b[m\x95\x8c", b"\x1b[38;2;1;2;300m"):
        pieces.insert(chance.randrange(len(pieces)), odd)
    data, size = b"".join(pieces), (chance.choice([11, 40, 200]), chance.choice([1, 5, 30]))
    drawn, expected = fed(data, size, lambda: chance.randint(1, 60))
    held, actual = fed(data, size, lambda: chance.choice([3, 100, 1500, 5000]))
    assert actual == expected
    if makers is not EVERYTHING:
        for columns in (7, 33, 90):
            drawn.resize(columns, 9)
            held.resize(columns, 9)
            assert everything_about(held) == everything_about(drawn)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("makers", [SCROLLING, COLUMNS, WIDE_SCROLLING, EVERYTHING], ids=len)
def test_chunks_do_not_matter_with_resizes_between_floods(makers, seed):
    chance, drawn, held = random.Random(seed), Emulator(40, 6), Emulator(40, 6)
    for turn in range(10):
        count = chance.choice([0, 30, 900])
        data = "".join(make.sequences(seed * 100 + turn, makers, count)).encode()
        size = chance.choice([7, 12, 40, 90]), chance.choice([1, 6, 30])
        for emulator, step in ((drawn, 50), (held, chance.choice([1100, 5000]))):
            for start in range(0, len(data), step):
                emulator.feed(data[start : start + step])
            emulator.resize(*size)
        assert everything_about(held) == everything_about(drawn)


@pytest.mark.parametrize("seed", range(30))
def test_resizing_at_any_moment_leaves_a_sound_screen(seed):
    chance, emulator = random.Random(seed), Emulator(20, 6, scrollback=300)
    emulator.start_capture()
    for turn in range(15):
        makers = chance.choice([WIDE_SCROLLING, EVERYTHING])
        emulator.feed("".join(make.sequences(seed * 100 + turn, makers, 200)).encode())
        emulator.resize(chance.randrange(40), chance.randrange(10))
        everything_about(emulator)
        emulator.find("word", (chance.randrange(400), 3), backwards=bool(turn % 2))
    assert "\0" not in emulator.end_capture()


@pytest.mark.parametrize("final", "@ABCDEFGHIJKLMPSTXZ`abdefr")
def test_a_huge_count_does_no_more_than_a_screenful(final):
    emulator = Emulator(20, 5)
    emulator.feed(f"x\x1b[{'9' * 100}{final}\x1b[{'9' * 10_000}{final}".encode())
    assert emulator.top <= 5
    everything_about(emulator)


@pytest.mark.parametrize("start", [b"\x1b]52;c;", b"\x1bP", b"\x1b_", b"\x1b[", b"\x1b("])
def test_an_unterminated_sequence_is_not_kept_and_text_follows_its_end(start):
    emulator, commands = Emulator(20, 5), []
    emulator.on_osc = lambda *command: commands.append(command)
    emulator.feed(start)
    tracemalloc.start()
    for _ in range(200):
        emulator.feed(b"#" * 100_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * LONGEST_STRING
    emulator.feed(b"\x1b\\after")
    assert emulator.lines()[0] == "after"
    assert not commands


def test_ever_new_colours_links_and_graphemes_leave_memory_flat():
    emulator, chance = Emulator(80, 24, scrollback=50), random.Random(0)

    def feed_some():
        for _ in range(50):
            cells = (
                "\x1b[38;2;{};{};{}m".format(*chance.randbytes(3))
                + f"\x1b]8;;{chance.random()}\a{chr(chance.randrange(0x20000, 0x2A000))}\u0301"
                for _ in range(200)
            )
            emulator.feed("".join(cells).encode() + b"\r\n")
            emulator.rows()

    feed_some()
    before = sys.getallocatedblocks()
    for _ in range(12):
        feed_some()
    # The caches, at their fullest, hold fewer objects than this; 120,000 new cells were fed.
    assert sys.getallocatedblocks() - before < 80_000
