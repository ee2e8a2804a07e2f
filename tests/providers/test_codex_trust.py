import tomllib

import pytest

from canvas.providers.codex.trust import trust_flags
from canvas.providers.interface import Launch

TRUSTED = 'projects."{project}".trust_level = "trusted"\n'


def flags(root, settings, folder="work.tree", **environment):
    home = root / environment.get("CODEX_HOME", ".codex")
    home.mkdir()
    if settings is not None:
        (home / "config.toml").write_text(
            settings.format(project=root / "shop", folder=root / folder)
        )
    environment["HOME"] = str(root)
    return trust_flags(Launch("ada", root / folder, root / "shop", environment, root, ["codex"]))


def test_a_trusted_projects_worktree_is_trusted_and_nothing_else(tmp_path):
    _, entry = flags(tmp_path, TRUSTED, CODEX_HOME=str(tmp_path / "elsewhere"))
    assert tomllib.loads(entry) == {
        "projects": {str(tmp_path / "work.tree"): {"trust_level": "trusted"}}
    }


@pytest.mark.parametrize(
    "settings",
    [
        None,
        "not toml",
        "projects = 3",
        'projects."{project}/src".trust_level = "trusted"',
        'projects."{project}".trust_level = "untrusted"',
        TRUSTED + 'projects."{folder}".trust_level = "untrusted"',
    ],
)
def test_without_the_persons_trust_none_is_given(tmp_path, settings):
    assert flags(tmp_path, settings) == []


def test_a_folder_of_the_main_checkout_is_left_to_codex(tmp_path):
    assert flags(tmp_path, TRUSTED, folder="shop/vendor") == []
