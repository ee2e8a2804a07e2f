"""Hands input to Textual's widgets, and waits until they have acted on it."""

import asyncio
from typing import Any

from textual import events
from textual.app import App
from textual.message_pump import MessagePump
from textual.screen import Screen
from textual.widget import Widget

from canvas.app.pointer import ALT, CTRL, MOTION, SHIFT, WHEEL
from canvas.terminal.input import Key, Mouse, Paste

_WHEELS = (
    events.MouseScrollUp, events.MouseScrollDown, events.MouseScrollLeft, events.MouseScrollRight,
)  # fmt: skip
_BUSY_WIDGET = 1.0
"""Seconds after which a widget that is still handling something no longer holds up the keyboard."""


def mouse_event(mouse: Mouse, last: Mouse) -> events.MouseEvent:
    code, button = mouse.code, (mouse.code + 1) & 3
    kind: type[events.MouseEvent] = events.MouseUp if mouse.release else events.MouseDown
    if code & WHEEL:
        kind, button = _WHEELS[code & 3], 0
    elif code & MOTION:
        kind = events.MouseMove
    held = bool(code & SHIFT), bool(code & ALT), bool(code & CTRL)
    return kind(None, mouse.x, mouse.y, mouse.x - last.x, mouse.y - last.y, button, *held)


async def deliver(app: App[Any], screen: Screen[Any], typed: Key | Paste) -> None:
    """Give a key or a paste to a screen, even to one that lies under a dialog."""
    event: events.Event
    if isinstance(typed, Key):
        event = events.Key(typed.name, typed.character)
    else:
        text = typed.data.decode(errors="replace")
        event = events.Paste(text.replace("\r\n", "\n").replace("\r", "\n"))
    if screen is app.screen:
        app.post_message(event)
    elif isinstance(typed, Key) and (bound := screen.active_bindings.get(typed.name)):
        await app.run_action(bound.binding.action, bound.node)
    else:  # Bubbling up would reach the dialog's bindings.
        (screen.focused or screen).post_message(event.stop())


async def settled(app: App[Any]) -> None:
    """Return once the focus and the screen have stopped changing, so the next key can be routed.

    A key passes through the queues of the focused widget, its ancestors and the app, where a
    binding may send another message the same way. So two quiet rounds are needed.
    """
    quiet = 0
    while quiet < 2 and app.is_running:
        screen, focused = app.screen, app.focused
        for node in (app, *(focused or screen).ancestors_with_self):
            await _drained(node)
        quiet = (
            quiet + 1 if app.screen_stack and (screen, focused) == (app.screen, app.focused) else 0
        )


async def _drained(node: MessagePump) -> None:
    reached = asyncio.get_running_loop().create_future()
    if node.is_running and node.call_later(reached.set_result, None):
        # A widget that is removed meanwhile never gets to the call.
        ends = [reached, node.task] if isinstance(node, Widget) else [reached]
        await asyncio.wait(ends, timeout=_BUSY_WIDGET, return_when=asyncio.FIRST_COMPLETED)
