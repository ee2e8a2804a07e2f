"""Holds a delivery until its program can safely take it."""

from collections.abc import Awaitable, Callable

from canvas.protocol.program import Delivery, Held
from canvas.providers.interface import Host


async def hold(
    host: Host,
    delivery: Delivery,
    obstacle: Callable[[], str | None],
    next_change: Callable[[str], Awaitable[object]],
) -> None:
    """Return as soon as `obstacle` gives None. Its other answers, unless empty, go in the header.

    A message that is stored as held is delivered after a crash. So the end of the hold is stored
    before the text can leave, and only then is the program looked at for the last time.
    """
    said = ""
    while (reason := obstacle()) is not None or said:
        if reason is None:
            host.emit(Held(delivery.id, said := ""))
            await host.stored()
        else:
            if reason and reason != said:
                host.emit(Held(delivery.id, said := reason))
            await next_change(reason)
