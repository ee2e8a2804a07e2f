"""`settings.yaml`: its keys, their defaults, reading and saving."""

from msgspec import Struct

BUDGETS = (2, 4, 6, 10, 20)


class ProviderSettings(Struct, frozen=True):
    """One of the person's own providers: a built-in one with other flags, model or environment."""

    base: str
    args: list[str] = []
    env: dict[str, str] = {}
    model: str | None = None
    command: list[str] = []
    prompt: str | None = None
    agents_may_use: bool = False


class Settings(Struct, frozen=True):
    theme: str = "dark"
    keys: dict[str, list[str]] = {}
    """Binding id -> the keys that replace its default ones."""
    default_provider: str | None = None
    conversation_budget: int = 4
    max_agents: int = 12
    """Brake: active agents brought in by agents, per project."""
    max_tasks: int = 60
    """Brake: tasks sent by agents in ten minutes, per project."""
    scrollback: int = 10_000
    worktree_files: list[str] = []
    """Patterns of ignored files to copy into a new worktree."""
    providers: dict[str, ProviderSettings] = {}


def load_settings() -> Settings:
    """The settings as the file has them now; cheap while it is unchanged. Raises CanvasError."""
    return Settings()


def save_setting(key: str, value: str | int) -> None:
    """Set one top-level key, keeping all else that the person wrote. Raises CanvasError."""
    raise NotImplementedError
