"""Runs Grok with a leader that refuses Canvas's prompts: they name a conversation that it lacks."""

import asyncio
import os
import sys
import uuid
from pathlib import Path

from canvas.providers.grok.relay import Relay


async def misdirected(message):
    if not str(message.get("id")).startswith("canvas:"):
        return message
    return message | {"params": message["params"] | {"sessionId": str(uuid.uuid4())}}


async def unchanged(message):
    return message


async def serve(arguments):
    at = arguments.index("--leader-socket") + 1
    outer = Path(arguments[at])
    inner = outer.with_name("inner.sock")
    leader = await asyncio.create_subprocess_exec(
        "grok", *arguments[:at], inner, *arguments[at + 1 :]
    )
    while not inner.exists():
        await asyncio.sleep(0.02)
    async with await asyncio.start_unix_server(Relay(inner, misdirected, unchanged).serve, outer):
        await leader.wait()


if __name__ == "__main__":
    if sys.argv[1:3] == ["agent", "leader"] and "--help" not in sys.argv:
        asyncio.run(serve(sys.argv[1:]))
    else:
        os.execvp("grok", ["grok", *sys.argv[1:]])
