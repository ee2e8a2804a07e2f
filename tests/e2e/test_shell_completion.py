"""`canvas completion --install`, and then Tab in the real shells."""

import os
import select
import shutil

import pytest
from ptyprocess import PtyProcess

from canvas.terminal.emulator import Emulator
from tests.harness import until


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_tab_completes_commands_and_agents(canvas, shell):
    if not (program := shutil.which(shell)):
        pytest.skip(f"{shell} is not installed")
    canvas.shells("bilal", "cavus")
    canvas.run("completion", shell, "--install")
    process = PtyProcess.spawn(
        [program, "-i"], env=canvas.env, cwd=canvas.folder, dimensions=(24, 400)
    )
    emulator = Emulator(400, 24)  # So wide that no prompt makes a line wrap.
    emulator.on_reply = process.write

    def screen():
        while select.select([process], [], [], 0)[0]:
            emulator.feed(os.read(process.fd, 1 << 16))
        return "\n".join(emulator.lines())

    def press(keys, expected):
        process.write(keys)
        until(lambda: expected in screen(), lambda: f"no {expected!r} in:\n{screen()}")

    try:
        press(b"echo ready | tr r R\r", "Ready")
        press(b"canvas broadc\t", "canvas broadcast")
        press(b"bilal,ca\t", "bilal,cavus")
        press(b"req\t", "bilal,cavus request")
    finally:
        process.close(force=True)
