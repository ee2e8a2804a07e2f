"""The outer terminal: a PTY that answers queries and keeps what it is sent, but draws nothing."""

import os
import re
import select
import time

from ptyprocess import PtyProcess

COLUMNS, ROWS = 200, 50
PATIENCE = 60

_QUERY = re.compile(
    rb"\x1b(?:\[(?:[>=]?0?c|[56]n|1[468]t|>0?q|\?u|\?\d+\$p)|\](?:1[01]|4;\d+);\?(?:\x07|\x1b\\))"
)
_LONGEST_QUERY = 16
_PIECE = 1024
_REPLIES = {
    **dict.fromkeys([b"[c", b"[0c"], b"[?62;22c"),
    **dict.fromkeys([b"[>c", b"[>0c"], b"[>1;10;0c"),
    **dict.fromkeys([b"[>q", b"[>0q"], b"P>|bench\x1b\\"),
    b"[5n": b"[0n",
    b"[6n": b"[1;1R",
    b"[14t": b"[4;%d;%dt" % (ROWS * 16, COLUMNS * 8),
    b"[16t": b"[6;16;8t",
    b"[18t": b"[8;%d;%dt" % (ROWS, COLUMNS),
    b"[?2026$p": b"[?2026;2$y",
}


def _reply(query):
    """That of a plain xterm which also has synchronised output."""
    if known := _REPLIES.get(query[1:]):
        return b"\x1b" + known
    if query.endswith(b"$p"):
        return query[:-2] + b";0$y"
    if query.startswith(b"\x1b]"):
        shade = b"ffff" if query.startswith(b"\x1b]10") else b"0000"
        return query.partition(b"?")[0] + b"rgb:" + b"/".join([shade] * 3) + b"\x1b\\"
    return b""


class Outer:
    """Runs a command in a scratch place, which ends it."""

    def __init__(self, place, argv):
        self.place = place
        self.output = bytearray()
        self._answered = 0
        self.started = self.last_read = time.perf_counter()
        self.process = PtyProcess.spawn(
            list(map(str, argv)), place.folder, place.env, dimensions=(ROWS, COLUMNS)
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.fileobj.close()
        self.process.closed = True

    def send(self, data):
        data = data.encode() if isinstance(data, str) else data
        for start in range(0, len(data), _PIECE):
            while start and not select.select([], [self.process.fd], [], 0)[1]:
                self.read(0.001)  # It may be waiting for us to read.
            os.write(self.process.fd, data[start : start + _PIECE])

    def read(self, timeout):
        if not select.select([self.process.fd], [], [], max(0, timeout))[0]:
            return
        start = max(self._answered, len(self.output) - _LONGEST_QUERY)
        try:
            self.output += os.read(self.process.fd, 1 << 16)
        except OSError:
            raise RuntimeError(f"{self.process.argv[0]} ended: {self.tail()}") from None
        self.last_read = time.perf_counter()
        for match in _QUERY.finditer(self.output[start:]):
            self.send(_reply(bytes(match[0])))
            self._answered = start + match.end()

    def tail(self):
        return repr(self.output[-2000:].decode(errors="replace"))

    def drain(self, seconds):
        deadline = time.perf_counter() + seconds
        while (left := deadline - time.perf_counter()) > 0:
            self.read(left)

    def until(self, probe, what):
        """Keep reading until `probe()` is true, and return its value."""
        deadline = time.perf_counter() + PATIENCE
        while not (value := probe()):
            if time.perf_counter() > deadline:
                raise TimeoutError(f"waited in vain for {what}: {self.tail()}")
            self.read(0.05)
        return value

    def wait_for(self, glyphs, since=0):
        """Read until each glyph has come, at or after that offset of the output."""
        missing = [glyph.encode() for glyph in glyphs]

        def all_came():
            nonlocal missing, since
            missing = [glyph for glyph in missing if self.output.find(glyph, since) < 0]
            since = max(since, len(self.output) - 3)
            return not missing

        self.until(all_came, glyphs)
