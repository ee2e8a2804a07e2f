"""The hub's socket: MessagePack, each message behind its length in four bytes."""

from collections.abc import Iterator
from typing import Any, Generic, TypeVar

from msgspec import Struct, msgpack

from canvas.base.errors import CanvasError
from canvas.protocol.operations import AnyOperation, Result

VERSION = 1
"""Goes up with each change that an older hub would misread."""

LARGEST_MESSAGE = 64 << 20

T = TypeVar("T")


class Hello(Struct, frozen=True, tag=True):
    """The hub's first message. Its shape never changes, so that any two versions can part well."""

    version: int
    pid: int


class Call(Struct, frozen=True, tag=True):
    """An operation, and where its caller stands. The hub finds out for itself who that is."""

    id: int
    operation: AnyOperation
    folder: bytes = b""
    """The caller's current folder. A window that has opened a project leaves it empty."""
    at: str | None = None
    """The focused agent, or `--as`."""
    environment: dict[bytes, bytes] | None = None
    """With `Open` and `Spawn`: the caller's environment, for the project's agents."""
    marker: str | None = None
    """The caller's `CANVAS_AGENT`."""


class Answer(Struct, frozen=True, tag=True):
    id: int
    result: Result


_encode = msgpack.Encoder().encode


def pack(message: Struct) -> bytes:
    body = _encode(message)
    return len(body).to_bytes(4, "big") + body


class Unpacker(Generic[T]):
    """Cuts a stream into messages of the given union of types."""

    def __init__(self, types: Any, largest: int = LARGEST_MESSAGE) -> None:
        self._decode = msgpack.Decoder(types).decode
        self._largest = largest
        self._buffer = bytearray()

    def feed(self, data: bytes) -> Iterator[T]:
        """Raises CanvasError for a message that is too long, msgspec's DecodeError for junk."""
        buffer = self._buffer
        buffer += data
        while len(buffer) >= 4:
            end = 4 + int.from_bytes(buffer[:4], "big")
            if end > self._largest:
                raise CanvasError(f"a call to the hub is limited to {self._largest >> 20} MB")
            if len(buffer) < end:
                return
            body = buffer[4:end]
            del buffer[:end]
            yield self._decode(body)
