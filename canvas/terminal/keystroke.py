"""One key press, however it is spelled: legacy bytes, modifyOtherKeys or the kitty protocol."""

import re
import unicodedata
from typing import NamedTuple

from canvas.base.errors import CanvasError

# The bits of xterm's and kitty's modifier parameter, less one. Higher ones are the lock keys.
SHIFT, ALT, CTRL, SUPER, HYPER, META = 1, 2, 4, 8, 16, 32
_MODIFIERS = {
    "alt": ALT, "ctrl": CTRL, "hyper": HYPER, "meta": META, "shift": SHIFT, "super": SUPER,
}  # fmt: skip

CODES = {"escape": 27, "enter": 13, "tab": 9, "backspace": 127}
"""Keys that type no text, and yet have a one-byte spelling."""
CURSOR_KEYS = {"up": "A", "down": "B", "right": "C", "left": "D", "home": "H", "end": "F"}
LETTER_KEYS = {**CURSOR_KEYS, "begin": "E", "f1": "P", "f2": "Q", "f3": "R", "f4": "S"}
TILDE_KEYS = {
    "insert": 2, "delete": 3, "pageup": 5, "pagedown": 6, "f5": 15, "f6": 17, "f7": 18, "f8": 19,
    "f9": 20, "f10": 21, "f11": 23, "f12": 24, "menu": 29,
}  # fmt: skip
UNKNOWN = "unknown"

_BY_LETTER = {letter: key for key, letter in LETTER_KEYS.items()}
_BY_TILDE = {number: key for key, number in TILDE_KEYS.items()} | {
    1: "home", 4: "end", 7: "home", 8: "end", 11: "f1", 12: "f2", 13: "f3", 14: "f4",
    57427: "begin",
}  # fmt: skip
_KEYPAD = (
    *"0123456789./*-+", "enter", "=", ",", "left", "right", "up", "down", "pageup", "pagedown",
    "home", "end", "insert", "delete", "begin",
)  # fmt: skip
_BY_CODE = {
    **{code: key for key, code in CODES.items()},
    **dict(enumerate(_KEYPAD, 57399)),
    8: "backspace",
    57363: "menu",
}
_KITTY_FUNCTION_KEYS = range(57344, 57455)
_BY_KEYPAD_LETTER = dict(zip("jklmnopqrstuvwxyXM", [*"*+,-./0123456789=", "enter"], strict=True))
APPLICATION_KEYPAD = re.compile(rb"\x1bO(?:1;)?(\d{0,3})[j-yXM]").fullmatch
"""A keypad key in application mode, and its modifiers."""
KITTY_KEYPAD = {
    b"\x1b[%du" % (57399 + _KEYPAD.index(key)): b"\x1bO" + letter.encode()
    for letter, key in _BY_KEYPAD_LETTER.items()
    if key not in "0123456789.,"
}
"""Kitty's keypad in application mode. As in xterm, Num Lock overrides it, and digits imply that."""

# Unless asked for alternate keys, kitty's protocol does not say what Shift makes of a key.
_US_SHIFTED = dict(zip("`1234567890-=[]\\;',./", '~!@#$%^&*()_+{}|:"<>?', strict=True))

_SHORT_NAMES = {
    "/": "slash", "\\": "backslash", "@": "at", "-": "minus", "+": "plus", "_": "underscore",
}  # fmt: skip
_OTHER_NAMES = {
    "esc": "escape", "return": "enter", "del": "delete", "pgup": "pageup", "pgdn": "pagedown",
    "control": "ctrl", "option": "alt", "cmd": "super", "command": "super",
}  # fmt: skip

_CSI_KEY = re.compile(
    r"\[(\d{0,7})(?::(\d{0,7})(?::(\d{0,7}))?)?(?:;(\d{0,3})(?::[12])?(?:;([\d:]*))?)?([A-Z~u])",
    re.ASCII,
)


class Keystroke(NamedTuple):
    key: str
    """A character, or the name of a key that types none."""
    modifiers: int = 0
    shifted: str = ""
    """The character with Shift, if the terminal said."""

    @property
    def character(self) -> str | None:
        """What the key would type if Shift were its only modifier."""
        if len(self.key) > 1:
            return None
        if not self.modifiers & SHIFT:
            return self.key
        upper = self.key.upper()
        return self.shifted or _US_SHIFTED.get(self.key, upper if len(upper) == 1 else self.key)

    @property
    def text(self) -> str | None:
        """What the key types."""
        return None if self.modifiers & ~SHIFT else self.character

    @property
    def name(self) -> str:
        """As Textual names it, so that bindings match."""
        if text := self.text:
            return _character_name(text)
        if self.modifiers & SHIFT and self.shifted.strip() and not self.shifted.isalpha():
            # Shift only picked the sign: where digits need it, Alt+1 is still alt+1.
            return Keystroke(self.shifted, self.modifiers & ~SHIFT).name
        held = [name for name, bit in _MODIFIERS.items() if self.modifiers & bit]
        return "+".join([*held, self.key if len(self.key) > 1 else _character_name(self.key)])


def _character_name(character: str) -> str:
    if character.isalnum():
        return character
    name = unicodedata.name(character, character).lower().replace("-", "_").replace(" ", "_")
    return _SHORT_NAMES.get(character, name)


def _typed(character: str, modifiers: int = 0) -> Keystroke:
    """Legacy bytes and modifyOtherKeys give the character with Shift already applied."""
    if len(character) > 1:
        return Keystroke(character, modifiers)
    lower = character.lower()
    if lower != character and len(lower) == 1:
        return Keystroke(lower, modifiers | SHIFT, character)
    return Keystroke(character, modifiers, character if modifiers & SHIFT else "")


def _modifiers(parameter: str) -> int:
    return max(int(parameter or 1) - 1, 0) & 63


def _key_of(code: int) -> str:
    if code in _BY_CODE:
        return _BY_CODE[code]
    if code < 32 or code > 0x10FFFF or 0xD800 <= code < 0xE000 or code in _KITTY_FUNCTION_KEYS:
        return UNKNOWN
    return chr(code)


def decode(raw: bytes) -> Keystroke:
    """The press that one whole key's bytes stand for."""
    spelling = raw.decode(errors="replace")
    if len(spelling) == 1:
        code = ord(spelling)
        if code in _BY_CODE and code < 128:
            return Keystroke(_BY_CODE[code])
        if code < 32:
            return Keystroke(chr(code + 64).lower() if code else " ", CTRL)
        return _typed(spelling)
    if not spelling.startswith("\x1b"):
        return Keystroke(UNKNOWN)
    body = spelling[1:]
    if len(body) == 1 or body[0] == "\x1b":
        inner = decode(raw[1:])
        return inner._replace(modifiers=inner.modifiers | ALT)
    if keypad := APPLICATION_KEYPAD(raw):
        return _typed(_BY_KEYPAD_LETTER[body[-1]], _modifiers(keypad[1].decode()))
    if body[0] == "O":
        body = "[1;" + body[1:].removeprefix("1;")
    if len(body) == 3 and body[1] == "[" and body[2] in "ABCDE":  # The Linux console.
        return Keystroke(f"f{ord(body[2]) - 64}")
    return _decode_csi(body)


def _decode_csi(body: str) -> Keystroke:
    match = _CSI_KEY.fullmatch(body)
    if not match:
        return Keystroke(UNKNOWN)
    number, shifted, base, held, extra, final = match.groups("")
    code = int(number or 1)
    modifiers = _modifiers(held)
    if final == "u":
        # On a Cyrillic layout, say, Ctrl+C is still the key that is C on a Latin one.
        if base and code > 127 and modifiers & CTRL:
            return Keystroke(_key_of(int(base)), modifiers)
        key, upper = _key_of(code), _key_of(int(shifted or 0))
        if len(upper) == 1:
            return Keystroke(key, modifiers, upper)
        return _typed(key, modifiers) if key.isalpha() else Keystroke(key, modifiers)
    if final == "~" and code == 27 and extra.isdecimal() and len(extra) < 8:
        return _typed(_key_of(int(extra)), modifiers)
    if final == "~":
        return Keystroke(_BY_TILDE.get(code, UNKNOWN), modifiers)
    if final == "Z":
        return Keystroke("tab", modifiers | SHIFT)
    return Keystroke(_BY_LETTER.get(final, UNKNOWN), modifiers)


def from_name(name: str) -> Keystroke:
    r"""The press called `ctrl+backslash`, `Ctrl+\`, `cmd+k` or the like."""
    *held, last = re.split(r"\+(?=.)", name.strip())
    words = [_OTHER_NAMES.get(word.lower(), word.lower()) for word in (*held, last)]
    key = words.pop()
    characters = {_character_name(chr(code)): chr(code) for code in range(32, 127)}
    key = characters.get(key, key)
    named = key in CODES or key in LETTER_KEYS or key in TILDE_KEYS
    if not (named or (len(key) == 1 and key.isprintable())) or not set(words) <= set(_MODIFIERS):
        raise CanvasError(f"no key is called {name!r}; write one like ctrl+\\, alt+k or escape")
    if not held and len(last) == 1:
        return _typed(last)
    return Keystroke(key, sum(_MODIFIERS[word] for word in set(words)))
