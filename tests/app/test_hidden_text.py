from hypothesis import given
from hypothesis import strategies as st

from canvas.app.screens.looks import spelled


@given(st.text())
def test_every_character_of_a_line_to_approve_is_visible(line):
    shown = spelled(line, exact=True)
    assert len(shown) >= len(line)
    assert shown.replace("\n", "").isprintable()


def test_blank_characters_are_spelled_out_but_prose_keeps_its_emoji():
    assert spelled("rm\u3164x\u00a0\r\n\ty", exact=True) == "rm‹U+3164›x‹U+00A0›␍\n⇥y"
    assert spelled("👩‍💻 ❤️ \U000e0041") == "👩‍💻 ❤️ ‹U+E0041›"
