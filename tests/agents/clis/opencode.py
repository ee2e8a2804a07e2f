"""opencode in a scratch home."""

import json

from tests.agents.clis import Cli
from tests.agents.model import call

FOLDER = ".config/opencode"


class Adapter(Cli):
    interrupt_keys = (b"\x1b", b"\x1b")
    dialog_text = "Allow once"
    menu = ("/models", "Select model")
    other_model = "local/other"
    queued_text = "QUEUED"
    plan_keys = (b"\t",)

    def configure(self):
        # With its plugin library seemingly installed, it does not wait for a registry at start.
        library = {"dependencies": {"@opencode-ai/plugin": "*"}}
        self.write(f"{FOLDER}/package.json", library)
        self.write(f"{FOLDER}/package-lock.json", {"packages": {"": library}})
        (self.canvas.home / FOLDER / "node_modules").mkdir(exist_ok=True)
        self.settings()
        switches = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")
        self.canvas.env |= {f"OPENCODE_DISABLE_{name}": "1" for name in switches}
        self.canvas.env["npm_config_offline"] = "true"

    def settings(self, deny=(), **more):
        shell = {"*": "ask", "echo *": "allow", "sleep *": "allow", "cat *": "allow"}
        unasked = dict.fromkeys(("read", "edit", "task", "question", "own_*"), "allow")
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{self.model.url}/v1", "apiKey": "dummy"},
            "models": {"scripted": {}, "other": {}},
        }
        settings = {
            "$schema": "https://opencode.ai/config.json",  # or it adds this itself
            "provider": {"local": provider},
            "enabled_providers": ["local"],
            "model": "local/scripted",
            "share": "disabled",
            "permission": {"*": "ask", **unasked, "bash": shell | dict.fromkeys(deny, "deny")},
        }
        return self.write(f"{FOLDER}/opencode.json", settings | more)

    def add_personal_setup(self, server, hook, instructions):
        own = {"type": "local", "command": server}
        plugin = (
            "export const Own = async ({ $ }) => ({"
            f'"chat.message": async () => void (await $`sh -c ${{{json.dumps(hook)}}}`)'
            "})"
        )
        return [
            self.settings(deny=["touch forbidden"], mcp={"own": own, "canvas_lms": own}),
            self.write(f"{FOLDER}/plugins/own.js", plugin),
            self.write(f"{FOLDER}/AGENTS.md", instructions),
        ]

    def edit(self, path):
        return call("write", filePath=str(path), content="written\n")

    def subagent(self, prompt):
        return (call("task", description="Help", prompt=prompt, subagent_type="general"),)

    def conversation_files(self):
        return list((self.canvas.home / ".local/share/opencode").glob("opencode*.db*"))
