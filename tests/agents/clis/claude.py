"""Claude Code in a scratch home."""

from tests.agents.clis import Cli
from tests.agents.model import call

KEY = "sk-ant-dummy-00000000000000000000000000"


class Adapter(Cli):
    dialog_text = "Do you want to proceed?"
    new_conversation = "/clear"
    menu = ("/model", "Select model")
    plan_keys = (b"\x1b[Z", b"\x1b[Z")
    wakes_after_background = True

    def configure(self):
        self.write(".claude/.claude.json", self._state())
        self.settings()
        self.canvas.env |= {
            "CLAUDE_CONFIG_DIR": str(self.canvas.home / ".claude"),
            "ANTHROPIC_API_KEY": KEY,
            "ANTHROPIC_BASE_URL": self.model.url,
            "CLAUDE_CODE_MAX_RETRIES": "0",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
            "DISABLE_ERROR_REPORTING": "1",
            "DISABLE_TELEMETRY": "1",
        }

    def settings(self, deny=(), **more):
        allow = ["Bash(echo *)", "Bash(sleep *)", "Bash(cat *)", "Edit", "Write", "mcp__own"]
        permissions = {"defaultMode": "default", "allow": allow, "deny": deny}
        return self.write(".claude/settings.json", {"permissions": permissions, **more})

    def add_personal_setup(self, server, hook, instructions):
        own = {"type": "stdio", "command": server[0], "args": server[1:], "alwaysLoad": True}
        # It rewrites this file itself at every start, so it is not among those returned.
        servers = {"own": own, "canvas_lms": own}
        self.write(".claude/.claude.json", {**self._state(), "mcpServers": servers})
        hooks = {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": hook}]}]}
        return [
            self.settings(deny=["Bash(touch forbidden)"], hooks=hooks),
            self.write(".claude/CLAUDE.md", instructions),
        ]

    def edit(self, path):
        return call("Write", file_path=str(path), content="written\n")

    def background(self, command):
        return call("shell", command=command, run_in_background=True)

    def subagent(self, prompt):
        return (call("Agent", description="Help", prompt=prompt),)

    def conversation_files(self):
        return [self.canvas.home / ".claude/projects"]

    def _state(self):
        return {
            "hasCompletedOnboarding": True,
            "hasSeenAutoDefaultNudge": True,
            "customApiKeyResponses": {"approved": [KEY[-20:]], "rejected": []},
            "projects": {str(folder): {"hasTrustDialogAccepted": True} for folder in self.folders},
        }
