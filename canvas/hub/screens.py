"""Streams terminals to the windows that show them, and takes the windows' input back."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from msgspec import Struct

from canvas.base.errors import CanvasError
from canvas.base.text import one_line
from canvas.protocol.screen import (
    Colours,
    Find,
    Found,
    GetLines,
    GetText,
    Keys,
    Lines,
    Mouse,
    Paste,
    ScreenRequest,
    Signal,
    Text,
    View,
)
from canvas.terminal.emulator import clamp_size
from canvas.terminal.frames import Shown
from canvas.terminal.keys import encode_keys, encode_paste
from canvas.terminal.mouse import encode_mouse
from canvas.terminal.pace import Pace
from canvas.terminal.signals import Kind, SignalReader
from canvas.terminal.terminal import DEFAULT_SIZE, Terminal

FRAME_SECONDS = 1 / 31
"""Not 30: a program that draws at that rate could stay in step with the tick and lose frames."""
SYNCHRONISED_SECONDS = 0.25
"""How long an unfinished synchronised update may hold its terminal's frames back."""
ECHO_SECONDS, ECHO_FRAMES = 0.25, 3
"""For this long after a key, this many frames do not wait for the tick."""
TYPING_SECONDS = 0.5
"""For this long after a key, floods in other terminals are rationed."""
SIGNAL_SECONDS: dict[Kind, float] = {"bell": 0.5, "title": 0.2, "clipboard": 0.1, "notification": 1}
"""The least time between two signals of a kind from one terminal. The last one always arrives."""
MOST_LINES = 2000

_COLOUR = re.compile("#[0-9a-fA-F]{6}").fullmatch
_MOTION = 32


class Viewer:
    """One window. While it is paused it is sent nothing, and afterwards only the latest."""

    def __init__(self, send: Callable[[Struct], None], catch_up: Callable[["Viewer"], None]):
        self.send = send
        self.sizes: dict[int, tuple[int, int]] = {}
        self.focused: int | None = None
        self.shown: dict[int, Shown] = {}
        self.paused = False
        self._catch_up = catch_up
        self._held: dict[object, Callable[[], Struct]] = {}

    def offer(self, subject: object, make: Callable[[], Struct]) -> None:
        """Send a message now, or on resuming unless a later one has the same subject."""
        if self.paused:
            self._held[subject] = make
        else:
            self.send(make())

    def pause(self) -> None:
        self.paused = True

    def resume(self) -> None:
        self.paused = False
        self._catch_up(self)
        held, self._held = self._held, {}
        for subject, make in held.items():
            self.offer(subject, make)


@dataclass(eq=False)
class _Source:
    agent: int
    terminal: Terminal
    pace: Pace
    reader: SignalReader = field(default_factory=SignalReader)
    viewers: list[Viewer] = field(default_factory=list)
    focused: bool = False
    echo_frames: int = 0
    held_since: float | None = None
    """When a frame was first held back by a synchronised update."""
    signals: dict[Kind, str | None] = field(default_factory=dict)
    """The kinds that were sent a moment ago, each with the text that waits, if any."""


class Screens:
    def __init__(self) -> None:
        self.colours: Colours | None = None
        self._sources: dict[int, _Source] = {}
        self._viewers: list[Viewer] = []
        """The most recently used comes last."""
        self._changed: set[_Source] = set()
        self._active: set[_Source] = set()
        self._tick: asyncio.TimerHandle | None = None
        self._next_tick = 0.0
        self._typed_into: _Source | None = None
        self._typed_at = float("-inf")

    # Terminals

    def add(self, agent_id: int, terminal: Terminal) -> None:
        self.remove(agent_id)
        source = self._sources[agent_id] = _Source(agent_id, terminal, Pace(terminal))
        terminal.on_output.append(partial(self._note_output, source))
        terminal.on_osc.append(partial(self._note_command, source))
        terminal.on_bell.append(partial(self._signal, source, "bell", ""))
        terminal.emulator.colours = self.colours or terminal.emulator.colours
        self._arrange()

    def remove(self, agent_id: int) -> None:
        if source := self._sources.pop(agent_id, None):
            source.viewers = []
            if source is self._typed_into:
                self._typed_into = None
            for viewer in self._viewers:
                viewer.shown.pop(agent_id, None)

    def size_for(self, agent_id: int) -> tuple[int, int]:
        sizes = (viewer.sizes.get(agent_id) for viewer in reversed(self._viewers))
        return next(filter(None, sizes), DEFAULT_SIZE)

    # Windows

    @property
    def has_windows(self) -> bool:
        return bool(self._viewers)

    def join(self, send: Callable[[Struct], None]) -> Viewer:
        viewer = Viewer(send, self._catch_up)
        self._viewers.insert(0, viewer)
        return viewer

    def leave(self, viewer: Viewer) -> None:
        if viewer in self._viewers:
            self._viewers.remove(viewer)
            self._arrange()

    def handle(self, viewer: Viewer, request: ScreenRequest) -> None:
        """Raises CanvasError if a program has too much unread input, or a colour is not one."""
        if isinstance(request, View):
            sizes = {agent: clamp_size(*size) for agent, size in request.sizes.items()}
            kept = viewer.shown.keys() & dict(sizes.items() & viewer.sizes.items())
            viewer.shown = {agent: viewer.shown[agent] for agent in kept}
            # A panel that opens or closes changes every window's view, with no one at it.
            by_itself = viewer.sizes and sizes.keys() != viewer.sizes.keys()
            used = not by_itself or request.focused != viewer.focused
            viewer.sizes, viewer.focused = sizes, request.focused
            if used:
                self._use(viewer)
            else:
                self._arrange()
        elif isinstance(request, Colours):
            self.set_colours(request)
        elif source := self._sources.get(request.agent):
            if isinstance(request, Keys | Paste | Mouse):
                self._input(viewer, source, request)
            else:
                viewer.offer((source.agent, type(request)), partial(_answer, source, request))

    def set_colours(self, colours: Colours) -> None:
        if not all(map(_COLOUR, [colours.foreground, colours.background, *colours.ansi.values()])):
            raise CanvasError("Colours must be written as #rrggbb.")
        self.colours = colours
        for source in self._sources.values():
            source.terminal.emulator.colours = colours

    def _input(self, viewer: Viewer, source: _Source, request: Keys | Paste | Mouse) -> None:
        terminal = source.terminal
        modes = terminal.emulator.modes
        if isinstance(request, Mouse):
            columns, rows = terminal.emulator.size
            x, y = max(0, min(request.x, columns - 1)), max(0, min(request.y, rows - 1))
            data = encode_mouse(request.code & 255, x, y, request.release, modes)
            if request.code & _MOTION:
                terminal.write(data)
                return
        else:
            data = (encode_keys if isinstance(request, Keys) else encode_paste)(request.data, modes)
        if viewer is not self._viewers[-1]:
            self._use(viewer)
        if data:
            terminal.type(data)
            source.echo_frames = ECHO_FRAMES
            self._typed_into, self._typed_at = source, asyncio.get_running_loop().time()

    def _use(self, viewer: Viewer) -> None:
        self._viewers.sort(key=lambda other: other is viewer)
        self._arrange()

    def _arrange(self) -> None:
        """Give each terminal its viewers, size and focus, and send what that changes."""
        for agent, source in self._sources.items():
            source.viewers = [viewer for viewer in self._viewers if agent in viewer.sizes]
            focused = any(viewer.focused == agent for viewer in self._viewers)
            if focused != source.focused:
                source.focused = focused
                _report_focus(source)
            if source.viewers:
                size, previous = self.size_for(agent), source.terminal.emulator.size
                source.terminal.resize(*size)
                if size != previous or any(agent not in v.shown for v in source.viewers):
                    _send_frames(source)

    def _catch_up(self, viewer: Viewer) -> None:
        for source in self._sources.values():
            if viewer in source.viewers:
                self._show(source)

    # Output

    def _note_output(self, source: _Source) -> None:
        modes = source.terminal.emulator.modes
        since_key = asyncio.get_running_loop().time() - self._typed_at
        source.pace.note_output(since_key < TYPING_SECONDS and source is not self._typed_into)
        self._active.add(source)
        self._schedule_tick()
        if not source.viewers:
            return
        is_echo = source.echo_frames and since_key < ECHO_SECONDS
        if not modes.synchronised and (is_echo or source.held_since is not None):
            self._changed.discard(source)
            if _send_frames(source) and is_echo:
                source.echo_frames -= 1
        else:
            self._changed.add(source)

    def _schedule_tick(self) -> None:
        if self._tick is None:
            loop = asyncio.get_running_loop()
            self._next_tick = max(self._next_tick, loop.time())
            self._tick = loop.call_at(self._next_tick, self._on_tick)

    def _on_tick(self) -> None:
        self._tick = None
        self._next_tick += FRAME_SECONDS
        self._active = {source for source in tuple(self._active) if source.pace.tick()}
        if self._active:
            self._schedule_tick()
        changed, self._changed = self._changed, set()
        for source in changed:
            self._show(source)

    def _show(self, source: _Source) -> None:
        if source.terminal.emulator.modes.synchronised:
            now = asyncio.get_running_loop().time()
            source.held_since = source.held_since or now
            if now - source.held_since < SYNCHRONISED_SECONDS:
                self._changed.add(source)
                self._schedule_tick()
                return
        _send_frames(source)

    # Signals

    def _note_command(self, source: _Source, code: int, text: str) -> None:
        if signal := source.reader.read(code, text):
            self._signal(source, *signal)

    def _signal(self, source: _Source, kind: Kind, text: str) -> None:
        if kind in source.signals:
            source.signals[kind] = text
            return
        if self._sources.get(source.agent) is not source or not self._viewers:
            return
        for viewer in self._viewers:
            viewer.offer((source.agent, kind), partial(Signal, source.agent, kind, text))
        source.signals[kind] = None
        asyncio.get_running_loop().call_later(SIGNAL_SECONDS[kind], self._end_quiet, source, kind)

    def _end_quiet(self, source: _Source, kind: Kind) -> None:
        if (text := source.signals.pop(kind)) is not None:
            self._signal(source, kind, text)


def _send_frames(source: _Source) -> bool:
    """Send each window what it lacks. Returns whether there was anything."""
    source.held_since, sent, emulator = None, False, source.terminal.emulator
    for viewer in source.viewers:
        if not viewer.paused:
            if source.agent not in viewer.shown:
                viewer.shown[source.agent] = Shown(source.agent)
                if emulator.title:
                    viewer.send(Signal(source.agent, "title", one_line(emulator.title)))
            if frame := viewer.shown[source.agent].update(emulator):
                viewer.send(frame)
                sent = True
    return sent


def _report_focus(source: _Source) -> None:
    if source.terminal.emulator.modes.focus_events:
        source.terminal.emulator.on_reply(b"\x1b[I" if source.focused else b"\x1b[O")


def _answer(source: _Source, request: GetLines | GetText | Find) -> Struct:
    emulator = source.terminal.emulator
    if isinstance(request, GetText):
        return Text(source.agent, emulator.text(request.start, request.end))
    if isinstance(request, Find):
        return Found(source.agent, emulator.find(request.text, request.start, request.backwards))
    start = max(request.start, emulator.oldest)
    count = min(request.start + request.count - start, MOST_LINES)
    return Lines(source.agent, start, emulator.read_rows(start, max(0, count)))
