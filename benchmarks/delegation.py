"""Real Claude Code against the scripted model: under Canvas, under hcom, and by itself.

`isolated` runs this module again, with no environment and with loopback as its only network.
"""

import contextlib
import dataclasses
import itertools
import json
import os
import re
import socket
import subprocess
import sys
import time

from benchmarks import multiplexers, peers
from benchmarks.outer import Outer
from benchmarks.scratch import running, scratch
from benchmarks.tools import Tools
from canvas.providers.agent_cli import TOKEN
from canvas.providers.claude.inbox import wrap
from tests.agents import clis, install, run
from tests.agents.model import Model, call, say

DIRECT = "a direct write"
THINKING = {"one": 0, "two": 2, "three": 4}
"""The seconds that each worker's model takes over its job."""
MESSAGES = 24
QUIET_SECONDS = 2
"""For a CLI to finish starting, and for any further request to show."""


def isolated(measure):
    with contextlib.redirect_stdout(sys.stderr):
        argv = [*run.namespaces(), sys.executable, "-m", __name__, measure]
    path = [install.BIN, peers.hcom().parent, peers.multiplexer("tmux").parent, run.SYSTEM_PATH]
    with scratch() as place:
        environment = {"PATH": ":".join(map(str, path)), "HOME": str(place.home), "LANG": "C.UTF-8"}
        return json.loads(subprocess.check_output(argv, cwd=peers.FOLDER.parent, env=environment))


@contextlib.contextmanager
def _with_claude():
    with contextlib.closing(Model().start()) as model, scratch() as place:
        place.env["PATH"] = f"{os.environ['PATH']}:{place.env['PATH']}"
        cli = clis.configured("claude", place, model)
        yield place, model, cli


def _request(outer, model, *texts):
    """The first request to the model that holds all these."""

    def found():
        return next((r for r in model.requests if all(text in r.text for text in texts)), None)

    return outer.until(found, f"a request with {texts}")


def _prompt(outer, text):
    outer.wait_for(["❯"])
    outer.drain(QUIET_SECONDS)
    outer.send(text)
    outer.drain(0.5)  # An Enter right behind the text would count as part of a paste.
    outer.send("\r")


def _canvas_lead(place):
    return Outer(place, multiplexers.team(place, [{"name": "lead", "provider": "claude"}]))


def _lead_a_team(outer, model):
    _prompt(outer, "ship the release")
    last = _request(outer, model, *(f"finding {name}" for name in THINKING))
    outer.drain(QUIET_SECONDS)
    own = [request for request in model.requests if "ship the release" in request.text]
    overhead = last.time - own[0].time - max(THINKING.values())
    return {"time": [overhead * 1000], "requests": [len(own)]}


def _team_in_canvas():
    with _with_claude() as (place, model, _), _canvas_lead(place) as outer:
        agents = [{"name": name, "task": f"job {name}"} for name in THINKING]
        model.script("ship the release", call("canvas.bring_in", agents=agents), say("Sent."))
        for name, seconds in THINKING.items():
            model.script(f"job {name}", say(f"finding {name}", wait=seconds))
            model.script(f"finding {name}", say("Noted."))
        return _lead_a_team(outer, model)


def _team_in_hcom():
    """Its fastest style: launch three, and send their jobs without waiting until they are ready."""

    def send_jobs(request):
        names = re.search(r"Names: (.*)", request.results[0])[1].split()
        sends = [f"hcom send @{n} -- job {job}" for n, job in zip(names, THINKING, strict=True)]
        return call("shell", command=" && ".join(sends))

    def read_mail(request):
        for name, seconds in THINKING.items():
            if mail := re.search(rf"(\w+) → \w+: job {name}", request.input):
                answer = call("shell", command=f"hcom send @{mail[1]} -- finding {name}")
                return dataclasses.replace(answer, wait=seconds)
        return say("Noted.")

    with _with_claude() as (place, model, cli):
        permissions = {"defaultMode": "default", "allow": ["Bash(hcom *)"]}
        cli.write(".claude/settings.json", {"permissions": permissions})
        launch = call("shell", command="hcom 3 claude --terminal tmux")
        model.script("ship the release", launch, send_jobs, say("Sent."))
        model.script("<hcom>", read_mail)
        with Outer(place, multiplexers.tmux(place, [["hcom", "claude"]])) as outer:
            return _lead_a_team(outer, model)


def team():
    return {"Canvas": _team_in_canvas(), "hcom": _team_in_hcom()}


def _process_of(name):
    return next(p for p in running() if f"You are {name}." in " ".join(p.cmdline()))


def _tools_of(process):
    url = re.search(r"(http://[\d.:]+)/mcp", " ".join(process.cmdline()))[1]
    return Tools(url, process.environ()[TOKEN])


def _inbox_writer(place, pid):
    record = json.loads((place.home / f".claude/sessions/{pid}.json").read_text())
    numbers = itertools.count(1000)  # It drops a burst from one address.

    def write(text):
        number = next(numbers)
        message = {"role": "user", "content": wrap(text, "lead", number)}
        frame = {"type": "user", "from": f"lead{number}", "message": message}
        with socket.socket(socket.AF_UNIX) as link:
            link.connect(record["messagingSocketPath"])
            link.sendall(json.dumps(frame).encode() + b"\n")

    return write


def message():
    """By the lead's `message` tool, straight to the same worker, and to a CLI that runs alone."""
    with (
        _with_claude() as (place, model, _),
        _canvas_lead(place) as window,
        Outer(place, [install.BIN / "claude"]) as alone,
    ):
        model.script("get a colleague", call("canvas.bring_in", agents=[{"name": "worker"}]))
        alone.wait_for(["❯"])
        _prompt(window, "get a colleague")
        window.wait_for(["worker"])
        alone.drain(QUIET_SECONDS)
        place.wait_state("worker", "idle")
        lead = _tools_of(_process_of("lead"))

        def by_tool(text):
            lead.call("message", to=["worker"], kind="command", text=text)

        ways = {
            "Canvas": (window, by_tool),
            DIRECT: (window, _inbox_writer(place, _process_of("worker").pid)),
            "to a CLI outside Canvas": (alone, _inbox_writer(place, alone.process.pid)),
        }
        samples = {name: [] for name in ways}
        for number in range(MESSAGES):
            for name, (outer, send) in ways.items():
                text, start = f"note {number}, {name}.", time.time()
                send(text)
                outer.drain(0.25)
                samples[name].append((_request(outer, model, text).time - start) * 1000)
        return {name: {"time": times} for name, times in samples.items()}


if __name__ == "__main__":
    print(json.dumps({"team": team, "message": message}[sys.argv[1]]()))
