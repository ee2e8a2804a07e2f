"""The dialog in which the person allows, refuses or answers. No stray key can do any of those."""

import time
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from textual import events
from textual.content import Content
from textual.geometry import Size
from textual.widget import Widget

from widgets.buttons import Button
from widgets.field import Field
from widgets.fuzzy import Index
from widgets.label import Label
from widgets.pager import Block, Pager
from widgets.picker import Picker
from widgets.scroller import fit
from widgets.sheet import CLOSE, Sheet

_HINT = "Tab chooses · Esc later"
_CHOICE_ROWS = 4
_ARROW = "  ──────▶  "


class Party(NamedTuple):
    name: str
    place: str
    colour: str = "$foreground"


class Choice(NamedTuple):
    party: Party
    about: str


class Request(NamedTuple):
    """All that the dialog shows. Every text in it is already safe to draw."""

    title: str
    colour: str
    asker: Party
    other: Party
    words: Sequence[Block]
    terms: Sequence[Content]
    """What each answer means, a row each."""
    buttons: Sequence[Button]
    choices: Sequence[Choice] = ()
    """If there are any, `other` is to be picked from them."""


class Parties(Widget):
    DEFAULT_CSS = "Parties { height: 2; margin: 1 0; text-wrap: nowrap; text-overflow: ellipsis; }"

    def __init__(self, asker: Party, other: Party) -> None:
        super().__init__()
        self.asker, self.other = asker, other

    def render(self) -> Content:
        names, places = [], []
        for name, place, colour in (self.asker, self.other):
            names.append(Content.styled(f"● {name}", f"bold {colour}"))
            places.append(Content.styled(f"  {place}", "$muted"))
        width = max(names[0].cell_length, places[0].cell_length)
        width = min(width, (self.size.width - len(_ARROW)) // 2)
        return Content.assemble(
            *(fit(names[0], width), (_ARROW, "$muted"), names[1], "\n"),
            *(fit(places[0], width), " " * len(_ARROW), places[1]),
        )


class Words(Pager):
    """As high as its text, or as the rest of the dialog leaves room for."""

    DEFAULT_CSS = "Words { height: auto; }"

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        taken = 2  # the frame
        for other in self.siblings:
            height = other.styles.height
            fixed = height.cells if height else None
            taken += other.styles.margin.height
            taken += fixed or other.get_content_height(container, viewport, width)
        room = min(viewport.height, 44) - taken
        return min(super().get_content_height(container, viewport, width), max(room, 2))


class ApprovalDialog(Sheet):
    DEFAULT_CSS = """
    ApprovalDialog > #frame { max-width: 88; height: auto; padding: 0 2; }
    ApprovalDialog Field { background: $background; }
    ApprovalDialog #terms.apart { margin-top: 1; }
    """

    def __init__(self, request: Request, field: Field | None, typing_pause: float) -> None:
        """`field` takes the answer or, where there are choices, narrows them.

        After stray text, keys do nothing until none has come for `typing_pause` seconds.
        """
        super().__init__(request.title, [CLOSE._replace(label="Later"), *request.buttons])
        self.field = field
        self.armed = False
        self.listening = False
        """Whether the keyboard is the dialog's. Until then it may stay with what lies beneath."""
        self._request = request
        self._typing_pause = typing_pause
        self._typing_until = 0.0
        self._parties = Parties(request.asker, request.other)
        self._words = Words(request.words)
        self._unseen = Label()
        self._choices = Index(request.choices, lambda choice: (choice.party.name, choice.about))
        self._picker: Picker[Choice] = Picker(_draw_choice, "Nobody matches.")
        self._picker.styles.height = min(len(request.choices), _CHOICE_ROWS)
        self.buttons.dim(True)
        if field:
            field.live = False

    def later(self) -> None:
        raise NotImplementedError

    def decide(self, button: str, choice: str | None, answer: str) -> None:
        raise NotImplementedError

    def body(self) -> Iterable[Widget]:
        yield self._parties
        yield self._words
        yield self._unseen
        if self.field:
            yield self.field
        if self._request.choices:
            yield self._picker
        terms = Label(Content("\n").join(self._request.terms), id="terms")
        yield terms.set_class(bool(self.field), "apart")

    def on_mount(self) -> None:
        self.frame.add_class(self._request.colour.lstrip("$"))
        self._narrow()

    def arm(self) -> None:
        """From now on it acts on the keys and clicks that it gets."""
        self.armed = True
        self.buttons.dim(False)

    def stand_by(self, gesture: str) -> None:
        self.buttons.say(f"{gesture} brings your keys here", "$warning")

    def listen(self) -> None:
        self.listening, self._typing_until = True, 0.0
        self.buttons.say(_HINT)
        if self.field:
            self.field.live = True
            self.field.refresh()

    def count(self, waiting: int) -> None:
        self.frame.border_subtitle = Content(f"{waiting} more waiting" if waiting else "")

    def press(self, event: events.Key) -> bool:
        key = event.key
        if not self.armed:
            if self.field and self.field.press(event):
                self._edited()
            return True
        if key in ("up", "down") and self._request.choices:
            self._picker.press(key)
        elif self.buttons.chosen and key in ("left", "right"):
            return False
        elif self.field and self.field.press(event):
            self._edited()
        elif self._words.press(key):
            pass
        elif key == "escape":
            return False
        elif event.is_printable or time.monotonic() < self._typing_until:
            # Someone typing who has not looked up: their Tab and Enter are not meant for us.
            self._stray()
        else:
            self.buttons.say(_HINT)
            return False
        return True

    def paste(self, text: str) -> None:
        if self.field:
            self.field.insert(text)
            self._edited()
        elif self.armed:
            self._stray()

    def _stray(self) -> None:
        self._typing_until = time.monotonic() + self._typing_pause
        self.buttons.let_go()
        self.buttons.say("Typing decides nothing: wait, or click", "$warning")

    def _edited(self) -> None:
        self.buttons.let_go()
        self._narrow()

    def _narrow(self) -> None:
        if self.field and self._request.choices:
            found = self._choices.search(self.field.text)
            self._picker.fill(found, 0 if self.field.text or len(found) == 1 else None)

    def on_picker_moved(self) -> None:
        picked = self._picker.item
        self._parties.other = picked.party if picked else self._request.other
        self._parties.refresh()
        if picked and self.listening:
            self.buttons.say(_HINT)

    def on_scroller_scrolled(self) -> None:
        above, below = self._words.top, self._words.below
        sign = Content(" ")
        if below:
            lines = f"{below:,} more line{'s' * (below > 1)}"
            sign = Content.assemble((f"▼ {lines} below", "bold $warning"), (" · PgDn", "$muted"))
        elif above:
            sign = Content.styled(f"▲ {above:,} above · PgUp", "$muted")
        self._unseen.put(sign)

    def on_click(self, event: events.Click) -> None:
        if self.armed and not self.listening:
            self.listen()
        if event.widget is self._unseen:
            self._words.press("pagedown" if self._words.below else "pageup")

    def run_button(self, button: str | None) -> None:
        if self.armed and button == CLOSE.id:
            self.later()
        elif self.armed:
            self.act(button)

    def act(self, button: str | None) -> None:
        picked = self._picker.item
        answer = self.field.text if self.field and not self._request.choices else ""
        if button is None:
            self.buttons.say("Tab to your choice, then Enter", "$warning")
        elif button == "allow" and self._request.choices and not picked:
            self.buttons.say("Pick who gets it first: ↑↓", "$warning")
        elif button == "answer" and not answer.strip():
            self.buttons.say("Type your answer first", "$warning")
        else:
            self.decide(button, picked.party.name if picked else None, answer)


def _draw_choice(choice: Choice, width: int) -> Content:
    name = fit(Content.styled(choice.party.name, f"bold {choice.party.colour}"), 16)
    return name + " " + Content.styled(choice.about, "$muted")
