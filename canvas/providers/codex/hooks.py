"""Codex as one process, with no app-server. Hooks and status reports tell what it does."""

import asyncio
import contextlib
import hashlib
import json
import re
import shlex
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from canvas.protocol.program import ToolUsed
from canvas.providers.agent_cli import TOKEN
from canvas.providers.codex.flags import setting
from canvas.providers.codex.tui import OTHER_COPIES, OTHER_COPIES_REFUSAL, CodexTui
from canvas.providers.patches import patched_files

_MATCHERS = {
    "SessionStart": None,
    "UserPromptSubmit": None,
    "PreToolUse": f".*({OTHER_COPIES}|canvas).*",
    "PostToolUse": "Bash|apply_patch",
    "Stop": None,
}
_HOOK_TIMEOUT = 30
_HOOK_CONTEXT = 9_000
"""Characters. Codex cuts the middle out of a hook's context past about 10,000 bytes."""


def hook_flags(url: str) -> list[str]:
    """Add Canvas's hooks, trusting them alone: the person's still get Codex's review."""
    script = str(Path(__file__).with_name("post_hook.py"))
    command = shlex.join([sys.executable, "-I", "-S", script, f"{url}/hook", TOKEN])
    handler = {"type": "command", "command": command, "timeout": _HOOK_TIMEOUT, "async": False}
    flags, trusted = [], {}
    for event, matcher in _MATCHERS.items():
        group = {"hooks": [handler], **({"matcher": matcher} if matcher else {})}
        flags += setting(f"hooks.{event}", [group])
        name = re.sub(r"\B(?=[A-Z])", "_", event).lower()
        key = f"/<session-flags>/config.toml:{name}:0:0"
        trusted[key] = {"trusted_hash": trust_hash(name, group)}
    # With this name taken, Codex offers only the reading half of those tools, which a hook denies.
    unused = setting(f"mcp_servers.{OTHER_COPIES}", {"command": "false", "enabled": False})
    return [*flags, *setting("hooks.state", trusted), *unused]


def trust_hash(event: str, group: Mapping[str, object]) -> str:
    """What Codex records when a hook has passed its review."""
    identity = json.dumps(
        {"event_name": event, **group}, sort_keys=True, separators=(",", ":"), ensure_ascii=False
    )
    return f"sha256:{hashlib.sha256(identity.encode()).hexdigest()}"


class Hooks:
    def __init__(self, cli: CodexTui) -> None:
        self._cli = cli
        self._last_words: str | None = None

    async def answer(self, hook: dict[str, Any]) -> dict[str, Any]:
        cli, event = self._cli, hook["hook_event_name"]
        own = "agent_id" not in hook
        output = {}
        match event:
            case "SessionStart" if hook["source"] != "resume":
                output = {"additionalContext": cli.launch.primer}
            case "UserPromptSubmit" if own:
                cli.remember(hook["session_id"])
                self._last_words = None
                cli.turn_started(hook["prompt"])
                if context := await cli.take_context(_HOOK_CONTEXT):
                    output = {"additionalContext": context}
            case "PreToolUse" if OTHER_COPIES in hook["tool_name"]:
                reason = OTHER_COPIES_REFUSAL
                output = {"permissionDecision": "deny", "permissionDecisionReason": reason}
            case "PreToolUse" if hook["tool_name"].endswith("bring_in"):
                cli.mode_changed(await asyncio.to_thread(_is_read_only, hook["transcript_path"]))
            case "PostToolUse":
                command = hook["tool_input"]["command"]
                patch = hook["tool_name"] == "apply_patch"
                cli.host.emit(
                    ToolUsed(edited=patched_files(command)) if patch else ToolUsed(command)
                )
            case "Stop" if own:
                # The person's hooks may still prolong the turn, so the status report ends it.
                self._last_words = hook["last_assistant_message"] or ""
                if not cli.status:
                    cli.turn_ended(self._last_words)
        return {"hookSpecificOutput": {"hookEventName": event, **output}} if output else {}

    def on_status(self, state: str) -> None:
        cli = self._cli
        if state == "error":
            cli.turn_failed("its turn ended with an error: its panel shows which")
        elif state == "done" or (state == "idle" and self._last_words is not None):
            cli.turn_ended(self._last_words or "")
        elif state == "idle":
            cli.interrupted()
        cli.note_dialog("status", "shows a dialog" if state == "blocked" else "")


def _is_read_only(transcript: str | None) -> bool:
    """No hook tells the mode, but the transcript does. If not, the stricter answer stands."""
    with (
        contextlib.suppress(OSError, ValueError, LookupError),
        open(transcript or "", "rb") as file,
    ):
        records = [line for line in file if b'"type":"turn_context"' in line[:200]]
        turn = json.loads(records[-1])["payload"]
        mode = turn.get("collaboration_mode") or {}
        return bool(mode.get("mode") == "plan" or turn["sandbox_policy"]["type"] == "read-only")
    return True
