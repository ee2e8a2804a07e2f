"""The command line that has each multiplexer tile some programs, with the keyboard in the first."""

import json
import math

from benchmarks import peers
from tests.harness import BIN


def canvas(place, panes):
    agents = [{"name": f"pane{n}", "command": pane} for n, pane in enumerate(panes)]
    return team(place, agents)


def team(place, agents):
    file = place.root / "team.yaml"
    file.write_text(json.dumps({"agents": agents}, ensure_ascii=False))
    return [BIN / "canvas", "open", "--team", file]


def tmux(place, panes):
    """As it comes, but for the 10,000 lines of history that the other two keep."""
    place.env["TMUX_TMPDIR"] = str(place.root)
    argv = [peers.multiplexer("tmux"), "-f", "/dev/null", "-u"]
    argv += ["set", "-g", "history-limit", "10000", ";", "new-session", *panes[0]]
    for pane in panes[1:]:
        argv += [";", "split-window", *pane, ";", "select-layout", "tiled"]
    return [*argv, ";", "select-pane", "-t", "0"]


def zellij(place, panes):
    """As it comes, but with no bars or pop-ups."""

    def node(number, pane):
        program, *words = (json.dumps(word, ensure_ascii=False) for word in pane)
        focus = json.dumps(number == 0)
        return f"pane command={program} focus={focus} {{ args {' '.join(words)}; }}\n"

    nodes = [node(number, pane) for number, pane in enumerate(panes)]
    width = math.ceil(math.sqrt(len(nodes)))
    rows = "".join(
        f'pane split_direction="vertical" {{\n{"".join(nodes[at : at + width])}}}\n'
        for at in range(0, len(nodes), width)
    )
    layout, config = place.root / "layout.kdl", place.root / "config.kdl"
    layout.write_text(f"layout {{\n{rows}}}\n")
    config.write_text("show_startup_tips false\nshow_release_notes false\n")
    place.env["ZELLIJ_SOCKET_DIR"] = str(place.root / "zellij")
    return [peers.multiplexer("zellij"), "--config", config, "-n", layout]


MULTIPLEXERS = {"Canvas": canvas, "tmux": tmux, "zellij": zellij}
