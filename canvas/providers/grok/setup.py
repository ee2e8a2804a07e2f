"""What the person's own flags and files mean for one launch of Grok."""

import argparse
import asyncio
import json
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path

from canvas.base.errors import CanvasError
from canvas.providers.interface import Launch

LEADER_FLAGS = ("--relay-on-demand", "--no-auto-update", "--no-exit-on-disconnect")

_SYSTEM_SETTINGS = Path("/etc/grok")
_SETTINGS_FILES = ("config.toml", "managed_config.toml", "requirements.toml")
_NO_SANDBOX = (None, "", "off", "none")

# A leader silently ignores --deny, --disable-web-search and more. These are known to reach it.
_LEADER_OPTIONS = ("--model", "-m", "--reasoning-effort", "--effort", "--agent", "--rules")
_LEADER_SWITCHES = (
    "--always-approve",
    "--fullscreen",
    "--no-alt-screen",
    "--no-plan",
    "--no-subagents",
    "--trust",
)


class Setup:
    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        variables = launch.environment
        default = Path(variables.get("HOME") or Path.home(), ".grok")
        self._home = Path(variables.get("GROK_HOME") or default)
        self._own_flags = [*launch.command[1:], *launch.args]
        self.flags, self._other_flags = _parse(self._own_flags, _LEADER_OPTIONS, _LEADER_SWITCHES)

    def command(self, new_session: str) -> list[str]:
        """The command line for either mode. Grok takes each of its options only once."""
        launch = self._launch
        replaced = ("--rules", "--model", "-m") if launch.model else ("--rules",)
        _, kept = _parse(self._own_flags, replaced, ("--leader", "--no-leader"))
        rules = "\n\n".join(filter(None, (self.flags.rules, launch.primer)))
        argv = [launch.command[0], *kept, f"--rules={rules}"]
        if launch.model:
            argv.append(f"--model={launch.model}")
        if not launch.memory:
            return [*argv, "--session-id", new_session]
        # Given an id that it does not have, Grok would look for it online instead of failing.
        if not self._stored_summary():
            raise CanvasError(f"Grok no longer has conversation {launch.memory} in {self._home}")
        return [*argv, "--resume", launch.memory]

    def sandboxes(self) -> set[str]:
        """Every sandbox profile that something asks for. Which one wins is left to Grok."""
        return {str(profile) for profile in self._profiles() if profile not in _NO_SANDBOX}

    async def can_use_leader(self, environment: Mapping[str, str]) -> bool:
        if self._other_flags or self.sandboxes():
            return False
        probe = await asyncio.create_subprocess_exec(
            *self._launch.command,
            *("agent", "leader", "--help"),
            env=environment,
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL,
        )
        usage = (await probe.communicate())[0].decode(errors="replace")
        return all(flag in usage for flag in ("--leader-socket", *LEADER_FLAGS))

    def _profiles(self) -> Iterator[object]:
        yield _parse(self._own_flags, ("--sandbox",), ())[0].sandbox
        yield self._launch.environment.get("GROK_SANDBOX")
        for file in (f / name for f in (self._home, _SYSTEM_SETTINGS) for name in _SETTINGS_FILES):
            try:
                settings = tomllib.loads(file.read_text(encoding="utf-8"))
            except (OSError, ValueError):
                continue  # Grok has its own words for a broken file
            yield settings.get("sandbox", {}).get("profile")
        if summary := self._stored_summary():
            yield json.loads(summary.read_bytes()).get("sandbox_profile")

    def _stored_summary(self) -> Path | None:
        memory = self._launch.memory
        return next(self._home.glob(f"sessions/*/{memory}/summary.json"), None) if memory else None


def _parse(
    flags: list[str], options: tuple[str, ...], switches: tuple[str, ...]
) -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    for option in options:
        parser.add_argument(option)
    for switch in switches:
        parser.add_argument(switch, action="store_true")
    try:
        return parser.parse_known_args(flags)
    except argparse.ArgumentError as error:
        raise CanvasError(f"Grok's flags: {error}") from None
