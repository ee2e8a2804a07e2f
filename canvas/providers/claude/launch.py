"""Claude Code's flags for one launch.

A second `--settings` would replace the person's own, so Canvas's hooks come as a plugin that
lives in the launch's scratch folder. Every other flag used here adds to the person's.
"""

import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from canvas.base.errors import CanvasError
from canvas.providers.agent_cli import TOKEN
from canvas.providers.interface import Launch

OUR_TOOLS = "mcp__canvas__"

_HOOKS = {
    "UserPromptSubmit": "",
    "PreToolUse": f"^(SendMessage|{OUR_TOOLS}.*)$",
    "PermissionRequest": f"^{OUR_TOOLS}",
    "PostToolUse": "Agent|Bash|Edit|NotebookEdit|Read|Write",
    "PostToolUseFailure": "Bash",
    "PreCompact": "manual",
    "Stop": "",
    "StopFailure": "",
}
_HOOK_TIMEOUT = 30
_HEADERS = {"Authorization": f"Bearer ${{{TOKEN}}}"}
_MANAGED = Path(
    "/Library/Application Support/ClaudeCode" if sys.platform == "darwin" else "/etc/claude-code"
)


def config_folder(launch: Launch) -> Path:
    chosen = launch.environment.get("CLAUDE_CONFIG_DIR")
    return Path(chosen or Path(launch.environment.get("HOME", "/"), ".claude"))


def setting_sources(launch: Launch) -> list[Path | str]:
    """The files and texts that hold the person's settings."""
    flags = _values([*launch.command, *launch.args], "--settings")
    return [
        config_folder(launch) / "settings.json",
        *(
            folder / ".claude" / name
            for folder in {launch.project, launch.folder}
            for name in ("settings.json", "settings.local.json")
        ),
        *(flag if flag.lstrip().startswith("{") else launch.folder / flag for flag in flags),
        _MANAGED / "managed-settings.json",
    ]


def setting_values(sources: Sequence[Path | str], key: str) -> list[Any]:
    """What each source says of this key just now."""
    return [settings[key] for settings in map(read_object, sources) if key in settings]


def read_object(source: Path | str) -> dict[str, Any]:
    """A JSON object from a file or a text, or {}. The CLI itself reports its broken files."""
    try:
        value = json.loads(source.read_bytes() if isinstance(source, Path) else source)
    except (OSError, ValueError):
        return {}
    return value if isinstance(value, dict) else {}


def command_line(launch: Launch, start_hook: str, resume: str | None) -> list[str]:
    own = [*launch.command, *launch.args]
    extra = [*_values(own, "--append-system-prompt"), *_appended_files(launch, own), launch.primer]
    own = _without(own, "--append-system-prompt", "--append-system-prompt-file")
    server = {"type": "http", "url": f"{launch.url}/mcp", "headers": _HEADERS, "alwaysLoad": True}
    # Without hooks, a message to a subagent cannot be told from one to another running copy.
    sources = setting_sources(launch)
    hookless = any(
        True in setting_values(sources, key) for key in ("disableAllHooks", "allowManagedHooksOnly")
    )
    ours = [
        *("--mcp-config", json.dumps({"mcpServers": {"canvas": server}})),
        *("--allowedTools", OUR_TOOLS.rstrip("_")),
        *("--disallowedTools", "ListAgents", *(["SendMessage"] if hookless else [])),
        *("--plugin-dir", str(_write_plugin(launch, start_hook))),
        *("--append-system-prompt", "\n\n".join(extra)),
    ]
    if launch.model:
        ours.append(f"--model={launch.model}")
    if resume:
        own = [word for word in own if word != "--continue"]
        ours.append(f"--resume={resume}")
    return [*own, *ours]


def _write_plugin(launch: Launch, start_hook: str) -> Path:
    post = {
        "type": "http",
        "url": f"{launch.url}/hook",
        "headers": _HEADERS,
        "allowedEnvVars": [TOKEN],
        "timeout": _HOOK_TIMEOUT,
    }
    hooks: dict[str, Any] = {
        event: [{"matcher": matcher, "hooks": [post]}] for event, matcher in _HOOKS.items()
    }
    hooks["SessionStart"] = [{"hooks": [{"type": "command", "command": start_hook}]}]
    manifest = launch.scratch / "plugin/.claude-plugin/plugin.json"
    manifest.parent.mkdir(parents=True)
    about = {"name": "canvas", "description": "Tells Canvas what this agent is doing"}
    manifest.write_text(json.dumps({**about, "hooks": hooks}))
    return manifest.parents[1]


def _appended_files(launch: Launch, words: Sequence[str]) -> Iterator[str]:
    for name in _values(words, "--append-system-prompt-file"):
        try:
            yield (launch.folder / name).read_text("utf-8", "replace")
        except OSError as error:
            raise CanvasError(f"cannot read {name}: {error.strerror}") from error


def _values(words: Sequence[str], flag: str) -> Iterator[str]:
    for before, word in zip(["", *words], words, strict=False):
        if before == flag:
            yield word
        elif word.startswith(f"{flag}="):
            yield word.partition("=")[2]


def _without(words: Sequence[str], *flags: str) -> list[str]:
    return [
        word
        for before, word in zip(["", *words], words, strict=False)
        if before not in flags and word.partition("=")[0] not in flags
    ]
