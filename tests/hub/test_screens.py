import asyncio

import pytest

from canvas.base.errors import CanvasError
from canvas.hub import screens as screens_module
from canvas.hub.screens import Screens
from canvas.protocol.screen import (
    Colours,
    Find,
    Found,
    Frame,
    GetLines,
    GetText,
    Keys,
    Lines,
    Mouse,
    Paste,
    Signal,
    Text,
    View,
)
from tests.terminal.programs import on_loop, shell, until

SHOW_INPUT = "stty raw -echo; printf '{}ready'; exec cat -vu"


class Window:
    def __init__(self, screens, sizes, focused=None):
        self.screens, self.messages, self.rows = screens, [], {}
        self._changed = asyncio.Event()
        self.viewer = screens.join(self._receive)
        self.ask(View(sizes, focused))

    def _receive(self, message):
        self.messages.append(message)
        if isinstance(message, Frame):
            self.rows |= {(message.agent, y): row for y, row in message.rows.items()}
        self._changed.set()

    def ask(self, request):
        self.screens.handle(self.viewer, request)

    def text(self):
        return "\n".join("".join(text for text, _ in row) for row in self.rows.values())

    def signals(self):
        return [(item.kind, item.text) for item in self.messages if isinstance(item, Signal)]

    async def until(self, condition):
        while not (condition in self.text() if isinstance(condition, str) else condition()):
            await self._changed.wait()
            self._changed.clear()


def showing(script, folder, size=(60, 5)):
    screens = Screens()
    window = Window(screens, {1: size})
    terminal = shell(script, folder, size=screens.size_for(1))
    screens.add(1, terminal)
    return window, terminal


@on_loop
async def test_a_whole_frame_comes_first_and_then_only_changed_rows(folder):
    window, _ = showing("exec cat", folder)
    assert (window.messages[0].size, len(window.messages[0].rows)) == ((60, 5), 5)
    window.ask(Keys(1, b"a"))
    await window.until("a")
    assert (list(window.messages[-1].rows), window.messages[-1].cursor) == ([0], (1, 0))


@on_loop
async def test_an_echo_does_not_wait_for_the_tick(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(screens_module, "FRAME_SECONDS", 1000)
        patch.setattr(screens_module, "ECHO_SECONDS", 1000)
        window, _ = showing(SHOW_INPUT.format(""), folder)
        await window.until("ready")
        window.ask(Keys(1, b"!"))
        await window.until("ready!")


@on_loop
async def test_an_unseen_terminal_sends_nothing_until_it_is_shown(folder):
    window, _ = showing("exec cat", folder)
    hidden = shell("echo out of sight", folder, size=window.screens.size_for(2))
    window.screens.add(2, hidden)
    await hidden.exited
    assert hidden.emulator.size == (120, 40) and len(window.messages) == 1
    window.ask(View({1: (60, 5), 2: (30, 3)}, 1))
    assert [frame.agent for frame in window.messages] == [1, 2]
    assert "out of sight" in window.text()


@on_loop
async def test_a_restarted_terminal_replaces_the_old_one(folder):
    window, old = showing("echo old; read line; echo stale", folder)
    await window.until("old")
    window.screens.add(1, shell("read line; echo new", folder))
    old.write(b"\r")
    await old.exited
    window.ask(Keys(1, b"\r"))
    await window.until("new")
    assert window.text().split() == ["new"]


@on_loop
async def test_the_window_last_used_sets_the_size(folder):
    first, terminal = showing("exec cat", folder)
    second = Window(first.screens, {1: (30, 9)})
    assert terminal.emulator.size == first.messages[-1].size == (30, 9)
    first.ask(Keys(1, b"x"))
    assert terminal.emulator.size == second.messages[-1].size == (60, 5)
    first.screens.leave(first.viewer)
    assert terminal.emulator.size == (30, 9)


@on_loop
async def test_a_stalled_window_slows_nothing_and_then_gets_only_the_latest(folder):
    window, terminal = showing("seq 300000; printf end", folder)
    window.viewer.pause()
    for start in range(100):
        window.ask(GetLines(1, start, 5))
    await terminal.exited
    assert len(window.messages) == 1
    window.viewer.resume()
    assert [type(message) for message in window.messages] == [Frame, Frame, Lines]
    assert "end" in window.text()


@on_loop
async def test_a_synchronised_update_is_shown_whole(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(screens_module, "SYNCHRONISED_SECONDS", 1000)
        script = r"printf '\033[?2026hhalf'; read line; printf 'whole\033[?2026l'"
        window, terminal = showing(script, folder)
        await until(terminal, "half")
        window.ask(View({1: (60, 5), 2: (9, 1)}, 1))
        window.screens.add(2, shell("printf tick", folder))
        await window.until("tick")
        assert "half" not in window.text()
        terminal.write(b"\r")
        await window.until("whole")


@on_loop
async def test_a_synchronised_update_that_never_ends_is_shown_anyway(folder):
    window, _ = showing(r"printf '\033[?2026hstuck'; exec cat", folder)
    await window.until("stuck")


@on_loop
async def test_typing_beside_a_flood_drops_none_of_it(folder):
    window, _ = showing("exec cat", folder)
    window.ask(Keys(1, b"a"))
    flood = shell("seq 500000", folder)
    window.screens.add(2, flood)
    await flood.exited
    assert flood.emulator.top + flood.emulator.cursor.y == 500_000


@on_loop
async def test_input_is_encoded_for_the_programs_modes(folder):
    window, terminal = showing(SHOW_INPUT.format(r"\033[?1;1003;1004;1006;2004h"), folder, (80, 5))
    typed = []
    terminal.on_input.append(typed.append)
    await window.until("ready")
    for request in [
        View({1: (80, 5)}, 1),
        Keys(1, b"\x1b[A"),
        Paste(1, b"p"),
        Mouse(1, 35, 999, -4),
        View({1: (80, 5)}, None),
    ]:
        window.ask(request)
    await window.until("ready^[[I^[OA^[[200~p^[[201~^[[<35;80;1M^[[O")
    assert typed == [b"\x1bOA", b"\x1b[200~p\x1b[201~"]


@on_loop
async def test_colours_reach_running_terminals_and_bad_ones_are_refused(folder):
    window, terminal = showing("exec cat", folder)
    window.ask(colours := Colours("#ffffff", "#000000"))
    with pytest.raises(CanvasError, match="rrggbb"):
        window.ask(Colours("red", "#000000"))
    assert terminal.emulator.colours == window.screens.colours == colours


@on_loop
async def test_history_is_read_and_searched_with_requests_clamped(folder):
    window, terminal = showing("seq 100", folder)
    await terminal.exited
    for request, answer in [
        (GetLines(1, -5, 6), Lines(1, 0, [[("1".ljust(60), "")]])),
        (GetLines(1, 10**12, 10**12), Lines(1, 10**12, [])),
        (GetText(1, (-9, -9), (1, 999)), Text(1, "1\n2")),
        (Find(1, "42", (10**12, 0)), Found(1, (41, 0, 2))),
    ]:
        window.ask(request)
        assert window.messages[-1] == answer
    window.ask(Keys(7, b"nobody"))
    window.ask(View({1: (-1, 10**9)}, 1))
    assert terminal.emulator.size == (2, 1000)


@on_loop
async def test_bells_titles_copies_and_notifications_become_signals(folder):
    commands = ["52;c;?", "9;4;3", "99;i=1:p=?;", "2;Title", "52;c;aGk=", "777;notify;Done;all"]
    window, terminal = showing("printf '\a'" + "".join(f"'\x1b]{c}\a'" for c in commands), folder)
    await terminal.exited
    assert window.signals() == [
        ("bell", ""),
        ("title", "Title"),
        ("clipboard", "hi"),
        ("notification", "Done: all"),
    ]
    assert Window(window.screens, {1: (60, 5)}).signals() == [("title", "Title")]


@on_loop
async def test_a_burst_of_signals_is_thinned_to_end_on_the_last(folder):
    burst = "".join(f"\x1b]99;d=0;Step\a\x1b]99;p=body;{number}\a" for number in range(100))
    window, _ = showing(f"printf '{burst}'", folder)
    await window.until(lambda: ("notification", "Step: 99") in window.signals())
    assert len(window.signals()) < 10
