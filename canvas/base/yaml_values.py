"""Builds a typed value from YAML nodes, and says on which line it cannot.

The wanted type decides what a scalar means, so a name such as `no` or `007` stays as written.
In `Annotated`, a function checks or tidies a value and raises ValueError to refuse it, and
`shlex.split` on a list says how a single text becomes one.
"""

import difflib
import re
import shlex
from collections.abc import Iterable, Iterator
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec
from yaml import MappingNode, Node, ScalarNode, SequenceNode
from yaml.constructor import SafeConstructor

from canvas.base.text import one_line

LARGEST_EXPANSION = 1 << 20
"""Characters, with every alias written out."""

_STANDARD = "tag:yaml.org,2002:"
_TAGS = {*SafeConstructor.yaml_constructors, _STANDARD + "merge", _STANDARD + "value"}
_KINDS = {str: "text", int: "a whole number", float: "a number", bool: "true or false"}


class Misfit(Exception):
    def __init__(self, node: Node, problem: str) -> None:
        super().__init__(problem)
        self.line = node.start_mark.line + 1


def spelling(key: str) -> str:
    """What `max_agents`, `Max-Agents` and `maxAgents` have in common."""
    return re.sub(r"[-_\s]", "", key).lower()


def build(root: Node, wanted: Any) -> Any:
    _check_expansion(root)
    return _value(root, wanted, "the file")


def _check_expansion(root: Node) -> None:
    room, pending = LARGEST_EXPANSION, [root]
    while pending:
        node = pending.pop()
        room -= 1 + len(node.value)
        if room < 0:
            raise Misfit(node, "its aliases expand to more than the limit of 1 MB; use fewer")
        if node.tag not in _TAGS:
            raise Misfit(node, f"the tag {one_line(node.tag)} is not allowed; put text in quotes")
        if isinstance(node, MappingNode):
            pending += (part for pair in node.value for part in pair)
        elif isinstance(node, SequenceNode):
            pending += node.value


def _is_empty(node: Node) -> bool:
    return node.tag == _STANDARD + "null"


def _value(node: Node, wanted: Any, name: str) -> Any:
    bare, *notes = get_args(wanted) if get_origin(wanted) is Annotated else (wanted,)
    origin, parts = get_origin(bare) or bare, get_args(bare)
    value: Any
    try:
        if origin in (Union, UnionType):
            value = _one_of(node, parts, name)
        elif origin in (list, tuple):
            if shlex.split in notes and isinstance(node, ScalarNode):
                value = shlex.split(node.value)
            else:
                value = origin(_value(item, parts[0], name) for item in _items(node))
        elif origin is dict:
            value = _dictionary(node, parts[0], parts[1], name)
        elif isinstance(origin, type) and issubclass(origin, msgspec.Struct):
            value = _struct(node, origin, name)
        else:
            value = _scalar(node, bare, name)
        for note in notes:
            if isinstance(note, msgspec.Meta):
                msgspec.convert(value, Annotated[bare, note])
            elif note is not shlex.split:
                value = note(value)
    except (ValueError, msgspec.ValidationError) as error:
        raise Misfit(node, f"{name}: {error}") from error
    return value


def _one_of(node: Node, choices: tuple[Any, ...], name: str) -> Any:
    if NoneType in choices and _is_empty(node):
        return None
    *others, last = (choice for choice in choices if choice is not NoneType)
    for choice in others:
        try:
            return _value(node, choice, name)
        except Misfit:
            continue
    return _value(node, last, name)


def _items(node: Node) -> list[Node]:
    if isinstance(node, SequenceNode):
        return list(node.value)
    return [] if _is_empty(node) else [node]


def _scalar(node: Node, wanted: Any, name: str) -> Any:
    if not isinstance(node, ScalarNode):
        found = "a list" if isinstance(node, SequenceNode) else "`key: value` pairs"
        raise Misfit(node, f"{name} takes a single value, not {found}; put text in quotes")
    text: str = node.value
    if re.search("[\0\ud800-\udfff]", text):
        raise Misfit(node, f"{name} has an escape that is no character; remove it")
    if get_origin(wanted) is Literal:
        choices = {str(choice).lower(): choice for choice in get_args(wanted)}
        if text.lower() not in choices:
            raise Misfit(node, f"{name} cannot be `{one_line(text, 40)}`; {_hint(text, choices)}")
        return choices[text.lower()]
    try:
        if wanted is bool:
            return SafeConstructor.bool_values[text.lower()]
        return int(text) if wanted is int else msgspec.convert(text, wanted, strict=False)
    except (KeyError, ValueError, msgspec.ValidationError):
        kind = _KINDS.get(wanted, "another kind of value")
        raise Misfit(node, f"{name} takes {kind}, not `{one_line(text, 40)}`") from None


def _pairs(node: Node, name: str) -> Iterator[tuple[Node, Node, bool]]:
    """Each key and value, and whether it was written here. Those merged with `<<` come last."""
    if _is_empty(node):
        return
    if not isinstance(node, MappingNode):
        raise Misfit(node, f"{name} takes `key: value` pairs, with a space after each colon")
    yield from ((key, value, True) for key, value in node.value if key.value != "<<")
    for merged in (
        item for key, value in node.value if key.value == "<<" for item in _items(value)
    ):
        yield from ((key, value, False) for key, value, _ in _pairs(merged, name))


def _note_key(seen: dict[Any, tuple[Node, Node]], name: Any, pair: tuple[Node, Node, bool]) -> None:
    key, value, written_here = pair
    if written_here and name in seen:
        first = seen[name][0].start_mark.line + 1
        raise Misfit(key, f"`{one_line(key.value, 40)}` is on line {first} too; keep one of them")
    # `colour: #ff0000` is a key and a comment, which is never what was meant.
    end = value.end_mark
    if (
        _is_empty(value)
        and end.buffer
        and re.compile(r" +#\w+\s*[\n\0]").match(end.buffer, end.index)
    ):
        raise Misfit(key, "# starts a comment, so this key has no value; put the value in quotes")
    seen.setdefault(name, (key, value))


def _dictionary(node: Node, key_type: Any, value_type: Any, name: str) -> dict[Any, Any]:
    seen: dict[Any, tuple[Node, Node]] = {}
    for pair in _pairs(node, name):
        _note_key(seen, _value(pair[0], key_type, f"a key of {name}"), pair)
    return {
        key: _value(value, value_type, one_line(str(key), 40)) for key, (_, value) in seen.items()
    }


def _struct(node: Node, wanted: type[msgspec.Struct], name: str) -> msgspec.Struct:
    fields = {spelling(field.encode_name): field for field in msgspec.structs.fields(wanted)}
    seen: dict[str, tuple[Node, Node]] = {}
    for pair in _pairs(node, name):
        key = _scalar(pair[0], str, f"a key of {name}")
        if spelling(key) not in fields:
            hint = _hint(key, [field.encode_name for field in fields.values()])
            raise Misfit(pair[0], f"unknown key `{one_line(key, 40)}`; {hint}")
        _note_key(seen, spelling(key), pair)
    values = {}
    for key, field in fields.items():
        if key in seen and not _is_empty(seen[key][1]):
            values[field.name] = _value(seen[key][1], field.type, field.encode_name)
        elif field.required:
            raise Misfit(node, f"`{field.encode_name}` is missing; add it, with a value")
    return wanted(**values)


def _hint(word: str, choices: Iterable[str]) -> str:
    close = difflib.get_close_matches(word[:80].lower(), list(choices), n=1, cutoff=0.7)
    return f"did you mean `{close[0]}`?" if close else f"use one of: {', '.join(choices)}"
