"""One scripted model on loopback, for every agent CLI.

    model = Model().start()
    model.script("review it", call("canvas.report", summary="fine"), say("Reported."))

A turn whose prompt holds a trigger gets that script's steps, one per request. Any other gets "ok".
The base URL is `model.url` for the Messages API, and `model.url + "/v1"` for the other two.
"""

import collections
import contextlib
import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.agents.model_apis import APIS

# What a CLI adds around a prompt, pending info among it. A trigger in there is not the prompt's.
ASIDE = re.compile(
    r"<(system-reminder|environment_context|turn_aborted|subagent_notification)>.*?</\1>"
    r"|\[Request interrupted[^\]]*\]",
    re.DOTALL,
)


@dataclass(frozen=True)
class Step:
    text: str = ""
    wait: threading.Event | float | None = None
    tool: str = ""
    arguments: dict = field(default_factory=dict)
    status: int = 200


def say(text, wait=None):
    """End the turn with this text, once `wait` (an Event, or seconds) has passed."""
    return Step(text=text, wait=wait)


def call(tool, /, **arguments):
    """Call `SERVER.TOOL`, `shell` (with `command`), or a tool under the CLI's own name for it."""
    return Step(tool=tool, arguments=arguments)


def fail(status):
    """Answer with this HTTP error. As a script's last step, it answers every retry too."""
    return Step(status=status)


class Request:
    """One request of a conversation.

    prompt: the text that opened this turn, or last joined it. Triggers are looked for in it.
    input: the prompt with what came along with it, such as pending info.
    text: everything that the model was given, instructions and history included.
    tools: the names of the tools on offer.
    results: what this turn's tool calls have returned so far, oldest first.
    step: how many times the model has answered since the prompt.
    """

    def __init__(self, api, body):
        self.time = time.time()
        self.body = body
        self.model = body.get("model")
        self.tools = api.tools(body)
        entries = list(api.entries(body))
        self.text = "\n".join(text for _, text in entries)
        kinds = [kind for kind, _ in entries]

        start = _after_last(kinds, {"say"})
        prompts = [
            (position, prompt)
            for position, (kind, text) in enumerate(entries[start:], start)
            if kind == "user" and (prompt := ASIDE.sub("", text).strip())
        ]
        if prompts:
            self.position, self.prompt = prompts[-1]
            start = _after_last(kinds[: self.position], {"say", "call", "result"})
        else:  # the CLI woke itself with a notice
            self.position, self.prompt = start, None
        end = next((at for at in range(start, len(kinds)) if kinds[at] == "call"), len(kinds))
        self.input = "\n".join(text for kind, text in entries[start:end] if kind != "system")
        self.prompt = self.prompt or self.input
        self.results = [text for kind, text in entries[end:] if kind == "result"]
        self.step = kinds[end:].count("call")

    def __repr__(self):
        return f"<request {self.step} of {self.prompt[:300]!r}, results {self.results}>"


def _after_last(kinds, wanted):
    return max((at + 1 for at, kind in enumerate(kinds) if kind in wanted), default=0)


class Model:
    def __init__(self):
        self.requests = []
        self._scripts = {}
        self._failures = collections.Counter()
        self._closed = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def start(self):
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def close(self):
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()

    def script(self, trigger, *steps):
        """A step may be a function that takes the `Request` and returns a step."""
        self._scripts = {**self._scripts, trigger: steps}

    def answer(self, request):
        self.requests.append(request)
        step = self._choose(request)
        if isinstance(step.wait, threading.Event):
            while not step.wait.wait(0.5) and not self._closed.is_set():
                pass
        elif step.wait:
            self._closed.wait(step.wait)
        return step

    def _choose(self, request):
        prompt = request.prompt
        triggers = [trigger for trigger in self._scripts if trigger in prompt]
        if not triggers:
            return say("ok")
        # Of two that end together, one is the other's tail: the longer is meant.
        steps = self._scripts[max(triggers, key=lambda t: (prompt.rfind(t) + len(t), len(t)))]
        # A failure leaves no trace in the history, so its retries are counted here.
        turn = (prompt, request.position)
        index = request.step + self._failures[turn]
        if index >= len(steps):
            return say("ok")
        step = steps[index](request) if callable(steps[index]) else steps[index]
        if step.status != 200 and index + 1 < len(steps):
            self._failures[turn] += 1
        return step


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_GET(self):
        self._send(404, "application/json", "{}")

    do_HEAD = do_GET

    def do_POST(self):
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        api = APIS.get(self.path.partition("?")[0].removeprefix("/v1"))
        if api is None:
            return self.do_GET()
        body = json.loads(data)
        request = Request(api, body)
        if _is_side_request(request):
            step = say(json.dumps({"title": "Scripted"}))
        else:
            step = self.server.model.answer(request)
        if step.status != 200:
            error = {"type": "error", "error": {"type": "api_error", "message": "scripted failure"}}
            return self._send(step.status, "application/json", json.dumps(error))
        whole, events = api.reply(request, step)
        if body.get("stream"):
            return self._send(200, "text/event-stream", "".join(map(_event, events)))
        return self._send(200, "application/json", json.dumps(whole))

    def _send(self, status, content_type, text):
        data = text.encode()
        with contextlib.suppress(ConnectionError):  # an interrupted turn hangs up
            self.send_response(status)
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)


def _is_side_request(request):
    """Titles, summaries and suggestions: they offer no tools, or ask for a fixed form."""
    return (
        len(request.tools) < 2
        or "format" in (request.body.get("text") or {})
        or request.prompt.startswith("[SUGGESTION MODE")
    )


def _event(event):
    if isinstance(event, str):
        return f"data: {event}\n\n"
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"
