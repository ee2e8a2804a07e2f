"""The built wheel, installed outside the checkout."""

import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.harness import until
from tests.window import Window

CHECKOUT = Path(__file__).resolve().parents[2]
PACKAGES = ("canvas", "widgets", "themes")


@pytest.fixture
def installed(canvas):
    """A new environment that borrows this one's libraries, so it needs no network."""
    place = canvas.root / "installed"
    venv.create(place, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    offline = ["--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"]
    subprocess.run([*pip, "wheel", *offline, "--wheel-dir", place, CHECKOUT], check=True)
    subprocess.run([*pip, "--python", place, "install", *offline, *place.glob("*.whl")], check=True)
    # A folder named in a .pth file has its own ignored, and with them the editable checkout.
    (next(place.glob("lib/*/site-packages")) / "rest.pth").write_text(sysconfig.get_path("purelib"))
    canvas.program = place / "bin/canvas"
    canvas.env["PATH"] = f"{place}/bin:/usr/bin:/bin"
    return place


def test_it_works_in_a_project_with_packages_of_the_same_names(canvas, installed):
    for name in PACKAGES:
        (canvas.project(f"shop/{name}") / "__init__.py").write_text("raise SystemExit('theirs')")
    canvas.shells("lead", "bilal", "cavus")
    assert Path(canvas.hub().cmdline()[0]).is_relative_to(installed)
    with Window(canvas) as window:
        window.to_bar()
        window.type("msg bi\tinfo the deploy is done\r")
        window.wait_for("→ bilal (info): the deploy is done")
        window.bar("broadcast bilal,nobody,cavus r canvas --version")
        window.wait_for("nobody: no such agent")
        until(lambda: "".join(canvas.transcript("lead")).count(": canvas 0.") == 2, window.text)


def test_it_holds_every_file_of_the_packages(installed):
    def files(root):
        found = (path for name in PACKAGES for path in (root / name).rglob("[!.]*.*"))
        return {path.relative_to(root) for path in found if path.suffix != ".pyc"}

    assert files(next(installed.glob("lib/*/site-packages"))) == files(CHECKOUT)
