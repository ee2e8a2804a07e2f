"""The terminal traffic between a window and the hub. `agent` is always an agent's id."""

from typing import Literal

from msgspec import Struct

Row = list[tuple[str, str]]
"""One row as runs of (text, style), filling exactly the terminal's width.

A style is the parameters of one SGR sequence that sets it from reset ("" for the default,
"1;38;5;9", "4:3"), with no 0, 39 or 49 among its attributes. A link follows after "\\0".
Text holds no control characters, and is as wide as `rich.cells.cell_len` says.
"""


class ScreenMessage(Struct, frozen=True, tag=True):
    pass


# From the window


class View(ScreenMessage, frozen=True):
    """The terminals on screen as id -> (columns, rows), and the one that has the keyboard.

    The hub answers with a whole frame of each that is new or resized, then with changes. Of
    several windows, the one that was last used sets a terminal's size; the others crop or pad.
    `focused` also drives programs' focus events.
    """

    sizes: dict[int, tuple[int, int]]
    focused: int | None


class Colours(ScreenMessage, frozen=True):
    """What programs' colour queries are told: "#rrggbb", with `ansi` by colour index."""

    foreground: str
    background: str
    ansi: dict[int, str] = {}


class Keys(ScreenMessage, frozen=True):
    """Whole keys, as the outer terminal sent them. The hub recodes them for the program."""

    agent: int
    data: bytes


class Paste(ScreenMessage, frozen=True):
    agent: int
    data: bytes


class Mouse(ScreenMessage, frozen=True):
    """`code` is the SGR button code with its modifier and motion bits; x and y count from 0."""

    agent: int
    code: int
    x: int
    y: int
    release: bool = False


class GetLines(ScreenMessage, frozen=True):
    """Ask for `count` rows from line number `start`, in history or on screen."""

    agent: int
    start: int
    count: int


class GetText(ScreenMessage, frozen=True):
    """Ask for the text from one (line number, column) up to another, with wrapped rows joined."""

    agent: int
    start: tuple[int, int]
    end: tuple[int, int]


class Find(ScreenMessage, frozen=True):
    """Search from a (line number, column), not matching there. Lower case matches any case."""

    agent: int
    text: str
    start: tuple[int, int]
    backwards: bool = True


# From the hub


class Frame(ScreenMessage, frozen=True):
    """The rows that changed, by their place on screen, and the terminal's state.

    Lines are numbered from the terminal's first; `top` is the number of the screen's first row
    and `oldest` of the oldest in history. Numbers hold until the width changes.
    """

    agent: int
    size: tuple[int, int]
    rows: dict[int, Row]
    cursor: tuple[int, int] | None
    """(column, row), or None while hidden."""
    cursor_shape: int
    """As in DECSCUSR."""
    mouse: int
    """The tracking mode that the program set (9, 1000, 1002, 1003), or 0."""
    alternate: bool
    top: int
    oldest: int


class Lines(ScreenMessage, frozen=True):
    """Those of the rows asked for that exist, so `start` may be later than was asked."""

    agent: int
    start: int
    rows: list[Row]


class Text(ScreenMessage, frozen=True):
    agent: int
    text: str


class Found(ScreenMessage, frozen=True):
    """The match as (line number, column, cells), or None."""

    agent: int
    match: tuple[int, int, int] | None


class Signal(ScreenMessage, frozen=True):
    """Something that a program wants the outer terminal to do. `text` is decoded."""

    agent: int
    kind: Literal["bell", "title", "clipboard", "notification"]
    text: str = ""


ScreenRequest = View | Colours | Keys | Paste | Mouse | GetLines | GetText | Find
ScreenEvent = Frame | Lines | Text | Found | Signal
