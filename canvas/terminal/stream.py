"""The parser: pyte's dispatch tables, driven by one regular expression and a cache of actions."""

import re
from collections.abc import Callable
from inspect import CO_VARARGS
from typing import Any, ClassVar

import pyte

from canvas.terminal import styles
from canvas.terminal.cells import MARK, to_cells
from canvas.terminal.device import Device

LONGEST_STRING = 2 * 1024 * 1024
"""A longer OSC or DCS is skipped. The clipboard is the one use that comes near it."""
_LONGEST_SEQUENCE = 256
_MOST_ACTIONS = 8192
_LARGEST_PARAMETER = 65_535

# A sequence that ESC, CAN or SUB breaks off, or that the data ends in, is a token too.
_TOKEN = re.compile(
    r"""([\0-\x1f\x7f](?:
        (?<=\x1b)(?:
            \[[^@-~\x18\x1a\x1b]*+[@-~]?
          | \][^\x07\x18\x1a\x1b]*+\x07?
          | [PX^_][^\x18\x1a\x1b]*+
          | [ -/]*+[0-~]?
        )
      | (?<=\r)\n
      |
    ))""",
    re.VERBOSE,
)
_UNFINISHED = re.compile(r"\x1b(?:\[[^@-~]*+|\][^\x07]*+|[PX^_].*+|[ -/]*+)", re.DOTALL).fullmatch
_CSI = re.compile(r"\x1b\[([<-?]?)([0-9:;]*)([ -/]*[@-~])").fullmatch
_STRINGS = {"]", "P"}
_STYLE = re.compile(r"\x1b\[[0-9:;]*+m").fullmatch
_CONTROL = re.compile(r"[\0-\x1a\x1c-\x1f\x7f]")

_Action = tuple[Callable[..., None] | None, Any, Any]
"""(method, its arguments, None), or for SGR (None, the two halves of a `styles.Change`)."""
_NOTHING: _Action = (None, -1, 0)
_actions: dict[str, _Action] = {}


class Stream(pyte.Stream):
    basic: ClassVar[dict[str, str]] = {**pyte.Stream.basic, "\r\n": "next_line"}  # type: ignore[misc]
    escape: ClassVar[dict[str, str]] = {  # type: ignore[misc]
        **pyte.Stream.escape,
        "#8": "alignment_display",
        "=": "application_keypad",
        ">": "numeric_keypad",
        "E": "next_line",
        "c": "full_reset",
    }
    csi: ClassVar[dict[str, str]] = {  # type: ignore[misc]
        **{final: name for final, name in pyte.Stream.csi.items() if final != "m"},
        "I": "tab",
        "S": "scroll_up",
        "T": "scroll_down",
        "Z": "tab_back",
        "`": "cursor_to_column",
        "b": "repeat_character",
        "s": "save_cursor",
        "t": "window_operation",
        "u": "restore_cursor",
        " q": "set_cursor_shape",
        "!p": "soft_reset",
        "$p": "report_mode",
        "<u": "pop_key_flags",
        "=u": "change_key_flags",
        ">c": "report_model",
        ">m": "set_key_option",
        ">n": "reset_key_option",
        ">q": "report_version",
        ">u": "push_key_flags",
        "?$p": "report_private_mode",
        "?J": "erase_in_display",
        "?K": "erase_in_line",
        "?h": "set_private_mode",
        "?l": "reset_private_mode",
        "?m": "report_key_option",
        "?n": "report_private_status",
        "?r": "restore_modes",
        "?s": "save_modes",
        "?u": "report_key_flags",
    }

    def __init__(self, screen: Device) -> None:
        super().__init__()
        self.screen = screen
        self.unfinished: list[str] = []
        """The pieces of a sequence whose end has not arrived."""
        self._unfinished_size = 0

    def feed(self, data: str) -> None:
        if self.unfinished:
            joined = self.unfinished[0][:2] + data
            if len(joined) > len(data) + 1 and _TOKEN.fullmatch(joined) and _UNFINISHED(joined):
                if self._unfinished_size <= LONGEST_STRING:
                    self.unfinished.append(data)
                    self._unfinished_size += len(data)
                return
            data = "".join([*self.unfinished, data])
            self.unfinished = []
        parts = _TOKEN.split(data)
        if len(parts) > 1 and not parts[-1] and _UNFINISHED(parts[-2]):
            self.unfinished = [parts[-2]]
            self._unfinished_size = len(parts[-2])
            del parts[-2:]
        self._run(["", *parts[1::2]], parts[::2])

    def _run(self, tokens: list[str], texts: list[str]) -> None:
        """Act on each token and draw the text after it.

        Text is gathered across changes of style and written to its row in one go: that is
        most of the work, so the pen and the column are kept in local variables meanwhile.
        """
        screen, known = self.screen, _actions.get
        pen, x, room = screen.pen, screen.cursor.x, screen.plain_columns
        gathered = ""
        starts: list[int] = []
        pens: list[styles.Style] = []
        for token, text in zip(tokens, texts, strict=True):
            method, first, second = known(token) or _learn(token)
            if method is None:
                pen = pen & first | second
            else:
                if gathered:
                    screen.write(gathered, starts, pens)
                    gathered, starts, pens = "", [], []
                screen.pen = pen
                method(screen, *first)
                pen, x, room = screen.pen, screen.cursor.x, screen.plain_columns
            if text:
                cells = text if text.isascii() else to_cells(text)
                end = x + len(cells)
                if end <= room and (cells is text or MARK not in cells):
                    gathered += cells
                    starts.append(x)
                    pens.append(pen)
                    x = end
                else:
                    if gathered:
                        screen.write(gathered, starts, pens)
                        gathered, starts, pens = "", [], []
                    screen.pen = pen
                    screen.draw(text)
                    x, room = screen.cursor.x, screen.plain_columns
        if gathered:
            screen.write(gathered, starts, pens)
        screen.pen = pen


def restyle(pen: int, token: str) -> int:
    """The pen after a token, which changes it only if it is an SGR sequence."""
    method, first, second = _actions.get(token) or _learn(token)
    return pen if method else int(pen & first | second)


def _learn(token: str) -> _Action:
    if token[1:2] in _STRINGS:
        return _string(token) if len(token) <= LONGEST_STRING else _NOTHING
    if len(token) > _LONGEST_SEQUENCE:
        return _NOTHING
    if len(_actions) >= _MOST_ACTIONS:
        _actions.clear()
    if _STYLE(token):
        keep, put = styles.parse(token[2:-1])
        action: _Action = None, keep, put
    else:
        action = _sequence(token)
    _actions[token] = action
    return action


def _string(token: str) -> _Action:
    if token[1] == "P":
        return Device.device_control, (token[2:],), None
    if token[-1] == "\x07":
        return Device.system_command, (token[2:-1], "\x07"), None
    return Device.system_command, (token[2:],), None


def _sequence(token: str) -> _Action:
    if match := _CSI(token):
        prefix, parameters, final = match.groups()
        if ":" in parameters:
            return _NOTHING
        numbers = [min(int(number or 0), _LARGEST_PARAMETER) for number in parameters.split(";")]
        return _call(Stream.csi.get(prefix + final), numbers)
    if not token.startswith("\x1b"):
        return _call(Stream.basic.get(token), [])
    if token[1:2] == "[" and (controls := _CONTROL.findall(token)):
        return _each, ([*controls, _CONTROL.sub("", token)],), None
    if token[1:2] in ("(", ")") and len(token) == 3:
        return Device.define_charset, (token[2], token[1]), None
    return _call(Stream.escape.get(token[1:]), [])


def _call(name: str | None, numbers: list[int]) -> _Action:
    if name is None:
        return _NOTHING
    method = getattr(Device, name)
    if not method.__code__.co_flags & CO_VARARGS:
        del numbers[method.__code__.co_argcount - 1 :]
    return method, tuple(numbers), None


def _each(screen: Device, tokens: list[str]) -> None:
    """Controls in the middle of a sequence act first, and then the sequence does."""
    for token in tokens:
        method, arguments, _ = _learn(token)
        screen.pen = restyle(screen.pen, token)
        if method:
            method(screen, *arguments)
