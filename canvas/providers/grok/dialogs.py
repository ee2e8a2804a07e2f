"""Grok's dialogs whose end no event reports."""

from canvas.providers.agent_cli import AgentCli
from canvas.providers.grok import screen

BLOCKED = "asks what to do with a prompt that a hook blocked"


def follow_on_screen(cli: AgentCli, reason: str) -> None:
    async def see_it_close() -> None:
        emulator = cli.terminal.emulator
        await cli.until(lambda: screen.shows_dialog(emulator), cli.receipt_patience)
        await cli.until(lambda: not cli.dialog or not screen.shows_dialog(emulator))
        cli.dialog_closed()

    cli.dialog_opened(reason)
    cli.host.run_task(see_it_close())
