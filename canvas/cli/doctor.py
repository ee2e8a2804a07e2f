"""`canvas doctor`: what is installed and set up, and how to mend what is not."""

import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import click
from msgspec import json

from canvas.base import folders
from canvas.base.errors import CanvasError
from canvas.base.settings import AGENT_CLIS, Settings, load_settings
from canvas.base.text import one_line, plain
from canvas.cli.doctor_terminal import check_terminal
from canvas.cli.door import json_option
from canvas.cli.finding import Finding
from canvas.protocol import client
from canvas.protocol.operations import Status
from canvas.providers.registry import BUILT_IN, default_provider, resolve

_VERSION_PATIENCE = 15
"""Seconds for a program to print its version."""
_COLOURS = {"ok": "green", "note": "blue", "warning": "yellow", "error": "red"}


@click.command()
@click.option("--keys", is_flag=True, help="Try Shift+Enter and ⌘K by pressing them.")
@json_option
@click.pass_context
def doctor(ctx: click.Context, keys: bool, as_json: bool) -> None:
    """Check the agent CLIs, the settings and this terminal."""
    settings, state = _settings()
    with ThreadPoolExecutor(len(AGENT_CLIS)) as pool:
        findings = list(pool.map(lambda name: _agent_cli(name, settings), AGENT_CLIS))
    findings += [_provider(name, settings) for name in settings.providers if name not in AGENT_CLIS]
    findings += [_default(settings), state, _hub(), _git(), *check_terminal(keys)]
    if as_json:
        click.echo(json.encode(findings))
    else:
        _print(findings)
    ctx.exit(int(any(finding.status == "error" for finding in findings)))


def _print(findings: list[Finding]) -> None:
    width = max(len(finding.check) for finding in findings)
    for finding in findings:
        status = click.style(f"{finding.status:7}", fg=_COLOURS[finding.status])
        click.echo(f"{status}  {plain(finding.check):{width}}  {plain(finding.text)}")
        for line in plain(finding.fix).splitlines():
            click.echo(f"{'':{width + 11}}{line}")


def _settings() -> tuple[Settings, Finding]:
    path = folders.settings_file()
    try:
        settings = load_settings()
    except CanvasError as error:
        return Settings(), Finding("settings", "error", str(error), "Mend that, or move the file.")
    text = path if os.path.exists(path) else f"the defaults; {path} would change them"
    return settings, Finding("settings", "ok", text)


def _agent_cli(name: str, settings: Settings) -> Finding:
    try:
        provider = resolve(name, settings, os.environ)
    except CanvasError:
        return Finding(name, "note", "not installed", f"To use it: {BUILT_IN[name].install}")
    program, path = provider.program, provider.command[0]
    try:
        done = subprocess.run(
            [*provider.command, "--version"],
            env={**os.environ, **provider.env},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=_VERSION_PATIENCE,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return Finding(name, "warning", f"{path} does not run: {error}", f"Run: {program.install}")
    version = re.search(r"\d+(?:\.\d+)+", done.stdout)
    if done.returncode or not version:
        said = one_line(done.stderr or done.stdout) or f"exit status {done.returncode}"
        return Finding(
            name, "warning", f"{path} gave no version: {said}", f"Run: {program.install}"
        )
    found = f"{version[0]} at {path} (tested: {program.tested_version})"
    text = f"{found}; messages arrive by: {program.delivery_path}"
    if version[0] == program.tested_version:
        return Finding(name, "ok", text)
    fix = f"It may well work. If messages are held, install version {program.tested_version}."
    return Finding(name, "warning", text, fix)


def _provider(name: str, settings: Settings) -> Finding:
    try:
        return Finding(name, "ok", resolve(name, settings, os.environ).command[0])
    except CanvasError as error:
        return Finding(name, "warning", str(error), "Or change its entry in settings.yaml.")


def _default(settings: Settings) -> Finding:
    name = default_provider(settings, os.environ)
    try:
        resolve(name, settings, os.environ)
    except CanvasError as error:
        return Finding("default", "error", str(error), "Or set default_provider in settings.yaml.")
    return Finding("default", "ok", f"new agents run {name}")


def _hub() -> Finding:
    try:
        result = client.call(Status(), start=False)
    except client.NoHub:
        return Finding("hub", "ok", "not running; it starts when it is needed")
    except CanvasError as error:
        return Finding("hub", "error", str(error))
    return Finding("hub", "note" if result.error else "ok", one_line(result.error or result.text))


def _git() -> Finding:
    if path := shutil.which("git"):
        return Finding("git", "ok", path)
    return Finding("git", "note", "not installed", "Install it to use worktrees and :diff.")
