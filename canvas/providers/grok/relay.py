"""Stands between Grok's terminal interface and its leader, and shows a reader what passes.

A frame is a 4-byte length and a JSON object. Those of type `acp` hold a JSON-RPC message.
"""

import asyncio
import contextlib
import json
from collections.abc import Awaitable, Callable
from pathlib import Path

from canvas.providers.grok.turns import Message

Reader = Callable[[Message], Awaitable[Message | None]]
"""Returns what to pass on: the message, a new one in its place, or None."""


class Relay:
    def __init__(self, leader: Path, from_tui: Reader, from_leader: Reader) -> None:
        self._socket = leader
        self._from_tui = from_tui
        self._from_leader = from_leader
        self._leader: asyncio.StreamWriter | None = None

    def send(self, **message: object) -> bool:
        """Speak to the leader as the terminal interface. False if that is not connected."""
        if self._leader is None or self._leader.is_closing():
            return False
        self._leader.write(_framed({"jsonrpc": "2.0", **message}))
        return True

    async def serve(self, tui_in: asyncio.StreamReader, tui_out: asyncio.StreamWriter) -> None:
        with contextlib.closing(tui_out), contextlib.suppress(OSError):
            leader_in, leader_out = await asyncio.open_unix_connection(self._socket)

            async def from_tui(message: Message) -> Message | None:
                # Grok also connects just to see whether a leader is there.
                self._leader = leader_out
                return await self._from_tui(message)

            await asyncio.gather(
                _pump(tui_in, leader_out, from_tui), _pump(leader_in, tui_out, self._from_leader)
            )


async def _pump(source: asyncio.StreamReader, sink: asyncio.StreamWriter, read: Reader) -> None:
    with contextlib.closing(sink), contextlib.suppress(asyncio.IncompleteReadError, OSError):
        while True:
            length = await source.readexactly(4)
            body = await source.readexactly(int.from_bytes(length))
            frame = json.loads(body)
            message = json.loads(frame["payload"]) if frame["type"] == "acp" else None
            passed = message and await read(message)
            if passed is message:
                sink.write(length + body)
            elif passed:
                sink.write(_framed(passed))
            await sink.drain()


def _framed(message: Message) -> bytes:
    body = json.dumps({"type": "acp", "payload": json.dumps(message)}).encode()
    return len(body).to_bytes(4) + body
