from canvas.app.layout import LEAST_WIDTH
from canvas.app.theming import load_theme
from widgets.header import Header, edges
from widgets.look import Look
from widgets.rows import text_of


def test_the_smallest_panel_shows_its_state_and_its_reason_before_all_else():
    header = Header(
        "otto", "opencode on canvas/otto", "needs-you", 0, "a long mission",
        note="asks for permission to run a command", partners=((2, "⇄ ares on backend, 2 left"),),
    )  # fmt: skip
    upper, lower = edges(header, 5, [], LEAST_WIDTH - 2, ("═", ""), Look(load_theme("dark")))
    assert "5 otto opencode" in text_of(upper.row) and "! needs-you" in text_of(upper.row)
    assert header.note in text_of(lower.row)
