"""Spells mouse events the way a panel's program asked for them."""

from canvas.terminal.keys import encode_keys
from canvas.terminal.modes import Modes

_MODIFIERS, _MOTION = 0b11100, 32
_NO_BUTTON = 3
_WHEEL_ARROWS = {64: b"\x1b[A", 65: b"\x1b[B"}
_ROWS_PER_NOTCH = 3


def encode_mouse(code: int, x: int, y: int, release: bool, modes: Modes) -> bytes:
    """The event at a cell of the panel, counted from 0; empty if the program does not want it."""
    button = code & ~(_MODIFIERS | _MOTION)
    if not modes.mouse:
        if modes.alternate_screen and modes.alternate_scroll and not release:
            return encode_keys(_WHEEL_ARROWS.get(button, b"") * _ROWS_PER_NOTCH, modes)
        return b""
    if code & _MOTION and modes.mouse < (1003 if button == _NO_BUTTON else 1002):
        return b""
    if modes.mouse == 9:
        if release or button >= _NO_BUTTON:
            return b""
        code = button
    column, row = max(x, 0) + 1, max(y, 0) + 1
    if modes.mouse_encoding == 1006:
        return b"\x1b[<%d;%d;%d%b" % (code, column, row, b"m" if release else b"M")
    if release:
        code = code & _MODIFIERS | _NO_BUTTON
    if modes.mouse_encoding == 1015:
        return b"\x1b[%d;%d;%dM" % (code + 32, column, row)
    largest, encoding = (0x7FF, "utf-8") if modes.mouse_encoding == 1005 else (0xFF, "latin-1")
    numbers = "".join(chr(min(number + 32, largest)) for number in (code, column, row))
    return b"\x1b[M" + numbers.encode(encoding)
