"""`:read` and `:diff`: what one agent was asked, did, said and changed."""

import re
from collections.abc import Callable
from itertools import groupby

from canvas.app.desk import Desk
from canvas.app.screens import calls, looks
from canvas.base.text import counted, one_line, plain
from canvas.protocol.operations import Diff, Read
from canvas.protocol.views import Reading
from widgets.browser import Reader
from widgets.buttons import Button
from widgets.pager import Block
from widgets.sheet import CLOSE

_FILE_HEADER = re.compile(r"diff --git |diff --cc ")


async def show_reading(desk: Desk, read: Read, leave: Callable[[], None] | None = None) -> None:
    """`leave` closes the screen underneath, should the person go to the agent's panel."""
    if read.screen:
        rows = (await calls.fetch(desk, read, dict[str, list[str]]))["rows"]
        text = "\n".join(row.rstrip() for row in rows)
        desk.app.push_screen(Reader(f"Screen of {one_line(read.name)}", [looks.said(text)]))
    else:
        reading = await calls.fetch(desk, read, Reading)
        desk.app.push_screen(ReadingScreen(desk, reading, read.page, leave))


class ReadingScreen(Reader):
    def __init__(
        self, desk: Desk, reading: Reading, page: int, leave: Callable[[], None] | None
    ) -> None:
        super().__init__(one_line(reading.agent.name), ())
        self._desk = desk
        self._agent = reading.agent
        self._leave = leave
        self._show(reading, page)

    def _show(self, reading: Reading, page: int) -> None:
        self._page = page
        go = "Recall" if self._agent.state == "dismissed" else "Go to"
        buttons = [Button("diff", "Changes"), Button("go", go, "$primary"), CLOSE]
        buttons[:0] = [Button("older", "Older")] * reading.more
        buttons[:0] = [Button("newer", "Newer")] * (page > 1)
        self.buttons.offer(buttons)
        self.pager.fill(_blocks(self._desk, reading, page))

    async def _turn_to(self, page: int) -> None:
        self._show(await calls.fetch(self._desk, Read(self._agent.name, page), Reading), page)

    def act(self, button: str | None) -> None:
        if button == "go":
            self.close()
            if self._leave:
                self._leave()
            calls.start(self._desk, calls.go_to(self._desk, self._agent))
        elif button == "diff":
            calls.start(self._desk, show_diff(self._desk, Diff(self._agent.name)))
        elif button:
            calls.start(self._desk, self._turn_to(self._page + (1 if button == "older" else -1)))


def _blocks(desk: Desk, reading: Reading, page: int) -> list[Block]:
    agent = reading.agent
    colour = looks.colour(desk, agent)
    facts = (
        *(agent.provider, agent.model, f"brought in by {agent.parent or 'you'}"),
        *(counted(reading.turns, "turn"), agent.branch, agent.folder),
    )
    note = " · ".join(filter(None, facts))
    blocks = [looks.heading(agent.state, note, looks.state_style(agent.state))]
    parts = {
        "Task": reading.task,
        "Last words": reading.last_words,
        "Commands": "\n".join(reading.commands),
        "Files": "\n".join(reading.files),
    }
    for label, text in parts.items():
        if text:
            blocks += [looks.GAP, looks.heading(label, style="$primary"), looks.said(text, colour)]
    note = f"page {page}" if page > 1 else "" if reading.transcript else "nothing yet"
    blocks += [looks.GAP, looks.heading("Transcript", note, "$primary")]
    for line in reading.transcript:
        peer = looks.colour_of(desk, line.peer) if line.peer else "$muted"
        peer = "$error" if line.kind == "error" else peer
        blocks.append(looks.heading(line.heading or line.kind, looks.clock(line.time), peer))
        blocks.append(looks.said(line.text, peer))
    return blocks


async def show_diff(desk: Desk, diff: Diff) -> None:
    text = plain((await calls.run(desk, diff)).text).rstrip("\n")
    lines = text.split("\n")
    styles = _diff_styles(lines)
    blocks = [
        Block("\n".join(line for _, line in run), style)
        for style, run in groupby(zip(styles, lines, strict=True), key=lambda pair: pair[0])
    ]
    screen = Reader(f"Changes by {one_line(diff.name)}", blocks if text else [Block("None.")])
    if files := styles.count("bold $foreground on $selection"):
        added, removed = styles.count("$success"), styles.count("$error")
        screen.frame.border_subtitle = f"{counted(files, 'file')} · +{added:,} -{removed:,}"
    desk.app.push_screen(screen)


def _diff_styles(lines: list[str]) -> list[str]:
    styles, in_hunk, in_file = [], False, False
    for line in lines:
        if _FILE_HEADER.match(line):
            style, in_hunk, in_file = "bold $foreground on $selection", False, True
        elif line.startswith("@@"):
            style, in_hunk = "$primary", True
        elif in_hunk:
            style = {"+": "$success", "-": "$error"}.get(line[:1], "")
        else:
            style = "$muted" if in_file else ""
        styles.append(style)
    return styles
