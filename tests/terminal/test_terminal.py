import asyncio
import hashlib
import os
import signal
import sys

import pytest

from canvas.base.errors import CanvasError
from canvas.terminal.terminal import MOST_UNREAD
from tests.terminal.programs import on_loop, shell, start, until


@on_loop
async def test_all_output_is_on_screen_when_the_exit_status_arrives(folder):
    terminal = shell("seq 200000; printf end; exit 3", folder, size=(20, 2))
    assert await terminal.exited == 3
    terminal.close()
    assert terminal.emulator.lines() == ["200000", "end"]


@on_loop
async def test_a_signal_gives_a_negative_status(folder):
    assert await shell("kill -TERM $$", folder).exited == -signal.SIGTERM


@on_loop
async def test_the_exit_is_seen_while_a_grandchild_holds_the_terminal(folder):
    terminal = shell("trap '' HUP; sleep 100 & echo $!", folder)
    assert await terminal.exited == 0
    os.kill(int(terminal.emulator.lines()[0]), signal.SIGKILL)


@on_loop
async def test_closing_hangs_up(folder):
    terminal = shell("echo ready; exec sleep 100", folder)
    await until(terminal, "ready")
    assert terminal.foreground_group() == terminal.pid
    terminal.close()
    terminal.write(b"late")
    terminal.resize(10, 10)
    assert await terminal.exited == -signal.SIGHUP
    assert terminal.foreground_group() == 0


@on_loop
async def test_what_cannot_start_is_named_and_leaks_nothing(folder):
    (folder / "junk").write_bytes(b"\0\1")
    (folder / "junk").chmod(0o755)
    descriptors = len(os.listdir("/dev/fd"))
    for argv, where, cause in [
        (["no-such-program"], folder, "no such program"),
        (["sh"], folder / "gone", "no such folder"),
        (["./junk"], folder, "format"),
        (["sh", "\0"], folder, "null"),
    ]:
        with pytest.raises(CanvasError, match=cause):
            start(argv, where)
    assert len(os.listdir("/dev/fd")) == descriptors


@on_loop
async def test_a_program_starts_with_default_signals_and_no_stray_descriptors(folder):
    assert await shell("kill -PIPE $$", folder).exited == -signal.SIGPIPE
    other = shell("exec sleep 100", folder)
    assert await start([sys.executable, "-c", f"import os; os.fstat({other.fd})"], folder).exited


@on_loop
async def test_the_program_sees_its_size_and_each_resize(folder):
    terminal = shell("stty size; read line; stty size", folder, size=(50, 10))
    await until(terminal, "10 50")
    terminal.resize(33, 7)
    terminal.write(b"\r")
    await until(terminal, "7 33")


@on_loop
async def test_a_megabyte_of_input_arrives_whole(folder):
    data = bytes(range(256)) * 4096
    script = (
        "import hashlib, sys, tty; tty.setraw(0); print('ready', flush=True);"
        f"print(hashlib.sha256(sys.stdin.buffer.read({len(data)})).hexdigest())"
    )
    terminal = start([sys.executable, "-c", script], folder)
    await until(terminal, "ready")
    terminal.write(data[:300_000])
    terminal.write(data[300_000:])
    await until(terminal, hashlib.sha256(data).hexdigest())


@on_loop
async def test_input_for_a_program_that_does_not_read_is_refused_past_the_limit(folder):
    terminal = shell("stty raw -echo; echo ready; exec sleep 100", folder)
    await until(terminal, "ready")
    terminal.write(b"x" * MOST_UNREAD)
    with pytest.raises(CanvasError, match="16 MB"):
        terminal.write(b"x" * 1_000_000)


@on_loop
async def test_only_the_persons_input_is_told_to_listeners(folder):
    terminal, typed = shell("exec cat", folder), []
    terminal.on_input.append(typed.append)
    terminal.write(b"written ")
    terminal.type(b"typed")
    await until(terminal, "written typed")
    assert typed == [b"typed"]


@on_loop
async def test_queries_are_answered_to_the_program(folder):
    script = r"stty raw -echo; printf '\033[6n'; dd bs=1 count=6 2>/dev/null | tr '\033' E"
    await until(shell(script, folder), "E[1;1R")


@on_loop
async def test_a_listener_captures_between_two_marks_though_another_fails(folder):
    script = r"printf 'before\033]133;C\007'; seq 30000; printf 'x\033]133;D\007after'"
    terminal, results, failures = shell(script, folder, scrollback=10), [], []
    asyncio.get_running_loop().set_exception_handler(lambda _, context: failures.append(context))
    terminal.on_osc.append(lambda code, text: 1 / 0)
    terminal.on_osc.append(
        lambda code, text: results.append(
            terminal.start_capture() if text == "C" else terminal.end_capture()
        )
    )
    await terminal.exited
    assert results[1] == "".join(f"{number}\n" for number in range(1, 30_001)) + "x"
    assert len(failures) == 2
