"""`:timeline`: who worked and waited when, and what passed between them."""

from collections.abc import Iterable
from typing import NamedTuple

from textual import events
from textual.content import Content
from textual.widget import Widget

from canvas.app.desk import Desk
from canvas.app.screens import calls, looks
from canvas.app.screens.queue import ends, in_full
from canvas.base.text import one_line
from canvas.protocol.operations import Timeline
from canvas.protocol.views import MessageView, TimelineView
from widgets.label import Label
from widgets.lanes import Arrow, Lane, Lanes, Stretch
from widgets.pager import Block, Pager
from widgets.sheet import Sheet

_MARKS = {"working": "█", "waiting": "░", "needs-you": "!", "failed": "×", "idle": "─"}


class _Passage(NamedTuple):
    arrow: Arrow
    message: MessageView

    @property
    def identity(self) -> tuple[int, bool]:
        return self.message.id, self.arrow.answer


async def show_timeline(desk: Desk) -> None:
    desk.app.push_screen(TimelineScreen(desk, await calls.fetch(desk, Timeline(), TimelineView)))


def _mark(state: str) -> tuple[str, str]:
    return _MARKS[state], "$line" if state == "idle" else looks.state_style(state)


class TimelineScreen(Sheet):
    DEFAULT_CSS = """
    TimelineScreen Lanes { height: auto; max-height: 55%; }
    TimelineScreen Label { margin-top: 1; }
    TimelineScreen Pager { border-top: solid $line; }
    """

    def __init__(self, desk: Desk, view: TimelineView) -> None:
        title = one_line(f"Timeline of {desk.project.name}", 60)
        super().__init__(title, hint="←→ or a click picks a message · ↑↓ PgDn scroll")
        self._desk = desk
        self._lanes = Lanes()
        self._detail = Pager([Block("No message has passed between agents yet.", "$muted")])
        self._passages: list[_Passage] = []
        self._selected = -1
        self._show(view)

    def _show(self, view: TimelineView) -> None:
        """The selection stays on its message, or goes on to the newest if it was there."""
        desk = self._desk
        at_end = self._selected == len(self._passages) - 1
        was = self._passages[self._selected].identity if self._passages else None
        colours = {agent.name: looks.colour(desk, agent) for agent in view.agents}
        names = [name for each in view.messages for name in ends(desk, each)]
        # Those who took no part come last, so that the arrows are short enough to see whole.
        taking_part = set(names)
        order = dict.fromkeys((*["you"] * ("you" in taking_part), *colours, *names))
        lanes: dict[str, list[Stretch]] = {
            name: [] for name in sorted(order, key=lambda name: name not in taking_part)
        }
        # Drawn last, a short wait for the person is not covered by what came around it.
        for span in sorted(view.spans, key=lambda s: (s.state != "idle", s.state == "needs-you")):
            if span.state in _MARKS and span.agent in lanes:
                lanes[span.agent].append(Stretch(span.start, span.end, _mark(span.state)))
        place = {name: index for index, name in enumerate(lanes)}
        self._passages = []
        for message in view.messages:
            source, target = (place[name] for name in ends(desk, message))
            self._passages.append(_Passage(Arrow(source, target, message.sent, False), message))
            if message.answered is not None and message.kind in ("request", "ask"):
                answer = Arrow(target, source, message.answered, True)
                self._passages.append(_Passage(answer, message))
        self._passages.sort(key=lambda passage: passage.arrow.time)
        self._lanes.fill(
            [Lane(one_line(n), colours.get(n, "$muted"), parts) for n, parts in lanes.items()],
            [passage.arrow for passage in self._passages],
            view.now,
        )
        places = {passage.identity: index for index, passage in enumerate(self._passages)}
        index = len(places) - 1 if at_end or was is None else places.get(was, 0)
        self._select(index, moved=was is None or places.get(was) != index)

    def body(self) -> Iterable[Widget]:
        keys = [Content.assemble(_mark(state), (f" {state}", "$muted")) for state in _MARKS]
        keys.append(Content.styled("●▼ message  ○△ answer", "$muted"))
        return self._lanes, Label(Content("  ").join(keys)), self._detail

    def on_mount(self) -> None:
        self.call_after_refresh(lambda: self._select(self._selected))
        calls.follow(self._desk, self, Timeline(), TimelineView, self._show)

    def _select(self, index: int, moved: bool = True) -> None:
        if self._passages:
            self._selected = index = max(min(index, len(self._passages) - 1), 0)
            self._lanes.select(index, reveal=moved and self.is_mounted)
            arrow, message = self._passages[index]
            top = 0 if moved else self._detail.top
            self._detail.fill(in_full(self._desk, message, answer_first=arrow.answer), top)
            self.frame.border_subtitle = f"{index + 1} of {len(self._passages)}"

    def press(self, event: events.Key) -> bool:
        far = len(self._passages)
        steps = {"left": -1, "right": 1, "home": -far, "end": far}
        if event.key in steps:
            self._select(self._selected + steps[event.key])
        elif event.key in ("up", "down"):
            self._lanes.show_from(self._lanes.top + (2 if event.key == "down" else -2))
        else:
            return self._detail.press(event.key)
        return True

    def on_lanes_picked(self, message: Lanes.Picked) -> None:
        self._select(message.arrow)
