"""Loaded as `sitecustomize`: gives the hub's shells a fault each, chosen by the agent's name."""

import sys


def install():
    from canvas.protocol.program import ToolUsed, TurnEnded, TurnStarted
    from canvas.providers.shell import Shell

    start, deliver = Shell.start, Shell.deliver

    def fault(*_):
        raise RuntimeError("a fault in the provider")

    async def faulty_start(self):
        await start(self)
        if self.launch.name == "at-start":
            fault()
        elif self.launch.name == "at-output":
            self.terminal.on_output.append(fault)
        elif self.launch.name == "helped":
            server = ["/bin/sh", "-c", "echo $$ > helper; exec sleep 600"]
            await self.host.start_helper(server, self.launch.environment)

    async def faulty_deliver(self, delivery):
        if self.launch.name == "at-delivery":
            fault()
        elif self.launch.name == "garbled":
            self.host.emit(TurnStarted(delivery.id))
            self.host.emit(TurnEnded("cut inside an emoji: \ud83d"))
        else:
            await deliver(self, delivery)
            if delivery.text == "cat gate":
                self.host.run_task(use_the_database(self))

    async def use_the_database(self):
        """As an agent CLI's provider does when a turn has ended."""
        while "opened" not in "".join(self.terminal.emulator.lines()):
            await self.next_change()
        self.host.emit(ToolUsed("something to store"))
        await self.host.context(1000)
        (self.launch.folder / "asked").touch()
        await self.host.stored()
        (self.launch.folder / "stored").touch()

    Shell.start, Shell.deliver = faulty_start, faulty_deliver


if "canvas.hub" in sys.orig_argv:
    install()
