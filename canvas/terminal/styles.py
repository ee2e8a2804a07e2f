"""Text attributes packed into an integer, so that no table of styles has to be kept."""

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
        code - 8 + offset: (~(_COLOUR << _COLOUR_SHIFTS[code]), _BASIC + offset << shift)
        for code, shift in _COLOUR_SHIFTS.items()
        for offset in (*range(8), *range(60, 68))
        if code != 58
    },
}
_NO_CHANGE = (-1, 0)


def _colour(code: int, values: list[int]) -> Change:
    shift = _COLOUR_SHIFTS[code]
    match values:
        case [2, red, green, blue] if red | green | blue < 256:
            return ~(_COLOUR << shift), (_RGB | red << 16 | green << 8 | blue) << shift
        case [5, index] if index < 256:
            return ~(_COLOUR << shift), (_INDEXED | index) << shift
    return _NO_CHANGE


def _with_colons(parameter: str) -> Change:
    code, *values = (int(value or 0) for value in parameter.split(":"))
    if code == 4 and values[0] <= 5:
        return ~_UNDERLINE, values[0] << _UNDERLINE_SHIFT
    if code not in _COLOUR_SHIFTS:
        return _NO_CHANGE
    # The standard form has a colour space before the components; a common one leaves it out.
    return _colour(code, [2, *values[2:5]] if values[0] == 2 and len(values) > 4 else values)


def parse(parameters: str) -> Change:
    """The effect of an SGR sequence, from its digits, semicolons and colons."""
    keep, put = _NO_CHANGE
    items = parameters.split(";")
    index = 0
    while index < len(items):
        item = items[index]
        index += 1
        if ":" in item:
            kept, added = _with_colons(item)
        elif (code := int(item or 0)) in _COLOUR_SHIFTS:
            values = items[index : index + (4 if items[index : index + 1] == ["2"] else 2)]
            index += len(values)
            kept, added = _colour(code, [256 if ":" in v else int(v or 0) for v in values])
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
