"""What the programs in the panes print. All of it is seeded, and only the standard library is used.

Panes signal with single rare code points, which survive any renderer that sends only differences.
"""

import random

ECHO = [chr(0x430 + n) for n in range(26)]
"""One for each of the keys a to z."""
ESCAPE = [chr(0x410 + n) for n in range(26)]
READY = [chr(0x3B1 + n) for n in range(9)]
DONE = [chr(0x391 + n) for n in range(9)]
FRAMES = [chr(0x2801 + n) for n in range(255)]
"""The spinner of pane 1, by which its frames are counted."""

WORDS = "request worker cache compile module passed retry socket index build token queue"
WIDE_WORDS = "終端 画面 測試 编译完成 キャッシュ 요청 처리 🚀 ✅ 🎉 ok build"


def flood(kind, size):
    """About `size` bytes, in whole lines or frames."""
    rng, narrow, wide = random.Random(0), WORDS.split(), WIDE_WORDS.split()

    def words(count, source=narrow):
        return " ".join(rng.choices(source, k=count))

    def coloured(count):
        return " ".join(f"\x1b[38;5;{rng.randrange(256)}m{words(2)}\x1b[0m" for _ in range(count))

    def repaint(n):
        return "".join(f"\x1b[{y};1H{n:6} {coloured(4)} {words(14)}\x1b[K" for y in range(1, 47))

    def truecolour(n):
        cells = (f"\x1b[38;2;{rng.randrange(256)};{rng.randrange(16) * 16};99m#" for _ in range(80))
        return f"\x1b[{n % 46 + 1};1H{''.join(cells)}"

    make = {
        "plain": lambda n: f"{n:08} INFO {words(rng.randint(6, 18))}\n",
        "coloured": lambda n: f"\x1b[1;32m{n:08}\x1b[0m {coloured(5)}\n",
        "cjk": lambda n: f"{n:08} {words(14, wide)}\n",
        "repaint": repaint,
        "progress": lambda n: f"{n % 100}% {words(3)}\r\x1b[K{coloured(1)}\t{words(5)}\n",
        "truecolour": truecolour,
    }[kind]
    data, count = bytearray(), 0
    while len(data) < size:
        data += make(count).encode()
        count += 1
    return bytes(data)


def history(lines):
    """Lightly coloured lines, short enough not to wrap in a grid of nine."""
    rng, words = random.Random(0), WORDS.split()
    rows = (f"\x1b[32m{n:08}\x1b[0m {' '.join(rng.choices(words, k=6))}\n" for n in range(lines))
    return "".join(rows).encode()


def agent_frame(frame, pane):
    """Erase and redraw a block of eight lines. Every tenth frame leaves a line behind."""
    words = WORDS.split()
    spinner = FRAMES[frame % len(FRAMES)] if pane == 1 else "|/-\\"[frame % 4]
    text = " ".join(words[(frame // 2 + n) % len(words)] for n in range(1 + frame % 6))
    block = [
        f"\x1b[38;2;215;119;87m{spinner} Working\x1b[39m \x1b[2m({frame * 7} tokens)\x1b[22m",
        f"  {text}",
        f"  \x1b[32m+ added line {frame // 10}\x1b[39m",
        f"  \x1b[31m- removed line {frame // 10}\x1b[39m",
        f"\x1b[2m╭{'─' * 50}╮\x1b[22m",
        f"\x1b[2m│\x1b[22m > {' ' * 47}\x1b[2m│\x1b[22m",
        f"\x1b[2m╰{'─' * 50}╯\x1b[22m",
        "  \x1b[2m? for shortcuts\x1b[22m",
    ]
    if frame % 10 == 0:
        block.insert(0, f"\x1b[1m● Step {frame // 10}\x1b[22m {text}")
    erase = "\x1b[2K\x1b[1A" * 7 + "\x1b[2K\x1b[G" if frame else ""
    return "\x1b[?2026h" + erase + "\n".join(block) + "\x1b[?2026l"


def random_colours(rng):
    """A line in which every cell has colours that were never used before, and an accent."""
    cells = (
        "\x1b[38;2;{};{};{};48;2;{};{};{}m".format(*rng.randbytes(6))
        + chr(rng.randrange(0x61, 0x7B))
        + chr(rng.randrange(0x300, 0x340))
        for _ in range(40)
    )
    return "".join(cells) + "\x1b[m\n"
