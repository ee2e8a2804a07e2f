"""Seeded random terminal output, as lists of whole sequences."""

import random

STYLES = [
    *map(str, (0, 1, 2, 3, 4, 5, 7, 8, 9, 21, 22, 23, 24, 25, 27, 28, 29, 31, 39, 53, 55, 59, 94)),
    *("", "4:3", "4:0", "1;32", "0;4;35", "38;5;9", "38;5;200", "38;2;1;2;3", "38:2::4:5:6"),
    *("38:2:7:8:9", "38:5:77", "58;5;3", "58;2;9;8;7"),
]
BACKGROUNDS = ["41", "49", "105", "48;5;17", "48;2;10;20;30"]
NARROW = ["a", "bc", "word ", "  ", "é", "─│", "a longer piece of text, which may wrap"]
WIDE = ["界", "終端画面", "🚀", "요청 처리"]
GRAPHEMES = ["e\u0301", "น้ำ", "⚠️", "👍🏽", "🇸🇪 ", "👩\u200d💻", "🏳️\u200d🌈"]


def text(chance):
    return chance.choice(NARROW)


def wide(chance):
    return chance.choice(WIDE)


def grapheme(chance):
    return chance.choice(GRAPHEMES)


def graphemes(chance):
    return "\r\n" + "".join(chance.choices(GRAPHEMES, k=5))


def stray_mark(chance):
    return chance.choice("\u200d\ufe0f\u0301\x85")


def style(chance):
    return f"\x1b[{chance.choice(STYLES)}m"


def background(chance):
    return f"\x1b[{chance.choice(BACKGROUNDS)}m"


def link(chance):
    # Within one row, since tmux's capture does not show that a link goes on in the next.
    address = chance.choice(["file:///a", "file:///b;c"])
    return f"\r\x1b]8;;{address}\x1b\\a link\x1b]8;;\a"


def newline(chance):
    return "\r\n"


def _count(chance):
    return chance.choice(["", "0", "1", "2", "3", "7", "99"])


def move(chance):
    if chance.random() < 0.3:
        return f"\x1b[{_count(chance)};{_count(chance)}{chance.choice('Hf')}"
    return f"\x1b[{_count(chance)}{chance.choice('ABCDEFGZd`')}"


def control(chance):
    return chance.choice(["\r", "\n", "\x0b", "\x1bD", "\x1bE", "\x1bM", "\x1b7", "\x1b8", "\a"])


def erase(chance):
    if chance.random() < 0.3:
        return f"\x1b[{_count(chance)}X"
    return f"\x1b[{chance.choice(['', '0', '1', '2'])}{chance.choice('KKKJ')}"


def edit(chance):
    if chance.random() < 0.2:
        return "\x1b[5G\x1b[4hinserted\x1b[4l"
    return chance.choice([f"\x1b[{_count(chance)}P", f"\x1b[4G\x1b[{chance.randrange(8)}@"])


def scroll(chance):
    return f"\x1b[{_count(chance)}{chance.choice('ST')}"


def shift(chance):
    return f"\r\x1b[{_count(chance)}{chance.choice('LM')}"


def region(chance):
    return f"\x1b[{_count(chance)};{chance.choice(['', 2, 4, 5, 99])}r\x1b[H"


def mode(chance):
    return f"\x1b[?{chance.choice([6, 7, 25])}{chance.choice('hl')}"


def tab(chance):
    return chance.choice(["\t", "\t", "x\x1b[3b"])


def backspace(chance):
    return "\b"


def alternate(chance):
    return f"\x1b[?1049{chance.choice('hl')}"


def visit(chance):
    return f"\r\x1b[?1049h{move(chance)}{style(chance)}{text(chance)}\x1b[?1049l"


def tab_stop(chance):
    return chance.choice(["\x1bH", "\x1b[g", "\x1b[3g", "\x1b[2I"])


def overwrite(chance):
    return chance.choice(["\r", "\t", "\x1b[K", "\r\x1b[2K", "\x1b[1K", "\r\x1b[K\n"])


def sequences(seed, makers, count):
    chance = random.Random(seed)
    return [chance.choice(makers)(chance) for _ in range(count)]
