"""The part of a Textual screen that the window paints by itself."""

from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

CLEAR = "\ufdd0"
"""A noncharacter. The driver steps over each cell that holds it, leaving what is there."""


class Surface(Widget):
    """Takes part in Textual's layout, and shows whatever is painted in its place."""

    ALLOW_SELECT = False

    def render_lines(self, crop: Region) -> list[Strip]:
        return [Strip([Segment(CLEAR * crop.width)], crop.width)] * crop.height
