"""What a terminal does beside drawing: modes, replies to queries, and operating system commands."""

import re
from collections.abc import Callable

from canvas.protocol.screen import Colours
from canvas.terminal import colours
from canvas.terminal.buffers import Buffers
from canvas.terminal.styles import describe

CELL_PIXELS = (8, 16)
_LONGEST_LINK = 4096
_LONGEST_TITLE = 1024
_DEEPEST_STACK = 16
_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f]")

_ANSI_MODES = {4: "insert", 20: "newline"}
_PRIVATE_MODES = {
    1: "application_cursor",
    6: "origin",
    7: "autowrap",
    66: "application_keypad",
    1004: "focus_events",
    1007: "alternate_scroll",
    2004: "bracketed_paste",
    2026: "synchronised",
    2031: "colour_reports",
}
_MOUSE_MODES = (9, 1000, 1002, 1003)
_MOUSE_ENCODINGS = (1005, 1006, 1015)
_ALTERNATE_MODES = (47, 1047, 1049)
_GRAPHEME_MODE = 2027
_CAPABILITIES = {"TN": "xterm-256color", "Co": "256", "colors": "256", "RGB": "8/8/8"}


class Device(Buffers):
    def __init__(
        self,
        columns: int,
        lines: int,
        scrollback: int,
        reply: Callable[[str], None] = lambda text: None,
        command: Callable[[int, str], None] = lambda code, text: None,
        ring: Callable[[], None] = lambda: None,
    ) -> None:
        super().__init__(columns, lines, scrollback)
        self._reply, self._command, self._ring = reply, command, ring
        self.colours: Colours | None = None
        self.title = ""

    def reset(self) -> None:
        super().reset()
        self.cursor_shape = 0
        self._titles: list[str] = []
        self._key_flags: dict[bool, list[int]] = {False: [0], True: [0]}
        """The kitty keyboard stacks, by whether they are the alternate screen's."""
        self._saved_modes: dict[int, bool] = {}

    def full_reset(self) -> None:
        self.use_alternate(False)
        self.clear()
        self.reset()

    def soft_reset(self) -> None:
        self.reset_drawing()
        self.cursor.hidden = self.modes.application_cursor = self.modes.application_keypad = False

    def bell(self, *args: object) -> None:
        self._ring()

    # Modes

    def set_mode(self, *modes: int, **kwargs: object) -> None:
        self._switch_ansi(modes, True)

    def reset_mode(self, *modes: int, **kwargs: object) -> None:
        self._switch_ansi(modes, False)

    def _switch_ansi(self, modes: tuple[int, ...], on: bool) -> None:
        for mode in _ANSI_MODES.keys() & modes:
            setattr(self.modes, _ANSI_MODES[mode], on)
        self.note_drawing()

    def set_private_mode(self, *modes: int) -> None:
        for mode in modes:
            self._switch(mode, True)

    def reset_private_mode(self, *modes: int) -> None:
        for mode in modes:
            self._switch(mode, False)

    def save_modes(self, *modes: int) -> None:
        self._saved_modes |= {mode: on for mode in modes if (on := self._is_on(mode)) is not None}

    def restore_modes(self, *modes: int) -> None:
        for mode in modes:
            if mode in self._saved_modes:
                self._switch(mode, self._saved_modes[mode])

    def _switch(self, mode: int, on: bool) -> None:
        modes = self.modes
        if mode in _PRIVATE_MODES:
            setattr(modes, _PRIVATE_MODES[mode], on)
            if mode == 6:
                self.cursor_position()
            elif mode == 7:
                self.note_drawing()
        elif mode == 25:
            self.cursor.hidden = not on
        elif mode in _MOUSE_MODES:
            modes.mouse = mode if on else 0
        elif mode in _MOUSE_ENCODINGS and (on or modes.mouse_encoding == mode):
            modes.mouse_encoding = mode if on else 0
        elif mode == 1048:
            (self.save_cursor if on else self.restore_cursor)()
        elif mode in _ALTERNATE_MODES and on != modes.alternate_screen:
            if mode == 1049 and on:
                self.save_cursor()
            self.use_alternate(on)
            if mode == 1049 and not on:
                self.restore_cursor()
            self._note_key_flags()
        elif mode == 3:
            self.cursor_position()
            self.clear()

    def _is_on(self, mode: int) -> bool | None:
        if mode in _PRIVATE_MODES:
            return bool(getattr(self.modes, _PRIVATE_MODES[mode]))
        if mode in _MOUSE_MODES + _MOUSE_ENCODINGS:
            return mode in (self.modes.mouse, self.modes.mouse_encoding)
        if mode in _ALTERNATE_MODES:
            return self.modes.alternate_screen
        return not self.cursor.hidden if mode == 25 else None

    def application_keypad(self) -> None:
        self.modes.application_keypad = True

    def numeric_keypad(self) -> None:
        self.modes.application_keypad = False

    def set_cursor_shape(self, shape: int = 0) -> None:
        if shape <= 6:
            self.cursor_shape = shape

    # The keyboard

    def push_key_flags(self, flags: int = 0) -> None:
        stack = self._key_flags[self.modes.alternate_screen]
        stack.append(flags & 31)
        del stack[:-_DEEPEST_STACK]
        self._note_key_flags()

    def pop_key_flags(self, count: int = 0) -> None:
        stack = self._key_flags[self.modes.alternate_screen]
        stack[:] = stack[: -(count or 1)] or [0]
        self._note_key_flags()

    def change_key_flags(self, flags: int = 0, how: int = 0) -> None:
        stack = self._key_flags[self.modes.alternate_screen]
        stack[-1] = {2: stack[-1] | flags, 3: stack[-1] & ~flags}.get(how, flags) & 31
        self._note_key_flags()

    def _note_key_flags(self) -> None:
        self.modes.kitty_flags = self._key_flags[self.modes.alternate_screen][-1]

    def set_key_option(self, option: int = 0, value: int = 0) -> None:
        if option == 4:
            self.modes.modify_other_keys = min(value, 2)

    def reset_key_option(self, option: int = 0) -> None:
        self.set_key_option(option)

    # Queries

    def report_key_flags(self) -> None:
        self._reply(f"\x1b[?{self.modes.kitty_flags}u")

    def report_key_option(self, option: int = 0) -> None:
        if option == 4:
            self._reply(f"\x1b[>4;{self.modes.modify_other_keys}m")

    def report_device_attributes(self, mode: int = 0, **kwargs: bool) -> None:
        if mode == 0:
            self._reply("\x1b[?62;22;52c")

    def report_model(self, mode: int = 0) -> None:
        if mode == 0:
            self._reply("\x1b[>1;10;0c")

    def report_version(self) -> None:
        self._reply("\x1bP>|Canvas\x1b\\")

    def report_device_status(self, mode: int = 0) -> None:
        if mode == 5:
            self._reply("\x1b[0n")
        elif mode == 6:
            self._reply(f"\x1b[{self._place()}R")

    def report_private_status(self, mode: int = 0) -> None:
        if mode == 6:
            self._reply(f"\x1b[?{self._place()}R")
        elif mode == 996 and self.colours:
            self._reply(colours.scheme_report(self.colours))

    def _place(self) -> str:
        y = max(0, self.cursor.y - self.top) if self.modes.origin else self.cursor.y
        return f"{y + 1};{min(self.cursor.x + 1, self.columns)}"

    def report_mode(self, mode: int = 0) -> None:
        state = 2 - getattr(self.modes, _ANSI_MODES[mode]) if mode in _ANSI_MODES else 0
        self._reply(f"\x1b[{mode};{state}$y")

    def report_private_mode(self, mode: int = 0) -> None:
        state = 3 if mode == _GRAPHEME_MODE else {None: 0, True: 1, False: 2}[self._is_on(mode)]
        self._reply(f"\x1b[?{mode};{state}$y")

    def window_operation(self, operation: int = 0) -> None:
        width, height = CELL_PIXELS
        if operation == 14:
            self._reply(f"\x1b[4;{self.lines * height};{self.columns * width}t")
        elif operation == 16:
            self._reply(f"\x1b[6;{height};{width}t")
        elif operation in (18, 19):
            self._reply(f"\x1b[{operation - 10};{self.lines};{self.columns}t")
        elif operation == 22:
            self._titles = [*self._titles, self.title][-_DEEPEST_STACK:]
        elif operation == 23 and self._titles:
            self.system_command(f"2;{self._titles.pop()}")

    def device_control(self, body: str) -> None:
        if body.startswith("$q"):
            settings = {
                "m": f"0;{describe(self.pen)}".rstrip(";"),
                "r": f"{self.top + 1};{self.bottom + 1}",
                " q": str(self.cursor_shape),
            }
            name = body[2:]
            answer = f"1$r{settings[name]}{name}" if name in settings else "0$r"
            self._reply(f"\x1bP{answer}\x1b\\")
        elif body.startswith("+q"):
            known = {name.encode().hex(): value for name, value in _CAPABILITIES.items()}
            for name in body[2:].split(";")[:32]:
                value = known.get(name.lower())
                answer = f"1+r{name}={value.encode().hex()}" if value else "0+r"
                self._reply(f"\x1bP{answer}\x1b\\")

    # Operating system commands

    def system_command(self, body: str, ending: str = "\x1b\\") -> None:
        number, _, text = body.partition(";")
        if not (number.isascii() and number.isdigit() and len(number) < 10):
            return
        code = int(number)
        if code == 8:
            link = text.partition(";")[2]
            self.link = "" if len(link) > _LONGEST_LINK or _CONTROLS.search(link) else link
            self.note_drawing()
        elif code in colours.QUERIES and "?" in text:
            for answer in colours.answers(self.colours, code, text):
                self._reply(f"\x1b]{answer}{ending}")
        elif code == 7501 and text == "?":
            self._reply("\x1b]7501;?\x1b\\")
        else:
            if code in (0, 2):
                text = self.title = _CONTROLS.sub("", text[:_LONGEST_TITLE])
            self._command(code, text)
