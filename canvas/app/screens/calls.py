"""How screens ask things of the hub."""

from collections.abc import Awaitable
from typing import TypeVar

import msgspec

from canvas.app.desk import Desk
from canvas.base.errors import CanvasError
from canvas.protocol.operations import AnyOperation, Recall, Result
from canvas.protocol.views import AgentView

Data = TypeVar("Data")


async def run(desk: Desk, operation: AnyOperation) -> Result:
    result = await desk.call(operation)
    if result.error:
        raise CanvasError(result.error)
    return result


async def fetch(desk: Desk, operation: AnyOperation, shape: type[Data]) -> Data:
    return msgspec.convert((await run(desk, operation)).data, shape)


async def attempt(desk: Desk, work: Awaitable[object]) -> None:
    """Do it, and tell the person if it fails."""
    try:
        await work
    except CanvasError as error:
        desk.tell(str(error), error=True)


def start(desk: Desk, work: Awaitable[object]) -> None:
    """Attempt it in the background. It goes on even if the screen closes."""
    desk.app.run_worker(attempt(desk, work))


async def go_to(desk: Desk, agent: AgentView) -> None:
    """Focus its panel, recalling it first if it is dismissed."""
    if agent.state == "dismissed":
        agent = await fetch(desk, Recall(agent.name), AgentView)
    desk.focus_agent(agent.id)
