"""Installs the pinned agent CLIs from npm into `.agents/`, running none of their scripts."""

import fcntl
import json
import platform
import shutil
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[2] / ".agents"
BIN = FOLDER / "bin"
PINNED = {
    "@anthropic-ai/claude-code": "2.1.358",
    "@openai/codex": "0.177.4",
    "@xai-official/grok": "1.0.41",
    "opencode-ai": "1.19.5",
}
UNPACK = (
    "fs.writeFileSync(process.argv[2], zlib.brotliDecompressSync(fs.readFileSync(process.argv[1])))"
)


def install():
    """Leave `claude`, `codex`, `grok`, `opencode` and `node` in BIN. Quick if they are there."""
    FOLDER.mkdir(exist_ok=True)
    manifest = json.dumps({"private": True, "dependencies": PINNED})
    with open(FOLDER / "installed", "a+") as record:
        fcntl.flock(record, fcntl.LOCK_EX)
        record.seek(0)
        if record.read() == manifest and all(program.exists() for program in BIN.iterdir()):
            return
        if not shutil.which("npm"):
            sys.exit("The agent CLIs come from npm. Install Node.js, then try again.")
        record.truncate(0)
        (FOLDER / "package.json").write_text(manifest)
        flags = ["--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund"]
        subprocess.run(["npm", "install", *flags], cwd=FOLDER, check=True)
        _link_programs()
        record.write(manifest)


def _link_programs():
    """Do what the packages' own scripts would: pick this machine's binaries."""
    processor = "arm64" if platform.machine() in ("arm64", "aarch64") else "x64"
    machine = f"{sys.platform}-{processor}"
    modules = FOLDER / "node_modules"
    node = subprocess.check_output(["node", "-p", "process.execPath"], text=True).strip()
    shutil.rmtree(BIN, ignore_errors=True)
    BIN.mkdir()
    for name, program in {
        "node": Path(node),
        "claude": modules / f"@anthropic-ai/claude-code-{machine}/claude",
        "codex": modules / "@openai/codex/bin/codex.js",
        "opencode": modules / f"opencode-{machine}/bin/opencode",
    }.items():
        (BIN / name).symlink_to(program.resolve(strict=True))
    packed = modules / f"@xai-official/grok-{machine}/bin/grok.br"
    subprocess.run([node, "-e", UNPACK, packed, BIN / "grok"], check=True)
    (BIN / "grok").chmod(0o755)
