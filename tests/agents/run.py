"""Runs the tests that need the real agent CLIs: `python -m tests.agents.run [pytest arguments]`.

They get an emptied environment. Where Linux namespaces can be had, loopback is also their only
network, and they have a process space of their own, so that nothing outlives them.
"""

import shutil
import subprocess
import sys
import tempfile

from tests.agents.install import BIN, FOLDER, install

ISOLATED = "CANVAS_TEST_AGENTS"
SYSTEM_PATH = "/usr/bin:/bin:/usr/sbin:/sbin"


def namespaces():
    """The command that runs another in namespaces of its own, or [] if there are none."""
    if unshare := shutil.which("unshare"):
        command = [unshare, "--net", "--mount", "--pid", "--fork", "--mount-proc", "--kill-child"]
        for attempt in (command, [*command, "--map-root-user"]):
            if subprocess.run([*attempt, "true"], capture_output=True).returncode == 0:
                return [*attempt, sys.executable, "-m", "tests.agents.namespace"]
    print("No namespaces here: the agent CLIs get dummy keys, but could reach the network.")
    return []


def main(arguments):
    install()
    # Not the platform's own folder for these: on macOS it is too long to hold a socket.
    with tempfile.TemporaryDirectory(prefix="cv", dir="/tmp", ignore_cleanup_errors=True) as home:
        environment = {
            ISOLATED: "1",
            "PATH": f"{BIN}:{SYSTEM_PATH}",
            "HOME": home,
            "LANG": "C.UTF-8",
            "TERM": "xterm-256color",
        }
        pytest = [sys.executable, "-m", "pytest", "-m", "agents", f"--basetemp={home}/t"]
        pytest += ["-o", "testpaths=tests/agents", "-p", "no:cacheprovider", *arguments]
        return subprocess.call([*namespaces(), *pytest], cwd=FOLDER.parent, env=environment)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
