import tomllib

import pytest

from canvas.providers.codex.flags import setting, split


def test_a_setting_is_toml_whatever_its_text():
    value = {'a "key"': ["日本 🚀", "back\\slash\n", True, 3]}
    assert tomllib.loads(setting("x", value)[1]) == {"x": value}


def test_permission_flags_go_to_each_thread_and_settings_to_both_processes():
    given = split(["-s", "read-only", "-anever", "--search", "-c", "x=1", "--enable=y", "-m", "z"])
    assert given.permissions == {"sandbox": "read-only", "approvalPolicy": "never"}
    assert given.server == ["--enable=y", "-c", "x=1"]
    assert given.tui == [*given.server, "--search"]
    assert given.model == "z"
    assert split([]).permissions == {}


@pytest.mark.parametrize(
    "args", [["-p", "work"], ["--add-dir", "/x"], ["-c", 'sandbox_mode="read-only"'], ["-s"]]
)
def test_flags_that_an_app_server_would_weaken_rule_it_out(args):
    assert split(args) is None
