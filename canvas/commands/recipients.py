"""Whom a message is for, as the bar and the `canvas` command both write it."""

from canvas.base.errors import CanvasError


def recipients(targets: str, several: bool) -> list[str]:
    """The names in the recipient word of `msg` or, with `several`, of `broadcast`."""
    names = [name.strip().lower() for name in targets.split(",")]
    names = list(dict.fromkeys("all" if name == "*" else name for name in names if name))
    if not names:
        raise CanvasError("no recipient is named")
    if not several and (len(names) > 1 or names == ["all"]):
        raise CanvasError("msg goes to one agent; use broadcast for several")
    return names
