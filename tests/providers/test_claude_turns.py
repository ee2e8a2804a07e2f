"""Claude Code's signals in the orders that the real one gives only now and then."""

import asyncio

import pytest

from canvas.protocol.program import Interrupted, TurnEnded, TurnStarted
from canvas.providers.claude.turns import Turns
from canvas.providers.status_report import Status
from tests.providers.test_agent_cli import MESSAGE, MadeUp, soon

SIGNALS = {
    "prompt": lambda turns: turns.on_prompt({"prompt": "go", "prompt_id": "1"}, None, False),
    "stop": lambda turns: turns.on_stop({"last_assistant_message": "said"}),
}


def events_after(signals, hooked=True, under_way=None, ending=TurnEnded):
    async def run():
        cli = MadeUp()
        cli.started, cli.under_way = True, under_way
        cli.launch.environment["HOME"] = "/nonexistent"
        cli.terminal = cli.host
        cli.terminal.pid = 0
        turns = Turns(cli)
        turns.hooked = hooked
        for signal in signals.split():
            SIGNALS[signal](turns) if signal in SIGNALS else turns.on_status(Status(signal))
        await soon(lambda: any(isinstance(event, ending) for event in cli.host.events))
        return cli.host.events

    return asyncio.run(run())


@pytest.mark.parametrize(
    "signals",
    [
        "idle working prompt stop done",
        "idle prompt stop working done",
        "idle prompt stop done",
        "done prompt stop",
        "prompt idle working stop done",
        "idle prompt working stop stop done",
        "prompt stop",
    ],
)
def test_a_turn_ends_once_however_late_or_few_its_reports_are(signals):
    assert events_after(signals) == [TurnStarted(None, "go"), TurnEnded("said")]


def test_leaving_the_screen_ends_no_turn():
    assert events_after("prompt working clear working stop done")[1:] == [TurnEnded("said")]


def test_going_idle_with_no_stop_hook_is_an_interruption():
    assert events_after("prompt working idle", ending=Interrupted)[1:] == [Interrupted()]


def test_without_hooks_a_turn_that_is_only_seen_to_end_still_confirms_its_message():
    events = events_after("idle done", hooked=False, under_way=MESSAGE)
    assert events == [TurnStarted(MESSAGE.id), TurnEnded()]
