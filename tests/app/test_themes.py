import re
from pathlib import Path

import pytest

from canvas.app.theming import load_theme, theme_names
from canvas.base.errors import CanvasError

EXAMPLE = re.search(
    r"```yaml\n(.*?)```", (Path(__file__).parents[2] / "docs/themes.md").read_text(), re.DOTALL
)[1]


@pytest.fixture(autouse=True)
def own(tmp_path, monkeypatch):
    monkeypatch.setenv("CANVAS_HOME", str(tmp_path))
    (tmp_path / "themes").mkdir()
    return tmp_path / "themes" / "ember.yaml"


def contrast(*colours):
    """The ratio that the Web Content Accessibility Guidelines define."""

    def luminance(colour):
        channels = [byte / 255 for byte in bytes.fromhex(colour[1:])]
        r, g, b = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
        return 0.2126 * r + 0.7152 * g + 0.0722 * b

    darker, lighter = sorted(map(luminance, colours))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize(("name", "least"), [("dark", 4.5), ("light", 4.5), ("high-contrast", 7)])
def test_every_text_colour_is_readable(name, least):
    theme = load_theme(name)
    texts = theme.foreground, theme.muted, theme.accent, theme.success, theme.warning, theme.error
    for text in (*texts, *theme.agents):
        assert min(contrast(text, theme.background), contrast(text, theme.surface)) >= least, text


def test_the_manuals_example_is_a_theme_of_ones_own(own):
    own.write_text(EXAMPLE)
    assert theme_names() == ["dark", "high-contrast", "light", "terminal", "ember"]
    assert (load_theme("ember").name, load_theme("ember").accent) == ("ember", "#f2a65a")


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (EXAMPLE.replace('"#54463c"', "brown"), "line 5: border: not a colour"),
        (EXAMPLE + "ansi: [ansi_red]", "needs 16 colours"),
        ("", "`background` is missing"),
    ],
)
def test_a_mistake_in_a_theme_is_named(own, text, error):
    own.write_text(text)
    with pytest.raises(CanvasError, match=error):
        load_theme("ember")
