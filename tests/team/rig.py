"""The rules with no process behind them: the test plays the programs."""

from canvas.base.errors import CanvasError
from canvas.base.settings import ProviderSettings, Settings
from canvas.protocol import operations as op
from canvas.protocol import program as events
from canvas.store.database import open_database
from canvas.team import authority, bringing, context, effects, lifecycle, queues, team, turns, views
from canvas.team.effects import Caller, Traits


class World:
    def __init__(self, **settings):
        own = {"mine": ProviderSettings(base="claude")}
        self.current = Settings(providers=own, **settings)
        self.kept = []

    def settings(self):
        return self.current

    def traits(self, root, provider, command, folder):
        if provider not in (None, "claude", "mine", "shell", "command"):
            raise CanvasError(f"there is no provider named {provider}")
        name = provider or "claude"
        return Traits(name, name in ("claude", "mine"), name != "command", name != "mine")

    def can_start(self, root):
        return True

    def is_repository(self, root):
        return False

    def keep(self, text):
        self.kept.append(text)
        return f"/kept/{len(self.kept)}"


class Rig:
    """Agents are known by name, so names differ between projects. Programs start at once."""

    def __init__(self, path=":memory:", **settings):
        self.world = World(**settings)
        self.engine = open_database(path)
        self.team = team.Team(self.engine, self.world)
        self.effects = []
        self.ids = {}
        self.offered = {}
        """Agent id -> the delivery that its program has not confirmed."""
        self.deliveries = []

    @property
    def ledger(self):
        return self.team.ledger

    def transact(self, change):
        value, happened = self.team.transact(change)
        self.effects += happened
        started = []
        for effect in happened:
            if isinstance(effect, effects.Start):
                self.ids[effect.name] = effect.agent
                started.append(effect.name)
            elif isinstance(effect, effects.Deliver):
                assert effect.agent not in self.offered, "two deliveries at once"
                self.offered[effect.agent] = effect.delivery
                self.deliveries.append(effect)
            elif isinstance(effect, effects.Withdraw):
                self.offered = {a: d for a, d in self.offered.items() if d.id != effect.message}
            elif isinstance(effect, effects.End):
                self.offered.pop(effect.agent, None)
        for name in started:
            self.emit(name, events.Ready())
        return value

    def do(self, operation, by=None, at=None, project="shop"):
        caller = Caller(self.ids[by] if by else None, f"/{project}", f"/{project}", at)
        return self.transact(lambda ledger: team.perform(ledger, caller, operation))

    def spawn(self, *names, by=None, project="shop", **entry):
        return self.do(op.Spawn([op.NewAgent(n, **entry) for n in names]), by, project=project)

    def send(self, to, kind, text, **who):
        return self.do(op.Send(to.split(","), kind, text), **who)

    def emit(self, name, *happenings):
        for event in happenings:
            self.transact(lambda x, e=event: turns.handle(x, x.agent(self.ids[name]), e))

    def prompt(self, name, text="please get on with the work"):
        self.emit(name, events.TurnStarted(prompt=text))

    def take(self, name):
        """The program takes up what was delivered. Gives its text."""
        delivery = self.offered.pop(self.ids[name])
        self.emit(name, events.TurnStarted(delivery.id))
        return delivery.text

    def refuse(self, name, reason):
        """The program could not take what was delivered."""
        delivery = self.offered.pop(self.ids[name])
        self.transact(lambda x: queues.undelivered(x, delivery.id, reason))

    def end(self, name, text="", **fields):
        self.emit(name, events.TurnEnded(text, **fields))

    def answer(self, name, text):
        taken = self.take(name)
        self.end(name, text)
        return taken

    def relay(self):
        """Perform the operation that the latest message spelled. Gives its result."""
        line = next(e for e in reversed(self.effects) if isinstance(e, effects.Perform))
        result = self.transact(lambda x: team.perform(x, line.caller, line.operation))
        self.transact(lambda x: queues.line_finished(x, line.message, result, None))
        return result

    def crash(self, name):
        self.transact(lambda x: lifecycle.ended(x, x.agent(self.ids[name]), "crashed", True))

    def restart(self):
        self.ledger.session.close()
        self.team, self.offered = team.Team(self.engine, self.world), {}
        self.transact(lifecycle.recover)
        for project in list(self.ledger.projects.values()):
            if any(self.ledger.panels(project.id)):
                caller = Caller(None, project.root)
                self.transact(
                    lambda x, c=caller: bringing.open_project(
                        x, authority.stand(x, c, op.Open()), []
                    )
                )

    def has_delivery(self, name):
        return self.ids[name] in self.offered

    def view(self, name):
        return self.transact(lambda x: views.agent(x, x.agent(self.ids[name])))

    def context(self, name, limit=9000):
        found = self.transact(lambda x: context.for_model(x, self.ids[name], limit))
        return found.text if found else ""

    def transcript(self, name, project="shop"):
        lines = self.do(op.Transcript(name), project=project).data
        return [f"{line.heading}: {line.text}" for line in lines]

    def questions(self):
        return self.do(op.Approvals()).data

    def decide(self, allow, **fields):
        return self.do(op.Decide(self.questions()[0].id, allow, **fields))
