"""The three model APIs that the scripted model speaks.

`entries` flattens a request into (kind, text) pairs. The kinds are system, user, aside (context
that the CLI added), say (a message that ended a turn), call and result. `reply` gives a step both
as one JSON body and as a stream of events.
"""

import json
import time
import uuid


def _text(content):
    if isinstance(content, str):
        return content
    parts = (part.get("text", part.get("encrypted_content")) for part in content or [])
    return "\n".join(filter(None, parts))


def _new_id(prefix):
    return prefix + uuid.uuid4().hex


def _described(arguments):
    return {"description": "Run a command", **arguments}


class Messages:
    def tools(self, body):
        return [tool["name"] for tool in body.get("tools") or []]

    def entries(self, body):
        yield "system", _text(body.get("system"))
        for message in body["messages"]:
            blocks = message["content"]
            if isinstance(blocks, str):
                blocks = [{"type": "text", "text": blocks}]
            if message["role"] == "assistant":
                calls = [block["input"] for block in blocks if block["type"] == "tool_use"]
                yield ("call", json.dumps(calls)) if calls else ("say", _text(blocks))
                continue
            for block in blocks:
                if block["type"] == "tool_result":
                    yield "result", _text(block.get("content"))
                elif block["type"] == "text":
                    yield "user" if message["role"] == "user" else "aside", block["text"]

    def reply(self, request, step):
        if step.tool:
            name, arguments = self._own_form(step.tool, step.arguments)
            block = {"type": "tool_use", "id": _new_id("toolu_"), "name": name, "input": arguments}
            opening = {**block, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
        else:
            block = {"type": "text", "text": step.text}
            opening = {**block, "text": ""}
            delta = {"type": "text_delta", "text": step.text}
        ending = {"stop_reason": "tool_use" if step.tool else "end_turn"}
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {
            "id": _new_id("msg_"),
            "type": "message",
            "role": "assistant",
            "model": request.model,
            "usage": usage,
        }
        return {**message, "content": [block], **ending}, [
            {"type": "message_start", "message": {**message, "content": [], "stop_reason": None}},
            {"type": "content_block_start", "index": 0, "content_block": opening},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": ending, "usage": usage},
            {"type": "message_stop"},
        ]

    def _own_form(self, tool, arguments):
        if tool == "shell":
            return "Bash", _described(arguments)
        if "." in tool:
            return "mcp__" + tool.replace(".", "__", 1), arguments
        return tool, arguments


class Responses:
    def tools(self, body):
        """A tool in a namespace is listed as `NAMESPACE.TOOL`."""
        offered = list(body.get("tools") or [])
        for item in self._items(body):
            offered += item.get("tools", [])
        names = []
        for tool in offered:
            if tool["type"] == "namespace":
                prefix = "" if tool["name"] == "functions" else tool["name"] + "."
                names += [prefix + member["name"] for member in tool["tools"]]
            else:
                names.append(tool.get("name", tool["type"]))
        return names

    def entries(self, body):
        yield "system", body.get("instructions") or ""
        for item in self._items(body):
            kind = item.get("type", "message")
            if kind.endswith("_call"):
                yield "call", str(item.get("arguments", item.get("input")))
            elif kind.endswith("_output"):
                yield "result", _text(item.get("output"))
            elif kind == "agent_message":  # between an agent and its internal subagents
                text = _text(item["content"])
                yield "user" if text.startswith("Message Type: NEW_TASK") else "aside", text
            elif kind == "message":
                kinds = {"assistant": "say", "system": "system", "developer": "aside"}
                yield kinds.get(item.get("role"), "user"), _text(item["content"])

    def reply(self, request, step):
        if step.tool:
            item = {"call_id": _new_id("call_"), **self._own_form(request.tools, step)}
        else:
            content = [{"type": "output_text", "text": step.text, "annotations": []}]
            item = {"type": "message", "id": _new_id("msg_"), "role": "assistant"}
            item["content"] = content
        response = {"id": _new_id("resp_"), "model": request.model}
        usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
        whole = {**response, "status": "completed", "output": [item], "usage": usage}
        return whole, [
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "output_index": 0, "item": item},
            {"type": "response.completed", "response": whole},
        ]

    def _items(self, body):
        items = body["input"]
        return [{"role": "user", "content": items}] if isinstance(items, str) else items

    def _own_form(self, tools, step):
        tool, arguments = step.tool, dict(step.arguments)
        if tool == "shell":
            tool, arguments["cmd"] = "exec_command", arguments.pop("command")
        elif "." in tool and tool not in tools:
            tool = "mcp__" + tool
        if tool not in tools and "exec" in tools:
            # Code mode: a tool that is not listed is reached from JavaScript.
            argument = json.dumps(arguments["input"] if tool == "apply_patch" else arguments)
            code = f"text(await tools.{tool.replace('.', '__')}({argument}))"
            return {"type": "custom_tool_call", "name": "exec", "input": code}
        namespace, _, name = tool.rpartition(".")
        item = {"type": "function_call", "name": name, "arguments": json.dumps(arguments)}
        return {**item, "namespace": namespace} if namespace else item


class ChatCompletions:
    def tools(self, body):
        return [tool["function"]["name"] for tool in body.get("tools") or [] if "function" in tool]

    def entries(self, body):
        kinds = {"user": "user", "assistant": "say", "tool": "result"}
        for message in body["messages"]:
            if message.get("tool_calls"):
                yield "call", json.dumps(message["tool_calls"])
            else:
                yield kinds.get(message["role"], "system"), _text(message.get("content"))

    def reply(self, request, step):
        message = {"role": "assistant", "content": step.text}
        if step.tool:
            name, arguments = self._own_form(request.tools, step.tool, step.arguments)
            function = {"name": name, "arguments": json.dumps(arguments)}
            call = {"index": 0, "id": _new_id("call_"), "type": "function", "function": function}
            message = {"role": "assistant", "tool_calls": [call]}
        ending = {"index": 0, "finish_reason": "tool_calls" if step.tool else "stop"}
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        head = {"id": _new_id("chat_"), "created": int(time.time()), "model": request.model}
        whole = {**head, "object": "chat.completion", "usage": usage}
        chunk = {**head, "object": "chat.completion.chunk"}
        return {**whole, "choices": [{**ending, "message": message}]}, [
            {**chunk, "choices": [{"index": 0, "delta": message, "finish_reason": None}]},
            {**chunk, "choices": [{**ending, "delta": {}}], "usage": usage},
            "[DONE]",
        ]

    def _own_form(self, tools, tool, arguments):
        if tool == "shell":
            name = next(name for name in tools if name == "bash" or name.startswith("run_terminal"))
            return name, _described(arguments)
        if "." not in tool:
            return tool, arguments
        if "use_tool" in tools:
            return "use_tool", {"tool_name": tool.replace(".", "__", 1), "tool_input": arguments}
        return tool.replace(".", "_", 1), arguments


APIS = {"/messages": Messages(), "/responses": Responses(), "/chat/completions": ChatCompletions()}
