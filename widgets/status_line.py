"""The last line of the window: keys at the left, and at the right what wants attention."""

from widgets.look import Look
from widgets.rows import Row, spread, width_of

Hint = tuple[str, str]
"""A key, and what it does."""


def hint_row(hints: list[Hint], width: int, look: Look) -> Row:
    """As many whole hints as fit, from the first."""
    row: Row = []
    for key, meaning in hints:
        more = [("   " if row else "", ""), (key, look.key), (f" {meaning}", look.muted)]
        if width_of(row + more) > width:
            break
        row += more
    return row


def status_row(
    lead: Row, hints: list[Hint], alerts: list[str], place: str, width: int, look: Look
) -> Row:
    """Alerts always show. The place gives way to the first three hints."""
    right: Row = [run for alert in alerts for run in ((" ", ""), (f" {alert} ", look.alert))]
    left: Row = [(" ", ""), *lead, ("  " if lead else "", "")]
    room = width - width_of(left + right) - 1
    where = [(f"  {place}", look.muted)]
    if width_of(hint_row(hints[:3], width, look) + where) <= room:
        right += where
        room -= width_of(where)
    return spread(left + hint_row(hints, room, look), [*right, (" ", "")], width)
