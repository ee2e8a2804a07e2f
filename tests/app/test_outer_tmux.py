"""What the window shows, read back through a terminal that is not ours."""

import shutil
import subprocess
import tempfile

import pytest
from rich.cells import cell_len

from tests.app.probe import Probe
from tests.harness import BIN, until

TMUX = shutil.which("tmux")
pytestmark = pytest.mark.skipif(not TMUX, reason="tmux is not installed")

SAMPLES = [
    "warn ⚠️ ❤️ end",
    "zwj 👩‍💻 👨‍👩‍👧 end",
    "flag 🇫🇷🇯🇵 end",
    "tone 👍🏽 end",
    "終端 画面 요청 end",
]


@pytest.fixture
def tmux(canvas):
    with tempfile.TemporaryDirectory() as folder:

        def run(*args):
            command = [TMUX, "-u", "-S", f"{folder}/s", "-f", "/dev/null", *map(str, args)]
            done = subprocess.run(command, env=canvas.env, cwd=canvas.folder, capture_output=True)
            return done.stdout.decode()

        yield run
        run("kill-server")


def start(tmux):
    tmux("new-session", "-d", "-x", 120, "-y", 30, BIN / "canvas", "open")
    return lambda: tmux("capture-pane", "-p")


def joins_skin_tones(tmux):
    tmux("new-session", "-d", "-s", "tone", "sh", "-c", "printf '👍🏽.'; exec cat")
    until(lambda: "." in tmux("capture-pane", "-p", "-t", "tone:"))
    return int(tmux("display-message", "-p", "-t", "tone:", "#{cursor_x}")) == cell_len("👍🏽.")


def test_emoji_and_cjk_match_the_emulator_and_leave_borders_straight(canvas, tmux):
    Probe(canvas, says="".join(f"\x1b[3{n}m{line}\r\n" for n, line in enumerate(SAMPLES, 1)))
    shown = start(tmux)
    until(lambda: "listening" in shown(), shown)
    inside = shown().splitlines()[1:27]
    assert all(line[0] == line[-1] == "┃" for line in inside)
    expected = canvas.json("read", "probe", "--screen")["rows"]
    if not joins_skin_tones(tmux):  # An older tmux gives the tone cells that the next text covers.
        expected = [line.replace("👍🏽", "👍") for line in expected]
    # A tmux that draws a cluster narrower than we do shows a blank after it.
    assert [line[1:-1].split() for line in inside] == [line.split() for line in expected]
    assert cell_len(inside[4]) == 120


@pytest.mark.parametrize(
    ("keys", "shows"), [(["M-k"], ":dismiss"), (["C-\\", ":", "Tab"], ":dismiss")]
)
def test_streaming_output_is_never_painted_over_what_is_open(canvas, tmux, keys, shows):
    loop = "n=0; while :; do n=$((n+1)); printf '%0100d\\n' $n | tr 0 '#'; sleep 0.02; done"
    canvas.run("spawn", "flood", "--", "sh", "-c", loop)
    shown = start(tmux)
    until(lambda: "####" in shown(), shown)
    tmux("send-keys", *keys)
    until(lambda: shows in shown(), shown)

    def box():
        lines = shown().splitlines()
        top = max(y for y, line in enumerate(lines) if "╭" in line)
        left, right = lines[top].rindex("╭"), lines[top].index("╮", lines[top].rindex("╭"))
        bottom = next(y for y in range(top, 30) if lines[y][left] == "╰")
        return [line[left : right + 1] for line in lines[top : bottom + 1]]

    for _ in range(5):
        before = shown()
        until(lambda before=before: shown() != before)
        assert "#" not in "".join(box())
    tmux("send-keys", "Escape")
    until(lambda: shows not in shown() and shown().count("####") >= 20, shown)
