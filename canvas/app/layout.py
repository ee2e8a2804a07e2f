"""Where panels go. Every layout is lanes side by side, each divided among its panels."""

from itertools import accumulate
from typing import NamedTuple

from msgspec import Struct
from textual.geometry import Region

LEAST_WIDTH, LEAST_HEIGHT = 50, 12
"""The smallest panel worth having, with its frame."""
_ROSTER_WIDTH = 28
_LEAST_ROSTER = 20


class Arrangement(Struct):
    """The person's choices for one project. The hub stores them."""

    name: str = "grid"
    order: list[int] = []
    shares: dict[str, list[int]] = {}
    """For each lane or set of lanes whose borders were dragged, the sizes of its parts."""
    zoom: bool = False
    focus: int | None = None
    guest: int | None = None
    """The agent that was last called up from the roster. It holds the last place on screen."""


class Divider(NamedTuple):
    """A border that can be dragged: the one after that `part` of `sizes`."""

    handle: Region
    upright: bool
    key: str
    sizes: list[int]
    part: int

    def moved(self, cells: int) -> list[int]:
        least = LEAST_WIDTH if self.upright else LEAST_HEIGHT
        before, after = self.sizes[self.part : self.part + 2]
        cells = min(max(cells, min(0, least - before)), max(0, after - least))
        return [
            *self.sizes[: self.part],
            before + cells,
            after - cells,
            *self.sizes[self.part + 2 :],
        ]


class Plan(NamedTuple):
    panels: dict[int, Region]
    dividers: list[Divider]
    roster: Region


def plan(arrangement: Arrangement, agents: list[int], area: Region) -> Plan:
    """Place as many of the agents as fit. If some are left over, the roster gets a column."""
    if not agents or area.width < 4 or area.height < 3:
        return Plan({}, [], Region())
    name, focus = arrangement.name, arrangement.focus
    if arrangement.zoom and focus is not None and focus in agents:
        return Plan({focus: area}, [], Region())
    roster = Region()
    if len(agents) > _capacity(name, area) and area.width >= LEAST_WIDTH + _LEAST_ROSTER:
        area, roster = area.split_vertical(max(area.width - _ROSTER_WIDTH, LEAST_WIDTH))
    shown = agents[: _capacity(name, area)]
    waiting = [a for a in (focus, arrangement.guest) if a and a in agents and a not in shown]
    if waiting and shown[-1] != focus:
        shown[-1] = waiting[0]

    lanes = _lanes(name, len(shown), area)
    upright = name in ("main", "columns")
    key = f"{name} {','.join(map(str, lanes))}"
    shares = [3, *[2] * (len(lanes) - 1)] if name == "main" else [1] * len(lanes)
    if name == "main" and len(lanes) > 2:
        shares[0] = 2 * (len(lanes) - 1)
    regions, dividers = _divide(area, upright, key, shares, arrangement)
    places: list[Region] = []
    for index, (lane, count) in enumerate(zip(regions, lanes, strict=True)):
        parts, inner = _divide(lane, not upright, f"{key} {index}", [1] * count, arrangement)
        places += parts
        dividers += inner
    return Plan(dict(zip(shown, places, strict=True)), dividers, roster)


def _most(area: Region) -> tuple[int, int]:
    return max(1, area.width // LEAST_WIDTH), max(1, area.height // LEAST_HEIGHT)


def _capacity(name: str, area: Region) -> int:
    across, down = _most(area)
    beside = 0 if across == 1 else across // 2
    return {"grid": across * down, "columns": across, "rows": down, "main": 1 + beside * down}[name]


def _lanes(name: str, count: int, area: Region) -> list[int]:
    """How many panels each lane holds."""
    across, down = _most(area)
    if name == "main":
        return [1, *_evenly(count - 1, -((1 - count) // down))]
    if name != "grid":
        return [1] * count

    def merit(rows: int) -> float:
        columns = -(-count // rows)
        # A terminal reads best at about three cells across for each one down.
        smallest = min(area.width / columns / 3, area.height / rows)
        return smallest * count / (rows * columns)

    return _evenly(count, max(range(-(-count // across), min(down, count) + 1), key=merit))


def _evenly(count: int, lanes: int) -> list[int]:
    return [(count + index) // lanes for index in range(lanes)]


def _divide(
    area: Region, upright: bool, key: str, shares: list[int], arrangement: Arrangement
) -> tuple[list[Region], list[Divider]]:
    dragged = arrangement.shares.get(key, [])
    if len(dragged) == len(shares) and min(dragged) > 0:
        shares = dragged
    x, y, width, height = area
    total, least = (width, LEAST_WIDTH) if upright else (height, LEAST_HEIGHT)
    sizes = _apportion(total, shares, min(least, total // len(shares)))
    starts = [0, *accumulate(sizes[:-1])]
    parts = [
        Region(x + start, y, size, height) if upright else Region(x, y + start, width, size)
        for start, size in zip(starts, sizes, strict=True)
    ]
    # Two frames meet at a border. Across, the lower one is a header, which has its own use.
    handles = [
        Region(x + start - 1, y, 2, height) if upright else Region(x, y + start - 1, width, 1)
        for start in starts[1:]
    ]
    return parts, [Divider(handle, upright, key, sizes, i) for i, handle in enumerate(handles)]


def _apportion(total: int, shares: list[int], least: int) -> list[int]:
    ends = [total * share // sum(shares) for share in accumulate(shares)]
    sizes = [max(end - start, least) for start, end in zip([0, *ends], ends, strict=False)]
    for _ in range(sum(sizes) - total):
        sizes[sizes.index(max(sizes))] -= 1
    return sizes
