"""Codex in a scratch home."""

import json

from canvas.providers.codex.hooks import trust_hash
from tests.agents.clis import Cli
from tests.agents.model import call

SETTINGS = """\
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
tui.animations = false
tui.show_tooltips = false
tui.screen_reader_detection_done = true
features.apps = false
features.plugins = false
model_providers.scripted.name = "scripted"
model_providers.scripted.base_url = "{url}/v1"
model_providers.scripted.env_key = "OPENAI_API_KEY"
model_providers.scripted.wire_api = "responses"
model_providers.scripted.request_max_retries = 0
model_providers.scripted.stream_max_retries = 0
"""


class Adapter(Cli):
    dialog_text = "Would you like to run the following command?"
    menu = ("/model", "Select Model")
    queued_text = "Messages to be submitted"
    plan_keys = (b"\x1b[Z",)

    def configure(self):
        self.settings()
        self.canvas.env["OPENAI_API_KEY"] = "dummy"

    def settings(self, *lines):
        trust = [f'projects."{folder}".trust_level = "trusted"' for folder in self.folders]
        text = SETTINGS.format(url=self.model.url) + "\n".join([*trust, *lines, ""])
        return self.write(".codex/config.toml", text)

    def add_personal_setup(self, server, hook, instructions):
        hooks = {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": hook}]}]}
        hooks_file = self.write(".codex/hooks.json", {"hooks": hooks})
        rule = 'prefix_rule(pattern=["touch", "forbidden"], decision="forbidden")\n'
        settings = self.settings(
            f"developer_instructions = {json.dumps(instructions)}",
            *(
                f"mcp_servers.{name}.{key} = {json.dumps(value)}"
                for name in ("own", "canvas_lms")
                for key, value in (("command", server[0]), ("args", server[1:]))
            ),
            "mcp_servers.own.required = true",
            'mcp_servers.own.default_tools_approval_mode = "approve"',
            self.trust(hooks_file, "user_prompt_submit", hook),
        )
        return [settings, hooks_file, self.write(".codex/rules/default.rules", rule)]

    def trust(self, hooks_file, event, command):
        """The line of its settings that says that the person has reviewed this hook."""
        handler = {"type": "command", "command": command, "timeout": 600, "async": False}
        digest = trust_hash(event, {"hooks": [handler]})
        return f'hooks.state."{hooks_file}:{event}:0:0".trusted_hash = "{digest}"'

    def needs_permission(self, file):
        return call(
            "shell",
            command=f"touch {file}",
            sandbox_permissions="require_escalated",
            justification="May I?",
        )

    def edit(self, path):
        patch = f"*** Begin Patch\n*** Add File: {path}\n+written\n*** End Patch"
        return call("apply_patch", input=patch)

    def subagent(self, prompt):
        return (
            call("collaboration.spawn_agent", task_name="help", message=prompt, fork_turns="none"),
            call("collaboration.wait_agent"),
        )

    def conversation_files(self):
        home = self.canvas.home / ".codex"
        return [home / "sessions", *home.glob("*.sqlite*")]
