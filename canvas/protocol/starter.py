"""Starts the hub. However many commands try at once, one hub results."""

import fcntl
import os
import socket
import sys
import time

from canvas.base import folders
from canvas.base.errors import CanvasError

_PATIENCE = 20.0
"""Seconds to wait for a hub that holds the lock but is not listening: it is starting or ending."""

_INHERITED = ("CANVAS_HOME", "HOME", "PATH", "LANG", "LC_ALL", "LC_CTYPE", "TMPDIR", "PYTHONPATH")


def start_hub() -> socket.socket:
    """Connect to a new hub, or to the one that another command started first.

    Whoever gets the lock binds the socket and hands both to the hub, so callers can connect
    while it loads, and the lock lasts exactly as long as the hub does.
    """
    path = folders.hub_socket()
    with open(os.path.join(folders.private(folders.data_folder()), "hub.lock"), "ab") as lock:
        deadline = time.monotonic() + _PATIENCE
        started = False
        while time.monotonic() < deadline:
            link = socket.socket(socket.AF_UNIX)
            if link.connect_ex(path) == 0:
                return link
            link.close()
            if started:
                break
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                time.sleep(0.005)
            else:
                _launch(path, lock.fileno())
                started = True
    raise CanvasError(f"the hub does not answer at {path}; see {folders.log_file()}")


def _launch(path: str, lock: int) -> None:
    import subprocess

    # The hub keeps none of the caller's keys; agents get theirs with each `Open` and `Spawn`.
    environment = {
        name: value
        for name, value in os.environ.items()
        if name in _INHERITED or name.startswith("XDG_")
    }
    if environment.get("CANVAS_HOME"):
        environment["CANVAS_HOME"] = folders.data_folder()
    folders.socket_folder()  # The last hub may have removed it since.
    if os.path.lexists(path):
        os.unlink(path)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(path)
        os.chmod(path, 0o600)
        listener.listen(512)
        # -P and "/": a project's own `canvas`, `widgets` or `themes` must never be imported.
        hub = subprocess.Popen(
            [sys.executable, "-P", "-m", "canvas.hub", str(listener.fileno()), str(lock)],
            cwd="/",
            env=environment,
            pass_fds=(listener.fileno(), lock),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        hub.returncode = 0  # It outlives this process: there is nothing to wait for or warn about.
