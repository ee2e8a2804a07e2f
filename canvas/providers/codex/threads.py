"""Follows the thread that Codex's TUI shows, through the relay, and starts turns in it."""

import asyncio
import contextlib
import logging
import uuid
from collections.abc import Mapping

from websockets.exceptions import ConnectionClosed

from canvas.protocol.program import Delivery, ToolUsed
from canvas.providers.background import BackgroundWork
from canvas.providers.codex.relay import Json, Link, RefusedError
from canvas.providers.codex.tui import OTHER_COPIES, OTHER_COPIES_REFUSAL, CodexTui

log = logging.getLogger(__name__)

UNSAVED = "new"
"""The memory of a thread with no content. Codex has not written it, so it cannot be resumed."""

_TAKE_UP_PATIENCE = 3
"""Seconds, for a TUI that gives no sign of having taken up its thread."""

_OPENING = ("thread/start", "thread/resume", "thread/fork")
_WAITING = {"waitingOnApproval": "asks for permission", "waitingOnUserInput": "asks a question"}


class Threads:
    _link: Link
    """Set before the program is ready, when the TUI opens its first thread."""

    def __init__(self, cli: CodexTui, permissions: Mapping[str, str]) -> None:
        self._cli = cli
        self._permissions = permissions
        self._background = BackgroundWork(cli)
        self.shown = ""
        self._taken_up = self._has_goal = False
        self._read_only: dict[str, bool] = {}
        """By the id of each thread that the person has opened."""
        self._subagents: set[str] = set()
        self._untitled: set[str] = set()
        """The threads with neither a name nor a first prompt, which Codex shows in its place."""
        self._turns: dict[str, str] = {}
        """The running turn, by thread."""
        self._wake: tuple[str, Delivery] | None = None
        self.refused: Delivery | None = None
        self._announced: set[str] = set()
        """The client ids of prompts that were reported before the server echoed them."""
        self._last_words = ""

    # Canvas's own calls. None names a mode or a sandbox, so the person's stay as they are.

    async def start_turn(self, delivery: Delivery) -> None:
        client_id = str(uuid.uuid4())
        self._wake, self.refused = (client_id, delivery), None
        text = [{"type": "text", "text": delivery.text}]
        if delivery.kind == "message" and self.shown in self._untitled:
            self._cli.host.run_task(self._name(self.shown))
        try:
            with contextlib.suppress(ConnectionClosed):  # it may have arrived all the same
                await self._link.call(
                    "turn/start", threadId=self.shown, clientUserMessageId=client_id, input=text
                )
        except RefusedError as error:
            log.warning("%s takes no message without keys: %s", self._cli.launch.name, error)
            self._wake, self.refused = None, delivery
            self._cli.changed()

    async def _name(self, thread: str) -> None:
        name = f"{self._cli.launch.name} on Canvas"
        with contextlib.suppress(RefusedError, ConnectionClosed):
            await self._link.call("thread/name/set", threadId=thread, name=name)

    async def add_context(self, text: str) -> bool:
        thread = self.shown
        content = [{"type": "input_text", "text": text}]
        item = {"type": "message", "role": "user", "content": content}
        try:
            async with asyncio.timeout(self._cli.receipt_patience):
                await self._link.call("thread/inject_items", threadId=thread, items=[item])
        except (RefusedError, ConnectionClosed, TimeoutError):
            return False
        if thread == self.shown:
            self._cli.remember(thread)
        return True

    async def interrupt(self) -> None:
        cli = self._cli
        await cli.until(lambda: self.shown in self._turns or not cli.busy, cli.receipt_patience)
        if self._has_goal:  # as Esc does, or the next message would set it going again
            with contextlib.suppress(RefusedError, ConnectionClosed):
                await self._link.call("thread/goal/set", threadId=self.shown, status="paused")
        for thread, turn in list(self._turns.items()):
            if thread == self.shown or thread in self._subagents:
                with contextlib.suppress(RefusedError, ConnectionClosed):  # it has just ended
                    await self._link.call("turn/interrupt", threadId=thread, turnId=turn)

    # What the TUI asks for

    async def on_request(self, link: Link, method: str, params: Json) -> None:
        if self.shown and self.shown in params.values():
            self._taken_up = True
            self._cli.changed()
        thread = params.get("threadId")
        if method in _OPENING and not params.get("ephemeral") and thread not in self._subagents:
            await self._equip(link, params)
        elif method == "turn/start" and thread in self._read_only:
            self._show(link, thread)
            if not self._cli.busy:
                self._announced.add(params.get("clientUserMessageId") or "")
                self._prompt_taken(_text(params["input"]))

    async def _equip(self, link: Link, params: Json) -> None:
        # A recalled thread has its own permissions saved, which the person may have narrowed.
        if params.get("threadId", "") != self._cli.launch.memory:
            params.update(self._permissions)
        if tools := params.get("dynamicTools"):
            params["dynamicTools"] = [tool for tool in tools if tool["name"] != OTHER_COPIES]
        # This field replaces the person's own instructions, so they have to be part of it.
        own = params.get("developerInstructions")
        if own is None:
            settings = await link.call("config/read", cwd=params.get("cwd"))
            own = settings["config"].get("developer_instructions")
        params["developerInstructions"] = "\n\n".join(filter(None, (own, self._cli.launch.primer)))

    def on_reply(self, link: Link, request: Json, reply: Json) -> None:
        method = request["method"]
        if method in _OPENING and "result" in reply:
            self._opened(link, reply["result"], saved=method != "thread/start")
        elif method == "turn/start" and "error" in reply:
            thread = request["params"]["threadId"]
            if thread == self.shown and thread not in self._turns:
                self._cli.turn_failed(reply["error"]["message"])

    def _opened(self, link: Link, result: Json, saved: bool) -> None:
        thread = result["thread"]
        if thread.get("parentThreadId"):
            self._subagents.add(thread["id"])
        elif not thread["ephemeral"]:
            self._read_only[thread["id"]] = _is_read_only(result, result["sandbox"])
            if not thread.get("name") and not thread.get("preview"):
                self._untitled.add(thread["id"])
            self._show(link, thread["id"])
            self._cli.remember(thread["id"] if saved else UNSAVED)
            self._taken_up = False
            self._cli.host.run_task(self._become_ready())

    async def _become_ready(self) -> None:
        """The TUI drops keys until it has reported a status and has asked about its thread."""
        await self._cli.until(lambda: self._taken_up and self._cli.status, _TAKE_UP_PATIENCE)
        self._cli.ready()

    def _show(self, link: Link, thread: str) -> None:
        if thread != self.shown:
            self._cli.interrupted()
            self._background.replace(())
            self._has_goal = False
        self._link, self.shown = link, thread
        self._cli.mode_changed(self._read_only[thread])

    # What the server tells

    def answer(self, method: str, params: Json) -> Json | None:
        """A thread that was started outside Canvas still has the tools that `_equip` removes."""
        if method != "item/tool/call" or params.get("namespace") != OTHER_COPIES:
            return None
        refusal = {"type": "inputText", "text": OTHER_COPIES_REFUSAL}
        return {"success": False, "contentItems": [refusal]}

    def on_notice(self, method: str, params: Json) -> None:
        thread = params.get("threadId", "")
        match method:
            case "turn/started":
                self._turn_started(thread, params["turn"]["id"])
            case "turn/completed":
                self._turn_completed(thread, params["turn"])
            case "item/started" if thread == self.shown or thread in self._subagents:
                self._item_started(thread, params["item"])
            case "item/completed" if thread == self.shown or thread in self._subagents:
                self._item_completed(thread, params["item"])
            case "thread/status/changed":
                flags = params["status"].get("activeFlags", ())
                reason = next((_WAITING[flag] for flag in flags if flag in _WAITING), "")
                # A turn's end follows at once, and closes the dialog without a flicker of state.
                ends_turn = thread == self.shown and params["status"]["type"] != "active"
                self._cli.note_dialog(thread, reason, quietly=ends_turn and self._cli.busy)
            case "thread/name/updated":
                self._untitled.discard(thread)
            case "thread/settings/updated" if thread in self._read_only:
                settings = params["threadSettings"]
                self._read_only[thread] = _is_read_only(settings, settings["sandboxPolicy"])
                self._cli.mode_changed(self._read_only[self.shown])
            case "thread/goal/updated" | "thread/goal/cleared" if thread == self.shown:
                # While a goal is active, Codex starts one turn after another by itself.
                self._has_goal = params.get("goal", {}).get("status") == "active"
                (self._background.add if self._has_goal else self._background.remove)(["goal"])

    def _turn_started(self, thread: str, turn: str) -> None:
        self._turns[thread] = turn
        if thread in self._subagents:
            self._background.add([thread])
        elif thread == self.shown:
            self._last_words = ""
            if self._wake and not self._cli.busy:
                self._announced.add(self._wake[0])
                self._wake_taken()
            elif not self._cli.busy:
                self._cli.turn_started(by_itself=True)
        self._cli.changed()

    def _wake_taken(self) -> None:
        if self._wake:
            (_, delivery), self._wake = self._wake, None
            self._prompt_taken(delivery.text, delivery.id)

    def _prompt_taken(self, text: str, delivery: int | None = None) -> None:
        self._cli.turn_started(text, delivery=delivery)

    def _turn_completed(self, thread: str, turn: Json) -> None:
        self._turns.pop(thread, None)
        self._background.remove([thread])
        if thread != self.shown:
            return
        unread, self._announced = self._announced - {""}, set()
        if turn["status"] == "interrupted":
            self._cli.interrupted()
        elif turn["status"] == "failed":
            self._cli.turn_failed((turn.get("error") or {}).get("message") or "its turn failed")
        elif unread and not self._last_words:
            self._cli.turn_failed("Codex did not pass the prompt on: a hook may have blocked it")
        else:
            self._background.end_turn(self._last_words)
        if turn["status"] != "completed":
            self._background.remove(["goal"])
        self._cli.show_dialogs()

    def _item_started(self, thread: str, item: Json) -> None:
        if item["type"] == "subAgentActivity":
            subagent = item["agentThreadId"]
            self._subagents.add(subagent)
            if item["kind"] == "started" or subagent in self._turns:
                self._background.add([subagent])
        elif item["type"] == "userMessage" and thread == self.shown:
            self._cli.remember(thread)
            self._untitled.discard(thread)
            client_id = item.get("clientId") or ""
            if self._wake and self._wake[0] == client_id:
                self._wake_taken()
            elif client_id in self._announced:
                self._announced.remove(client_id)
            else:
                self._prompt_taken(_text(item["content"]))

    def _item_completed(self, thread: str, item: Json) -> None:
        match item["type"]:
            case "agentMessage" | "plan" if thread == self.shown:
                self._last_words = item["text"] or self._last_words
            case "collabAgentToolCall":
                self._subagents.update(item["receiverThreadIds"])
                self._background.add(self._turns.keys() & item["receiverThreadIds"])
            case "commandExecution" if item["status"] != "declined":
                actions = item["commandActions"]
                command = actions[0]["command"] if len(actions) == 1 else item["command"]
                read = [action["path"] for action in actions if action["type"] == "read"]
                self._cli.host.emit(ToolUsed(command, read))
            case "fileChange" if item["status"] == "completed":
                self._cli.host.emit(ToolUsed(edited=[change["path"] for change in item["changes"]]))


def _text(parts: list[Json]) -> str:
    return "\n".join(part["text"] for part in parts if part["type"] == "text")


def _is_read_only(settings: Json, sandbox: Json) -> bool:
    mode = settings.get("collaborationMode") or {}
    return bool(mode.get("mode") == "plan" or sandbox["type"] == "readOnly")
