"""Starting a program on a new PTY from a process that has threads and signal handlers."""

import contextlib
import os
import resource
import shutil
import signal
import termios
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from ptyprocess import PtyProcess

from canvas.base.errors import CanvasError

_IUTF8 = 0x4000
"""Makes Backspace erase a whole character. The same on Linux and macOS, but not in `termios`."""
_SPARE_DESCRIPTORS = 1024
_SIGNALS = signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP}


def spawn(
    argv: Sequence[str], environment: Mapping[str, str], folder: Path | str, size: tuple[int, int]
) -> tuple[int, int]:
    """Start the program. Returns its pid, and the PTY's descriptor, which never blocks."""
    if not os.path.isdir(folder):
        raise CanvasError(f"Cannot start in {folder}: there is no such folder.")
    if not argv:
        raise CanvasError("There is no program to start.")
    name = os.path.join(folder, argv[0]) if "/" in argv[0] else argv[0]
    program = shutil.which(name, path=environment.get("PATH", os.defpath))
    if program is None:
        raise CanvasError(f"Cannot start {argv[0]}: there is no such program, or it may not run.")
    program, limits = os.path.abspath(program), resource.getrlimit(resource.RLIMIT_NOFILE)

    def become_program() -> None:
        # All that can fail is done here, where ptyprocess reports errors to the parent.
        # From its own chdir and exec, some would go on to run the parent's code in the child.
        os.chdir(folder)
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
        settings = termios.tcgetattr(0)
        settings[0] |= _IUTF8
        termios.tcsetattr(0, termios.TCSANOW, settings)
        for number in _SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
        os.execve(program, list(argv), environment)

    forked: list[tuple[int, int]] = []

    class Process(PtyProcess):  # type: ignore[misc]
        """Owns nothing: the original sleeps and kills when it closes, even in its destructor."""

        closed = True

        def __init__(self, pid: int, fd: int) -> None:
            self.fd = fd
            forked.append((pid, fd))

    try:
        with _ready_to_fork(limits):
            Process.spawn([program], preexec_fn=become_program, dimensions=size[::-1])
    except Exception as error:
        for pid, descriptor in forked:
            os.close(descriptor)
            with contextlib.suppress(ChildProcessError):
                os.waitpid(pid, 0)
        raise CanvasError(f"Cannot start {argv[0]}: {error}") from error
    pid, descriptor = forked[0]
    os.set_inheritable(descriptor, False)
    os.set_blocking(descriptor, False)
    return pid, descriptor


@contextlib.contextmanager
def _ready_to_fork(limits: tuple[int, int]) -> Iterator[None]:
    # The child closes each descriptor up to the limit, one by one on some systems.
    needed = max(map(int, os.listdir("/dev/fd"))) + _SPARE_DESCRIPTORS
    if not 0 < limits[0] < needed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (needed, limits[1]))
    # A signal must not reach the parent's handlers in the child.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, _SIGNALS)
    try:
        with warnings.catch_warnings():
            # The child takes no lock that another thread could hold.
            warnings.filterwarnings("ignore", ".*multi-threaded", DeprecationWarning)
            yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
