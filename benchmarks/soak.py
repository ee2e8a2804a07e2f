"""Sends messages to many shells while the hub, the window and the agents are killed at random.

The hub is killed only during the first half, so that the second shows whether one hub's memory
and descriptors stay flat. Exits 1 if any count is not what it should be.
"""

import argparse
import contextlib
import itertools
import os
import random
import sqlite3
import sys
import tempfile
import threading
import time
from collections import Counter

import psutil

from canvas.base.errors import CanvasError
from canvas.protocol import client
from canvas.protocol import operations as op
from tests.harness import Canvas, until
from tests.window import Window

SENDERS = 4
GROWTH_ALLOWED = 1.10
SPARE_DESCRIPTORS = 5


def call(operation, at=None):
    """The result, or None if the hub was not there to give one."""
    with contextlib.suppress(CanvasError):
        return client.call(operation, at, start=False)
    return None


class Soak:
    def __init__(self, canvas, options):
        self.canvas, self.options = canvas, options
        self.names = [f"agent{number}" for number in range(options.agents)]
        self.numbers = itertools.count()
        self.acknowledged = {}
        """The number in a message's text -> (its id, its kind, its recipient, the sender)."""
        self.kills = Counter()
        self.window = None

    def send(self, sender):
        rng = random.Random(self.options.seed + sender)
        while len(self.acknowledged) < self.options.messages:
            number, (name, at) = next(self.numbers), rng.sample(self.names, 2)
            kind = rng.choice(["info", "request", "request", "command"])
            text = f"note {number}" if kind == "info" else f"echo {number} >> ran-{name}"
            # Waiting now and then keeps the senders from running far ahead of the shells.
            wait = kind == "request" and rng.random() < 0.1
            result = call(op.Send([name], kind, text, wait, 5), at)
            if result and result.data and result.data["messages"]:
                self.acknowledged[number] = (result.data["messages"][0], kind, name, sender)
            elif not result:
                time.sleep(0.05)

    def hub(self):
        return psutil.Process(until(lambda: call(op.Status()), "a hub", 60).data["pid"])

    def whole(self):
        """Wait until the window has brought the hub back, and recall the agents that died."""

        def all_active():
            cast = call(op.Cast())
            down = [a for a in cast.data if not a["active"]] if cast and cast.data else None
            for agent in down or ():
                if agent["state"] == "failed":
                    call(op.Recall(agent["name"]))
            return down == []

        until(all_active, "every agent to be back", 120)

    def kill(self, rng, hub_too):
        victim = rng.choice(["hub"] * hub_too * 2 + ["window", "agent", "agent"])
        if victim == "agent":
            shells = self.hub().children()
            with contextlib.suppress(psutil.NoSuchProcess):
                rng.choice(shells).kill()
        elif victim == "hub":
            self.hub().kill()
        else:
            psutil.Process(self.window.process.pid).kill()
            self.window.close()
            self.window = Window(self.canvas)
        self.kills[victim] += 1
        self.whole()

    def reach(self, fraction):
        goal = self.options.messages * fraction
        until(lambda: len(self.acknowledged) >= goal, "the senders to get on", 600)

    def measure(self):
        hub = self.hub()
        return hub.memory_info().rss / 1e6, min(hub.num_fds() for _ in range(200))

    def run(self):
        rng = random.Random(self.options.seed)
        assert not client.call(op.Spawn([op.NewAgent(name, "shell") for name in self.names])).error
        self.window = Window(self.canvas)
        senders = [
            threading.Thread(target=self.send, args=[n], daemon=True) for n in range(SENDERS)
        ]
        for sender in senders:
            sender.start()
        early = None
        for kill in range(self.options.kills):
            fraction = kill / self.options.kills
            self.reach(fraction)
            if fraction >= 0.65 and not early:
                early = self.measure()
            self.kill(rng, hub_too=fraction < 0.5)
        for sender in senders:
            sender.join()
        until(lambda: self.whole() or not call(op.Queue()).data, "the queues to empty", 300)
        late = self.measure()
        self.window.close()
        self.canvas.run("stop")
        return early or late, late

    def orphans(self):
        found = 0
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error):
                ours = process.environ().get("CANVAS_HOME") == str(self.canvas.data)
                found += ours and "CANVAS_AGENT" in process.environ()
        return found

    def audit(self):
        """Compare what was acknowledged with the database and with what the shells really ran."""
        with contextlib.closing(sqlite3.connect(self.canvas.data / "canvas.db")) as database:
            status = dict(database.execute("SELECT id, status FROM message"))
            notes = Counter(
                int(text.split()[1])
                for (text,) in database.execute(
                    "SELECT text FROM entry WHERE kind = 'received' AND text LIKE 'note %'"
                )
            )
            (responses,) = database.execute(
                "SELECT count(*) FROM entry WHERE kind = 'response'"
            ).fetchone()
            (requests,) = database.execute(
                "SELECT count(*) FROM message WHERE kind = 'request'"
            ).fetchone()
        files = [list(map(int, p.read_text().split())) for p in self.canvas.folder.glob("ran-*")]
        ran = Counter(itertools.chain(*files))
        lost = failed = 0
        for number, (message, kind, _, _) in self.acknowledged.items():
            if status.get(message) == "failed" and kind != "info":
                failed += 1
            else:
                lost += not (notes if kind == "info" else ran)[number]
        disordered = 0
        for numbers, sender in itertools.product(files, range(SENDERS)):
            own = [n for n in numbers if self.acknowledged.get(n, [None])[-1] == sender]
            disordered += own != sorted(own)
        return failed, {
            "acknowledged messages lost": lost,
            "lines run twice": sum(count > 1 for count in ran.values()),
            "info delivered twice": sum(count > 1 for count in notes.values()),
            "requests without exactly one response": abs(requests - responses),
            "queues out of order": disordered,
            "orphans": self.orphans(),
            "errors in the log": (self.canvas.data / "hub.log").read_text().count("Traceback"),
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", type=int, default=50)
    parser.add_argument("--messages", type=int, default=100_000)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="soak") as root, contextlib.ExitStack() as cleanup:
        canvas = Canvas(root)
        cleanup.callback(canvas.close)
        canvas.settings("scrollback: 100\n")  # So that history filling up is not taken for a leak.
        os.environ.clear()
        os.environ.update(canvas.env)
        os.chdir(canvas.folder)
        soak, started = Soak(canvas, options), time.monotonic()
        cleanup.callback(lambda: soak.window and soak.window.close())
        (memory, descriptors), (last_memory, last_descriptors) = soak.run()
        failed, faults = soak.audit()
        if faults["errors in the log"]:
            print((canvas.data / "hub.log").read_text()[-4000:])
    print(f"agents: {options.agents}; seconds: {time.monotonic() - started:.0f}")
    print(f"messages acknowledged: {len(soak.acknowledged)} ({failed} answered `failed` by a kill)")
    print(f"kills: {soak.kills.total()} {dict(soak.kills)}")
    for name, count in faults.items():
        print(f"{name}: {count}")
    print(f"hub memory over the last third: {memory:.1f} -> {last_memory:.1f} MB")
    print(f"hub descriptors over the last third: {descriptors} -> {last_descriptors}")
    grew = (
        last_memory > memory * GROWTH_ALLOWED or last_descriptors > descriptors + SPARE_DESCRIPTORS
    )
    return int(grew or any(faults.values()))


if __name__ == "__main__":
    sys.exit(main())
