"""Cuts what the outer terminal sends into keys, pastes, mouse and focus events, and replies."""

import re
from dataclasses import dataclass
from functools import lru_cache

from canvas.terminal.keystroke import UNKNOWN, decode

PASTE_START, PASTE_END = b"\x1b[200~", b"\x1b[201~"
LARGEST_PASTE = 16 << 20
LONGEST_SEQUENCE = 4096


@dataclass(frozen=True, slots=True)
class Key:
    raw: bytes
    name: str
    character: str | None
    """What it types, if it is text."""


@dataclass(frozen=True, slots=True)
class Paste:
    data: bytes
    too_long: bool = False
    """It was over `LARGEST_PASTE`, so `data` is empty: half of a paste can do harm."""


@dataclass(frozen=True, slots=True)
class Mouse:
    code: int
    """xterm's: the button, plus 4 for Shift, 8 Alt, 16 Ctrl, 32 motion and 64 the wheel."""
    x: int
    y: int
    release: bool


@dataclass(frozen=True, slots=True)
class Focus:
    gained: bool


@dataclass(frozen=True, slots=True)
class Reply:
    """The terminal's answer to a query, or anything else that nobody typed."""

    raw: bytes


Input = Key | Paste | Mouse | Focus | Reply

_CHARACTER = rb"(?:[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})[\x80-\xbf]|[^\x1b]"
_PART_CHARACTER = rb"[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]?|[\xf0-\xf4][\x80-\xbf]{0,2}"
# OSC, DCS and APC open like Alt+], Alt+Shift+P and Alt+_. The next byte tells them apart.
_STRING = rb"\x1b(?:\][0-9]|P[0-9>!]|_G)[^\x00-\x1f]*+"

WHOLE = re.compile(
    rb"\x1b\[M[ -\xff]{3}|\x1b\[\[[A-E]|\x1b\[[0-?]*+[ -/]*+[@-~]"
    rb"|\x1bO[0-9;]*+[A-FHMP-SXj-y]"
    rb"|\x1b\x1b[\[O][A-D]"  # Alt and an arrow, where Alt sends Esc first
    rb"|%b(?:\x07|\x1b\\)|\x1b?(?:%b)|\x1b" % (_STRING, _CHARACTER)
)
"""One key or sequence. It matches at any byte."""
_PARTIAL = re.compile(
    rb"\x1b\[M[ -\xff]{0,2}|\x1b\[\[|\x1b\[[0-?]*+[ -/]*+|\x1bO[0-9;]*+|\x1b\x1b[\[O]|\x1b[\]P_]"
    rb"|%b\x1b?|\x1b?(?:%b)" % (_STRING, _PART_CHARACTER)
)
_SGR_MOUSE = re.compile(rb"\x1b\[<(\d{1,5});(\d{1,5});(\d{1,5})([Mm])")
# Of the CSI sequences, keys have only digits before one of these. `CSI R` is F3.
_KEY_CSI = re.compile(
    rb"\x1b\[(?:\[[A-E]|(?:1;\d\d?)?R|(?![\d:]*;\d*:3)(?:\d[\d:;]{0,60})?[A-FHPQSZa-d~u^])"
)
_CUT_REPLY = re.compile(rb"\x1b(?:\[[0-?]{2}|\[[<>?]|\]\d+;|P[01][$+]r|P[>!]\||_Gi=)")


@lru_cache(maxsize=1024)
def _key(raw: bytes) -> Key:
    stroke = decode(raw)
    return Key(raw, UNKNOWN if stroke.key == UNKNOWN else stroke.name, stroke.text)


def _event(raw: bytes) -> Input:
    if len(raw) < 3 or raw[0] != 0x1B or raw[1] not in b"[]P_":
        return _key(raw)
    if match := _SGR_MOUSE.fullmatch(raw):
        code, x, y = map(int, match.groups()[:3])
        return Mouse(code, max(x - 1, 0), max(y - 1, 0), match[4] == b"m")
    if raw.startswith(b"\x1b[M") and len(raw) == 6:
        # A terminal without SGR reports. It does not say which button was released.
        code = raw[3] - 32
        release = code & 0b11100011 == 3
        return Mouse(
            code - 3 if release else code, max(raw[4] - 33, 0), max(raw[5] - 33, 0), release
        )
    if raw in (b"\x1b[I", b"\x1b[O"):
        return Focus(raw == b"\x1b[I")
    return _key(raw) if raw != PASTE_END and _KEY_CSI.fullmatch(raw) else Reply(raw)


class InputParser:
    """An Esc that ends a read is a key at once: terminals write each sequence whole."""

    def __init__(self) -> None:
        self._held = b""
        self._paste: bytearray | None = None
        self._too_long = False

    @property
    def pending(self) -> bool:
        """Whether part of a sequence waits. If no more comes soon, call `flush`."""
        return bool(self._held) and self._paste is None

    def feed(self, data: bytes) -> list[Input]:
        data, self._held = self._held + data, b""
        events: list[Input] = []
        position = 0
        while position < len(data):
            if self._paste is not None:
                position = self._read_paste(self._paste, data, position, events)
            elif _PARTIAL.fullmatch(data, position):
                self._hold(data[position:])
                break
            else:
                match = WHOLE.match(data, position)
                assert match
                position = match.end()
                if match[0] == PASTE_START:
                    self._paste, self._too_long = bytearray(), False
                else:
                    events.append(_event(match[0]))
        return events

    def flush(self) -> list[Input]:
        """Take what waits as all there is. A paste is never cut: its rest would be typed."""
        if not self.pending:
            return []
        held, self._held = self._held, b""
        if _CUT_REPLY.match(held):
            return [Reply(held)]
        if held.startswith((b"\x1b[", b"\x1bO")):
            return [_key(held[:2]), *map(_key, WHOLE.findall(held, 2))]
        return [_key(raw) for raw in WHOLE.findall(held)]

    def _hold(self, part: bytes) -> None:
        """Past the limit the middle is dropped, and the sequence goes on to its end."""
        self._held = part if len(part) <= LONGEST_SEQUENCE else part[:64] + part[-64:]

    def _read_paste(self, paste: bytearray, data: bytes, start: int, events: list[Input]) -> int:
        end = data.find(PASTE_END, start)
        # The last few bytes may be the start of the end marker.
        stop = end if end >= 0 else max(start, len(data) - len(PASTE_END) + 1)
        self._too_long |= len(paste) + stop - start > LARGEST_PASTE
        if self._too_long:
            paste.clear()
        else:
            paste += data[start:stop]
        if end < 0:
            self._held = data[stop:]
            return len(data)
        events.append(Paste(bytes(paste), self._too_long))
        self._paste = None
        return end + len(PASTE_END)
