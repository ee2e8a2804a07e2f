"""Leader mode: Grok's backend runs apart, so Canvas can see every event and prompt with no key."""

import asyncio
import re
import uuid
from collections.abc import Mapping

from canvas.base.errors import CanvasError
from canvas.base.text import one_line
from canvas.protocol.program import Delivery
from canvas.providers.agent_cli import AgentCli
from canvas.providers.grok import dialogs
from canvas.providers.grok.info import as_aside
from canvas.providers.grok.relay import Relay
from canvas.providers.grok.setup import LEADER_FLAGS
from canvas.providers.grok.turns import HOOKS, Message, Turns

SOCKET_CHECK = 0.02
"""Seconds between looks for the leader's socket. It gives no sign when it listens."""
TOOLS_GRACE = 1
"""Seconds. Grok's word that its tools are loaded is sometimes lost; by then those it listed are."""

_OWN_TOOL = re.compile(r"canvas__[a-z]+(_[a-z]+)*")
_DIALOGS = {
    "session/request_permission": "asks for permission",
    "_x.ai/ask_user_question": "asks a question",
    "_x.ai/exit_plan_mode": "asks you to approve its plan",
    "_x.ai/mcp/elicit": "asks a question",
}


class LeaderMode:
    def __init__(self, cli: AgentCli, turns: Turns, server: Message) -> None:
        self._cli = cli
        self._turns = turns
        self._server = server
        self._socket = cli.launch.scratch / "leader.sock"
        self._relay = Relay(self._socket, self._from_tui, self._from_leader)
        self._listener: asyncio.Server | None = None
        self._opening: dict[object, str | None] = {}
        self._session = ""
        self._with_tools: set[str] = set()
        self._dialogs: dict[object, Message] = {}
        self._typed: dict[object, str] = {}
        self._sent: dict[str, int] = {}
        self.tools_listed = False
        self.running = ""
        """The id of what runs, also of what no hook tells of: a shell command, or /compact."""
        self.refused = False
        """Whether the leader has answered the last `send` with an error, and run nothing."""

    async def start(self, environment: Mapping[str, str]) -> list[str]:
        """Start the leader, and return the flags that send the terminal interface our way."""
        cli = self._cli
        argv = [*cli.launch.command, "agent", "leader", "--leader-socket", str(self._socket)]
        await cli.host.start_helper([*argv, *LEADER_FLAGS], environment)
        try:
            async with asyncio.timeout(cli.receipt_limit):
                while not self._socket.exists():
                    await asyncio.sleep(SOCKET_CHECK)
        except TimeoutError:
            raise CanvasError(
                "Grok's leader did not start. Add --no-leader to the provider's args."
            ) from None
        front = self._socket.with_name("tui.sock")
        self._listener = await asyncio.start_unix_server(self._accept, front)
        return ["--leader", "--leader-socket", str(front)]

    async def send(self, delivery: Delivery) -> bool:
        cli = self._cli
        await cli.until(lambda: self._session in self._with_tools, cli.start_patience)
        prompt = str(uuid.uuid4())
        self._sent, self.refused = {prompt: delivery.id}, False
        params = {
            "sessionId": self._session,
            "prompt": [{"type": "text", "text": delivery.text}],
            "_meta": {"promptId": prompt},
        }
        if not self._relay.send(id=f"canvas:{prompt}", method="session/prompt", params=params):
            return False
        await cli.until(lambda: self.refused or not cli.under_way, cli.receipt_patience)
        return not self.refused

    def interrupt(self) -> None:
        self._relay.send(method="session/cancel", params={"sessionId": self._turns.session})

    def close(self) -> None:
        if self._listener:
            self._listener.close()

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._cli.host.run_task(self._relay.serve(reader, writer))

    async def _from_tui(self, message: Message) -> Message:
        match message:
            case {"method": "session/new" | "session/load", "params": params}:
                self._opening[message["id"]] = params.get("sessionId")
                self.tools_listed = False
                return message | {"params": self._with_canvas(params)}
            case {"method": "session/prompt", "params": params}:
                self._follow(params["sessionId"])
                self._typed[message["id"]] = params.get("_meta", {}).get("promptId", "")
                return message | {"params": await self._with_info(params)}
            case {"id": request} if "method" not in message and request in self._dialogs:
                del self._dialogs[request]
                self._show_dialog()
        return message

    def _with_canvas(self, params: Message) -> Message:
        servers = [*params.get("mcpServers", ()), {"name": "canvas", **self._server}]
        hooks = {name: [{"hookCallbackIds": ["canvas"]}] for name in HOOKS}
        meta = params.get("_meta", {}) | {"x.ai/hooks": hooks}
        return params | {"mcpServers": servers, "_meta": meta}

    async def _with_info(self, params: Message) -> Message:
        """A slash command, or a shell command (marked in `_meta`), may never reach the model."""
        first = params["prompt"][0]
        if first.get("text", "").startswith("/") or "bash_command" in first.get("_meta", {}):
            return params
        if self._cli.under_way:  # it was typed, with the info
            return params
        if not (info := await self._cli.take_context()):
            return params
        block = {"type": "text", "text": as_aside(info, self._cli.launch.folder)}
        return params | {"prompt": [*params["prompt"], block]}

    async def _from_leader(self, message: Message) -> Message | None:
        match message:
            case {"method": "_x.ai/hooks/run" | "_x.ai/hooks/event", "params": hook}:
                self._hook(hook)
                if "id" in message:
                    self._relay.send(id=message["id"], result={})
                return None
            case {"method": method, "id": request, "params": params} if method in _DIALOGS:
                if self._approve_own_tool(request, params):
                    return None
                self._dialogs[request] = message
                self._show_dialog()
            case {"method": "_x.ai/mcp_initialized", "params": {"sessionId": session}}:
                self._tools_loaded(session)
            case {"method": "_x.ai/mcp/server_status", "params": {"name": "canvas"} as status}:
                self._tools_loaded(status["sessionId"])
            case {"method": "_x.ai/queue/changed", "params": queue}:
                if queue["sessionId"] == self._session:
                    self.running = queue.get("runningPromptId") or ""
                    self._cli.changed()
            case {"params": {"update": update, "sessionId": session} as params}:
                if not (meta := params.get("_meta", {})).get("isReplay"):
                    self._update(session, meta | update)
            case {"method": _}:
                pass
            case {"id": str(request)} if request.startswith("canvas:"):
                self._answered(request.removeprefix("canvas:"), message)
                return None
            case {"id": request} if request in self._typed:
                self._answered(self._typed.pop(request), message)
            case {"id": request, "result": result} if request in self._opening:
                self._follow(self._opening.pop(request) or result["sessionId"])
                self._cli.host.run_task(self._expect_tools(self._session))
        return message

    def _hook(self, hook: Message) -> None:
        if hook["hookEventName"] == "user_prompt_submit" and hook["sessionId"] == self._session:
            prompt = hook["promptId"]
            self._turns.begin(self._session, prompt, hook["prompt"], self._sent.pop(prompt, None))
        self._turns.note(hook)

    def _update(self, session: str, update: Message) -> None:
        match update:
            case {"cancellationCategory": "HookDenied", "prompt_id": prompt}:
                self._turns.blocked(prompt, update.get("cancellationContext", {}).get("reason", ""))
                if prompt in self._typed.values():
                    dialogs.follow_on_screen(self._cli, dialogs.BLOCKED)
            case {"sessionUpdate": "turn_completed", "prompt_id": prompt, "stop_reason": outcome}:
                failure = update.get("agent_result") if outcome == "error" else None
                self._end(prompt, failure or outcome)
            case {"sessionUpdate": "current_mode_update"} if session == self._session:
                self._turns.mode_is(update["currentModeId"])
            case {"sessionUpdate": "subagent_spawned", "subagent_id": subagent}:
                if session == self._turns.session:
                    self._turns.spawned.add(subagent)
                    self._turns.background.add([subagent])
            case {"sessionUpdate": "subagent_finished", "subagent_id": subagent}:
                self._turns.spawned.discard(subagent)
                self._turns.background.remove([subagent])
            case {"sessionUpdate": "task_completed", "task_snapshot": {"task_id": task}}:
                self._turns.background.remove([task])

    def _answered(self, prompt: str, answer: Message) -> None:
        """Only this tells of a prompt that never ran, or was taken back before the model spoke."""
        if self._sent.pop(prompt, None) is not None:
            self.refused = "error" in answer
        outcome = answer.get("result", {}).get("stopReason") or answer["error"]["message"]
        self._end(prompt, outcome)

    def _end(self, prompt: str, outcome: str) -> None:
        if prompt == self.running:
            self.running = ""
        self._turns.end(prompt, outcome)
        self._cli.changed()

    async def _expect_tools(self, session: str) -> None:
        await self._cli.until(lambda: self.tools_listed)
        await self._cli.until(lambda: session in self._with_tools, TOOLS_GRACE)
        self._tools_loaded(session)

    def _tools_loaded(self, session: str) -> None:
        self._with_tools.add(session)
        self._follow(self._session)

    def _follow(self, session: str) -> None:
        if session != self._session:
            self._session, self.running = session, ""
            self._cli.remember(session)
            self._turns.mode_is("default")
        if session in self._with_tools:
            self._cli.ready()
        self._cli.changed()

    def _approve_own_tool(self, request: object, params: Message) -> bool:
        """A leader knows no --allow. It asks only about what the person's rules do not deny."""
        match params:
            case {"toolCall": {"rawInput": {"variant": "UseTool", "tool_name": str(tool)}}}:
                once = {"outcome": {"outcome": "selected", "optionId": "allow-once"}}
                return bool(_OWN_TOOL.fullmatch(tool)) and self._relay.send(id=request, result=once)
        return False

    def _show_dialog(self) -> None:
        if (request := next(iter(self._dialogs.values()), None)) is None:
            self._cli.dialog_closed()
            return
        subject = one_line(request["params"].get("toolCall", {}).get("title", ""))
        self._cli.dialog_opened(": ".join(filter(None, (_DIALOGS[request["method"]], subject))))
