"""The project's panels, kept filled from the hub: screens, history and transcripts."""

import asyncio
from collections.abc import Callable

import msgspec

from canvas.app.board import Board
from canvas.app.connection import Connection
from canvas.protocol.operations import Transcript
from canvas.protocol.screen import Frame, GetLines, Lines, View
from canvas.protocol.views import Line
from widgets.look import Look
from widgets.panel import Panel

_PAGE = 60
_FINAL_SIZE = 0.06
"""Seconds that sizes must stay the same before programs hear of them."""


class Panels(dict[int, Panel]):
    """By agent id."""

    def __init__(self, board: Board, hub: Connection, changed: Callable[[], None]) -> None:
        super().__init__()
        self._board, self._hub, self._changed = board, hub, changed
        self._transcribed: set[int] = set()
        self._fetching_transcript: set[int] = set()
        self._fetching_history: set[int] = set()
        self._told = self._view = View({}, None)
        self._settling: asyncio.TimerHandle | None = None

    def start_over(self) -> None:
        """For another project or another hub."""
        self.clear()
        self._transcribed.clear()
        self._fetching_transcript.clear()
        self._fetching_history.clear()
        self._told = self._view = View({}, None)
        self._hub.send(self._view)

    def match_board(self, look: Look) -> None:
        headers = {agent.id: self._board.header(agent) for agent in self._board.here()}
        for gone in self.keys() - headers.keys():
            del self[gone]
            self._transcribed.discard(gone)
            self._fetching_transcript.discard(gone)
            self._fetching_history.discard(gone)
        for agent, header in headers.items():
            if agent in self:
                self[agent].header = header
            else:
                self[agent] = Panel(header, look)

    def show(self, agents: list[int], focused: int | None, resizing: bool) -> None:
        """Tell the hub what is on screen, and fetch what that lacks."""
        for agent in agents:
            self.fetch(agent)
        # A transcript takes rows, so a terminal's size is not known before its transcript is.
        sizes = {a: self[a].terminal_size for a in agents if a in self._transcribed}
        view = View(sizes, focused if focused in sizes else None)
        if resizing or view == self._view:
            return
        self._view = view
        if self._settling:
            self._settling.cancel()
        if all(self._told.sizes.get(agent, size) == size for agent, size in sizes.items()):
            self.settle()
        else:
            self._settling = asyncio.get_running_loop().call_later(_FINAL_SIZE, self.settle)

    def settle(self) -> None:
        """Send the view now, so that what is typed next meets the size that is on screen."""
        if self._view is not self._told:
            self._told = self._view
            self._hub.send(self._view)

    def fetch(self, agent: int) -> None:
        panel = self[agent]
        if agent not in self._fetching_history and (missing := panel.terminal.missing()):
            self._fetching_history.add(agent)
            self._hub.send(GetLines(agent, missing.start, len(missing)))
        wanted = agent not in self._transcribed or (
            panel.expanded and panel.transcript.wants_earlier
        )
        if wanted and agent not in self._fetching_transcript and not self._hub.lost:
            self._fetching_transcript.add(agent)
            self._hub.background(self._fetch_transcript(agent, panel))

    def take_frame(self, frame: Frame) -> bool:
        """True if nothing but the frame's own rows need painting."""
        terminal = self[frame.agent].terminal
        if frame.top < terminal.top:  # A new program; the old one's history will never come.
            self._fetching_history.discard(frame.agent)
        terminal.cursor_shape, terminal.wants_mouse = frame.cursor_shape, bool(frame.mouse)
        return terminal.update(
            frame.size, frame.rows, frame.cursor, frame.alternate, frame.top, frame.oldest
        )

    def take_history(self, lines: Lines) -> None:
        self._fetching_history.discard(lines.agent)
        self[lines.agent].terminal.remember(lines.start, lines.rows)

    async def _fetch_transcript(self, agent: int, panel: Panel) -> None:
        if self.get(agent) is not panel:
            return
        view = panel.transcript
        before = view.entries[0].id if view.entries else None
        result = await self._hub.call(Transcript(self._board.agents[agent].name, before, _PAGE))
        if self.get(agent) is panel:
            self._fetching_transcript.discard(agent)
            lines = msgspec.convert(result.data or [], list[Line])
            view.add_earlier([self._board.entry(line) for line in lines])
            view.complete = len(lines) < _PAGE
            self._transcribed.add(agent)
        self._changed()
