"""`:help`: the keys as they are bound now, and everything that the bar takes."""

from collections.abc import Iterable

from textual.content import Content

from canvas.app.desk import Desk
from canvas.app.keymap import label
from canvas.app.screens import looks
from canvas.commands.table import COMMANDS
from widgets.browser import Reader
from widgets.pager import Block

_COLUMN = 26
_LINES = {
    "!COMMAND": "Run it in the focused agent's folder",
    "/NAME": "One of the program's own slash commands",
    "anything else": "A prompt, or a shell's command line",
}
_BAR_KEYS = {
    "Tab": "Complete a command, a name or a path",
    "Up, Down": "Earlier lines",
    "Shift+Enter, Alt+Enter": "A new line in the text",
    "Ctrl+C": "Empty the bar",
    "Esc": "Back to the panel",
}
_SCROLL_KEYS = {
    "arrows, w b e, 0 $, g G": "Move the cursor",
    "/, n, N": "Search; find an older or newer match",
    "v, V": "Start selecting; whole rows",
    "y": "Copy, and go back to the program",
}


def _section(title: str, note: str, rows: Iterable[tuple[str, str]]) -> list[Block]:
    blocks = [looks.GAP, looks.heading(title, note, "$primary")]
    indent = Content.blank(_COLUMN)
    for name, meaning in rows:
        word, space, rest = name.partition(" ") if title == "Commands" else (name, "", "")
        named = Content.assemble("  ", (word, "bold"), space + rest)
        if named.cell_length < _COLUMN:
            blocks.append(Block(meaning, "$muted", indent, named.truncate(_COLUMN, pad=True)))
        else:
            first = Content.assemble("  ", (word, "bold"), space)
            blocks.append(Block(rest, "", Content.blank(first.cell_length), first))
            blocks.append(Block(meaning, "$muted", indent))
    return blocks


def _keys(desk: Desk) -> list[tuple[str, str]]:
    rows = [(", ".join(map(label, keys)), meaning) for _, keys, meaning in desk.bindings() if keys]
    # The nine keys for the panels take one row, if they differ only by their digit.
    ones = (keys[:-1] for keys, meaning in rows if meaning.endswith("panel 1"))
    modifier = next(ones, "")
    nine = [(f"{modifier}{number}", f"Go to panel {number}") for number in range(1, 10)]
    if set(nine) <= set(rows):
        at = rows.index(nine[0])
        rows[at : at + 9] = [(f"{nine[0][0]}…9", "Go to that panel")]
    return rows


def show_help(desk: Desk) -> None:
    commands = ((command.usage, command.summary) for command in COMMANDS.values())
    blocks = [
        *_section("Keys", "all others belong to the focused panel", _keys(desk)),
        *_section("Keys", "in the command bar", _BAR_KEYS.items()),
        *_section("Keys", "in the scrollback", _SCROLL_KEYS.items()),
        *_section("Lines", "", _LINES.items()),
        *_section("Commands", "", commands),
    ]
    desk.app.push_screen(Reader("Help", blocks[1:]))
