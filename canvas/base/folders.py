"""Where Canvas keeps its files. `CANVAS_HOME`, when set, holds them all."""

import os
import stat
import zlib

from canvas.base.errors import CanvasError
from canvas.base.system import user_folder

# A socket's whole path must fit in 104 bytes, and agents' sockets lie one folder further down.
_LONGEST_SOCKET_FOLDER = 70
# SQLite opens no file whose path, with its journal's ending, is over 512 bytes.
_LONGEST_DATA_FOLDER = 460


def _chosen() -> str | None:
    home = os.environ.get("CANVAS_HOME")
    return os.path.realpath(os.path.expanduser(home)) if home else None


def config_folder() -> str:
    """Holds `settings.yaml` and the person's `themes/`."""
    return _chosen() or os.path.join(user_folder("XDG_CONFIG_HOME", "~/.config"), "canvas")


def data_folder() -> str:
    """Holds the database, the log, long outputs and worktrees."""
    return _chosen() or os.path.join(user_folder("XDG_DATA_HOME", "~/.local/share"), "canvas")


def settings_file() -> str:
    return os.path.join(config_folder(), "settings.yaml")


def log_file() -> str:
    return os.path.join(data_folder(), "hub.log")


def hub_name() -> str:
    """Tells this hub from those with another `CANVAS_HOME`."""
    return f"{zlib.crc32(os.fsencode(data_folder())):08x}"


def socket_folder() -> str:
    """The data folder or, if its path is too long for a socket, a private one under /tmp."""
    folder = data_folder()
    length = len(os.fsencode(folder))
    if length <= _LONGEST_SOCKET_FOLDER:
        return folder
    if length > _LONGEST_DATA_FOLDER:
        raise CanvasError(
            f"the path of {folder} is over the limit of {_LONGEST_DATA_FOLDER} bytes;"
            " set CANVAS_HOME to a shorter one"
        )
    return private(f"/tmp/canvas-{os.getuid()}-{hub_name()}")


def hub_socket() -> str:
    return os.path.join(socket_folder(), "hub.sock")


def private(folder: str) -> str:
    """Make the folder if need be, and see that only this user can enter it."""
    try:
        os.makedirs(folder, mode=0o700, exist_ok=True)
        status = os.lstat(folder)
        if status.st_uid != os.getuid() or not stat.S_ISDIR(status.st_mode):
            raise CanvasError(f"{folder} is not a folder of your own; set CANVAS_HOME to one")
        if status.st_mode & 0o077:
            os.chmod(folder, 0o700)
    except OSError as error:
        raise CanvasError(f"cannot use the folder {folder}: {error.strerror}") from error
    return folder
