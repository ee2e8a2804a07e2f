"""`:settings` and `:theme`. A choice takes effect, and is saved, at once."""

import asyncio
from collections.abc import Iterable

from textual import events
from textual.widget import Widget

from canvas.app.desk import Desk
from canvas.app.screens import calls
from canvas.app.theming import load_theme, theme_names
from canvas.base.errors import CanvasError
from canvas.base.folders import settings_file
from canvas.base.settings import BUDGETS, load_settings
from canvas.base.text import one_line, plain
from canvas.protocol.operations import SetSetting
from widgets.choices import Choices, Setting
from widgets.pager import Block, Pager
from widgets.sheet import Sheet

_UNSET = ""


async def set_theme(desk: Desk, name: str) -> None:
    was_dark = desk.app.current_theme.dark
    desk.apply_theme(name)
    await calls.run(desk, SetSetting("theme", name))
    clis = any(agent.active and not agent.shell for agent in desk.agents.values())
    if clis and desk.app.current_theme.dark != was_dark:
        desk.tell("If an agent keeps its old colours, :dismiss and :recall it.")


def _settings(desk: Desk) -> list[Setting]:
    saved = load_settings()

    def setting(
        section: str, label: str, key: str, offered: Iterable[str | int], meaning: str
    ) -> Setting:
        value = getattr(saved, key)
        value = _UNSET if value is None else value
        values = list(offered)
        if value not in values:
            values = sorted([value, *values]) if isinstance(value, int) else [value, *values]
        labels = {one_line(str(each), 24) or "auto": each for each in values}
        return Setting(key, section, label, meaning, labels, value)

    return [
        setting(
            *("Agents", "Conversations between projects", "conversation_budget", BUDGETS),
            "How many messages, counting both sides, a conversation gets each time you allow it. "
            "It holds for every project.",
        ),
        setting(
            *("Agents", "Default provider", "default_provider"),
            [_UNSET, *(name for name in desk.providers if name != "command")],
            "What :spawn opens unless you name a provider. Auto is the first agent CLI on PATH, "
            "else a shell.",
        ),
        setting(
            *("Brakes", "Agents brought in by agents", "max_agents", (4, 8, 12, 20, 40)),
            "With more than this many active in a project, Canvas asks you first.",
        ),
        setting(
            *("Brakes", "Agents' tasks in ten minutes", "max_tasks", (20, 40, 60, 120, 300)),
            "Past this many in a project, Canvas asks you first.",
        ),
        setting(
            *("Window", "Theme", "theme", theme_names()),
            "The colours of the window, and of the programs in it.",
        ),
        setting(
            *("Window", "Lines of scrollback", "scrollback", (1000, 10_000, 50_000, 100_000)),
            "How far back the terminal of each new panel scrolls.",
        ),
    ]


class SettingsScreen(Sheet):
    DEFAULT_CSS = """
    SettingsScreen > #frame { max-width: 88; max-height: 22; }
    SettingsScreen Pager { height: 6; border-top: solid $line; }
    """

    def __init__(self, desk: Desk, key: str | None = None) -> None:
        """Raises CanvasError if the file has a mistake in it."""
        super().__init__("Settings", hint="↑↓ move · ←→ change · Esc close")
        self._desk = desk
        self._choices = choices = Choices(_settings(desk))
        choices.current = next((s for s in choices.settings if s.key == key), choices.current)
        self._meaning = Pager()
        self._in_order = asyncio.Lock()

    def body(self) -> Iterable[Widget]:
        self._explain()
        return self._choices, self._meaning

    def _explain(self, outcome: str = "", style: str = "$muted") -> None:
        outcome = outcome or f"Keys, your own providers and more: {settings_file()}"
        self._meaning.fill([Block(self._choices.current.meaning), Block(plain(outcome), style)])

    def press(self, event: events.Key) -> bool:
        return self._choices.press(event.key)

    def on_choices_moved(self) -> None:
        self._explain()

    def on_choices_chosen(self, message: Choices.Chosen) -> None:
        calls.start(self._desk, self._save(message.setting, message.value))

    async def _save(self, setting: Setting, value: str | int) -> None:
        async with self._in_order:
            try:
                if setting.key == "theme":
                    load_theme(str(value))
                saved = None if value == _UNSET else value
                await calls.run(self._desk, SetSetting(setting.key, saved))
            except CanvasError as error:
                if not self.is_attached:
                    raise
                self._explain(f"Not saved: {error}", "$error")
            else:
                self._explain(f"Saved in {settings_file()}", "$success")
