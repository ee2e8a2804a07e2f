"""Times each feature through each door, at its usual size and at ten times that."""

import os
import sys
from collections import defaultdict
from functools import partial
from pathlib import Path

from benchmarks import options, report
from benchmarks.wide import panels, past, team

MEASURES = {
    "past": past.measure,
    "team": team.measure,
    "streaming": panels.streaming,
    "scrollback": panels.scrollback,
    "colours": panels.colours,
    "recordings": panels.recordings,
}
"""Each takes the scale and yields (title, unit, sample). Its docstring heads its rows."""
SCALES = (1, 10)


def main():
    parser = options.parser(__doc__, MEASURES, repeat=1)
    parser.add_argument("--recordings", type=Path, metavar="DIR", help="holds asciicast v2 files")
    chosen = options.parse(parser, MEASURES)
    measures = dict(MEASURES)
    if chosen.recordings:
        if not (files := sorted(chosen.recordings.glob("*.cast"))):
            parser.error(f"there is no .cast file in {chosen.recordings}")
        measures["recordings"] = partial(panels.recordings, files=files)
    elif chosen.names == ["recordings"]:
        parser.error("name their folder with --recordings")
    elif "recordings" in chosen.names:
        chosen.names.remove("recordings")

    load = os.getloadavg()[0]
    samples = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))

    def measure(name):
        found = [(scale, *row) for scale in SCALES for row in measures[name](scale)]
        for scale, title, unit, sample in found:
            samples[name][title, unit][scale].append(sample)

    failed = options.take_turns(chosen, measure)
    rows = []
    for name, figures in samples.items():
        rows.append([f"**{MEASURES[name].__doc__.rstrip('.')}**", "", "", ""])
        for (title, unit), by_scale in figures.items():
            usual, tenfold = (report.percentile(by_scale[scale], 50) for scale in SCALES)
            growth = f"{tenfold / usual:.1f}" if usual else ""
            rows.append([title, report.figure(usual, unit), report.figure(tenfold, unit), growth])
    print(report.table(["Measure", "Usual", "Ten times", "Ratio"], rows))
    print(f"\n{report.machine(load)}. {options.summary(chosen, failed)}")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
