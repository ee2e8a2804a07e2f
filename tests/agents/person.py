"""The person at a light window: it speaks the hub's protocol, and draws nothing."""

import collections
import contextlib
import itertools
import os
import queue
import socket
import threading
import time

import msgspec

from canvas.protocol import operations, screen, views
from canvas.protocol.client import connect
from canvas.protocol.wire import Answer, Call, Hello, Unpacker, pack
from tests.harness import until

PATIENCE = 90
KEY_GAP = 0.3
"""Seconds between separate keys: sent closer, Esc and the next key read as one sequence."""
DIALOG_GUARD = 1
"""Seconds for which a CLI's new dialog may ignore keys, with nothing on screen to say so."""

INCOMING = (
    Hello | Answer | views.Update | views.Snapshot | views.SettingsChanged | views.Stopping
) | screen.ScreenEvent


class Person:
    """Agents are known by name alone, so give those of different projects different names."""

    def __init__(self, canvas):
        self.canvas = canvas
        self.size = (120, 40)
        """Of every terminal."""
        self.agents = {}
        self.states = collections.defaultdict(list)
        """Each agent's states so far, in order."""
        self.approvals = []
        self._rows = collections.defaultdict(dict)
        self._answers = collections.defaultdict(queue.Queue)
        self._numbers = itertools.count(1)
        self._link = self._view = None

    def open(self):
        """Open the window on the first project, which should have a panel by now."""
        self.close()
        self.agents.clear()
        self._link = connect()
        threading.Thread(target=self._listen, args=(self._link,), daemon=True).start()
        self.do(operations.Open(), folder=self.canvas.folder)
        until(lambda: self.agents, "the window's first picture")

    def close(self):
        if self._link:
            with contextlib.suppress(OSError), self._link:
                self._link.shutdown(socket.SHUT_RDWR)
            self._link = self._view = None

    def spawn(self, name, provider, task=None, folder=None, wait=True, model=None):
        flags = (["--task", task] if task else []) + (["--model", model] if model else [])
        self.canvas.run("spawn", name, "--provider", provider, *flags, cwd=folder)
        if not self._link:
            self.open()
        if wait and not task:
            self.wait_state(name, "idle")

    def begin(self, operation, at=None, folder=None, timeout=PATIENCE):
        """Start an operation, and return a function that waits for its `Result`."""
        number = next(self._numbers)
        answer = self._answers[number]
        environment = None
        if isinstance(operation, operations.Open | operations.Spawn):
            environment = {os.fsencode(k): os.fsencode(v) for k, v in self.canvas.env.items()}
        self._send(Call(number, operation, os.fsencode(folder or ""), at, environment))
        return lambda: answer.get(timeout=timeout + 10)

    def do(self, operation, at=None, folder=None):
        result = self.begin(operation, at, folder)()
        assert not result.error, result.error
        return result

    def send(self, name, kind, text):
        self.do(operations.Send([name], kind, text), folder=self.agents[name].folder)

    def begin_request(self, name, text, timeout=PATIENCE):
        """Send a request, and return a function that waits for its `Response`."""
        request = operations.Send([name], "request", text, wait=True, timeout=timeout)
        finish = self.begin(request, folder=self.agents[name].folder, timeout=timeout)

        def response():
            result = finish()
            assert result.data and result.data.get("responses"), result
            return msgspec.convert(result.data, views.Sent).responses[0]

        return response

    def ask(self, name, text):
        """The text of the agent's response to a request, which must have gone well."""
        response = self.begin_request(name, text)()
        assert response.status == "done", response
        return response.text

    def begin_held_request(self, name, text, last_words):
        """Like `begin_request`, but first see a turn end on these words."""
        answer = self.begin_request(name, text)
        until(lambda: self.read(name).last_words == last_words, "its turn ends", PATIENCE)
        return answer

    def bar(self, name, line):
        return self.do(operations.RunLine(line), at=name)

    def read(self, name):
        result = self.do(operations.Read(name), folder=self.agents[name].folder)
        return msgspec.convert(result.data, views.Reading)

    def type(self, name, text):
        """Type into the panel's input box, and see the text there."""
        self.press(name, text.encode())
        self.wait_shown(name, text)

    def press(self, name, *keys):
        for index, key in enumerate(keys):
            time.sleep(KEY_GAP if index else 0)
            self._send(screen.Keys(self._look_at(name), key))

    def switch_mode(self, name, keys, sign):
        """A CLI ignores these keys while it starts or ends a turn, so they may take two tries."""

        def switched():
            self.press(name, *keys)
            with contextlib.suppress(TimeoutError):
                return until(lambda: sign.lower() in self.screen(name).lower(), timeout=10)

        until(switched, f"{name} shows {sign!r}", PATIENCE)

    def submit(self, name, text):
        self.type(name, text)
        time.sleep(KEY_GAP)  # an Enter right behind a burst of keys is taken as part of a paste
        self.press(name, b"\r")

    def wheel_up(self, name):
        self._send(screen.Mouse(self._look_at(name), 64, self.size[0] // 2, self.size[1] // 3))

    def screen(self, name):
        return self._text(self._look_at(name))

    def wait_shown(self, name, text, shown=True):
        what = f"{name} {'shows' if shown else 'no longer shows'} {text!r}"
        until(lambda: (text in self.screen(name)) == shown, what, PATIENCE)

    def wait_state(self, name, *states):
        until(
            lambda: name in self.agents and self.agents[name].state in states,
            lambda: f"{name} is {states}, not {self.agents.get(name)}",
            PATIENCE,
        )

    def wait_note(self, name, text):
        until(lambda: text in self.agents[name].note, f"{name}'s header says {text!r}", PATIENCE)

    def wait_approval(self, text):
        """The pending question that holds this text."""
        return until(
            lambda: next((approval for approval in self.approvals if text in approval.text), None),
            lambda: f"a question about {text!r} among {self.approvals}",
            PATIENCE,
        )

    def _look_at(self, name):
        agent = until(lambda: self.agents.get(name), f"{name} exists").id
        sizes = {other.id: self.size for other in list(self.agents.values()) if other.active}
        if (view := screen.View(sizes, agent)) != self._view:
            self._view = view
            self._send(view)
        return agent

    def _text(self, agent):
        rows = sorted(self._rows[agent].copy().items())
        return "\n".join("".join(text for text, _ in row).rstrip() for _, row in rows)

    def _send(self, message):
        self._link.sendall(pack(message))

    def _listen(self, link):
        unpacker = Unpacker(INCOMING)
        with contextlib.suppress(OSError):
            while data := link.recv(1 << 16):
                for message in unpacker.feed(data):
                    self._take(message)

    def _take(self, message):
        match message:
            case Answer():
                self._answers[message.id].put(message.result)
            case screen.Frame():
                self._rows[message.agent].update(message.rows)
            case views.Update() | views.Snapshot():
                for agent in message.agents:
                    if self.states[agent.name][-1:] != [agent.state]:
                        self.states[agent.name].append(agent.state)
                    self.agents[agent.name] = agent
                if message.approvals is not None:
                    self.approvals = message.approvals
