"""Runs a `!` line."""

import asyncio
import os

from canvas.base.errors import CanvasError
from canvas.hub.children import Children, Family
from canvas.team.effects import RunShell

_MOST_OUTPUT = 32 << 20


async def run(children: Children, line: RunShell, environment: dict[str, str]) -> tuple[str, int]:
    """What it printed, and its exit status. Cancelling ends it with all that it started."""
    loop = asyncio.get_running_loop()
    family, output = Family(line.origin, line.message), bytearray()
    reading, writing = os.pipe()
    os.set_blocking(reading, False)

    def read() -> bool:
        try:
            data = os.read(reading, 1 << 16)
        except BlockingIOError:
            return False
        output.extend(data)
        if not data or len(output) > _MOST_OUTPUT:
            loop.remove_reader(reading)
            if data and not too_long.done():
                too_long.set_result(len(output))
        return bool(data) and not too_long.done()

    too_long: asyncio.Future[int] = loop.create_future()
    try:
        with os.fdopen(writing, "wb"):
            argv = [environment.get("SHELL") or "/bin/sh", "-c", line.text]
            process = await children.start(family, argv, environment, line.folder, writing)
        loop.add_reader(reading, read)
        # Its exit ends the line, even if something that it left running holds the pipe open.
        exited = asyncio.ensure_future(process.wait())
        await asyncio.wait([exited, too_long], return_when=asyncio.FIRST_COMPLETED)
        while read():
            pass
        if too_long.done():
            raise CanvasError(f"it was ended for printing more than {_MOST_OUTPUT >> 20} MB")
    except BaseException:
        await children.end(family)
        raise
    finally:
        loop.remove_reader(reading)
        os.close(reading)
    await children.forget_if_gone(family)
    return output.decode(errors="replace").rstrip("\n"), exited.result()
