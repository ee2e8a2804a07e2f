"""What the rules and the agents need from outside: settings, environments and files."""

import os
import tempfile
from contextlib import suppress

from canvas.base import folders, repository
from canvas.base.errors import CanvasError
from canvas.base.marker import MARKER
from canvas.base.settings import Settings, load_settings
from canvas.providers import registry
from canvas.store.database import StoreError
from canvas.team.effects import Traits

# These describe the terminal that the window runs in. A panel is another terminal.
_OF_THE_OUTER_TERMINAL = (
    "TERM_PROGRAM", "TERM_SESSION_ID", "TERMINFO=", "TERMCAP", "TMUX=", "TMUX_PANE", "STY=",
    "ZELLIJ=", "ZELLIJ_PANE_ID", "ZELLIJ_SESSION_NAME", "KITTY_", "WEZTERM_", "ITERM_", "GHOSTTY_",
    "ALACRITTY_", "KONSOLE_", "VTE_VERSION", "WT_SESSION", "LC_TERMINAL", "XTERM_VERSION",
    "WINDOWID=", "COLUMNS=", "LINES=", f"{MARKER}=",
)  # fmt: skip


class Surroundings:
    def __init__(self) -> None:
        self._environments: dict[str, dict[str, str]] = {}
        """By project root. They hold keys, so they are never written down."""
        self._settings = Settings()

    def settings(self) -> Settings:
        """The last good settings: a file that is half edited must not stop work under way."""
        with suppress(CanvasError):
            self._settings = load_settings()
        return self._settings

    def adopt(self, root: str, environment: dict[bytes, bytes]) -> None:
        decoded = {os.fsdecode(name): os.fsdecode(value) for name, value in environment.items()}
        self._environments[root] = {
            **{k: v for k, v in decoded.items() if not f"{k}=".startswith(_OF_THE_OUTER_TERMINAL)},
            **({"CANVAS_HOME": folders.data_folder()} if os.environ.get("CANVAS_HOME") else {}),
            "TERM": "xterm-256color",
            "COLORTERM": "truecolor",
        }

    def environment(self, root: str, folder: str) -> dict[str, str]:
        if root not in self._environments:
            raise CanvasError("the hub has restarted since: open this project with `canvas` first")
        return {**self._environments[root], "PWD": folder}

    def can_start(self, root: str) -> bool:
        return root in self._environments

    def provider(
        self, root: str, name: str | None, command: list[str], folder: str
    ) -> registry.Provider:
        settings, environment = self.settings(), self.environment(root, folder)
        name = name or registry.default_provider(settings, environment)
        return registry.resolve(name, settings, environment, command, folder)

    def traits(self, root: str, provider: str | None, command: list[str], folder: str) -> Traits:
        found = self.provider(root, provider, command, folder)
        return Traits(found.name, found.program.has_turns, found.takes_lines, found.agents_may_use)

    def is_repository(self, root: str) -> bool:
        return repository.is_repository(root)

    def keep(self, text: str) -> str:
        folder = os.path.join(folders.data_folder(), "outputs")
        try:
            descriptor, path = tempfile.mkstemp(".txt", "", folders.private(folder))
            with open(descriptor, "w", encoding="utf-8") as file:
                file.write(text)
        except (OSError, CanvasError) as error:
            raise StoreError(f"cannot write to {folder}: {error}") from error
        return path
