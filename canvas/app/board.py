"""What the hub has told this window: projects, agents and questions."""

from canvas.base.text import one_line, plain
from canvas.protocol.views import AgentView, ApprovalView, Line, ProjectView, Snapshot, Update
from widgets.header import Header
from widgets.transcript import Entry

_LONGEST_ENTRY = 20_000


class Board:
    def __init__(self) -> None:
        self.projects = {0: ProjectView(0, "", "")}
        self.agents: dict[int, AgentView] = {}
        self.approvals: list[ApprovalView] = []
        self.providers: list[str] = []
        self._project = 0

    @property
    def project(self) -> ProjectView:
        return self.projects[self._project]

    def reset(self, snapshot: Snapshot) -> None:
        self._project = snapshot.project
        self.projects = {project.id: project for project in snapshot.projects}
        self.agents = {agent.id: agent for agent in snapshot.agents}
        self.approvals, self.providers = snapshot.approvals, snapshot.providers

    def update(self, update: Update) -> None:
        self.projects.update((project.id, project) for project in update.projects)
        for agent in update.agents:
            if agent.state == "dismissed":
                self.agents.pop(agent.id, None)
            else:
                self.agents[agent.id] = agent
        if update.approvals is not None:
            self.approvals = update.approvals

    def here(self) -> list[AgentView]:
        return [agent for agent in self.agents.values() if agent.project == self._project]

    def named(self, name: str | None) -> AgentView | None:
        return next((agent for agent in self.here() if agent.name == name), None)

    def calling(self) -> list[AgentView]:
        """The agents that need the person, in every project."""
        return [agent for agent in self.agents.values() if agent.state == "needs-you"]

    def header(self, agent: AgentView) -> Header:
        def awaited(name: str) -> str:
            colleague = self.named(name)
            return f"{name} (needs you)" if colleague and colleague.state == "needs-you" else name

        provider = f"{agent.provider} on {agent.branch}" if agent.branch else agent.provider
        return Header(
            one_line(agent.name),
            one_line(provider, 32),
            agent.state,
            agent.colour,
            one_line(agent.mission, 300),
            one_line(agent.note, 300),
            agent.queued,
            one_line(", ".join(map(awaited, agent.waits_for))),
            tuple(
                (p.agent, one_line(f"⇄ {p.name} on {p.project}, {p.left} of {p.budget} left"))
                for p in agent.partners
            ),
        )

    def entry(self, line: Line) -> Entry:
        text = plain(line.text[:_LONGEST_ENTRY]).expandtabs()
        if len(line.text) > _LONGEST_ENTRY:
            text += f"… ({len(line.text) - _LONGEST_ENTRY:,} more characters)"
        peer = self.named(line.peer)
        return Entry(
            line.id, line.kind, one_line(line.heading), text, peer.colour if peer else None
        )
