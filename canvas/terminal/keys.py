"""Spells the outer terminal's keys and pastes the way a panel's program asked for them."""

from canvas.terminal.input import PASTE_END, PASTE_START, WHOLE
from canvas.terminal.keystroke import (
    ALT,
    APPLICATION_KEYPAD,
    CODES,
    CTRL,
    CURSOR_KEYS,
    KITTY_KEYPAD,
    LETTER_KEYS,
    SHIFT,
    TILDE_KEYS,
    UNKNOWN,
    Keystroke,
    decode,
    from_name,
)
from canvas.terminal.modes import Modes

# Kitty's flags. The others ask for extras, which a program must be able to do without.
_DISAMBIGUATE, _ALTERNATE_KEYS, _ALL_KEYS, _WITH_TEXT = 1, 4, 8, 16

_CONTROLS = {
    **{chr(code): code & 0x1F for code in range(0x40, 0x7F) if code != 0x60},
    " ": 0, "2": 0, "3": 27, "4": 28, "5": 29, "6": 30, "7": 31, "/": 31, "-": 31, "8": 127,
    "?": 127,
}  # fmt: skip


def encode_keys(data: bytes, modes: Modes) -> bytes:
    """Whole keys, in any spelling. Those that the program understands stay as they are."""
    if b"\x1b" not in data and not modes.kitty_flags & _ALL_KEYS:
        return data
    return WHOLE.sub(lambda match: _recode(match[0], modes), data)


def encode_paste(data: bytes, modes: Modes) -> bytes:
    if not modes.bracketed_paste:
        return data
    # Only the marker's Esc is replaced: deleting could join what is left into a new marker.
    return PASTE_START + data.replace(PASTE_END, "␛".encode() + PASTE_END[1:]) + PASTE_END


def key_bytes(name: str) -> bytes:
    """What an outer terminal would send for the named key, to go through `encode_keys`."""
    stroke = from_name(name)
    if len(stroke.key) > 1 and stroke.key not in CODES:
        return _function_key(stroke, Modes())
    legacy = _legacy(stroke)
    return legacy if legacy and decode(legacy).name == stroke.name else _kitty(stroke, 0)


def _recode(raw: bytes, modes: Modes) -> bytes:
    stroke = decode(raw)
    kitty = modes.kitty_flags & (_DISAMBIGUATE | _ALL_KEYS)
    from_kitty = raw.startswith(b"\x1b[") and raw.endswith(b"u")
    keypad = APPLICATION_KEYPAD(raw)
    if modes.application_keypad and not kitty:
        if keypad:
            return raw
        # kitty itself ignores this mode, and zsh often sets it without binding the keypad's Enter.
        if raw in KITTY_KEYPAD and modes.alternate_screen:
            return KITTY_KEYPAD[raw]
    if stroke.key == UNKNOWN:
        return b"" if from_kitty and not kitty else raw
    if from_kitty and kitty and (b":" not in raw or modes.kitty_flags & _ALTERNATE_KEYS):
        return raw
    if len(stroke.key) > 1 and stroke.key not in CODES:
        return raw if raw.startswith(b"\x1b\x1b") else _function_key(stroke, modes)
    if kitty & _ALL_KEYS or (kitty and stroke == Keystroke("escape")):
        return _kitty(stroke, modes.kitty_flags)
    if not (from_kitty or keypad or raw.startswith(b"\x1b[27;")):
        return raw
    if stroke.text or not stroke.modifiers:
        return _legacy(stroke)
    if kitty:
        return _kitty(stroke, modes.kitty_flags)
    if _wants_other_keys(stroke, modes.modify_other_keys):
        code = CODES.get(stroke.key) or ord(stroke.character or stroke.key)
        return b"\x1b[27;%d;%d~" % (stroke.modifiers + 1, code)
    if stroke == Keystroke("enter", SHIFT) and modes.alternate_screen and modes.mouse == 1003:
        # A full-screen program that follows the pointer but asks for no key protocol is an agent
        # CLI, where Alt+Enter adds a line. Shells, pagers and editors get a plain Enter.
        return b"\x1b\r"
    return _legacy(stroke)


def _wants_other_keys(stroke: Keystroke, level: int) -> bool:
    """Level 1 leaves alone the keys with a well-known spelling. No level changes Shift+Tab."""
    if not level or stroke == Keystroke("tab", SHIFT):
        return False
    if level > 1:
        return True
    rest = stroke.modifiers & ~ALT
    well_known = (
        not rest
        or (rest == SHIFT and stroke.character is not None)
        or (rest & ~SHIFT == CTRL and stroke.character in _CONTROLS)
    )
    return not well_known


def _function_key(stroke: Keystroke, modes: Modes) -> bytes:
    key, held = stroke.key, stroke.modifiers
    number = 13 if key == "f3" and modes.kitty_flags else TILDE_KEYS.get(key)
    if number:
        return b"\x1b[%d;%d~" % (number, held + 1) if held else b"\x1b[%d~" % number
    letter = LETTER_KEYS[key].encode()
    if held:
        return b"\x1b[1;%d%b" % (held + 1, letter)
    application = key in CURSOR_KEYS and modes.application_cursor and not modes.kitty_flags
    return (b"\x1bO" if application or key.startswith("f") else b"\x1b[") + letter


def _legacy(stroke: Keystroke) -> bytes:
    """The nearest that a plain terminal has. With ⌘ it has nothing: ⌘C must not type a c."""
    key, held = stroke.key, stroke.modifiers
    if held & ~(SHIFT | ALT | CTRL):
        return b""
    if character := stroke.character:
        control = _CONTROLS.get(character) if held & CTRL else None
        body = character.encode() if control is None else bytes([control])
    elif key == "tab" and held & SHIFT:
        body = b"\x1b[Z"
    elif key == "backspace" and held & CTRL:
        body = b"\x08"
    else:
        body = bytes([CODES[key]])
    return b"\x1b" + body if held & ALT else body


def _kitty(stroke: Keystroke, flags: int) -> bytes:
    fields = [str(CODES.get(stroke.key) or ord(stroke.key))]
    if flags & _ALTERNATE_KEYS and stroke.character not in (None, stroke.key):
        fields[0] += f":{ord(stroke.character or stroke.key)}"
    text = stroke.text if flags & _WITH_TEXT else None
    if stroke.modifiers or text:
        fields.append(str(stroke.modifiers + 1))
    if text:
        fields.append(str(ord(text)))
    return f"\x1b[{';'.join(fields)}u".encode()
