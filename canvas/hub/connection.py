"""One client of the hub's socket: a `canvas` command, or a window."""

import asyncio
import logging
import os
from typing import cast

from msgspec import MsgspecError, Struct

from canvas.base import repository, system
from canvas.base.errors import CanvasError
from canvas.base.settings import load_settings
from canvas.hub.doors import as_result
from canvas.hub.hub import Hub
from canvas.hub.screens import Viewer
from canvas.protocol import operations as op
from canvas.protocol.operations import Result
from canvas.protocol.screen import Colours, ScreenRequest
from canvas.protocol.views import Snapshot, Update
from canvas.protocol.wire import VERSION, Answer, Call, Hello, Unpacker, pack
from canvas.providers.registry import provider_names
from canvas.team import authority, bringing, names, team
from canvas.team.effects import Caller, Show
from canvas.team.ledger import Ledger

log = logging.getLogger(__name__)

_MOST_BUFFERED = 4 << 20
"""A window further behind than this gets no updates, and a new snapshot when it has caught up."""


class Connection(asyncio.Protocol):
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._unpacker: Unpacker[Call | ScreenRequest] = Unpacker(Call | ScreenRequest)
        self._outgoing: list[bytes] = []
        self._calls: set[asyncio.Task[None]] = set()
        self._viewer: Viewer | None = None
        self._root = self._folder = ""
        self._behind = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        try:
            self._pid = system.peer_pid(transport.get_extra_info("socket"))
        except CanvasError as error:
            log.warning("turned a caller away: %s", error)
            transport.close()
        else:
            self._transport.write(pack(Hello(VERSION, os.getpid())))

    def connection_lost(self, exc: Exception | None) -> None:
        for call in self._calls:
            call.cancel()
        self._hub.windows.discard(self)
        if self._viewer:
            self._hub.screens.leave(self._viewer)
            self._viewer = None

    def pause_writing(self) -> None:
        if self._viewer:
            self._viewer.pause()

    def resume_writing(self) -> None:
        if self._viewer:
            self._viewer.resume()
        if self._behind:
            self._hub.rules.post(self._welcome)

    def data_received(self, data: bytes) -> None:
        try:
            for message in self._unpacker.feed(data):
                if isinstance(message, Call):
                    call = asyncio.create_task(self._answer(message))
                    self._calls.add(call)
                    call.add_done_callback(self._calls.discard)
                elif self._viewer:
                    self._to_screens(self._viewer, message)
        except (CanvasError, MsgspecError, UnicodeError, RecursionError) as error:
            reason = str(error) if isinstance(error, CanvasError) else "that is not a valid call"
            self._transport.write(pack(Answer(0, Result(error=reason))))
            self._transport.close()

    def _to_screens(self, viewer: Viewer, request: ScreenRequest) -> None:
        try:
            self._hub.screens.handle(viewer, request)
        except Exception as error:
            self.send(Update(notices=[as_result(error).error]))

    def send(self, message: Struct) -> None:
        """What is sent in one turn of the loop goes in one write, and wakes the client once."""
        if not self._outgoing:
            asyncio.get_running_loop().call_soon(self._flush)
        self._outgoing.append(pack(message))

    def _flush(self) -> None:
        data, self._outgoing = b"".join(self._outgoing), []
        if not self._transport.is_closing():
            self._transport.write(data)

    def show(self, message: Struct) -> None:
        if isinstance(message, Update):
            self._behind |= self._transport.get_write_buffer_size() > _MOST_BUFFERED
            if self._behind:
                return
        self.send(message)

    async def _answer(self, call: Call) -> None:
        try:
            result = await self._perform(call)
            self.send(Answer(call.id, result))
        except Exception as error:
            self.send(Answer(call.id, as_result(error)))

    async def _perform(self, call: Call) -> Result:
        operation, surroundings = call.operation, self._hub.surroundings
        family = None if self._viewer else self._hub.children.family_of(self._pid, call.marker)
        origin, line = (family.agent, family.line) if family else (None, None)
        root, folder = self._root, self._folder
        if call.folder and origin is None:
            folder = _as_text(call.folder)
            root = repository.project_root(folder)
        if origin is None and not root:
            raise CanvasError("the call names no folder")
        caller = Caller(origin, root, folder, call.at, line=line)
        if isinstance(operation, op.Open):
            return await self._open(caller, operation, call.environment or {})
        wants_environment = isinstance(operation, op.Spawn) or not surroundings.can_start(root)
        if origin is None and call.environment and wants_environment:
            surroundings.adopt(root, call.environment)
        return await self._hub.doors.perform(caller, operation)

    async def _open(
        self, caller: Caller, opening: op.Open, environment: dict[bytes, bytes]
    ) -> Result:
        load_settings()
        if opening.colours and caller.origin is None and not self._hub.screens.colours:
            self._hub.screens.set_colours(Colours(*opening.colours))

        def open_project(ledger: Ledger) -> None:
            here = caller
            if opening.project and caller.origin is None:
                root = names.find_project(ledger, opening.project).root
                here = Caller(None, root, root)
            standing = authority.stand(ledger, here, opening)
            # Switching to a project is no reason to give its agents another one's virtualenv.
            if not (opening.project and self._hub.surroundings.can_start(here.root)):
                self._hub.surroundings.adopt(here.root, environment)
            bringing.open_project(ledger, standing, opening.team)
            self._root, self._folder = here.root, here.folder
            self._welcome(ledger)

        await self._hub.rules.run(open_project)
        return Result()

    def _welcome(self, ledger: Ledger) -> None:
        """A snapshot, in its place among the updates, so that none is missed or seen twice."""
        project = next(p for p in ledger.projects.values() if p.root == self._root)
        providers = provider_names(self._hub.surroundings.settings())
        ledger.effects.append(Show(self._attach, team.snapshot(ledger, project.id, providers)))

    def _attach(self, snapshot: Snapshot) -> None:
        if not self._transport.is_closing():
            self._viewer = self._viewer or self._hub.screens.join(self.send)
            self._hub.windows.add(self)
            self._behind = False
            self.send(snapshot)


def _as_text(folder: bytes) -> str:
    try:
        return os.path.realpath(folder).decode()
    except ValueError:
        raise CanvasError("the path of this folder is not valid UTF-8") from None
