"""Turns a row's style into the escape sequence that draws it in the theme's colours."""

import re
from functools import lru_cache

from themes import Palette
from widgets.look import sgr

_EXTENDED = ("38", "48", "58")
_NUMBERED = {
    str(base + bright * 60 + offset): (str(base + 8), bright * 8 + offset)
    for base in (30, 40)
    for bright in (0, 1)
    for offset in range(8)
}
_TRUECOLOUR = re.compile(r"([34]8);2;(\d+);(\d+);(\d+)")
_SGR = re.compile(r"\x1b\[[\d;]+m")
_CUBE = (0, 95, 135, 175, 215, 255)


@lru_cache(maxsize=4096)
def _nearest(*rgb: int) -> int:
    """The closest of the 256 colours. Rich's choice skips the greys that dark themes need."""
    steps = [min(range(6), key=lambda step: abs(_CUBE[step] - level)) for level in rgb]
    grey = min(max(round((sum(rgb) / 3 - 8) / 10), 0), 23)
    off_cube = sum((_CUBE[step] - level) ** 2 for step, level in zip(steps, rgb, strict=True))
    off_grey = sum((8 + 10 * grey - level) ** 2 for level in rgb)
    return 232 + grey if off_grey < off_cube else 16 + 36 * steps[0] + 6 * steps[1] + steps[2]


def _reduced(colour: re.Match[str]) -> str:
    return f"{colour[1]};5;{_nearest(*map(int, colour.groups()[1:]))}"


class Pens:
    def __init__(self, palette: Palette, truecolour: bool) -> None:
        self._truecolour = truecolour
        own = palette.terminal_colours
        self._ansi = [] if own else palette.ansi
        self._base = "" if own else f"{sgr(palette.foreground)};{sgr(palette.background, True)};"
        self._inks: dict[int, str] = {}
        """What stands in for white text, by its number, on the theme's own light backgrounds."""
        if not (palette.dark or own):
            self._inks = {7: palette.muted, 15: palette.foreground}
        self._papers = {self._named("48", c) for c in (palette.background, palette.selection)}
        self.pen = lru_cache(maxsize=4096)(self._pen)
        """The sequence for a style that has no link."""

    def match(self, output: str) -> str:
        """Textual's output, with its colours reduced in the same way as those of rows."""
        if self._truecolour:
            return output
        return _SGR.sub(lambda sequence: _TRUECOLOUR.sub(_reduced, sequence[0]), output)

    def _pen(self, style: str) -> str:
        words = iter(f"{self._base}{style}".rstrip(";").split(";"))
        colours: dict[str, str] = {}
        others, ink = ["0"], None
        for word in words:
            if word in _EXTENDED:
                count = 3 if next(words, "") == "2" else 1
                values = [int(next(words, 0)) for _ in range(count)]
                colours[word] = self._colour(word, values)
                if word == "38":
                    ink = self._inks.get(values[0]) if count == 1 else None
            elif word in _NUMBERED:
                layer, number = _NUMBERED[word]
                colours[layer] = self._colour(layer, [number]) if self._ansi else word
                if layer == "38":
                    ink = self._inks.get(number)
            elif word == "39":
                colours.pop("38", None)
            elif word:
                others.append(word)
        if ink and colours.get("48", "49") in self._papers:
            colours["38"] = self._named("38", ink)
        return f"\x1b[{';'.join([*others, *colours.values()])}m"

    def _named(self, layer: str, colour: str) -> str:
        """One of the palette's colours."""
        if colour.startswith("#"):
            return self._colour(layer, list(bytes.fromhex(colour[1:])))
        return sgr(colour, layer == "48")

    def _colour(self, layer: str, values: list[int]) -> str:
        if len(values) == 1 and values[0] < len(self._ansi):
            colour = self._ansi[values[0]]
            if colour.startswith("#") or layer != "58":
                return self._named(layer, colour)
        if len(values) == 3 and not self._truecolour:
            values = [_nearest(*values)]
        if len(values) == 1:
            return f"{layer};5;{values[0]}"
        return f"{layer};2;{values[0]};{values[1]};{values[2]}"
