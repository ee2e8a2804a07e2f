"""Many agents, and messages to them."""

import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks import multiplexers, terminal, workloads
from benchmarks.scratch import scratch
from benchmarks.wide import doors
from tests.harness import until

TRIES = 3


def measure(scale):
    """5 shells, and messages of 25.6 KB."""
    names = [f"sh{number:02}" for number in range(5 * scale)]
    long = ("a line of a long message".ljust(63) + "\n") * (4096 * scale // 10)
    with scratch() as place:
        doors.allow_played_agents(place)
        argv = multiplexers.canvas(place, terminal.panes(place, ["echo"]))
        with doors.Window(place, argv) as window, terminal.opened_gate(place):
            window.see(workloads.READY[0])
            lead = doors.Lead(place)
            window.see("2 lead")
            with ThreadPoolExecutor() as pool:
                arrival = pool.submit(_bring_in, lead, names)
                slowest = max(terminal.keystrokes(window, 1.5))
            yield arrival.result()
            yield "Key to echo meanwhile, the slowest", "ms", slowest
            for number in range(TRIES):
                yield from _messages(window, lead, names, long, number)
                yield from _screens(window, names[-1 - number])
                yield from _comings_and_goings(window, names[number])


def _bring_in(lead, names):
    start = time.perf_counter()
    lead.tools.call("bring_in", agents=[{"name": name, "provider": "shell"} for name in names])
    until(lambda: "starting" not in lead.tools.call("cast"), "the shells")
    return "MCP: `bring_in`, until all are ready", "ms", (time.perf_counter() - start) * 1000


def _messages(window, lead, names, long, number):
    place, everyone = window.place, ",".join(names)
    for row in (
        lambda: doors.command(place, "broadcast all info", "broadcast", "all", "info", "hello"),
        lambda: doors.command(
            place,
            "broadcast … request true --wait",
            "broadcast",
            everyone,
            "request",
            "true",
            "--wait",
        ),
        lambda: lead.time("`message` to all", "message", to=["all"], kind="info", text="hello"),
        lambda: doors.command(
            place, "msg` + the long `TEXT", "msg", names[0], "info", "-", stdin=long.encode()
        ),
        lambda: lead.time(
            "`message`, the long one", "message", to=names[:1], kind="info", text=long
        ),
        lambda: doors.command(place, "read` + its `RECIPIENT", "read", names[0]),
        lambda: lead.time("`read_agent` on its recipient", "read_agent", name=names[0]),
        lambda: doors.command(place, "queue", "queue"),
    ):
        window.drain(0.1)
        yield row()
    yield window.bar(f"broadcast all info news {number}", f"(info): news {number}", "`broadcast`")
    paste = f"msg {names[0]} info \x1b[200~{long[:-64]}the end {number}\x1b[201~"
    yield window.time("paste the long message into the bar", paste, f"the end {number}")
    yield window.time("send it", "\r", f"sent to {names[0]}")


def _screens(window, name):
    for line, text in (
        (":timeline", "Timeline of"),
        (":queue", "Queue of shop"),
        (":help", "all others belong"),
        (":settings", "Conversations between projects"),
    ):
        yield window.bar(line, text)
        window.close_screen(text)
    yield window.bar(f":zoom {name}", "zoomed", "`:zoom` a panel that may be off screen")
    window.bar(":zoom", "2 lead")


def _comings_and_goings(window, name):
    place = window.place
    yield doors.command(place, "dismiss", "dismiss", name)
    window.drain(0.1)
    yield doors.command(place, "recall", "recall", name)
    window.until(lambda: place.agent(name)["state"] == "idle", name)
