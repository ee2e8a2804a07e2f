"""Puts each kind of question into words, and sends the person's decision to the hub."""

from collections.abc import Callable

from textual.content import Content

from canvas.app.desk import Desk
from canvas.app.screens import calls, looks
from canvas.app.screens.questions import THINKING_PAUSE
from canvas.base.text import counted, one_line, plain
from canvas.protocol.operations import Decide
from canvas.protocol.views import AgentView, ApprovalView
from widgets.approval_dialog import ApprovalDialog, Choice, Party, Request
from widgets.buttons import Button
from widgets.field import Field
from widgets.pager import Block, quoted

TITLES = {
    "conversation": "Conversation between projects",
    "more": "More messages",
    "question": "A question for you",
    "line": "Run this for an agent?",
    "bring_in": "Bring in colleagues?",
    "brake": "A brake is on",
}
_REFUSE = Button("refuse", "Refuse", "$error")
_ALLOW = Button("allow", "Allow", "$success")
_ALWAYS = Button("always", "Always", "$warning")


class Approval(ApprovalDialog):
    def __init__(
        self, desk: Desk, approval: ApprovalView, left: Callable[["Approval", bool], None]
    ) -> None:
        """`left` is told when the person is done with it, and whether they decided."""
        field = None
        if approval.kind == "question":
            field = Field(plain, hint="Type your answer")
        elif approval.choices:
            field = Field(plain, "To › ", "pick with ↑↓ or a click, or type a name")
        super().__init__(_request(desk, approval), field, THINKING_PAUSE)
        self.approval = approval
        self._desk = desk
        self._left = left

    def later(self) -> None:
        self._left(self, False)

    def decide(self, button: str, choice: str | None, answer: str) -> None:
        allow = button != _REFUSE.id
        decision = Decide(self.approval.id, allow, button == "always", choice, answer)
        calls.start(self._desk, calls.run(self._desk, decision))
        self._left(self, True)


def _party(desk: Desk, name: str, project: str) -> Party:
    agent = looks.find(desk, name, project)
    place = f"{project} · {agent.provider}" if agent else project
    return Party(one_line(name), one_line(place), looks.colour_of(desk, name, project))


def _choice(desk: Desk, agent: AgentView, project: str) -> Choice:
    place = one_line(f"{project} · {agent.provider}")
    state = "dismissed, will be recalled" if agent.state == "dismissed" else agent.state
    about = " · ".join(filter(None, (agent.provider, state, agent.mission)))
    return Choice(Party(agent.name, place, looks.colour(desk, agent)), one_line(about))


def _term(label: str, meaning: str | Content) -> Content:
    return Content.assemble((f"{label:8}", "$muted"), meaning)


def _request(desk: Desk, approval: ApprovalView) -> Request:
    asker = _party(desk, approval.agent, approval.project)
    project = approval.partner_project or approval.project
    if approval.partner and approval.kind != "question":
        other = _party(desk, approval.partner, project)
    elif approval.kind == "conversation":
        whom = "whom you pick" if approval.choices else "no agent yet: open one there first"
        other = Party(whom, one_line(project), "$muted")
    else:
        other = Party("you", "")
    who, budget = asker.name, approval.budget
    colour, buttons = "$primary", [_REFUSE, _ALLOW]
    match approval.kind:
        case "conversation":
            label = f"What {who} wants to send"
            meaning = f" {counted(budget, 'message')} in all, both sides, this one included"
            terms = [
                _term("Budget", looks.gauge(budget, budget) + meaning),
                _term("Allow", "sends it; only this pair may talk, on this subject"),
                _term("Refuse", f"tells {who}; {one_line(project)} never hears of it"),
            ]
            if approval.choices:  # The list needs the room.
                del terms[1:]
        case "more":
            label = f"Their budget is spent. What {who} says is missing"
            meaning = f" adds {counted(budget, 'message')} and wakes {who}"
            terms = [
                _term("Allow", looks.gauge(budget, budget) + meaning),
                _term("Refuse", "closes the conversation"),
            ]
        case "question":
            label = f"What {who} asks"
            terms = [_term("Answer", f"wakes {who} with your words")]
            buttons = [_REFUSE._replace(label="Decline"), Button("answer", "Answer", "$success")]
        case "line":
            lines = counted(approval.text.count("\n") + 1, "line")
            label = f"What {who} wants run at {other.name} ({lines})"
            terms = [
                _term("Allow", f"runs it once, as you, outside {who}'s sandbox and prompts"),
                _term("Always", f"also runs {who}'s later lines, without asking"),
            ]
            colour = "$warning"
            buttons.append(_ALWAYS)
        case "bring_in":
            label = f"{who} is in a plan or read-only mode, and wants to bring in"
            terms = [
                _term("Allow", "starts them; they may change files"),
                _term("Always", f"also lets {who} bring in others, without asking"),
            ]
            colour = "$warning"
            buttons.append(_ALWAYS)
        case "brake":
            label = f"What is held for {who}"
            terms = [_term("Allow", "lets it go ahead"), _term("Refuse", f"tells {who} no")]
            colour = "$warning"
    words = []
    if approval.subject and approval.kind != "bring_in":  # There, the label says it.
        subject = quoted(looks.spelled(approval.subject), asker.colour, "bold")
        first = _term("Brake" if approval.kind == "brake" else "Subject", subject.margin)
        words += [subject._replace(margin=_term("", subject.margin), label=first), looks.GAP]
    text = looks.spelled(approval.text, exact=approval.kind == "line")
    if approval.kind == "line":
        # Tells where a command ends from where the dialog wraps it.
        text = text.replace("\n", "↵\n")
    words += [Block(label, "$muted"), quoted(text, asker.colour)]
    choices = [_choice(desk, agent, project) for agent in approval.choices]
    return Request(TITLES[approval.kind], colour, asker, other, words, terms, buttons, choices)
