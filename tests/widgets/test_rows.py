from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from widgets.rows import wrap

PIECES = st.sampled_from(["a", "word", " ", "   ", "漢", "é", "e\u0301", "🙂", "❤️", "👩‍💻", "🇫🇷"])


@given(st.lists(PIECES, max_size=60).map("".join), st.integers(2, 30))
def test_wrapping_drops_nothing_and_every_row_fits(line, width):
    rows = wrap(line, width)
    assert "".join(rows) == line
    assert max(map(cell_len, rows)) <= width


def test_rows_break_after_a_space_and_at_each_newline():
    assert wrap("one two three\n\nfour", 9) == ["one two ", "three", "", "four"]
