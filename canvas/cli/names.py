"""Parameter types that a shell can complete. None of them starts a hub."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import click

from canvas.base.errors import CanvasError
from canvas.protocol import client
from canvas.protocol.operations import KINDS, Cast

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem


class Name(click.types.StringParamType):
    """Any word is taken, and the hub judges it. `listed`: several, with commas between."""

    def __init__(self, choices: Callable[[], Iterable[str]], listed: bool = False) -> None:
        self._choices = choices
        self._listed = listed

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list["CompletionItem"]:
        from click.shell_completion import CompletionItem

        *before, word = incomplete.split(",") if self._listed else [incomplete]
        try:
            names = [name for name in self._choices() if name.startswith(word.lower())]
        except CanvasError:
            return []
        return [CompletionItem(",".join([*before, name])) for name in names if name not in before]


def _agents(active: bool | None = None) -> list[str]:
    cast = client.call(Cast(), start=False).data or []
    return [agent["name"] for agent in cast if active in (None, agent["active"])]


def _providers() -> list[str]:
    from canvas.base.settings import load_settings
    from canvas.providers.registry import provider_names

    return provider_names(load_settings())


AGENT = Name(_agents)
ACTIVE = Name(lambda: _agents(active=True))
INACTIVE = Name(lambda: _agents(active=False))
TARGETS = Name(lambda: ["all", *_agents(active=True)], listed=True)
PROVIDER = Name(_providers)
KIND = click.Choice(KINDS, case_sensitive=False)
