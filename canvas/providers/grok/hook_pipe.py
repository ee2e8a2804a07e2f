"""Carries hooks through the temporary folder, the one place that every sandbox profile allows.

Some profiles give a hook no network, and no sight of Canvas's own folders.
"""

import asyncio
import contextlib
import json
import os
import shlex
import shutil
import tempfile
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import BinaryIO, Literal

from canvas.providers.grok.turns import Message

# It stores the event, names it in the queue, and prints the one line that comes back.
_SCRIPT = """\
cd "$(dirname "$0")" || exit 0
trap 'rm -f $$.event $$.answer' EXIT
cat > $$.event && rm -f $$.answer && mkfifo $$.answer && exec 3<> $$.answer || exit 0
echo $$ > queue
head -n 1 <&3
"""


class HookPipe:
    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="canvas-grok-", dir="/tmp"))
        self._handle = os.open(self.folder, os.O_RDONLY)
        os.mkfifo(self.folder / "queue")
        (self.folder / "hook.sh").write_text(_SCRIPT)
        self.command = shlex.join(["/bin/sh", str(self.folder / "hook.sh")])

    async def serve(self, answer: Callable[[Message], Awaitable[Message]]) -> None:
        loop, queue = asyncio.get_running_loop(), asyncio.StreamReader()
        # Open for writing too, the queue does not end with the first hook.
        transport, _ = await loop.connect_read_pipe(
            lambda: asyncio.StreamReaderProtocol(queue), self._open("queue", "r+b")
        )
        with contextlib.closing(transport):
            async for line in queue:
                # Grok may have given up on the hook meanwhile.
                with contextlib.suppress(OSError, ValueError):
                    with self._open(f"{int(line)}.event", "rb") as event:
                        reply = await answer(json.load(event))
                    pipe = self._open(f"{int(line)}.answer", "wb")
                    writer, _ = await loop.connect_write_pipe(asyncio.Protocol, pipe)
                    writer.write(json.dumps(reply).encode() + b"\n")
                    writer.close()

    def close(self) -> None:
        os.close(self._handle)
        shutil.rmtree(self.folder, ignore_errors=True)

    def _open(self, name: str, mode: Literal["rb", "wb", "r+b"]) -> BinaryIO:
        """Sandboxed commands can write here too, so follow no link and change no file."""

        def opener(path: str, flags: int) -> int:
            flags = flags & os.O_ACCMODE | os.O_NOFOLLOW | os.O_NONBLOCK
            return os.open(path, flags, dir_fd=self._handle)

        return open(name, mode, buffering=0, opener=opener)
