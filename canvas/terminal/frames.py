"""What one window has of one terminal, and the frame that brings it up to date."""

from canvas.protocol.screen import Frame, Row
from canvas.terminal.emulator import Emulator


class Shown:
    def __init__(self, agent: int) -> None:
        self._agent = agent
        self._size = (0, 0)
        self._rows: list[Row] = []
        self._state: object = None

    def update(self, emulator: Emulator) -> Frame | None:
        """The changes since the last call: everything at first and after a resize."""
        rows, size, cursor = emulator.rows(), emulator.size, emulator.cursor
        if size == self._size:
            old = self._rows
            changed = {y: row for y, row in enumerate(rows) if row is not old[y] and row != old[y]}
        else:
            changed = dict(enumerate(rows))
        state = (
            None if cursor.hidden else (min(cursor.x, size[0] - 1), cursor.y),
            emulator.cursor_shape,
            emulator.modes.mouse,
            emulator.modes.alternate_screen,
            emulator.top,
            emulator.oldest,
        )
        unchanged = not changed and state == self._state
        self._size, self._rows, self._state = size, rows, state
        return None if unchanged else Frame(self._agent, size, changed, *state)
