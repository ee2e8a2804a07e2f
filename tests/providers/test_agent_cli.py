"""The rules that all agent CLIs share, on a made-up CLI whose every answer the test chooses."""

import asyncio
from pathlib import Path

import pytest

from canvas.base.errors import CanvasError
from canvas.protocol.program import (
    Context,
    Delivery,
    Held,
    Informed,
    NeedsYou,
    Ready,
    Receipt,
    TurnFailed,
    TurnStarted,
)
from canvas.providers.agent_cli import TOKEN, AgentCli
from canvas.providers.interface import Launch

MESSAGE = Delivery(7, "message", "hello\tthere", "lead")
TYPED = b"\x1b[200~hello\tthere\x1b[201~\r"


class Surroundings:
    """The hub and the terminal."""

    def __init__(self):
        self.events, self.written, self.on_output, self.on_input = [], [], [], []
        self.info = None

    def emit(self, event):
        self.events.append(event)
        if isinstance(event, Informed):
            self.info = None

    async def stored(self):
        await asyncio.sleep(0)

    async def context(self, limit):
        return self.info

    def open_terminal(self, argv, environment):
        return self

    def run_task(self, work):
        return asyncio.create_task(work)

    def write(self, data):
        self.written.append(data)

    def held(self, words):
        return any(isinstance(event, Held) and words in event.reason for event in self.events)


class MadeUp(AgentCli):
    start_patience = receipt_patience = typing_pause = 0.05
    receipt_limit = 0.5
    settling = 0.01
    pushes_context = has_path = empty = True
    can_withdraw = False

    def __init__(self, environment=()):
        launch = Launch("ada", Path(), Path(), dict(environment), Path(), ["made-up"], token="key")
        super().__init__(launch, Surroundings())
        self.got = []

    async def start(self):
        self.open_terminal(self.launch.command, self.environment())

    async def interrupt(self):
        self.interrupted()

    async def send(self, delivery):
        if not self.has_path:
            raise ConnectionRefusedError
        self.got.append(delivery.text)
        return True

    async def push_context(self, text):
        self.got.append(text)
        return True

    def withdraw(self, delivery):
        return self.can_withdraw

    def prompt_is_empty(self):
        return self.empty


async def soon(probe):
    async with asyncio.timeout(10):
        while not probe():
            await asyncio.sleep(0.002)


def with_ready_cli(test):
    async def run():
        cli = MadeUp()
        await cli.start()
        cli.ready()
        await test(cli, cli.host)

    return lambda: asyncio.run(run())


@with_ready_cli
async def test_a_message_waits_for_a_dialog_and_follows_pending_info(cli, hub):
    cli.dialog_opened("may I?")
    hub.info = Context("news", 3)
    delivery = asyncio.create_task(cli.deliver(MESSAGE))
    await soon(lambda: hub.held("dialog"))
    assert MESSAGE.text not in cli.got
    cli.dialog_closed()
    await soon(lambda: cli.got == ["news", MESSAGE.text])
    cli.turn_started("hello there ")
    await delivery
    assert hub.events[-1].delivery == 7 and not hub.written


@with_ready_cli
async def test_without_a_path_it_types_only_into_an_empty_prompt_after_a_pause(cli, hub):
    cli.has_path = cli.empty = False
    delivery = asyncio.create_task(cli.deliver(MESSAGE))
    await soon(lambda: hub.held("empty prompt"))
    cli.empty = True
    hub.on_input[0](b"\x15")
    assert not hub.written
    await soon(lambda: hub.written)
    assert hub.held("pause") and hub.written == [TYPED] and hub.events[-1] == Held(7, "")
    cli.turn_started(MESSAGE.text)
    await delivery


@with_ready_cli
async def test_an_unconfirmed_message_fails_untyped_and_the_next_is_typed(cli, hub):
    with pytest.raises(CanvasError, match="never confirmed"):
        await cli.deliver(MESSAGE)
    assert hub.held("not confirmed") and not hub.written
    delivery = asyncio.create_task(cli.deliver(MESSAGE))
    await soon(lambda: hub.written == [TYPED])
    cli.turn_started(MESSAGE.text)
    await delivery
    assert cli.got == [MESSAGE.text]


@with_ready_cli
async def test_an_unconfirmed_message_is_typed_once_it_has_been_withdrawn(cli, hub):
    cli.can_withdraw = True
    delivery = asyncio.create_task(cli.deliver(MESSAGE))
    await soon(lambda: hub.written == [TYPED])
    cli.turn_started(MESSAGE.text)
    await delivery


@with_ready_cli
async def test_a_message_that_was_cancelled_too_late_is_not_sent_again(cli, hub):
    delivery = asyncio.create_task(cli.deliver(MESSAGE))
    await soon(lambda: cli.got)
    delivery.cancel()
    await asyncio.wait([delivery])
    with pytest.raises(CanvasError, match="not repeated"):
        await cli.deliver(MESSAGE)
    assert cli.got == [MESSAGE.text]


@with_ready_cli
async def test_the_persons_own_turn_neither_confirms_a_message_nor_uses_up_its_time(cli, hub):
    delivery = asyncio.create_task(cli.deliver(MESSAGE))
    await soon(lambda: cli.got)
    cli.turn_started("something else")
    done, _ = await asyncio.wait([delivery], timeout=cli.receipt_limit * 1.5)
    assert not done
    cli.turn_ended()
    cli.turn_started(delivery=7)
    await delivery
    assert [e.delivery for e in hub.events if isinstance(e, TurnStarted)] == [None, 7]


@with_ready_cli
async def test_typed_text_cannot_end_its_paste_and_a_slash_command_gets_a_receipt(cli, hub):
    delivery = asyncio.create_task(cli.deliver(Delivery(8, "slash", "/a \x1b[201~\r!b", "you")))
    await soon(lambda: hub.written)
    assert (hub.written[0].count(b"\x1b"), hub.written[0].count(b"\r")) == (2, 1)
    hub.on_output[0]()
    await delivery
    assert hub.events[-1] == Receipt(8) and not cli.got


@with_ready_cli
async def test_repeated_signals_make_one_event_and_info_waits_for_the_turns_end(cli, hub):
    for _ in range(2):
        cli.ready()
        cli.turn_started("go", key="first")
    hub.info = Context("news", 3)
    cli.inform()
    await asyncio.sleep(0)
    cli.turn_failed("no credit")
    cli.turn_ended()
    await soon(lambda: cli.got)
    assert hub.events == [Ready(), TurnStarted(None, "go"), TurnFailed("no credit"), Informed(3)]


def test_a_start_that_stalls_needs_the_person_and_is_not_ready_until_it_says_so():
    async def run():
        cli = MadeUp()
        await cli.start()
        await soon(lambda: cli.host.events)
        cli.dialog_closed()
        assert [type(event) for event in cli.host.events] == [NeedsYou]
        cli.ready()
        assert cli.host.events[-1] == Ready() and not cli.dialog

    asyncio.run(run())


def test_the_environment_spares_loopback_the_proxy_and_drops_a_parents_variables():
    own = {"no_proxy": "intranet", "CLAUDECODE": "1", "CLAUDE_CODE_USE_BEDROCK": "1"}
    assert MadeUp(own).environment() == {
        "NO_PROXY": "intranet,127.0.0.1,localhost",
        "no_proxy": "intranet,127.0.0.1,localhost",
        "CLAUDE_CODE_USE_BEDROCK": "1",
        TOKEN: "key",
    }
