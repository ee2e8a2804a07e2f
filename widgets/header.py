"""What a panel says about its agent, set into its upper and lower edges."""

from typing import NamedTuple

from widgets.look import Look
from widgets.rows import Row, fit, shorten, width_of


class Header(NamedTuple):
    """Its texts are single plain lines."""

    name: str
    provider: str
    state: str
    colour: int
    mission: str = ""
    note: str = ""
    queued: int = 0
    waits_for: str = ""
    partners: tuple[tuple[int, str], ...] = ()
    """The id of each agent that it is in conversation with, and the words for that."""


class Edge(NamedTuple):
    row: Row
    links: list[tuple[range, int]]
    """Columns that lead to an agent."""


_Detail = tuple[Row, int | None]
_LEAST_MISSION = 16


def edges(
    header: Header, number: int, tip: Row, width: int, rule: tuple[str, str], look: Look
) -> tuple[Edge, Edge]:
    """The upper and lower edge, without corners. Details that do not fit above go below."""
    title: Row = [(f"{number} ", look.muted)] if number <= 9 else []
    state = [("  ", ""), *look.state(header.state)]
    who = [(header.name, look.agent(header.colour)), (f" {header.provider}", look.muted)]
    title += shorten(who, max(8, width - 6 - width_of(state))) + state

    room = width - width_of(title) - 5 - min(len(header.mission), _LEAST_MISSION)
    above: list[_Detail] = []
    below: list[_Detail] = []
    for detail in _details(header, look):
        if width_of(detail[0]) + 3 <= room:
            room -= width_of(detail[0]) + 3
            above.append(detail)
        else:
            below.append(detail)
    if header.mission:
        title.append((f"  {header.mission}", ""))
    return _edge(title, above, width, rule), _edge(tip, below, width, rule)


def _details(header: Header, look: Look) -> list[_Detail]:
    details: list[_Detail] = []
    if header.queued:
        details.append(([(f"{header.queued} queued", look.accent)], None))
    if header.note:
        style = look.error if header.state == "failed" else look.warning
        details.append(([(header.note, style)], None))
    details += [([(words, f"4;{look.accent}")], agent) for agent, words in header.partners]
    if header.waits_for:
        details.append(([(f"waits for {header.waits_for}", look.accent)], None))
    return details


def _edge(left: Row, details: list[_Detail], width: int, rule: tuple[str, str]) -> Edge:
    space = (" ", "")
    right: Row = []
    spans = []
    for row, agent in details:
        start = width_of(right)
        if row := shorten(row, width - start - 4):
            right += [space, *row, space, rule]
            if agent is not None:
                spans.append((start, width_of(right) - 1, agent))
    room = width - width_of(right)
    left = shorten(left, room - 4)
    row = fit([rule, space, *left, space] if left else [], room, *rule) + right
    return Edge(row, [(range(room + start, room + end), agent) for start, end, agent in spans])
