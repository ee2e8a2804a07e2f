"""Random teamwork. The checks use only what the programs and the person would see."""

import re
from collections import Counter, defaultdict
from contextlib import suppress

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from canvas.base.errors import CanvasError
from canvas.protocol import operations as op
from canvas.protocol import program as events
from canvas.protocol.views import Update
from canvas.team import effects, queues
from tests.team.rig import Rig

PICK = st.integers(0, 60)
TOKEN = re.compile(r"\b[tx]\d+\b")


class Teamwork(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.rig = Rig(max_agents=4, max_tasks=12, conversation_budget=2)
        self.project, self.parent, self.shells = {}, {}, set()
        self.in_turn = {}
        self.background = defaultdict(list)
        self.serial = self.read = 0
        self.accepted = defaultdict(list)
        """Recipient -> the tokens that were queued for it straight away, in order."""
        self.arrived = defaultdict(list)
        self.requests = {}
        """Token -> (sender, its turn or None)."""
        self.woken_with = {}
        self.split_by_person = set()
        self.cleared = set()
        """Tokens that may cross between projects."""
        self.allowances = Counter()
        self.lines = []

    @initialize()
    def start(self):
        for name, project in (("lead", "shop"), ("ares", "api")):
            self.project[name] = project
            self.rig.spawn(name, project=project)
            self.prompt(len(self.project) - 1)

    def token(self, prefix="t"):
        self.serial += 1
        return f"{prefix}{self.serial}"

    def pick(self, number, among=None):
        names = [name for name in self.project if name in self.rig.ids]
        names = [name for name in names if among is None or among(name)]
        return names[number % len(names)] if names else None

    def active(self, name):
        return self.rig.ledger.agent(self.rig.ids[name]).phase == "running"

    def actor(self, number):
        """Models call tools only during a turn; scripts at any time."""
        return self.pick(
            number, lambda n: n in self.in_turn or (n in self.shells and self.active(n))
        )

    def attempt(self, operation, **who):
        with suppress(CanvasError):
            return self.rig.do(operation, **who)

    def as_person(self, operation, name):
        return self.attempt(operation, project=self.project[name])

    @rule(who=PICK, count=st.integers(1, 3), shell=st.booleans())
    def bring_in(self, who, count, shell):
        if by := self.actor(who):
            provider = "shell" if shell else "claude"
            new = [op.NewAgent(self.token("a"), provider, task=self.token()) for _ in range(count)]
            if self.attempt(op.Spawn(new), by=by):
                for entry in new:
                    self.project[entry.name], self.parent[entry.name] = self.project[by], by
                    self.requests[entry.task] = (by, self.in_turn.get(by))
                    self.shells |= {entry.name} if shell else set()

    @rule(who=PICK, to=PICK, kind=st.sampled_from(op.Kind.__args__), person=st.booleans())
    def message(self, who, to, kind, person):
        by, name, token = None if person else self.actor(who), self.pick(to), self.token()
        text = f"!{token}" if who % 7 == 0 else token
        result = self.attempt(op.Send([name], kind, text), by=by, project=self.project[name])
        if result and result.data.messages:
            assert (
                not by
                or self.parent.get(name) == by
                or (kind == "info" and self.parent.get(by) == name)
            ), "a message went beyond a link"
            if result.data.reached:
                self.accepted[name].append(token)
            if kind == "request":
                self.requests[token] = (by, self.in_turn.get(by))

    @rule(who=PICK)
    def prompt(self, who):
        if name := self.pick(who, lambda n: self.active(n) and n not in self.in_turn):
            self.in_turn[name] = self.token("turn")
            self.rig.prompt(name)

    @rule(who=PICK)
    def confirm(self, who):
        if name := self.pick(who, self.rig.has_delivery):
            self.in_turn.setdefault(name, self.token("turn"))
            delivery = self.rig.offered[self.rig.ids[name]]
            self.note_answers(self.rig.take(name), delivery.id)

    def note_answers(self, text, carrier):
        for token in re.findall(r'to your request "!?(t\d+)"', text):
            assert token not in self.woken_with, "an answer came in two wakes"
            self.woken_with[token] = carrier

    @rule(who=PICK, how=st.sampled_from(["end", "end", "background", "fail", "interrupt"]))
    def end_turn(self, who, how):
        if name := self.pick(who, self.in_turn.__contains__):
            del self.in_turn[name]
            endings = {"fail": events.TurnFailed("error"), "interrupt": events.Interrupted()}
            background = [self.token("work")] * (how == "background" and name not in self.shells)
            self.background[name] += background
            self.rig.emit(name, endings.get(how, events.TurnEnded("words", background)))

    @rule(who=PICK)
    def report(self, who):
        if by := self.actor(who):
            self.attempt(op.Report("summary"), by=by)

    @rule()
    def finish_lines(self):
        while self.lines:
            number = self.lines.pop(0)
            self.rig.transact(lambda x, n=number: queues.line_finished(x, n, op.Result("out"), 0))

    @rule(who=PICK, to=PICK, topic=st.sampled_from(["fact", "fact", "scope"]))
    def ask(self, who, to, topic):
        if by := self.actor(who):
            far = self.pick(to, lambda name: self.project[name] != self.project[by])
            token = self.token("x")
            result = self.attempt(op.AskProject(self.project[far], "s", topic, token, far), by=by)
            if result and result.data["status"] == "sent":
                assert self.allowances[result.data["conversation"]]
                self.cleared.add(token)

    @rule(who=PICK, which=PICK, expects=st.booleans(), more=st.booleans())
    def reply(self, who, which, expects, more):
        if (by := self.actor(who)) and self.allowances:
            number, token = sorted(self.allowances)[which % len(self.allowances)], self.token("x")
            if self.attempt(op.Reply(number, "fact", token, expects), by=by):
                self.cleared.add(token)
            elif more:
                self.attempt(op.AskMore(number, "more"), by=by)

    @rule(which=PICK, allow=st.sampled_from([True, True, False]))
    def decide(self, which, allow):
        if pending := self.rig.questions():
            question = pending[which % len(pending)]
            if allow and question.conversation:
                self.allowances[question.conversation] += 1
                self.cleared.add(question.text)
            self.rig.do(op.Decide(question.id, allow))

    @rule(
        who=PICK, what=st.sampled_from(["dismiss", "recall", "recall", "crash", "cancel", "wake"])
    )
    def interfere(self, who, what):
        name = self.pick(who)
        if what == "crash" and self.active(name):
            self.rig.crash(name)
        elif what == "dismiss":
            self.as_person(op.Dismiss([name]), name)
        elif what == "wake" and self.as_person(op.Wake(name), name):
            self.split_by_person.add(name)
        elif what in ("recall", "cancel"):
            self.as_person(op.Recall(name) if what == "recall" else op.Cancel(name), name)
        if not self.active(name):
            self.in_turn.pop(name, None)

    @rule(who=PICK, read_only=st.booleans())
    def change_mode(self, who, read_only):
        if name := self.pick(who, lambda n: self.active(n) and n not in self.shells):
            self.rig.emit(name, events.ModeChanged(read_only))

    @rule(who=PICK, which=PICK)
    def bring_back(self, who, which):
        if (by := self.actor(who)) and (
            name := self.pick(which, lambda n: self.parent.get(n) == by)
        ):
            token = self.token()
            if self.attempt(op.Spawn([op.NewAgent(name, task=token)]), by=by):
                self.requests[token] = (by, self.in_turn.get(by))

    @rule(who=PICK, refuses=st.booleans())
    def hesitate(self, who, refuses):
        if name := self.pick(who, self.rig.has_delivery):
            if refuses:
                self.rig.refuse(name, "it was never confirmed")
            else:
                self.rig.emit(name, events.Held(self.rig.offered[self.rig.ids[name]].id, "draft"))

    @rule(who=PICK, line=st.sampled_from(["go on", "go on", ":halt", ":resume", ":resume"]))
    def use_the_bar(self, who, line):
        where = {"at": (name := self.pick(who)), "project": self.project[name]}
        if isinstance(spelled := self.attempt(op.RunLine(line), **where), op.Operation):
            self.rig.do(spelled, **where)

    @rule(which=PICK)
    def close_conversation(self, which):
        if self.allowances and which % 3 == 0:
            self.attempt(op.CloseConversation(max(self.allowances)))

    @rule()
    def reload(self):
        """What is in memory must follow from the database, since any failed call rebuilds it."""

        def seen():
            projects = set(self.project.values())
            shown = [
                self.rig.do(o, project=p).data for p in projects for o in (op.Cast(), op.Queue())
            ]
            return [*(sorted(rows, key=lambda row: row.id) for rows in shown), self.rig.questions()]

        before = seen()
        self.rig.transact(lambda ledger: ledger.load())
        assert seen() == before

    @rule(really=st.booleans())
    def restart(self, really):
        if really:
            self.check_effects()
            self.in_turn, self.lines = {}, []
            self.rig.restart()

    @invariant()
    def check_effects(self):
        names = {number: name for name, number in self.rig.ids.items()}
        for effect in self.rig.effects[self.read :]:
            if isinstance(effect, effects.RunShell):
                self.lines.append(effect.message)
            elif isinstance(effect, effects.Deliver):
                self.check_crossing(effect.delivery.text)
            for line in effect.lines if isinstance(effect, Update) else ():
                if line.kind in ("received", "response"):
                    self.check_crossing(line.text)
                if "@" in (line.peer or "") and line.kind == "response":
                    assert line.text.startswith(("x", "failed", "(answered")), "words leaked"
                if line.peer == "canvas":  # A cancelled wake comes as info.
                    self.note_answers(line.text, -line.id)
                elif line.kind == "received":
                    self.arrived[names[line.agent]] += TOKEN.findall(line.text)
        self.read = len(self.rig.effects)
        for name, arrived in self.arrived.items():
            assert len(set(arrived)) == len(arrived), "a message arrived twice"
            in_order = [token for token in self.accepted[name] if token in arrived]
            assert [token for token in arrived if token in in_order] == in_order

    def check_crossing(self, text):
        # A question for the person comes back, quoted, to the agent that asked it.
        for token in TOKEN.findall(re.sub(r'your question "x\d+"', "", text)):
            assert token[0] == "t" or token in self.cleared, "it crossed without approval"

    @invariant()
    def budgets_hold(self):
        if self.allowances:
            for conversation in self.rig.do(op.Conversations()).data:
                assert len(conversation.messages) <= 2 * self.allowances[conversation.id]

    def run_down(self):
        """Let everything come to rest, as if each program did its part and the person theirs."""
        for project in set(self.project.values()):
            self.rig.do(op.Resume(), project=project)
        for _ in range(200):
            before = len(self.rig.effects)
            self.decide(0, False)
            for name in [name for name in self.project if name in self.rig.ids]:
                if not self.active(name):
                    self.as_person(op.Recall(name), name)
                view = self.rig.view(name)
                for partner in view.partners if view.shell else ():  # No script will answer.
                    self.attempt(op.CloseConversation(partner.conversation))
                if view.state == "needs-you":
                    self.in_turn[name] = self.token("turn")
                    self.rig.prompt(name)
                elif work := self.background.pop(name, None):
                    self.rig.emit(name, events.BackgroundEnded(work))
            while self.rig.offered or self.in_turn:
                self.confirm(0)
                self.end_turn(0, "end")
            self.check_effects()
            self.finish_lines()
            if len(self.rig.effects) == before:
                return
        raise AssertionError("the team never comes to rest")

    def teardown(self):
        self.run_down()
        assert self.rig.ledger.messages == {}, "someone waits for something that cannot come"
        wakes, asked = defaultdict(set), Counter()
        for token, (sender, turn) in self.requests.items():
            asked[sender] += 1
            if sender and sender not in self.shells:
                assert token in self.woken_with, "a task was never answered"
                wakes[sender, turn].add(self.woken_with[token])
        for (sender, _), numbers in wakes.items():
            assert len(numbers) == 1 or sender in self.split_by_person, "two wakes for a batch"
        answered = Counter(
            line.agent
            for effect in self.rig.effects
            for line in getattr(effect, "lines", ())
            if line.kind == "response" and line.peer in self.project
        )
        assert dict(answered) == {self.rig.ids.get(sender): n for sender, n in asked.items()}
        self.rig.engine.dispose()


TestTeamwork = Teamwork.TestCase
TestTeamwork.settings = settings(
    max_examples=30,
    stateful_step_count=80,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.generate],  # Shrinking a failure would outlast the test's time limit.
)
