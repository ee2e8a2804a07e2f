"""How screens ask things of the hub."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

import msgspec
from textual.dom import DOMNode

from canvas.app.desk import Desk
from canvas.base.errors import CanvasError
from canvas.protocol.operations import AnyOperation, Recall, Result
from canvas.protocol.views import AgentView

Data = TypeVar("Data")

_REST = 4
"""A screen that follows rests this many times as long as asking took, so the hub stays free."""


async def run(desk: Desk, operation: AnyOperation) -> Result:
    result = await desk.call(operation)
    if result.error:
        raise CanvasError(result.error)
    return result


async def fetch(desk: Desk, operation: AnyOperation, shape: type[Data]) -> Data:
    return msgspec.convert((await run(desk, operation)).data, shape)


def follow(
    desk: Desk,
    screen: DOMNode,
    operation: AnyOperation,
    shape: type[Data],
    show: Callable[[Data], None],
) -> None:
    """Ask again after each change, for as long as the mounted screen is open."""
    stale = asyncio.Event()

    async def keep_up() -> None:
        while await stale.wait():
            stale.clear()
            began = time.monotonic()
            # If what it was about is gone, or the hub is, the screen keeps what it last knew.
            with contextlib.suppress(CanvasError):
                show(await fetch(desk, operation, shape))
            await asyncio.sleep(_REST * (time.monotonic() - began))

    desk.updated.subscribe(screen, lambda _: stale.set(), immediate=True)
    stale.set()  # Something may have changed while the screen was opening.
    screen.run_worker(keep_up())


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
