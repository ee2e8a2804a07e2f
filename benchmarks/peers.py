"""Finds the programs that Canvas is compared with, installing them into `.peers/` if need be."""

import functools
import shutil
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1] / ".peers"
MULTIPLEXERS = {"tmux": "3.6a", "zellij": "0.43.1"}
HCOM = "0.7.31"


@functools.cache
def multiplexer(name):
    """From an earlier installation, else from PATH if both are there, else from conda-forge."""
    prefix = FOLDER / "multiplexers"
    installed = prefix / "bin" / name
    if installed.exists():
        return installed
    if all(map(shutil.which, MULTIPLEXERS)):
        return Path(shutil.which(name)).absolute()
    if not shutil.which("micromamba"):
        sys.exit(
            "The benchmark needs tmux and zellij. Put both on PATH, or put micromamba there "
            "and they will be installed into .peers/."
        )
    pinned = [f"{package}={version}" for package, version in MULTIPLEXERS.items()]
    create = ["micromamba", "create", "--yes", "--quiet", "--root-prefix", FOLDER / "mamba"]
    _install(*create, "--prefix", prefix, "--override-channels", "-c", "conda-forge", *pinned)
    return installed


def hcom():
    prefix = FOLDER / f"hcom-{HCOM}"
    program = prefix / "bin/hcom"
    if not program.exists():
        _install(sys.executable, "-m", "venv", prefix)
        pip = [prefix / "bin/python", "-m", "pip", "--quiet", "--disable-pip-version-check"]
        _install(*pip, "install", "--only-binary", ":all:", f"hcom=={HCOM}")
    return program


def _install(*argv):
    command = " ".join(map(str, argv))
    print(command, file=sys.stderr)
    if subprocess.run(argv, stdout=sys.stderr).returncode:
        sys.exit("A peer could not be installed; see above.")
