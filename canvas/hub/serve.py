"""The hub process, from its first connection to its last."""

import asyncio
import gc
import logging
import os
import shutil
import signal
import socket
import sys
from contextlib import suppress
from logging.handlers import RotatingFileHandler

from canvas.base import folders, system
from canvas.hub.connection import Connection
from canvas.hub.doors import as_result
from canvas.hub.hub import Hub
from canvas.hub.session import scratch_root
from canvas.protocol.wire import VERSION, Answer, Hello, pack
from canvas.store.database import open_database

log = logging.getLogger(__name__)

_LOG_BYTES = 1 << 20
_SWITCH_SECONDS = 0.0005
"""How long the rules' thread may keep a keystroke waiting."""
_FAREWELL_SECONDS = 0.02
"""For the last answers to be written before the process ends."""


async def serve(listener: socket.socket) -> None:
    loop = asyncio.get_running_loop()
    try:
        hub = Hub(open_database(os.path.join(folders.data_folder(), "canvas.db")))
        await hub.recover()
    except Exception as error:
        log.error("the hub cannot start: %s", error)
        _turn_away(listener, Answer(0, as_result(error)))
        return
    shutil.rmtree(scratch_root(), ignore_errors=True)
    system.adopt_orphans()
    loop.add_signal_handler(signal.SIGCHLD, hub.children.reap)
    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, hub.doors.stop_wanted.set)
    gc.freeze()
    gc.enable()
    server = await loop.create_unix_server(lambda: Connection(hub), sock=listener, backlog=512)
    log.info("started as %d", os.getpid())
    await hub.doors.stop_wanted.wait()
    server.close()
    await hub.stop()
    if (sockets := folders.socket_folder()) != folders.data_folder():
        shutil.rmtree(sockets, ignore_errors=True)
    hub.doors.stopped.set()
    await asyncio.sleep(_FAREWELL_SECONDS)
    log.info("stopped")


def _turn_away(listener: socket.socket, answer: Answer) -> None:
    """Tell those who are waiting why there will be no hub."""
    listener.settimeout(0.2)
    with suppress(OSError):
        while True:
            with listener.accept()[0] as link, suppress(OSError):
                link.settimeout(5)
                link.sendall(pack(Hello(VERSION, os.getpid())))
                link.recv(1 << 20)
                link.sendall(pack(answer))
                link.shutdown(socket.SHUT_WR)
                while link.recv(1 << 20):
                    pass


def main(listener: int, lock: int) -> None:
    for descriptor in (listener, lock):
        os.set_inheritable(descriptor, False)
    # The database and the log are made private here; agents keep the person's own umask.
    for name in ("canvas.db", "hub.log"):
        with suppress(OSError):
            os.close(os.open(os.path.join(folders.data_folder(), name), os.O_CREAT, 0o600))
    handler = RotatingFileHandler(folders.log_file(), "a", _LOG_BYTES, 1, "utf-8", delay=True)
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", handlers=[handler])
    logging.getLogger("canvas").setLevel(logging.INFO)
    logging.raiseExceptions = False
    signal.signal(signal.SIGHUP, lambda *_: None)
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        asyncio.new_event_loop().run_until_complete(serve(socket.socket(fileno=listener)))
    except BaseException:
        log.exception("the hub crashed")
        raise
    os._exit(0)  # Threads and the endpoint have nothing to finish that the next hub would miss.
