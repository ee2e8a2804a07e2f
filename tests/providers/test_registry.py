import subprocess
import sys

import pytest

from canvas.base.errors import CanvasError
from canvas.base.settings import ProviderSettings, Settings
from canvas.providers.interface import Program
from canvas.providers.registry import BUILT_IN, default_provider, provider_names, resolve


@pytest.fixture
def install(tmp_path):
    def install(*names):
        for name in names:
            (tmp_path / name).touch(mode=0o755)
        return {"PATH": str(tmp_path), "HOME": str(tmp_path)}

    return install


def test_every_built_in_is_a_program_and_an_agent_cli_is_named_after_its_executable():
    assert list(BUILT_IN) == ["claude", "codex", "grok", "opencode", "shell", "command"]
    for name, program in BUILT_IN.items():
        assert issubclass(program, Program)
        assert program.executable == (name if program.has_turns else "")


def test_a_provider_is_imported_only_when_asked_for():
    code = (
        "import sys, canvas.providers.registry as r;"
        "r.default_provider(r.Settings(), {'PATH': ''});"
        "r.BUILT_IN['shell']; exit('canvas.providers.agent_cli' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_default_is_the_setting_then_the_first_agent_cli_then_the_shell(install):
    assert default_provider(Settings(), install()) == "shell"
    assert default_provider(Settings(), install("opencode", "codex")) == "codex"
    assert default_provider(Settings(default_provider="mine"), install()) == "mine"


def test_the_shell_is_the_persons(install, tmp_path):
    provider = resolve("Shell", Settings(), {**install("zsh"), "SHELL": "zsh"})
    assert provider.command == [str(tmp_path / "zsh")]
    assert provider.agents_may_use and provider.takes_lines


@pytest.mark.parametrize("program", ["serve", "./serve", "~/serve"])
def test_a_command_is_found_and_takes_no_lines(install, tmp_path, program):
    provider = resolve("command", Settings(), install("serve"), [program, "-v"], str(tmp_path))
    assert provider.command == [str(tmp_path / "serve"), "-v"]
    assert not provider.agents_may_use and not provider.takes_lines


def test_an_own_provider_brings_its_path_and_prompt_and_is_closed_to_agents(install):
    entry = ProviderSettings("command", ["-q"], install("repl"), command=["repl"], prompt=">")
    settings = Settings(providers={"mine": entry})
    provider = resolve("mine", settings, {"PATH": "/nowhere"})
    assert (provider.args, provider.takes_lines, provider.agents_may_use) == (["-q"], True, False)
    assert provider_names(settings)[-2:] == ["command", "mine"]


@pytest.mark.parametrize(
    ("name", "command", "said"),
    [
        ("gemini", [], "no provider named gemini; there are: claude, codex"),
        ("codex", [], "codex is not on PATH; install it with: npm"),
        ("command", [], "needs a program"),
        ("command", ["./missing"], "./missing is not a program"),
    ],
)
def test_what_cannot_start_says_why(install, name, command, said):
    with pytest.raises(CanvasError, match=said):
        resolve(name, Settings(), install(), command)
