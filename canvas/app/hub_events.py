"""Turns what the hub sends into changes of the window, and calls the person when it must."""

from typing import TYPE_CHECKING

from canvas.app import outer
from canvas.app.link import Event
from canvas.protocol.screen import Found, Frame, Lines, Signal, Text
from canvas.protocol.views import AgentView, SettingsChanged, Snapshot, Stopping, Update

if TYPE_CHECKING:
    from canvas.app.window import Window


class HubEvents:
    def __init__(self, window: "Window") -> None:
        self._window, self._board, self._workspace = window, window.board, window.workspace
        self._titles: dict[int, str] = {}

    def take(self, events: list[Event]) -> None:
        window, panels = self._window, self._workspace.panels
        teamwork = False
        for event in events:
            match event:
                case Frame() if event.agent in panels:
                    self._frame(event)
                case Lines() if event.agent in panels:
                    panels.take_history(event)
                    window.painting.refresh()
                case Found():
                    window.scrolling.found(event)
                    window.painting.refresh()
                case Text():
                    window.copy(event.text)
                case Signal():
                    self._signal(event)
                case Update():
                    self._update(event)
                    teamwork = True
                case Snapshot():
                    self._snapshot(event)
                    teamwork = True
                case SettingsChanged():
                    window.read_settings()
                case Stopping():
                    window.hub.close()
                    window.exit()
        if teamwork:
            window.updated.publish(None)
            window.notice_focus()
            if not panels and window.painting.typing:
                window.focus_bar()
        window.painting.flush()

    def entitle(self) -> None:
        agent = self._window.focused_agent
        words = [self._titles.get(agent.id, ""), agent.name] if agent else []
        words += [self._board.project.name, "Canvas"]
        self._window.painting.entitle(" · ".join(filter(None, words)))

    def _frame(self, frame: Frame) -> None:
        workspace, painting = self._workspace, self._window.painting
        just_those_rows = workspace.panels.take_frame(frame)
        if frame.agent in workspace.plan.panels:
            panel = workspace.panels[frame.agent]
            if just_those_rows:
                painting.paint(panel.terminal_rows(frame.rows))
            else:
                painting.refresh()

    def _snapshot(self, snapshot: Snapshot) -> None:
        self._board.reset(snapshot)
        self._window.scrolling.stop()
        self._workspace.open_project()
        self._workspace.match_board()
        self._window.tell_colours()
        self._window.questions.changed()

    def _update(self, update: Update) -> None:
        window, board = self._window, self._board
        for agent in update.agents:
            was = board.agents.get(agent.id)
            if agent.state == "needs-you" and (not was or was.state != "needs-you"):
                self._call_for(agent, "needs you" + (f": {agent.note}" if agent.note else ""))
        asked = {approval.id for approval in board.approvals}
        for approval in update.approvals or []:
            if approval.id not in asked:
                text = f"{approval.agent} on {approval.project} has a question"
                window.terminal.write(outer.notification(text))

        board.update(update)
        if any(project.id == board.project.id for project in update.projects):
            self._workspace.adopt_stored()
        self._workspace.match_board()
        if update.lines:
            self._workspace.take_lines(update.lines)
        for notice in update.notices:
            window.tell(notice)
        if update.approvals is not None:
            window.questions.changed()

    def _signal(self, signal: Signal) -> None:
        window = self._window
        if signal.kind == "title":
            self._titles[signal.agent] = signal.text
            self.entitle()
        elif signal.kind == "notification":
            if agent := self._board.agents.get(signal.agent):
                self._call_for(agent, f"says: {signal.text}")
        elif signal.agent in self._workspace.panels:
            window.terminal.write("\a" if signal.kind == "bell" else outer.clipboard(signal.text))

    def _call_for(self, agent: AgentView, words: str) -> None:
        """Notify the desktop, unless the person is looking at that agent already."""
        window = self._window
        watched = window.painting.outer_focus and agent.id == self._workspace.arrangement.focus
        if not watched:
            project = self._board.projects.get(agent.project)
            who = f"{agent.name} on {project.name}" if project else agent.name
            window.terminal.write(outer.notification(f"{who} {words}"))
