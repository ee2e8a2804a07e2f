"""Codex's command lines: what Canvas adds per launch, and where the person's own flags must go."""

import argparse
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from canvas.providers.agent_cli import TOKEN

_PERMISSION_KEYS = ("sandbox", "approval", "permissions", "default_permissions", "profile")


def setting(key: str, value: object) -> list[str]:
    """The flag that sets one key of config.toml for this launch only."""
    return ["-c", f"{key}={_toml(value)}"]


def _toml(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{_toml(k)}={_toml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def tool_flags(url: str) -> list[str]:
    server = {
        "url": f"{url}/mcp",
        "bearer_token_env_var": TOKEN,
        "required": True,  # or the first prompt would run without the tools
        "default_tools_approval_mode": "approve",
        "omit_tools_from": ["deferred", "code_mode"],
    }
    return [
        *setting("mcp_servers.canvas", server),
        *setting(f"shell_environment_policy.set.{TOKEN}", ""),
    ]


@dataclass(frozen=True)
class Split:
    """The person's flags, for a TUI that is apart from its app-server."""

    server: list[str]
    tui: list[str]
    model: str | None
    permissions: dict[str, str]
    """For each thread that the TUI opens. As its flags, they would make it refuse to resume; as
    the server's, the TUI would override them with its wider defaults."""


def split(args: Sequence[str]) -> Split | None:
    """None if a flag, such as --profile or --add-dir, would not have its whole effect."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("-c", "--config", action="append", default=[])
    parser.add_argument("--enable", action="append", default=[])
    parser.add_argument("--disable", action="append", default=[])
    parser.add_argument("-m", "--model")
    parser.add_argument("-s", "--sandbox")
    parser.add_argument("-a", "--ask-for-approval")
    parser.add_argument("--yolo", "--dangerously-bypass-approvals-and-sandbox", action="store_true")
    for flag in ("--search", "--no-alt-screen"):
        parser.add_argument(flag, dest="tui", action="append_const", const=flag, default=[])
    try:
        given, others = parser.parse_known_args(args)
    except argparse.ArgumentError:
        return None
    if others or any(entry.lstrip().startswith(_PERMISSION_KEYS) for entry in given.config):
        return None
    both = [f"--{n}={value}" for n in ("enable", "disable") for value in getattr(given, n)]
    both += [part for entry in given.config for part in ("-c", entry)]
    permissions = {
        "sandbox": given.sandbox or (given.yolo and "danger-full-access"),
        "approvalPolicy": given.ask_for_approval or (given.yolo and "never"),
    }
    return Split(both, both + given.tui, given.model, {k: v for k, v in permissions.items() if v})
