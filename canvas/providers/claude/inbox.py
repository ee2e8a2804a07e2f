"""Claude Code's inbox: the socket on which it takes messages from its other running copies."""

import asyncio
import json
import os
import re
import shlex
import socket
from collections.abc import Callable
from pathlib import Path
from typing import Any

from canvas.providers.claude.launch import read_object

WRAPPER = "cross-session-message"

_WRAPPER_TAG = re.compile(rf"<(?=[\s/]*{WRAPPER})", re.IGNORECASE)


def wrap(text: str, sender: str, number: int) -> str:
    """The form that the panel shows as one line.

    The inbox silently drops a sender's repeats and bursts. Canvas orders and limits messages
    itself and speaks for many senders, so each message has an address of its own.
    """
    name = re.sub(r"[^\w .-]", "_", sender)[:60] or "canvas"
    body = _WRAPPER_TAG.sub(r"<\\", text)
    return f'<{WRAPPER} from="{_address(number)}" from-name="{name}">\n{body}\n</{WRAPPER}>'


def number_of(prompt: str) -> int | None:
    """The number that `wrap` gave this prompt."""
    match = re.match(rf'<{WRAPPER} from="{_address("([0-9]+)")}"', prompt)
    return int(match[1]) if match else None


def _address(number: object) -> str:
    return f"canvas-{number}"


class Inbox:
    """Learns the socket's path from the SessionStart hook.

    That one hook cannot be an HTTP call. Its shell writes a line to a named pipe instead, which
    takes no other program and no time.
    """

    def __init__(self, scratch: Path, on_session: Callable[[dict[str, Any]], None]) -> None:
        self.path = ""
        self._on_session = on_session
        self._unread = b""
        pipe = scratch / "sessions"
        os.mkfifo(pipe, 0o600)
        # Open for writing too, so that it does not read as ended between two hooks.
        self._pipe = os.open(pipe, os.O_RDWR | os.O_NONBLOCK)
        asyncio.get_running_loop().add_reader(self._pipe, self._read)
        self.start_hook = (
            'IFS= read -r event; printf \'%s\\t%s\\n\' "$CLAUDE_CODE_MESSAGING_SOCKET" "$event"'
            f" >> {shlex.quote(str(pipe))}"
        )

    async def post(self, content: str, number: int) -> None:
        message = {"role": "user", "content": content}
        frame = {"type": "user", "from": _address(number), "message": message, "priority": "later"}
        loop = asyncio.get_running_loop()
        # A stream takes several turns of the loop to open, and other work would get in between.
        with socket.socket(socket.AF_UNIX) as link:
            link.setblocking(False)
            await loop.sock_connect(link, self.path)
            await loop.sock_sendall(link, json.dumps(frame).encode() + b"\n")

    async def round_trip(self) -> None:
        """Return once the CLI has had time to handle all that reached it before."""
        reader, writer = await asyncio.open_unix_connection(self.path)
        try:
            writer.write_eof()
            await reader.read()
        finally:
            writer.close()

    def close(self) -> None:
        asyncio.get_running_loop().remove_reader(self._pipe)
        os.close(self._pipe)

    def _read(self) -> None:
        *lines, self._unread = (self._unread + os.read(self._pipe, 1 << 16)).split(b"\n")
        for line in lines:
            self.path, _, event = os.fsdecode(line).partition("\t")
            self._on_session(read_object(event))
