"""The keys that are the window's. Every other key belongs to whatever has the keyboard."""

from typing import NamedTuple

from canvas.base.errors import CanvasError
from canvas.terminal.keystroke import from_name


class Binding(NamedTuple):
    id: str
    keys: list[str]
    description: str
    in_terminal: bool = True
    """False for keys that programs need, and that are the window's only elsewhere."""


BINDINGS = [
    Binding("bar", ["ctrl+backslash"], "Move between the focused panel and the command bar"),
    Binding("palette", ["alt+k", "super+k"], "Open the palette"),
    Binding("palette_outside", ["ctrl+k"], "Open the palette, outside a terminal", False),
    Binding("next", ["alt+n"], "Go to the next agent or question that needs you"),
    *(Binding(f"panel_{n}", [f"alt+{n}"], f"Go to panel {n}") for n in range(1, 10)),
    Binding("scroll", ["shift+pageup"], "Scroll back through the focused panel"),
    Binding("find", [], "Search the focused panel's scrollback"),
    Binding("zoom", [], "Give the focused panel the whole window, or go back"),
    Binding("transcript", [], "Expand or collapse the focused panel's transcript"),
]

_LABELS = {
    "super": "Cmd",
    "pageup": "PageUp",
    "pagedown": "PageDown",
    "escape": "Esc",
    " ": "Space",
}


def label(key: str) -> str:
    """A key as people write it, such as `Ctrl+\\`."""
    words = [*key.split("+")[:-1], from_name(key).key]
    return "+".join(_LABELS.get(word, word.capitalize()) for word in words)


class Keymap:
    """The bindings, with the person's own keys. A bad entry is left out and named in `problems`."""

    def __init__(self, overrides: dict[str, list[str]]) -> None:
        self.problems: list[str] = []
        chosen: dict[str, list[str]] = {}
        ids = [binding.id for binding in BINDINGS]
        for name, keys in overrides.items():
            try:
                if name not in ids:
                    raise CanvasError(f"there is no such binding; the ids are {', '.join(ids)}")
                chosen[name] = [_checked(key) for key in keys]
            except CanvasError as error:
                self.problems.append(f"settings.yaml, keys: {name}: {error}")
        taken = {key for keys in chosen.values() for key in keys}
        self.bindings = [
            binding._replace(
                keys=chosen.get(binding.id, [key for key in binding.keys if key not in taken])
            )
            for binding in BINDINGS
        ]
        self._by_key = {key: binding for binding in self.bindings for key in binding.keys}

    def action(self, key: str, in_terminal: bool) -> str | None:
        binding = self._by_key.get(key)
        return binding.id if binding and (binding.in_terminal or not in_terminal) else None

    def hints(self, *meanings: tuple[str, str]) -> list[tuple[str, str]]:
        """For each (id, words) that is bound, its first key and those words."""
        keys = {binding.id: binding.keys for binding in self.bindings}
        return [(label(keys[name][0]), words) for name, words in meanings if keys[name]]


def _checked(key: str) -> str:
    stroke = from_name(key)
    if stroke.text:
        raise CanvasError(f"{key!r} types text; add a modifier, as in alt+{key}")
    return stroke.name
