"""Runs the real `canvas` command in a scratch home, with nothing of the caller's environment."""

import contextlib
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil

BIN = Path(sys.executable).parent


def until(probe, what="the condition", timeout=30):
    """Wait for `probe()` to be true, and return its value. `what` may be a function."""
    deadline = time.monotonic() + timeout
    while not (value := probe()):
        if time.monotonic() > deadline:
            raise TimeoutError(what() if callable(what) else what)
        time.sleep(0.02)
    return value


def gone(process):
    """Whether a process, or the one with that pid, has ended. It need not have been reaped."""
    with contextlib.suppress(psutil.NoSuchProcess):
        if isinstance(process, int):
            process = psutil.Process(process)
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


class Canvas:
    """One scratch HOME and CANVAS_HOME, with a project folder `shop`."""

    program = BIN / "canvas"

    def __init__(self, root):
        self.root = Path(root).resolve()
        self.home = self.root / "home"
        self.data = self.root / "canvas"
        self.home.mkdir()
        self.data.mkdir()
        self.env = {
            "PATH": f"{BIN}:/usr/bin:/bin",
            "HOME": str(self.home),
            "CANVAS_HOME": str(self.data),
            "SHELL": shutil.which("bash"),
            "TERM": "xterm-256color",
            "LANG": "C.UTF-8",
        }
        self.folder = self.project("shop")

    def project(self, name):
        folder = self.root / name
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def settings(self, text):
        (self.data / "settings.yaml").write_text(text)

    def own_provider(self, base, **entry):
        """Make `mine` the one provider in the settings, and return that name."""
        self.settings(json.dumps({"providers": {"mine": {"base": base, **entry}}}))
        return "mine"

    def run(self, *args, cwd=None, check=True, timeout=90):
        done = subprocess.run(
            [self.program, *map(str, args)],
            cwd=cwd or self.folder,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=timeout,
        )
        assert not check or done.returncode == 0, f"{args}: {done.stdout}{done.stderr}"
        return done

    def json(self, command, *args, **options):
        return json.loads(self.run(command, "--json", *args, **options).stdout)

    def agent(self, name, **options):
        return next(agent for agent in self.json("cast", **options) if agent["name"] == name)

    def hub(self):
        return psutil.Process(self.json("status")["pid"])

    def transcript(self, name):
        return [f"{x['heading']}: {x['text']}" for x in self.json("read", name)["transcript"]]

    def screen(self, name, **options):
        return self.run("read", name, "--screen", **options).stdout

    def wait_state(self, name, *states, timeout=60, **options):
        until(
            lambda: self.agent(name, **options)["state"] in states,
            lambda: (
                f"{self.agent(name, **options)} is not {states}\n"
                + self.run("read", name, "--screen", check=False, **options).stdout
            ),
            timeout,
        )

    def shells(self, *names, **options):
        for name in names:
            self.run("spawn", name, "--provider", "shell", **options)
        for name in names:
            self.wait_state(name, "idle", **options)

    def close(self):
        """Stop the hub, and end whatever is left below it."""
        status = self.run("status", "--json", cwd=self.root, check=False)
        if status.returncode:
            return
        hub = psutil.Process(json.loads(status.stdout)["pid"])
        family = [hub, *hub.children(recursive=True)]
        try:
            self.run("stop", cwd=self.root, check=False, timeout=20)
        finally:
            for process in family:
                with contextlib.suppress(psutil.Error):
                    process.kill()
