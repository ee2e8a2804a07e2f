import asyncio

import pytest

from canvas.base.errors import CanvasError
from canvas.providers.grok.info import without_mentions
from canvas.providers.grok.setup import LEADER_FLAGS, Setup
from canvas.providers.interface import Launch


@pytest.fixture
def setup(tmp_path):
    program = tmp_path / "grok"
    program.write_text(f"#!/bin/sh\necho --leader-socket {' '.join(LEADER_FLAGS)}\n")
    program.chmod(0o755)

    def make(*args, env=(), files=(), **more):
        for name, text in dict(files).items():
            file = tmp_path / ".grok" / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
        variables = {"HOME": str(tmp_path), **dict(env)}
        places = (tmp_path, tmp_path, variables, tmp_path)
        return Setup(Launch("ada", *places, [str(program)], args, primer="primer", **more))

    return make


def uses_leader(setup):
    return asyncio.run(setup.can_use_leader({}))


def test_flags_that_reach_a_leader_keep_it(setup):
    assert uses_leader(setup("-m", "fast", "--effort=low", "--rules", "mine", "--no-plan"))
    assert uses_leader(setup(env={"GROK_SANDBOX": "off"}))


@pytest.mark.parametrize(
    "flag",
    ["--deny=Bash", "--disallowedTools=Bash", "--disable-web-search", "--no-leader", "--novel"],
)
def test_any_other_flag_rules_the_leader_out(setup, flag):
    assert not uses_leader(setup(flag))


@pytest.mark.parametrize(
    "source",
    [
        {"env": {"GROK_SANDBOX": "strict"}},
        {"files": {"config.toml": '[sandbox]\nprofile = "strict"'}},
        {"files": {"requirements.toml": 'sandbox.profile = "strict"'}},
        {"files": {"sessions/x/id/summary.json": '{"sandbox_profile": "strict"}'}, "memory": "id"},
    ],
)
def test_a_sandbox_from_any_source_rules_the_leader_out(setup, source):
    assert not uses_leader(setup(**source))


def test_the_persons_rules_are_joined_and_the_agents_model_wins(setup):
    argv = setup("--rules", "mine", "-m", "a", "--deny", "Bash", model="b").command("new")
    assert argv[1:] == [
        "--deny",
        "Bash",
        "--rules=mine\n\nprimer",
        "--model=b",
        "--session-id",
        "new",
    ]


def test_a_conversation_that_is_gone_is_not_looked_for_online(setup):
    with pytest.raises(CanvasError, match="no longer has conversation id"):
        setup(memory="id").command("new")


def test_only_mentions_of_files_that_exist_are_changed(tmp_path):
    (tmp_path / "a.txt").touch()
    text = f"@ a.txt (@@a.txt:L1-L2 @{tmp_path}/a.txt me@a.txt @property @\0"
    inert = f"＠ a.txt (＠＠a.txt:L1-L2 ＠{tmp_path}/a.txt me@a.txt @property @\0"
    assert without_mentions(text, tmp_path) == inert
