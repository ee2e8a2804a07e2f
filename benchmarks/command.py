"""Times whole `canvas` processes, and a Python that does nothing."""

import subprocess
import sys
import time

from benchmarks.scratch import scratch
from tests.harness import BIN

RUNS = 15
NOTHING = "python -c pass"


def process_time(place, argv, stdin=b""):
    """In milliseconds."""
    start = time.perf_counter()
    done = subprocess.run(argv, cwd=place.folder, env=place.env, input=stdin, capture_output=True)
    took = time.perf_counter() - start
    if done.returncode:
        raise RuntimeError(f"{argv} failed: {done.stdout[-500:]} {done.stderr[-500:]}")
    return took * 1000


def whole_process(words):
    commands = {"Canvas": [BIN / "canvas", *words], NOTHING: [sys.executable, "-c", "pass"]}
    samples = {name: [] for name in commands}
    with scratch() as place:
        place.shells("ada", "bo", "cy")
        for _ in range(RUNS):
            for name, argv in commands.items():
                samples[name].append(process_time(place, argv))
    return {name: {"time": times} for name, times in samples.items()}
