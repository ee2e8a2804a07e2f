"""Canvas beside its peers, taking turns in one run. Exits 1 if a target does not hold."""

import os
import subprocess
import sys
from collections import defaultdict

from benchmarks import options, peers, report
from benchmarks.scratch import scratch
from benchmarks.targets import MEASURES, ROWS
from tests.agents import install

HEADING = ["Measure", "Canvas", "Peer", "Ratio", "Target", "Holds", "Other peer"]


def prepare(names):
    """Install what these measures need, and give its versions."""
    versions = []
    if not all(name.startswith("command") for name in names):
        with scratch() as place:
            for name in peers.MULTIPLEXERS:
                argv = [peers.multiplexer(name), "-V"]
                versions.append(subprocess.check_output(argv, env=place.env, text=True).strip())
    if any(name.startswith("claude") for name in names):
        peers.hcom()
        install.install()
        claude = install.PINNED["@anthropic-ai/claude-code"]
        versions += [f"hcom {peers.HCOM}", f"Claude Code {claude}"]
    return versions


def cells(row, samples):
    values = {
        contender: report.percentile(found, row.rank)
        for (measure, contender, figure), found in samples.items()
        if (measure, figure) == (row.measure, row.figure)
    }
    shown = {name: report.figure(value, row.unit) for name, value in values.items()}
    ours, theirs = values["Canvas"], values[row.peer]
    target = holds = ""
    if row.most:
        target, holds = f"≤ {row.most} ×", "yes" if ours <= row.most * theirs else "**no**"
    elif row.least:
        target, holds = f"≥ {row.least}", "yes" if ours >= row.least else "**no**"
    return [
        row.title,
        shown.pop("Canvas"),
        f"{row.peer} {shown.pop(row.peer)}",
        f"{ours / theirs:.2f}" if theirs else "",
        target,
        holds,
        ", ".join(f"{name} {value}" for name, value in shown.items()),
    ]


def main():
    chosen = options.parse(options.parser(__doc__, MEASURES, repeat=3), MEASURES)
    versions, load = prepare(chosen.names), os.getloadavg()[0]
    samples = defaultdict(list)

    def measure(name):
        for contender, figures in MEASURES[name]().items():
            for figure, found in figures.items():
                samples[name, contender, figure] += found

    failed = options.take_turns(chosen, measure)
    rows = [cells(row, samples) for row in ROWS if (row.measure, "Canvas", row.figure) in samples]
    print(report.table(HEADING, rows))
    print(f"\n{', '.join([report.machine(load), *versions])}. {options.summary(chosen, failed)}")
    return bool(failed) or any("**no**" in row for row in rows)


if __name__ == "__main__":
    sys.exit(main())
