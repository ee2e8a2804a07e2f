"""Commands that end in free text, which may hold options of its own: `msg a r ls -la --wait`."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar

import click

from canvas.base.errors import CanvasError
from canvas.protocol.operations import LARGEST_MESSAGE

F = TypeVar("F", bound=Callable[..., Any])


class WithText(click.Command):
    """Our options count before the text and at its very end. Inside it they are text.

    `--` ends options. Inside the text it is kept, as `git checkout -- FILE` needs.
    """

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        leading = sum(isinstance(param, click.Argument) for param in self.params) - 1
        options: list[str] = []
        words: list[str] = []
        index = 0
        while index < len(args) and args[index] != "--":
            word = args[index]
            width = self._width(word) or int(word in ctx.help_option_names)
            if not width and len(words) == leading:
                break
            if width or word.startswith("-"):  # click names the ones that it does not know
                options += args[index : index + (width or 1)]
            else:
                words.append(word)
            index += width or 1
        rest = args[index:]
        if rest[:1] == ["--"]:
            del rest[0]
        elif "--" not in rest:
            end = self._end_of_text(rest)
            rest, options = rest[:end], options + rest[end:]
        return super().parse_args(ctx, [*options, "--", *words, *rest])

    def _width(self, word: str) -> int:
        """How many words the option takes up, with its value; 0 if it is not one of ours."""
        name, equals, _ = word.partition("=")
        for param in self.params:
            if isinstance(param, click.Option) and name in param.opts:
                return int(not equals) if param.is_flag else 1 if equals else 2
        return 0

    def _end_of_text(self, words: list[str]) -> int:
        only_options_from = {len(words)}
        for index in range(len(words) - 1, 0, -1):
            width = self._width(words[index])
            if width and index + width in only_options_from:
                only_options_from.add(index)
        return min(only_options_from)


def _join(ctx: click.Context, param: click.Parameter, words: tuple[str, ...]) -> str:
    if words != ("-",) or ctx.resilient_parsing:
        return " ".join(words)
    data = sys.stdin.buffer.read(LARGEST_MESSAGE + 1) if sys.stdin else b""
    if len(data) > LARGEST_MESSAGE:
        raise CanvasError(f"a message is limited to {LARGEST_MESSAGE >> 10} KB")
    return data.decode(errors="surrogateescape")


def text_argument(name: str = "text") -> Callable[[F], F]:
    """The last argument of a `WithText` command: its words joined, or with `-`, standard input."""
    return click.argument(name, nargs=-1, required=True, callback=_join)
