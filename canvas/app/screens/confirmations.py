"""Asks before `:forget` and `:stop`."""

from collections.abc import Awaitable, Callable

from canvas.app.desk import Desk
from canvas.app.screens import calls
from canvas.base.errors import CanvasError
from canvas.base.text import counted, one_line
from canvas.protocol.operations import Forget, Read, Stop
from canvas.protocol.views import Reading
from widgets.confirmation import Confirmation


async def confirm_forget(
    desk: Desk, name: str, then: Callable[[], Awaitable[None]] | None = None
) -> None:
    async def forget() -> None:
        desk.tell((await calls.run(desk, Forget(name))).text)
        if then:
            await then()

    agent = (await calls.fetch(desk, Read(name), Reading)).agent
    shown = one_line(agent.name, 40)
    if agent.state != "dismissed":
        raise CanvasError(f"{shown} is on screen; dismiss it first")
    text = (
        f"This deletes the record of {shown}: its tasks, its transcript and the way back to its "
        "memory. It cannot be recalled afterwards. Files that it changed stay as they are."
    )
    desk.app.push_screen(
        Confirmation(f"Forget {shown}?", text, "Forget", lambda: calls.start(desk, forget()))
    )


def confirm_stop(desk: Desk) -> None:
    active = [agent for agent in desk.agents.values() if agent.active]
    projects = counted(len({agent.project for agent in active}), "project")
    working = sum(agent.state == "working" for agent in active)
    text = (
        f"This ends the hub and {counted(len(active), 'agent')} in {projects}"
        f"{f', {working} of them at work' if working else ''}. They come back with their memory "
        "when you next open their project.\n\nTo close only this window, use :quit."
    )
    desk.app.push_screen(
        Confirmation(
            "Stop Canvas?", text, "Stop", lambda: calls.start(desk, calls.run(desk, Stop()))
        )
    )
