"""Carries the person's trust in a project over to its worktrees, which Codex would ask about."""

import tomllib
from pathlib import Path

from canvas.providers.codex.flags import setting
from canvas.providers.interface import Launch


def trust_flags(launch: Launch) -> list[str]:
    """No flag unless the main checkout is trusted and the person has not judged this folder."""
    if launch.folder.is_relative_to(launch.project):
        return []
    environment = launch.environment
    home = environment.get("CODEX_HOME") or Path(environment.get("HOME", Path.home()), ".codex")
    try:
        projects = tomllib.loads(Path(launch.folder, home, "config.toml").read_text())["projects"]
        trusted = projects[str(launch.project)]["trust_level"] == "trusted"
    except (OSError, ValueError, KeyError, TypeError):
        return []
    if not trusted or str(launch.folder) in projects:
        return []
    return setting("projects", {str(launch.folder): {"trust_level": "trusted"}})
