import select

from canvas.terminal.pace import ANIMATION_TICKS, Pace
from tests.terminal.programs import PATIENCE, on_loop, shell, until


async def animating(folder):
    """A terminal that has come to be read on ticks, whose program prints what is put in a pipe."""
    terminal = shell("mkfifo pipe; printf ready; exec cat <>pipe", folder)
    await until(terminal, "ready")
    pace = Pace(terminal)
    terminal.on_output.append(lambda: pace.note_output(rationed=False))
    for _ in range(ANIMATION_TICKS):
        pace.note_output(rationed=False)
        assert pace.tick()
    (folder / "pipe").write_text(", a frame")
    return terminal, pace


@on_loop
async def test_an_animation_is_read_by_the_tick(folder):
    terminal, pace = await animating(folder)
    assert select.select([terminal.fd], [], [], PATIENCE)[0]
    await shell("true", folder).exited
    assert terminal.emulator.lines()[0] == "ready"
    pace.tick()
    assert terminal.emulator.lines()[0] == "ready, a frame"


@on_loop
async def test_input_has_output_read_at_once_again(folder):
    terminal, pace = await animating(folder)
    terminal.write(b"key")
    pace.tick()
    await until(terminal, "key")
    terminal.write(b"more")
    await until(terminal, "more")


@on_loop
async def test_a_program_that_goes_quiet_needs_no_ticks_and_is_still_heard(folder):
    terminal, pace = await animating(folder)
    assert select.select([terminal.fd], [], [], PATIENCE)[0]
    assert [pace.tick() for _ in range(4)] == [True, True, True, False]
    (folder / "pipe").write_text("later")
    await until(terminal, "later")
