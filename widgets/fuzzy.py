"""Ranks things by a few typed letters, quickly enough to rank thousands on each key."""

import re
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from textual.content import Content

Item = TypeVar("Item")

_LONGEST_QUERY = 200
_BEST, _NO_MATCH = 0, 1000


def _words(query: str) -> list[str]:
    return query[:_LONGEST_QUERY].lower().split()


def _scattered(word: str) -> re.Pattern[str]:
    """The word's letters in order, within one word of the text. It never backtracks."""
    first, *rest = map(re.escape, word)
    return re.compile(f"({first})" + "".join(f"[^\\s{each}]{{0,8}}+({each})" for each in rest))


def _cost(word: str, scattered: re.Pattern[str], name: str, about: str) -> int:
    if word in name:
        bare = name.lstrip(":")
        return _BEST if word in (name, bare) else 1 if bare.startswith(word.lstrip(":")) else 2
    if word in about:
        return 3 if f" {word}" in about else 5
    if scattered.search(name):
        return 4
    return 6 if scattered.search(about) else _NO_MATCH


class Index(Generic[Item]):
    def __init__(self, items: Iterable[Item], keys: Callable[[Item], tuple[str, str]]) -> None:
        """`keys` gives an item's name, and whatever else it may be found by."""
        self._entries = []
        for item in items:
            name, about = keys(item)
            self._entries.append((item, name.lower(), " " + about.lower()))

    def search(self, query: str) -> list[Item]:
        """The items that match every word: names first, and equals in their given order."""
        found = [(0, entry) for entry in self._entries]
        for word in _words(query):
            pattern = _scattered(word)
            found = [
                (total + cost, entry)
                for total, entry in found
                if (cost := _cost(word, pattern, entry[1], entry[2])) != _NO_MATCH
            ]
        found.sort(key=lambda pair: pair[0])
        return [entry[0] for _, entry in found]


def highlight(content: Content, query: str) -> Content:
    """Underline what the query matched."""
    text = content.plain.lower()
    for word in _words(query):
        if (at := text.find(word)) >= 0:
            content = content.stylize("bold underline", at, at + len(word))
        elif found := _scattered(word).search(text):
            for letter in range(len(word)):
                content = content.stylize("bold underline", *found.span(letter + 1))
    return content
