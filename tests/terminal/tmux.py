"""Shows the same bytes to the emulator and to tmux, and says where they disagree.

differences(data, 80, 24)            # [] if text, attributes, links and cursor agree
differences(*recording("vim.cast"))  # an asciicast file
"""

import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from rich.cells import get_character_cell_size

from canvas.terminal.emulator import Emulator

TMUX = shutil.which("tmux")
_END = "end of the data"
_PIECE = re.compile(r"\x1b\[([0-9;:]*)m|\x1b\]8;[^;]*;(.*?)\x1b\\|(.)", re.DOTALL)
_LINE_DRAWING = dict(zip("lqkxmjtuvwn", "┌─┐│└┘├┤┴┬┼", strict=True))


def tmux_version():
    text = subprocess.run([TMUX, "-V"], capture_output=True, text=True).stdout if TMUX else ""
    return tuple(map(int, re.findall(r"\d+", text)[:2]))


def recording(path):
    """(output, columns, rows) of an asciicast file."""
    header, *events = map(json.loads, Path(path).read_text().splitlines())
    data = "".join(text for _, kind, text in events if kind == "o").encode()
    return data, header["width"], header["height"]


def _restyle(style, parameters):
    """The two sides spell styles differently, so both are read into dictionaries."""
    style, codes = dict(style), parameters.split(";")
    while codes:
        code = codes.pop(0)
        number = int(code.partition(":")[0] or 0)
        if number in (38, 48, 58):
            style[number] = tuple(codes.pop(0) for _ in range(4 if codes[0] == "2" else 2))
        elif number in (39, 49, 59):
            style.pop(number - 1, None)
        elif number % 60 // 10 in (3, 4):
            style[number % 60 // 10 * 10 + 8] = code
        elif code == "5:3":  # how tmux spells 53
            style[53] = "53"
        elif number:
            style[number] = code
        else:
            style = {}
    return style


def _cells(text, columns):
    """Rows of [grapheme, style, link] for each cell, from text with SGR and OSC 8 in it."""
    rows, style, link, drawing, joining = [[]], {}, "", False, False
    for match in _PIECE.finditer(text):
        parameters, address, character = match.groups()
        row = rows[-1]
        if parameters is not None:
            style = _restyle(style, parameters)
        elif address is not None:
            link = address
        elif character == "\n":
            rows.append([])
        elif character in "\x0e\x0f":
            drawing = character == "\x0e"
        elif character == "\t":
            row += [
                [" ", style, link] for _ in range(min(8 - len(row) % 8, columns - 1 - len(row)))
            ]
        elif joining or not (width := get_character_cell_size(character)):
            next(cell for cell in reversed(row) if cell[0])[0] += character
            joining = character == "\u200d"
        else:
            row.append([_LINE_DRAWING[character] if drawing else character, style, link])
            row += [["", style, link]] * (width - 1)
    for row in rows:
        while row and row[-1] == [" ", {}, ""]:
            row.pop()
    return rows[:-1]


def _spell(row):
    runs = ((text, *style.partition("\0")[::2]) for text, style in row)
    return "".join(f"\x1b[m\x1b[{style}m\x1b]8;;{link}\x1b\\{text}" for text, style, link in runs)


def in_tmux(streams, columns, rows):
    """For each stream, tmux's cells and its cursor as (x, y, hidden)."""
    with tempfile.TemporaryDirectory(prefix="tmux") as folder:
        environment = {"PATH": os.environ["PATH"], "HOME": folder, "LANG": "C.UTF-8"}

        def tmux(*arguments):
            command = [TMUX, "-u", "-S", "socket", "-f", os.devnull, *map(str, arguments)]
            return subprocess.run(
                command, cwd=folder, env=environment, capture_output=True, check=True, timeout=30
            ).stdout.decode()

        try:
            for index, data in enumerate(streams):
                Path(folder, str(index)).write_bytes(data + f"\x1b]2;{_END}\a".encode())
                show = f"stty raw -echo; cat {index}; exec cat >/dev/null"
                tmux("new", "-d", "-s", f"s{index}_", "-x", columns, "-y", rows, "sh", "-c", show)
            deadline = time.monotonic() + 60
            while tmux("list-panes", "-a", "-F", "#{pane_title}").count(_END) < len(streams):
                assert time.monotonic() < deadline, "tmux did not reach the end of the data"
            results = []
            for index in range(len(streams)):
                pane, place = f"s{index}_:", "#{cursor_x} #{cursor_y} #{cursor_flag}"
                output = tmux(
                    "display", "-pt", pane, place, ";", "capture-pane", "-eNpt", pane
                ).partition("\n")
                x, y, visible = map(int, output[0].split())
                results.append((_cells(output[2], columns), (x, y, not visible)))
            return results
        finally:
            tmux("kill-server")


def all_differences(streams, columns, rows):
    """For each stream, a sentence for each row that differs, and one for the cursor."""
    results = []
    for data, (expected, place) in zip(streams, in_tmux(streams, columns, rows), strict=True):
        emulator, found = Emulator(columns, rows), []
        emulator.feed(data)
        actual = _cells("".join(_spell(row) + "\n" for row in emulator.rows()), columns)
        for y, (ours, theirs) in enumerate(zip(actual, expected, strict=True)):
            if ours != theirs:
                x = next(x for x in range(columns + 8) if ours[x : x + 1] != theirs[x : x + 1])
                found.append(f"({x}, {y}): {ours[x : x + 3]} but tmux has {theirs[x : x + 3]}")
        cursor = emulator.cursor
        if (cursor.x, cursor.y, cursor.hidden) != place:
            found.append(f"cursor: {cursor.x, cursor.y, cursor.hidden} but tmux has {place}")
        results.append(found)
    return results


def differences(data, columns, rows):
    return all_differences([data], columns, rows)[0]
