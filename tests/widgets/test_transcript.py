import pytest

from canvas.app.theming import load_theme
from widgets.caret import motion
from widgets.look import Look
from widgets.rows import text_of
from widgets.transcript import Entry, TranscriptView


@pytest.fixture
def view(tmp_path, monkeypatch):
    monkeypatch.setenv("CANVAS_HOME", str(tmp_path))
    look = Look(load_theme("dark"))
    view = TranscriptView(look)
    view.place(30, 2, look)
    return view


def test_an_abridged_entry_ends_in_one_ellipsis(view):
    view.add(Entry(1, "response", "response from bo", "x" * 200, None))
    last = text_of(view.digest()[-1])
    assert (len(last), last.count("…")) == (30, 1)


def test_wide_text_wraps_between_words_and_is_copied_whole(view):
    text = "終端画面 " * 6 + "end"
    view.add(Entry(1, "output", "", text, None))
    view.scroll_to(-100)
    rows = [text_of(view.line(view.first + y)).strip(" ▏") for y in range(3)]
    assert rows == ["終端画面 終端画面", "終端画面 終端画面", "終端画面 終端画面 end"]
    assert view.text((view.first, 0), (view.first + 2, 30)) == text


@pytest.mark.parametrize("key", "hjklwbe0$")
def test_the_caret_stays_inside_an_empty_transcript(view, key):
    for _ in range(3):
        view.move_caret(*motion(view, (view.first, 0), key))
        assert 0 <= view.caret[0] < 2
        assert 0 <= view.caret[1] < 30
