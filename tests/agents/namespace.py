"""The first process of the tests' namespaces: it prepares them, and runs its arguments there."""

import fcntl
import os
import pwd
import socket
import struct
import subprocess
import sys
from pathlib import Path

from tests.agents.install import BIN

SIOCSIFFLAGS = 0x8914
IFF_UP = 1


def bring_up_loopback():
    with socket.socket() as handle:
        fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sh22x", b"lo", IFF_UP))


def hide_personal_folders():
    """Cover the places of other programs' settings and sockets, unless the tests live there."""
    needed = [BIN, BIN / "node", Path(sys.prefix), Path(sys.executable)]
    needed += [path.resolve() for path in needed]
    for folder in ("/tmp", "/home", pwd.getpwuid(0).pw_dir):
        if os.path.isdir(folder) and not any(path.is_relative_to(folder) for path in needed):
            subprocess.run(["mount", "-t", "tmpfs", "tmpfs", folder], check=True)
    os.makedirs(os.environ["HOME"], exist_ok=True)


def main(command):
    bring_up_loopback()
    hide_personal_folders()
    child = os.posix_spawn(command[0], command, os.environ)
    while True:  # orphans come to this process, and would linger as zombies
        pid, status = os.wait()
        if pid == child:
            return os.waitstatus_to_exitcode(status)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
