"""The rows of `make bench`: what is measured, beside which peer, and the ratio not to exceed."""

from dataclasses import dataclass
from functools import partial

from benchmarks import command, delegation, terminal
from benchmarks.multiplexers import MULTIPLEXERS


def _each_multiplexer(measure, *args, **options):
    return lambda: {name: measure(name, *args, **options) for name in MULTIPLEXERS}


MEASURES = {
    "echo-idle": _each_multiplexer(terminal.echo),
    "echo-agents": _each_multiplexer(terminal.echo, ["agent"] * 8),
    "echo-floods": _each_multiplexer(terminal.echo, ["loop"] * 3),
    "echo-escape": _each_multiplexer(terminal.echo, escape=True),
    "flood-coloured": _each_multiplexer(terminal.flood, "coloured", 10),
    "flood-cjk": _each_multiplexer(terminal.flood, "cjk", 5),
    "flood-plain": _each_multiplexer(terminal.flood, "plain", 20),
    "flood-repaint": _each_multiplexer(terminal.flood, "repaint", 5),
    "flood-progress": _each_multiplexer(terminal.flood, "progress", 5),
    "flood-truecolour": _each_multiplexer(terminal.flood, "truecolour", 5),
    "cpu-agents": _each_multiplexer(terminal.cpu, "agent"),
    "cpu-idle": _each_multiplexer(terminal.cpu, "idle"),
    "memory": _each_multiplexer(terminal.memory),
    "launch": _each_multiplexer(terminal.launch),
    "claude-team": partial(delegation.isolated, "team"),
    "claude-message": partial(delegation.isolated, "message"),
    "command-msg": partial(command.whole_process, ["msg", "ada", "info", "the build is green"]),
    "command-cast": partial(command.whole_process, ["cast"]),
}
"""Each takes one turn with every contender, and gives contender -> figure -> samples."""


@dataclass(frozen=True)
class Row:
    measure: str
    title: str
    peer: str
    most: float | None = None
    """The highest ratio that meets the target."""
    least: float | None = None
    """The lowest figure that does."""
    figure: str = "time"
    unit: str = "ms"
    rank: int = 50


_ECHOES = {"idle": "idle", "agents": "beside 8 streaming agents", "floods": "beside 3 floods"}
_CPU = {"figure": "cpu", "unit": "%"}

ROWS = [
    *(Row(f"echo-{n}", f"Key to echo p50, {t}", "zellij", 0.25) for n, t in _ECHOES.items()),
    *(
        Row(f"echo-{n}", f"Key to echo p99, {t}", "zellij", 0.5, rank=99)
        for n, t in _ECHOES.items()
    ),
    Row("echo-escape", "A lone Esc, p50", "zellij", 0.5),
    Row("flood-coloured", "Flood: 10 MB of coloured lines", "tmux", 0.5),
    Row("flood-cjk", "Flood: 5 MB of CJK and emoji", "tmux", 0.5),
    Row("flood-plain", "Flood: 20 MB of plain lines", "tmux", 0.8),
    Row("flood-repaint", "Flood: 5 MB of full repaints", "zellij", 0.5),
    Row("flood-progress", "Flood: 5 MB of progress lines", "zellij", 0.8),
    Row("flood-truecolour", "Flood: 5 MB with truecolour in every cell", "tmux", 3),
    Row("cpu-agents", "CPU, 8 streaming agents", "zellij", 0.5, **_CPU),
    Row("cpu-agents", "Frames shown a second, of 30", "zellij", least=25, figure="frames", unit=""),
    Row("cpu-idle", "CPU, 9 idle panels", "zellij", 1, **_CPU),
    Row("memory", "Memory (PSS), 9 × 10,000 lines", "zellij", 0.75, figure="memory", unit="MB"),
    Row("launch", "Launch to first output, no server running", "zellij", 6),
    Row("launch", "The same, the first time ever", "zellij", figure="first"),
    Row("claude-team", "A lead brings in three Claude Code workers: overhead", "hcom", 0.67),
    Row("claude-team", "The lead's model requests", "hcom", 0.5, figure="requests", unit=""),
    Row("claude-message", "An agent's message to the model request", delegation.DIRECT, 1.25),
    Row("command-msg", "`canvas msg`, whole process", command.NOTHING, 5),
    Row("command-cast", "`canvas cast`, whole process", command.NOTHING, 5),
]
