"""The calls that differ between Linux and macOS."""

import os
import socket
import struct
import sys
import termios
import zlib

from canvas.base.errors import CanvasError

_PR_SET_CHILD_SUBREAPER = 36
_SYS_PIDFD_OPEN = 434
_SOL_LOCAL, _LOCAL_PEERCRED, _LOCAL_PEERPID = 0, 1, 2
_XUCRED_SIZE = 76

FULL_PTY_READ = 4000 if sys.platform == "linux" else 1000
"""About the most that a PTY gives in one read: a program that writes more may be waiting."""


def user_folder(variable: str, usual: str) -> str:
    """One of the folders for programs' files: by the XDG rules, or macOS's own for all of them."""
    if os.path.isabs(chosen := os.environ.get(variable, "")):
        return chosen
    return os.path.expanduser(usual if sys.platform == "linux" else "~/Library/Application Support")


def peer_pid(sock: socket.socket) -> int:
    """The process at the other end of a Unix socket. Another user's is refused."""
    try:
        if sys.platform == "linux":
            credentials = sock.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
            pid, user, _group = struct.unpack("iII", credentials)
        else:
            credentials = sock.getsockopt(_SOL_LOCAL, _LOCAL_PEERCRED, _XUCRED_SIZE)
            _version, user = struct.unpack_from("II", credentials)
            pid = sock.getsockopt(_SOL_LOCAL, _LOCAL_PEERPID)
    except OSError as error:
        raise CanvasError(f"cannot tell who is calling: {error.strerror}") from error
    if user != os.geteuid():
        raise CanvasError("this hub belongs to another user")
    return int(pid)


def adopt_orphans() -> None:
    """Become the parent of descendants whose own parent ends. macOS has no such call."""
    if sys.platform == "linux":
        import ctypes

        arguments = map(ctypes.c_ulong, (1, 0, 0, 0))
        if ctypes.CDLL(None, use_errno=True).prctl(_PR_SET_CHILD_SUBREAPER, *arguments):
            raise CanvasError(f"cannot adopt orphans: {os.strerror(ctypes.get_errno())}")


def watch_exit(pid: int) -> int:
    """A descriptor that becomes readable when the child has ended."""
    if sys.platform == "linux":
        return _pidfd_open(pid)
    else:  # noqa: RET505  (mypy checks only the branch of its platform)
        import select
        from contextlib import closing

        with closing(select.kqueue()) as queue:
            event = select.kevent(pid, select.KQ_FILTER_PROC, fflags=select.KQ_NOTE_EXIT)
            try:
                queue.control([event], 0)
            except ProcessLookupError:
                ended, other_end = os.pipe()
                os.close(other_end)
                return ended
            return os.dup(queue.fileno())


def _pidfd_open(pid: int) -> int:
    """Linux's call of that name. Pythons built for old systems, such as conda's, leave it out."""
    import ctypes

    arguments = map(ctypes.c_long, (_SYS_PIDFD_OPEN, pid, 0))
    descriptor: int = ctypes.CDLL(None, use_errno=True).syscall(*arguments)
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return descriptor


def may_have_dead_orphans() -> bool:
    """False if no adopted process can be waiting to be reaped. It reaps nothing."""
    if sys.platform == "linux":
        try:
            return os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None
        except ChildProcessError:
            return False
    else:
        return False


def line_limit(terminal: int) -> int | None:
    """The most bytes that the kernel keeps of a typed line, or None if the program reads keys."""
    try:
        if not termios.tcgetattr(terminal)[3] & termios.ICANON:
            return None
    except (termios.error, ValueError):  # the program has ended
        return None
    return 4095 if sys.platform == "linux" else 1023


def birth_stamp(pid: int) -> float:
    """A number that differs for a later process with this pid. Raises OSError or psutil.Error."""
    if sys.platform == "linux":
        # A time of day would move whenever the clock is set; ticks since this boot do not.
        with open(f"/proc/{pid}/stat", "rb") as status:
            ticks = int(status.read().rpartition(b")")[2].split()[19])
        with open("/proc/sys/kernel/random/boot_id", "rb") as boot:
            return float(zlib.crc32(boot.read()) + ticks)
    else:
        import psutil

        return psutil.Process(pid).create_time()
