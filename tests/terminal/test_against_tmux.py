"""The emulator and tmux agree. docs/terminal.md lists the cases that are left out, and why."""

import shutil
import sys

import pytest

from tests.terminal import sequences as make
from tests.terminal.programs import run, start, until
from tests.terminal.tmux import all_differences, tmux_version

pytestmark = pytest.mark.skipif(tmux_version() < (3, 6), reason="needs tmux 3.6 or later")

MIXES = {
    "styles": [make.style, make.background, make.move, make.control, make.erase, make.link],
    "editing": [make.edit, make.scroll, make.shift, make.move, make.background, make.erase],
    "regions": [make.region, make.mode, make.move, make.control, make.scroll, make.background],
    "wide": [make.wide, make.wide, make.style, make.newline, make.control],
    "graphemes": [make.graphemes, make.style],
    "tabs": [make.tab, make.newline, make.style],
    "backspace": [make.backspace, make.backspace, make.move],
    "alternate": [make.visit, make.move, make.style, make.newline, make.erase],
}
BOX = """
import curses
def main(screen):
    curses.init_pair(1, curses.COLOR_YELLOW, curses.COLOR_BLUE)
    screen.bkgd(" ", curses.color_pair(1))
    screen.box()
    screen.addstr(2, 3, "In a box", curses.A_BOLD | curses.A_UNDERLINE)
    screen.getch()
    screen.insdelln(2)
    screen.addstr(5, 3, "Moved", curses.A_REVERSE)
    screen.getch()
curses.wrapper(main)
"""
PROGRAMS = {
    "vim": (
        ["vim", "-u", "NONE", "-i", "NONE", "-Nn", "-c", "syntax on | set number", "sample.py"],
        [(b"", "value_1 "), (b"100G", "value_100"), (b"\x19\x19:vsplit\r", "sample.py  "),
         (b"Otyped \xe7\x95\x8c", "typed 界")],
    ),
    "less": (
        ["less", "sample.py"],
        [(b"", "value_1 "), (b"/value_150\r", "value_155"), (b"kkk", "value_149")],
    ),
    "top": (["top"], [(b"", "PID")]),
    "curses": ([sys.executable, "-c", BOX], [(b"", "In a box"), (b" ", "Moved")]),
}  # fmt: skip


@pytest.mark.parametrize("mix", MIXES)
def test_random_sequences_show_as_in_tmux(mix):
    makers = [make.text, make.text, *MIXES[mix]]
    streams = ["".join(make.sequences(seed, makers, 60)).encode() for seed in range(25)]
    found = all_differences(streams, 20, 6)
    assert not [(data, rows) for data, rows in zip(streams, found, strict=True) if rows]


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_real_program_shows_as_in_tmux(name, tmp_path):
    argv, steps = PROGRAMS[name]
    if not shutil.which(argv[0]):
        pytest.skip(f"needs {name}")
    lines = (
        f'value_{n} = "終端 text"  # a comment{" that wraps" * (n % 9)}' for n in range(1, 200)
    )
    (tmp_path / "sample.py").write_text("\n".join(lines))

    async def record():
        terminal, output, moments = start(argv, tmp_path, size=(80, 24)), bytearray(), []
        feed = terminal.emulator.feed
        terminal.emulator.feed = lambda data: (output.extend(data), feed(data))
        for keys, text in steps:
            terminal.type(keys)
            await until(terminal, text)
            # Up to a sequence's start, since a read may end in the middle of one.
            moments.append(bytes(output[: output.rfind(b"\x1b")]))
        return moments

    assert not any(all_differences(run(record), 80, 24))
