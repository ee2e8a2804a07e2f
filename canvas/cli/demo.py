"""`canvas demo`: a scratch hub and two scratch projects, in which scripts play the agents."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import click

from canvas.base.errors import CanvasError
from canvas.base.marker import MARKER
from canvas.cli import demo_script

_FILES = {
    "shop/cart.py": "def total(prices):\n    return sum(prices)\n",
    "shop/checkout.py": "from cart import total\n\n\ndef pay(prices):\n    return total(prices)\n",
    "shop/README.md": "# Shop\n\nA cart, and a checkout that posts its total to the api.\n",
    "api/CONTRACT.md": "POST /orders takes `amount` as an integer, in cents.\n",
}


@click.command()
@click.pass_context
def demo(ctx: click.Context) -> None:
    """Watch scripts delegate and ask another project. Needs no keys or network."""
    if not (os.isatty(0) and os.isatty(1)):
        raise CanvasError("the demo needs a terminal")
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    with tempfile.TemporaryDirectory(prefix="canvas-demo-") as scratch:
        status = _play(Path(scratch))
    click.echo("That was a demo, and nothing of it is left. Run `canvas` in a project of your own.")
    ctx.exit(status)


def _play(scratch: Path) -> int:
    canvas = os.path.abspath(sys.argv[0])
    script = {
        "base": "command",
        "command": [sys.executable, "-P", "-m", demo_script.__name__, canvas],
        "prompt": f"^{demo_script.PROMPT}",
        "agents_may_use": True,
    }
    lead = {"name": "lead", "provider": "script", "task": demo_script.LEAD}
    files = {  # JSON is YAML.
        **_FILES,
        "hub/settings.yaml": json.dumps({"providers": {"script": script}}, ensure_ascii=False),
        "team.yaml": json.dumps({"agents": [lead], "layout": "main"}),
    }
    for name, text in files.items():
        (scratch / name).parent.mkdir(exist_ok=True)
        (scratch / name).write_text(text, encoding="utf-8")
    environment = {**os.environ, "CANVAS_HOME": str(scratch / "hub")}
    environment.pop(MARKER, None)

    run = partial(subprocess.run, cwd=scratch / "api", env=environment, stdout=subprocess.DEVNULL)
    try:
        run([canvas, "spawn", "ares", "--provider", "script", "--task", demo_script.PARTNER])
        opening = [canvas, "open", "shop", "--team", "team.yaml"]
        with subprocess.Popen(opening, cwd=scratch, env=environment) as window:
            try:
                return window.wait()
            finally:
                window.terminate()
    finally:
        run([canvas, "stop"], stderr=subprocess.DEVNULL)
