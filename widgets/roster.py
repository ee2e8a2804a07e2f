"""The list of a project's agents, for when not all of them fit on screen."""

from collections.abc import Iterator
from typing import NamedTuple

from textual.geometry import Region

from widgets.header import Header
from widgets.look import Look
from widgets.rows import Placed, Row, fit, restyle, spread


class Member(NamedTuple):
    id: int
    number: int
    header: Header
    parent: str | None
    on_screen: bool


class Roster:
    """Shows each agent under whoever brought it in."""

    def __init__(self) -> None:
        self.region = Region()
        self._tree: list[tuple[Member, int]] = []
        self._first = 0
        self._focused: int | None = None

    def show(self, members: list[Member], region: Region, focused: int | None) -> None:
        self.region, self._tree = region, _as_tree(members)
        if focused != self._focused and region:
            self._focused = focused
            at = next((i for i, (member, _) in enumerate(self._tree) if member.id == focused), 0)
            self._first = min(max(self._first, at - self._room + 1), at)
        self.scroll_by(0)

    @property
    def _room(self) -> int:
        return self.region.height - 2

    def scroll_by(self, rows: int) -> None:
        self._first = max(0, min(self._first + rows, len(self._tree) - self._room))

    def agent_at(self, y: int) -> int | None:
        index = y - self.region.y - 1
        listed = self._tree[self._first :]
        return listed[index][0].id if 0 <= index < min(self._room, len(listed)) else None

    def rows(self, look: Look) -> Iterator[Placed]:
        if not self.region:
            return
        x, y, width, height = self.region
        ink, side = look.border, ("│", look.border)
        listed = self._tree[self._first : self._first + self._room]
        below = len(self._tree) - self._first - len(listed)

        def edge(corners: str, title: str, more: str) -> Row:
            left = [(f"{corners[0]}─", ink), (title, "1")]
            return spread(left, [(more, look.muted), (f"─{corners[1]}", ink)], width, "─", ink)

        above = f" ↑ {self._first} " if self._first else ""
        yield x, y, edge("╭╮", f" {len(self._tree)} agents ", above)
        for index in range(self._room):
            row = self._member(*listed[index], look) if index < len(listed) else []
            yield x, y + 1 + index, [side, *fit(row, width - 2), side]
        yield x, y + height - 1, edge("╰╯", "", f" ↓ {below} " if below else "")

    def _member(self, member: Member, depth: int, look: Look) -> Row:
        header, width = member.header, self.region.width - 2
        style = look.agent(header.colour)
        left = [
            ("▸" if member.id == self._focused else " ", look.accent),
            (f"{member.number} " if member.number <= 9 else "  ", look.muted),
            (" " * min(depth - 1, 3) + "└ " if depth else "", look.muted),
            (header.name, style if member.on_screen else style.removeprefix("1;")),
        ]
        state = look.state(header.state)
        if header.state != "needs-you":
            state = fit(state, 10)
        row = spread(left, [(" ", ""), *state], width)
        return restyle(row, 0, width, look.selection) if member.id == self._focused else row


def _as_tree(members: list[Member]) -> list[tuple[Member, int]]:
    """Each member with its depth, colleagues after whoever brought them in."""
    names = {member.header.name for member in members}
    children: dict[str | None, list[Member]] = {}
    for member in members:
        children.setdefault(member.parent if member.parent in names else None, []).append(member)
    tree = []
    waiting = [(member, 0) for member in reversed(children.get(None, []))]
    while waiting:
        member, depth = waiting.pop()
        tree.append((member, depth))
        waiting += [(child, depth + 1) for child in reversed(children.get(member.header.name, []))]
    return tree
