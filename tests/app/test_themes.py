import re
from pathlib import Path

import pytest

from canvas.app.pens import Pens
from canvas.app.theming import load_theme, theme_names
from canvas.base.errors import CanvasError
from widgets.look import Look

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


def drawn_in_light(style):
    """The text colour and the background colour that the outer terminal is told."""
    pen = Pens(load_theme("light"), truecolour=True).pen(style)
    found = [re.search(rf"{layer};2;(\d+);(\d+);(\d+)", pen).groups() for layer in (38, 48)]
    return [f"#{bytes(map(int, levels)).hex()}" for levels in found]


@pytest.mark.parametrize("white", ["37", "97", "1;97", "7;97", "38;5;7", "38;5;15"])
def test_white_text_is_readable_in_the_light_theme_selected_or_not(white):
    assert contrast(*drawn_in_light(white)) >= 4.5
    assert contrast(*drawn_in_light(f"{white};{Look(load_theme('light')).selection}")) >= 4


@pytest.mark.parametrize("style", ["97;41", "97;44", "37;40", "30;47", "30;107"])
def test_white_stays_light_where_a_program_pairs_it_with_a_dark_colour(style):
    assert contrast(*drawn_in_light(style)) >= 4.5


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
