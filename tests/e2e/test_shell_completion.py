"""`canvas completion --install`, and then Tab in the real shells."""

import shutil

import pytest
from ptyprocess import PtyProcess

from canvas.terminal.emulator import Emulator


@pytest.mark.timeout(60)
@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_tab_completes_commands_and_agents(canvas, shell):
    if not (program := shutil.which(shell)):
        pytest.skip(f"{shell} is not installed")
    canvas.shells("bilal", "cavus")
    canvas.run("completion", shell, "--install")
    process = PtyProcess.spawn([program, "-i"], env=canvas.env, cwd=canvas.folder)
    emulator = Emulator(80, 24)
    emulator.on_reply = process.write

    def press(keys, expected):
        process.write(keys)
        while not any(expected in line for line in emulator.lines()):
            emulator.feed(process.read())

    try:
        press(b"echo ready | tr r R\r", "Ready")
        press(b"canvas broadc\t", "canvas broadcast")
        press(b"bilal,ca\t", "bilal,cavus")
        press(b"req\t", "bilal,cavus request")
    finally:
        process.close(force=True)
