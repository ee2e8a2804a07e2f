"""Grok Build in a scratch home."""

import json

from tests.agents.clis import Cli
from tests.agents.model import call

SWITCHED_OFF = (
    "ERROR_REPORTING",
    "FEEDBACK_ENABLED",
    "MANAGED_CONFIG",
    "OFFICIAL_MARKETPLACE_AUTO_REGISTER",
    "PROMPT_SUGGESTIONS",
    "SESSION_RECAP",
    "TELEMETRY_ENABLED",
    "TITLE_REFRESH",
    "TURN_SUMMARY",
)


class Adapter(Cli):
    interrupt_keys = (b"\x03",)
    dialog_text = "Yes, proceed"
    menu = ("/settings", "Appearance")
    steers = False
    plan_keys = (b"\x1b[Z",)
    wakes_after_background = True

    def configure(self):
        self.settings()
        self.canvas.env |= {f"GROK_{name}": "0" for name in SWITCHED_OFF} | {
            "XAI_API_KEY": "dummy",
            "GROK_XAI_API_BASE_URL": f"{self.model.url}/v1",
            "GROK_CLI_CHAT_PROXY_BASE_URL": f"{self.model.url}/v1",
            "GROK_WS_URL": self.model.url.replace("http", "ws", 1),
            "GROK_CHANGELOG_OFFLINE": "1",
            "GROK_DISABLE_AUTOUPDATER": "1",
            "GROK_MAX_RETRIES": "0",
            "GROK_DEFAULT_SELECTED_PERMISSION": "allow_once",
        }

    def settings(self, allow=("*",), ask=("Bash(cp *)", "MCPTool(canvas*)"), deny=(), more=""):
        """Only `*` lets it start a subagent unasked, so what should ask is listed instead."""
        rules = {"allow": allow, "ask": ask, "deny": deny}
        permission = "".join(f"{action} = {json.dumps(rules[action])}\n" for action in rules)
        models = "".join(
            f'[model.{name}]\nmodel = "{name}"\nbase_url = "{self.model.url}/v1"\n'
            'api_key = "dummy"\n'
            for name in ("scripted", "other")
        )
        return self.write(
            ".grok/config.toml",
            f"[permission]\n{permission}"
            "[features]\nremote_fetch = false\n"
            "[ui]\npage_flip_on_send = false\n"  # or it may not scroll to an instant answer's end
            "[marketplace]\ndefault_skills_installs_purged = true\n"  # or it adds this itself
            f'[models]\ndefault = "scripted"\n{models}{more}',
        )

    def add_personal_setup(self, server, hook, instructions):
        entry = f"command = {json.dumps(server[0])}\nargs = {json.dumps(server[1:])}\n"
        own = f"[mcp_servers.own]\n{entry}[mcp_servers.canvas_lms]\n{entry}"
        hooks = {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": hook}]}]}
        return [
            self.settings(deny=["Bash(touch forbidden)"], more=own),
            self.write(".grok/hooks/own.json", {"hooks": hooks}),
            self.write(".grok/AGENTS.md", instructions),
        ]

    def needs_permission(self, file):
        return call("shell", command=f"cp /dev/null {file}")  # it takes `touch` for harmless

    def edit(self, path):
        return call("write", file_path=str(path), content="written\n")

    def background(self, command):
        return call("shell", command=command, background=True)

    def subagent(self, prompt):
        return (call("spawn_subagent", description="Help", prompt=prompt, background=False),)

    def conversation_files(self):
        return [self.canvas.home / ".grok/sessions"]
