"""Text attributes packed into an integer, so that no table of styles has to be kept."""

from collections.abc import Iterator
from functools import lru_cache

Style = int | tuple[int, str, str]
"""The attributes alone, or (attributes, link, the zero-width marks that follow the character)."""

Change = tuple[int, int]
"""What an SGR sequence does to attributes: `attributes & first | second`."""

# A colour is its kind above a 24-bit value; 0 is the default colour.
_BASIC, _INDEXED, _RGB = 1 << 24, 2 << 24, 3 << 24
_COLOUR = (1 << 26) - 1
_COLOUR_SHIFTS = {38: 0, 48: 26, 58: 63}
_FLAGS = {code: 1 << 52 + bit for bit, code in enumerate((1, 2, 3, 5, 7, 8, 9, 53))}
_UNDERLINE_SHIFT = 60
_UNDERLINE = 7 << _UNDERLINE_SHIFT
BACKGROUND = _COLOUR << _COLOUR_SHIFTS[48]

_CHANGES: dict[int, Change] = {
    0: (0, 0),
    **{code: (-1, flag) for code, flag in _FLAGS.items()},
    **{code + 20: (~_FLAGS[code], 0) for code in (3, 5, 7, 8, 9)},
    4: (~_UNDERLINE, 1 << _UNDERLINE_SHIFT),
    6: (-1, _FLAGS[5]),
    21: (~_UNDERLINE, 2 << _UNDERLINE_SHIFT),
    22: (~(_FLAGS[1] | _FLAGS[2]), 0),
    24: (~_UNDERLINE, 0),
    55: (~_FLAGS[53], 0),
    **{code + 1: (~(_COLOUR << shift), 0) for code, shift in _COLOUR_SHIFTS.items()},
    **{
        code - 8 + offset: (~(_COLOUR << shift), _BASIC + offset << shift)
        for code, shift in _COLOUR_SHIFTS.items()
        for offset in (*range(8), *range(60, 68))
        if code != 58
    },
}
_NO_CHANGE = (-1, 0)
_BYTES = {"": 0} | {f"{value:0{digits}}": value for value in range(256) for digits in (1, 2, 3)}


def _colour(code: int, values: Iterator[str]) -> Change:
    """Takes from `values` the parameters of one colour."""
    shift, kind = _COLOUR_SHIFTS[code], next(values, "")
    try:
        if kind == "2":
            red, green, blue = next(values), next(values), next(values)
            colour = _RGB | _BYTES[red] << 16 | _BYTES[green] << 8 | _BYTES[blue]
        elif kind in ("5", "05"):
            colour = _INDEXED | _BYTES[next(values)]
        else:
            return _NO_CHANGE
    except (StopIteration, KeyError):
        return _NO_CHANGE
    return ~(_COLOUR << shift), colour << shift


def _with_colons(parameter: str) -> Change:
    first, *values = parameter.split(":")
    code = int(first or 0)
    if code == 4 and (shape := int(values[0] or 0)) <= 5:
        return ~_UNDERLINE, shape << _UNDERLINE_SHIFT
    if code not in _COLOUR_SHIFTS:
        return _NO_CHANGE
    # The standard form has a colour space before the components; a common one leaves it out.
    if values[0] == "2" and len(values) > 4:
        del values[1]
    return _colour(code, iter(values))


def parse(parameters: str) -> Change:
    """The effect of an SGR sequence, from its digits, semicolons and colons."""
    keep, put = _NO_CHANGE
    items = iter(parameters.split(";"))
    for item in items:
        code = _BYTES.get(item, -1)
        if code in _COLOUR_SHIFTS:
            kept, added = _colour(code, items)
        elif ":" in item:
            kept, added = _with_colons(item)
        else:
            kept, added = _CHANGES.get(code, _NO_CHANGE)
        keep &= kept
        put = put & kept | added
    return keep, put


@lru_cache(maxsize=4096)
def describe(attributes: int) -> str:
    """The SGR parameters that set the attributes from reset."""
    parts = [str(code) for code, flag in _FLAGS.items() if attributes & flag]
    if underline := (attributes & _UNDERLINE) >> _UNDERLINE_SHIFT:
        parts.append("4" if underline == 1 else f"4:{underline}")
    for code, shift in _COLOUR_SHIFTS.items():
        colour = attributes >> shift & _COLOUR
        if colour >= _RGB:
            parts.append(f"{code};2;{colour >> 16 & 255};{colour >> 8 & 255};{colour & 255}")
        elif colour >= _INDEXED:
            parts.append(f"{code};5;{colour & 255}")
        elif colour:
            parts.append(str(code - 8 + (colour & 255)))
    return ";".join(parts)


def unpack(style: Style) -> tuple[int, str, str]:
    """Any style as (attributes, link, marks)."""
    return (style, "", "") if isinstance(style, int) else style
