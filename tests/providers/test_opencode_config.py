import json
from pathlib import Path

import pytest

from canvas.base.errors import CanvasError
from canvas.providers.opencode.config import CONFIG, TUI_CONFIG, plugin_variables


def test_the_persons_config_keeps_its_plugins_and_text_that_looks_like_a_comment(tmp_path):
    own = '{/* mine */ "plugin": ["a",], "x": "http://h/*,]\\"", // why\n "y": "{env:Y}",}'
    config = json.loads(plugin_variables({CONFIG: own}, tmp_path, tmp_path / "s")[CONFIG])
    first, (ours, _) = config.pop("plugin")
    assert first == "a" and ours.endswith("/server.js")
    assert config == {"x": 'http://h/*,]"', "y": "{env:Y}"}


def test_the_persons_interface_plugins_are_still_found_from_the_copy(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/ui.json").write_text('{"theme": "t", "plugin": ["./a.js", ["./b", {}], "c"]}')
    variables = plugin_variables({TUI_CONFIG: "mine/ui.json"}, tmp_path, tmp_path / "s")
    config = json.loads(Path(variables[TUI_CONFIG]).read_text())
    assert config["theme"] == "t"
    assert config["plugin"][:3] == [f"{tmp_path}/mine/a.js", [f"{tmp_path}/mine/b", {}], "c"]


@pytest.mark.parametrize("own", ["{", "[]", '{"plugin": "a"}'])
def test_a_broken_config_is_named(tmp_path, own):
    with pytest.raises(CanvasError, match=CONFIG):
        plugin_variables({CONFIG: own}, tmp_path, tmp_path / "s")
