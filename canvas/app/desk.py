"""What the command bar and the screens may know of the window, and ask of it."""

from typing import TYPE_CHECKING, Any, Protocol

from textual.app import App
from textual.signal import Signal

from canvas.protocol.operations import AnyOperation, Result
from canvas.protocol.views import AgentView, ApprovalView, ProjectView

if TYPE_CHECKING:
    from canvas.app.screens.questions import Questions


class Desk(Protocol):
    @property
    def app(self) -> App[Any]: ...

    @property
    def project(self) -> ProjectView:
        """The project on show."""

    @property
    def projects(self) -> dict[int, ProjectView]: ...

    @property
    def agents(self) -> dict[int, AgentView]:
        """Every project's panels. Dismissed agents come from the `Cast` operation."""

    @property
    def approvals(self) -> list[ApprovalView]:
        """The pending questions of every project, oldest first."""

    @property
    def updated(self) -> Signal[None]:
        """Published when the hub tells of a change to any agent, message or project."""

    @property
    def questions(self) -> "Questions": ...

    @property
    def providers(self) -> list[str]: ...

    @property
    def focused_agent(self) -> AgentView | None: ...

    @property
    def last_key_at(self) -> float:
        """`time.monotonic` of the last key or paste."""

    async def call(self, operation: AnyOperation) -> Result:
        """Run an operation at the focused agent. A failure is the result's `error`."""

    def bindings(self) -> list[tuple[str, list[str], str]]:
        """The window's keys, as id, keys and description."""

    def focus_agent(self, agent: int, /) -> None: ...

    def focus_bar(self) -> None: ...

    def leave_bar(self) -> None:
        """Go back to the focused agent's panel."""

    async def window_command(self, name: str, argument: str) -> None:
        """Run a command about panels or the window, such as `layout`. Raises CanvasError."""

    def apply_theme(self, name: str) -> None:
        """Draw this window in a theme, without saving the choice. Raises CanvasError."""

    def tell(self, text: str, error: bool = False) -> None:
        """Show the person a short notice."""
