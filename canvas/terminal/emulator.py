"""A terminal with no program attached: bytes go in, and rows, text and replies come out."""

import codecs
from collections.abc import Callable

from pyte.screens import Cursor

from canvas.protocol.screen import Colours, Row
from canvas.terminal import search
from canvas.terminal.backlog import Backlog
from canvas.terminal.colours import scheme_report
from canvas.terminal.device import Device
from canvas.terminal.line import Line, join_text
from canvas.terminal.modes import Modes
from canvas.terminal.stream import Stream

LARGEST_SIZE = (2000, 1000)
_SLICE = 32 * 1024
_FLOOD = 1024
"""So many bytes at once are worth checking for output that need not be drawn yet."""


def clamp_size(columns: int, rows: int) -> tuple[int, int]:
    """The nearest size that a terminal can have. A wide character needs two columns."""
    return max(2, min(columns, LARGEST_SIZE[0])), max(1, min(rows, LARGEST_SIZE[1]))


class Emulator:
    def __init__(self, columns: int, rows: int, scrollback: int = 10_000) -> None:
        self.on_reply: Callable[[bytes], None] = lambda data: None
        self.on_osc: Callable[[int, str], None] = lambda code, text: None
        """Gets titles, and each OSC that the emulator does not deal with, in stream order."""
        self.on_bell: Callable[[], None] = lambda: None
        self._device = Device(
            *clamp_size(columns, rows),
            scrollback,
            reply=lambda text: self.on_reply(text.encode()),
            command=lambda code, text: self.on_osc(code, text),
            ring=lambda: self.on_bell(),
        )
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._stream = Stream(self._device)
        self._backlog = Backlog(self._device, self._draw)

    def feed(self, data: bytes) -> None:
        for start in range(0, len(data), _SLICE):
            self._feed_slice(data[start : start + _SLICE])

    def _feed_slice(self, data: bytes) -> None:
        backlog = self._backlog
        if backlog.active:
            if backlog.take(data):
                return
            backlog.settle()
        elif len(data) >= _FLOOD and (end := data.find(b"\n") + 1):
            self._draw(data[:end])
            data = data[end:]
            if not self._stream.unfinished and backlog.can_start() and backlog.take(data):
                return
        self._draw(data)

    def _draw(self, data: bytes) -> None:
        self._stream.feed(self._decoder.decode(data))

    @property
    def _screen(self) -> Device:
        """The device, with all that was fed drawn on it."""
        if self._backlog.active:
            self._backlog.settle()
        return self._device

    def resize(self, columns: int, rows: int) -> None:
        columns, rows = clamp_size(columns, rows)
        self._screen.resize(rows, columns)

    @property
    def size(self) -> tuple[int, int]:
        return self._device.columns, self._device.lines

    @property
    def modes(self) -> Modes:
        return self._device.modes

    @property
    def title(self) -> str:
        return self._device.title

    @property
    def cursor(self) -> Cursor:
        """Its x equals the width after a character is drawn in the last column."""
        return self._screen.cursor

    @property
    def cursor_shape(self) -> int:
        return self._device.cursor_shape

    @property
    def colours(self) -> Colours | None:
        """What colour queries are told."""
        return self._device.colours

    @colours.setter
    def colours(self, colours: Colours | None) -> None:
        previous, self._device.colours = self._device.colours, colours
        if colours and colours != previous and self.modes.colour_reports:
            self.on_reply(scheme_report(colours).encode())

    # The screen

    def lines(self) -> list[str]:
        """The visible rows as plain text, without trailing blanks."""
        return [line.text().rstrip(" ") for line in self._screen.grid]

    def row(self, y: int) -> Row:
        return self._screen.grid[y].render(self._device.columns)

    def rows(self) -> list[Row]:
        """The visible rows. One that has not changed is the same list as last time."""
        columns = self._device.columns
        return [line.rendered or line.render(columns) for line in self._screen.grid]

    # History and the screen together, by line number

    @property
    def top(self) -> int:
        """The number of the screen's first row."""
        return self._screen.history.end

    @property
    def oldest(self) -> int:
        """The number of the oldest row in history."""
        return self._screen.history.oldest

    def _read(self, start: int, end: int) -> list[Line]:
        screen, top = self._screen, self.top
        return (
            screen.history.read(start, end) + screen.grid[max(0, start - top) : max(0, end - top)]
        )

    def read_rows(self, start: int, count: int) -> list[Row]:
        """Those of `count` rows from number `start` that exist."""
        return [line.render(self._device.columns) for line in self._read(start, start + count)]

    def text(self, start: tuple[int, int], end: tuple[int, int]) -> str:
        """The text from one (line number, column) up to another, with wrapped rows joined."""
        start, end = sorted([start, end])
        first, left = max(start, (self.oldest, 0))
        last, right = end
        return join_text(
            (
                line.text(
                    max(0, left) if number == first else 0,
                    max(0, right) if number == last else None,
                ),
                line.wrapped,
            )
            for number, line in enumerate(self._read(first, last + 1), first)
        )

    def find(self, text: str, start: tuple[int, int], backwards: bool) -> search.Match | None:
        """The nearest match beyond a (line number, column). Lower case matches any case."""
        span = range(self.oldest, self.top + self._device.lines)
        return search.find(self._screen.history, self._read, span, text, start, backwards)

    def start_capture(self) -> None:
        self._screen.start_capture()

    def end_capture(self) -> str:
        """The plain text printed on the main screen since `start_capture`."""
        return self._screen.end_capture()
