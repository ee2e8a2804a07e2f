"""Follows Claude Code's tool calls: what they touch, who makes them, and which may not run."""

import collections
import re
from typing import Any

from canvas.protocol.program import ToolUsed

_SUBAGENT_ID = re.compile(r"a[0-9a-f]{16}")
_NO_OTHER_COPIES = (
    "On a canvas, SendMessage reaches only your own subagents. Answer a Canvas message with your "
    "final message or `report`; reach colleagues with `message`, other projects with `ask_project`."
)


class ToolCalls:
    def __init__(self) -> None:
        self._own_agents = {"main", "team-lead"}
        self.by_subagents: collections.deque[str] = collections.deque(maxlen=1000)
        """The ids of subagents' latest calls to Canvas's tools."""

    def before(self, call: dict[str, Any]) -> dict[str, Any]:
        """What a PreToolUse hook decides, or {}."""
        if call["tool_name"] != "SendMessage":
            if call.get("agent_id"):
                self.by_subagents.append(call["tool_use_id"])
            return {}
        recipient = str(call["tool_input"].get("to"))
        if recipient in self._own_agents or _SUBAGENT_ID.fullmatch(recipient):
            return {}
        return {"permissionDecision": "deny", "permissionDecisionReason": _NO_OTHER_COPIES}

    def after(self, call: dict[str, Any]) -> ToolUsed | None:
        arguments = call["tool_input"]
        path = arguments.get("file_path") or arguments.get("notebook_path")
        match call["tool_name"]:
            case "Agent" if arguments.get("name"):
                self._own_agents.add(arguments["name"])
            case "Bash":
                return ToolUsed(command=arguments["command"])
            case "Read":
                return ToolUsed(read=[path])
            case "Edit" | "NotebookEdit" | "Write":
                return ToolUsed(edited=[path])
        return None
