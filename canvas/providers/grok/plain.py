"""Plain mode: one process, which keeps every flag and the sandbox. Messages have to be typed."""

import json
from collections.abc import Mapping

from canvas.base.errors import CanvasError
from canvas.providers.agent_cli import AgentCli
from canvas.providers.grok import dialogs, screen
from canvas.providers.grok.hook_pipe import HookPipe
from canvas.providers.grok.info import as_aside
from canvas.providers.grok.setup import Setup
from canvas.providers.grok.turns import HOOKS, Message, Turns
from canvas.terminal.mouse import encode_mouse

PLAIN_VARIABLES = {
    # No hook tells of a turn that is taken back, and its message would stay in the composer.
    "GROK_CANCEL_REWIND": "0",
    # Enter in a dialog otherwise turns on always-approve for good, and Canvas types Enter here.
    "GROK_DEFAULT_SELECTED_PERMISSION": "allow_once",
}

_DIALOGS = {"permission_prompt": "asks for permission", "elicitation_dialog": "asks a question"}
_OUTCOMES = {"stop": "end_turn", "stop_failure": "error", "stop_cancelled": "cancelled"}

# These two flags work by choosing an agent profile, and Canvas's profile takes that one's place.
_WITHOUT = {"no_plan": ["enter_plan_mode", "exit_plan_mode"], "no_subagents": ["Agent"]}


class PlainMode:
    def __init__(self, cli: AgentCli, turns: Turns, server: Message) -> None:
        self._cli = cli
        self._turns = turns
        self._server = server
        self._pipe = HookPipe()
        self.tools_listed = False

    def start(self, setup: Setup, environment: Mapping[str, str]) -> list[str]:
        """Write the agent profile that adds Canvas's tools and hooks, and return its flags."""
        if setup.flags.agent or environment.get("GROK_AGENT"):
            raise CanvasError(
                "With a sandbox, or flags that Grok's leader ignores, Canvas needs --agent for "
                "itself. Drop either those, or your own --agent or GROK_AGENT."
            )
        hook = [{"hooks": [{"type": "command", "command": self._pipe.command}]}]
        profile = {
            "name": "canvas",
            "description": "Grok Build in a Canvas panel",
            "mcpServers": [{"canvas": self._server}],
            "hooks": dict.fromkeys(("SessionStart", *HOOKS), hook),
            "disallowedTools": [
                tool for flag in _WITHOUT if getattr(setup.flags, flag) for tool in _WITHOUT[flag]
            ],
        }
        file = self._pipe.folder / "canvas.md"
        file.write_text(f"---\n{json.dumps(profile, ensure_ascii=False)}\n---\n", encoding="utf-8")
        self._cli.host.run_task(self._pipe.serve(self._on_hook))
        return ["--no-leader", "--agent", str(file), "--allow", "MCPTool(canvas__*)"]

    async def _on_hook(self, hook: Message) -> Message:
        cli, turns = self._cli, self._turns
        event, session = hook["hookEventName"], hook["sessionId"]
        own = not hook.get("subagentType")
        if own and event == "session_start":
            cli.remember(session)
            cli.host.run_task(self._become_ready())
        elif own and event == "user_prompt_submit":
            cli.remember(session)
            turns.begin(session, hook["promptId"], hook["prompt"])
        turns.note(hook)
        kind = hook.get("notificationType")
        if kind in _DIALOGS:
            dialogs.follow_on_screen(cli, _DIALOGS[kind])
        elif own and ":user_prompt_submit[" in (hook.get("reasonDetails") or ""):
            # The person's hook came first, so Canvas's has not heard of this prompt.
            turns.begin(session, hook["promptId"], "", cli.under_way.id if cli.under_way else None)
            turns.blocked(hook["promptId"], hook["reasonDetails"].partition("]: ")[2])
            dialogs.follow_on_screen(cli, dialogs.BLOCKED)
        elif own and kind == "idle_prompt":  # some turns end with no report
            turns.end(turns.prompt, "cancelled")
        elif own and event in _OUTCOMES and "promptId" in hook:
            turns.end(hook["promptId"], _OUTCOMES[event])
        elif own and event == "post_tool_use" and (info := await cli.take_context()):
            context = as_aside(info, cli.launch.folder)
            output = {"hookEventName": "PostToolUse", "additionalContext": context}
            return {"hookSpecificOutput": output}
        return {}

    def interrupt(self) -> None:
        """Ctrl+C would first clear the person's draft, so this clicks on the stop button."""
        terminal = self._cli.terminal
        if place := screen.stop_button(terminal.emulator):
            for release in (False, True):
                terminal.write(encode_mouse(0, *place, release, terminal.emulator.modes))

    def close(self) -> None:
        self._pipe.close()

    async def _become_ready(self) -> None:
        await self._cli.until(lambda: self.tools_listed)
        self._cli.ready()
