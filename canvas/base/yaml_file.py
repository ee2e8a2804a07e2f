"""Reads and edits the YAML files that people write. Errors name the file, line and cause."""

import json
import os
import re
import stat
import tempfile
from typing import TypeVar

import msgspec
import yaml
from yaml.reader import Reader, ReaderError

from canvas.base.errors import CanvasError
from canvas.base.text import one_line
from canvas.base.yaml_values import Misfit, build, spelling

LARGEST_FILE = 256 * 1024

T = TypeVar("T", bound=msgspec.Struct)
Path = str | os.PathLike[str]

_REMEDIES = {
    "'`'": "remove the ``` lines, or quote text that starts with `",
    "'\\t'": "YAML takes no tabs here, so use spaces",
    "mapping values are not allowed": "check the indentation, and quote text that has `: ` in it",
    "could not find expected ':'": "write `key: value`, with a space after the colon",
    "quoted scalar": "close the quote",
    "escape": "use single quotes around text with a backslash",
    "flow": "close the bracket, or quote text that has one in it",
    "single document": "remove the `---` between the two parts",
    "block": "line it up with the entries above, and check their quotes",
}


def read_yaml(path: Path, type: type[T]) -> T:
    """The file as that Struct. An empty file gives its defaults."""
    return _parse(path, _read(path), type)


def set_key(path: Path, type: type[T], key: str, value: str | int | None) -> None:
    """Set one top-level key of a valid or missing file, and keep every other byte."""
    if key not in type.__struct_fields__:
        raise CanvasError(f"{path} has no key named {one_line(key, 40)}")
    data = _read(path) if os.path.exists(path) else b""
    before = _parse(path, data, type)
    simple = re.fullmatch(r"(?!null$)[a-z0-9][a-z0-9_-]*", str(value))
    written = str(value) if simple else json.dumps(value, ensure_ascii=False)
    try:
        change = _build(f"{key}: {written}", type)
    except (Misfit, yaml.YAMLError) as error:
        raise CanvasError(str(error)) from error
    encoding = Reader(data).encoding or "utf-8"
    edited = _edit(data.decode(encoding), key, written).encode(encoding)
    if _parse(path, edited, type) != msgspec.structs.replace(before, **{key: getattr(change, key)}):
        raise CanvasError(f"{path}: changing {key} would change other keys too; edit it by hand")
    _replace(os.path.realpath(path), edited)


def _read(path: Path) -> bytes:
    try:
        with open(path, "rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise CanvasError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > LARGEST_FILE:
        raise CanvasError(f"{path} is larger than the limit of {LARGEST_FILE // 1024} KB")
    return data


def _build(source: bytes | str, type: type[T]) -> T:
    root = yaml.compose(source, yaml.SafeLoader)
    result: T = build(root, type) if root else _build("{}", type)
    return result


def _parse(path: Path, data: bytes, type: type[T]) -> T:
    try:
        return _build(data, type)
    except Misfit as error:
        line, problem = error.line, str(error)
    except ReaderError as error:
        line = data.count(b"\n", 0, error.position) + 1
        problem = f"this is not plain UTF-8 text ({error.reason}); save it as UTF-8"
    except yaml.MarkedYAMLError as error:
        line, problem = _explain(error)
    except RecursionError:
        raise CanvasError(f"{path} is nested too deeply; check its brackets") from None
    except (ValueError, OverflowError):  # PyYAML's own, for an escape such as "\UFFFFFFFF"
        raise CanvasError(f"{path} has an escape that is no character; use single quotes") from None
    # Text copied from a web page has these, and nobody can see them.
    for number, text in enumerate(data.split(b"\n")[:line], 1):
        if re.match(rb"[\w :-]*\xc2\xa0", text):
            problem += f" (line {number} has a no-break space: type an ordinary one)"
            break
    raise CanvasError(f"{path}, line {line}: {problem}")


def _explain(error: yaml.MarkedYAMLError) -> tuple[int, str]:
    cause = ", ".join(filter(None, (error.context, error.problem)))
    remedies = (remedy for sign, remedy in _REMEDIES.items() if sign in cause)
    # What was left open is noticed lines later; the place to mend is where it began.
    left_open = any(sign in cause for sign in ("simple key", "quoted scalar", "flow"))
    mark = (left_open and error.context_mark) or error.problem_mark
    remedy = next(remedies, "put the value in quotes")
    return mark.line + 1 if mark else 1, f"{one_line(cause, 200)}; {remedy}"


def _edit(text: str, key: str, written: str) -> str:
    root = yaml.compose(text, yaml.SafeLoader)
    newline = "\r\n" if "\r\n" in text else "\n"
    indent, end = "", len(text)
    if isinstance(root, yaml.MappingNode):
        for name, old in root.value:
            if spelling(name.value) == spelling(key):
                start = old.start_mark.index
                end = start + len(text[start : old.end_mark.index].rstrip())
                return f"{text[:start]}{' ' * (start == end)}{written}{text[end:]}"
        if root.flow_style:
            start = text.index("{", root.start_mark.index) + 1
            return f"{text[:start]}{key}: {written}{', ' * bool(root.value)}{text[start:]}"
        indent, end = " " * root.value[0][0].start_mark.column, root.end_mark.index
    unfinished = text[:end].lstrip("\ufeff") and not text[:end].endswith(("\n", "\r"))
    return f"{text[:end]}{newline * bool(unfinished)}{indent}{key}: {written}{newline}{text[end:]}"


def _replace(path: str, data: bytes) -> None:
    folder, exists = os.path.dirname(path), os.path.exists(path)
    if exists and not os.access(path, os.W_OK):
        raise CanvasError(f"cannot save {path}: it is read-only")
    try:
        os.makedirs(folder, mode=0o700, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder, prefix=".saving-") as scratch:
            with open(os.path.join(scratch, "new"), "wb") as file:
                os.chmod(file.name, stat.S_IMODE(os.stat(path).st_mode) if exists else 0o600)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            os.replace(file.name, path)
    except OSError as error:
        raise CanvasError(f"cannot save {path}: {error.strerror}") from error
