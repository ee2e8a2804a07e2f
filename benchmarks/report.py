"""Figures as Markdown, and the machine that they were taken on."""

import math
import os
import platform
import re
import statistics
from importlib.metadata import version
from pathlib import Path

import psutil


def percentile(samples, rank):
    if rank == 50:
        return statistics.median(samples)
    return sorted(samples)[math.ceil(rank / 100 * len(samples)) - 1]


def figure(value, unit=""):
    digits = 0 if value >= 100 or value == int(value) else 1 if value >= 10 else 2
    return f"{value:,.{digits}f} {unit}".strip()


def table(heading, rows):
    lines = [f"| {' | '.join(cells)} |" for cells in (heading, *rows)]
    return "\n".join([lines[0], "|---" * len(heading) + "|", *lines[1:]])


def machine(load):
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB, Linux {platform.release()}; "
        f"load {load:.1f} at the start.\n"
        f"Canvas {version('canvas-workspace')}, Python {platform.python_version()}, "
        f"Textual {version('textual')}"
    )
