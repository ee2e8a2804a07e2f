"""Reaches the hub, starting it if need be. Imports little: every `canvas` command pays for it."""

import os
import socket
import sys

from canvas.base import folders
from canvas.base.errors import CanvasError
from canvas.base.marker import MARKER
from canvas.protocol.operations import AnyOperation, Open, Recall, Result, Spawn
from canvas.protocol.wire import VERSION, Answer, Call, Hello, Unpacker, pack


class NoHub(CanvasError):
    pass


def connect(start: bool = True) -> socket.socket:
    """A socket to the hub, which may still be loading: its `Hello` comes when it is ready."""
    link = socket.socket(socket.AF_UNIX)
    if link.connect_ex(folders.hub_socket()) == 0:
        return link
    link.close()
    if not start:
        raise NoHub("no hub is running")
    from canvas.protocol.starter import start_hub

    return start_hub()


def check(hello: Hello) -> None:
    if hello.version != VERSION:
        raise CanvasError(
            "the running hub belongs to another version of Canvas. Its agents are untouched. "
            f"When they can stop, run `kill {hello.pid}` and then `canvas`: "
            "they come back with their memory"
        )


def make_call(number: int, operation: AnyOperation, folder: str, at: str | None = None) -> Call:
    """A call from this process. Its environment goes along only where agents will need it."""
    environment = dict(os.environb) if isinstance(operation, Open | Spawn | Recall) else None
    return Call(number, operation, os.fsencode(folder), at, environment, os.environ.get(MARKER))


def call(operation: AnyOperation, at: str | None = None, start: bool = True) -> Result:
    """Run one operation from the current folder, and wait for its result."""
    try:
        request = pack(make_call(0, operation, os.getcwd(), at))
    except FileNotFoundError:
        raise CanvasError("the current folder no longer exists") from None
    except UnicodeEncodeError:
        raise CanvasError("the text is not valid UTF-8") from None
    unpacker: Unpacker[Hello | Answer] = Unpacker(Hello | Answer, sys.maxsize)
    with connect(start) as link:
        try:
            while data := link.recv(1 << 18):
                for message in unpacker.feed(data):
                    if isinstance(message, Answer):
                        return message.result
                    check(message)
                    link.sendall(request)
        except ConnectionError:
            pass
    raise CanvasError(f"the hub ended before it answered; see {folders.log_file()}")
