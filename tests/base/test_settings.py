import re
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from canvas.base.errors import CanvasError
from canvas.base.settings import (
    BASES,
    BUDGETS,
    ProviderSettings,
    Settings,
    load_settings,
    save_setting,
)
from canvas.base.team_file import Team, TeamAgent, load_team
from canvas.base.yaml_file import LARGEST_FILE, read_yaml

MANUAL = (Path(__file__).parents[2] / "docs/settings.md").read_text(encoding="utf-8")
SAMPLE = """\
# Mine
theme: no  # café
keys:
  palette: alt+p
  next: [f1, f2]
conversation_budget: 6
providers:
  007:
    base: command
    command: python -i 'my script.py'
    env: {PORT: 08080, DEBUG: on}
    agents_may_use: yes
"""
MEANT = Settings(
    theme="no",
    keys={"palette": ["alt+p"], "next": ["f1", "f2"]},
    conversation_budget=6,
    providers={
        "007": ProviderSettings(
            base="command",
            command=["python", "-i", "my script.py"],
            env={"PORT": "08080", "DEBUG": "on"},
            agents_may_use=True,
        )
    },
)
SAVED_AS = {
    "plain": SAMPLE.encode(),
    "bom": SAMPLE.encode("utf-8-sig"),
    "crlf": SAMPLE.replace("\n", "\r\n").encode(),
    "utf-16": SAMPLE.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": ("\ufeff" + SAMPLE).encode("utf-16-be"),
    "no final newline": SAMPLE.rstrip().encode(),
    "other case": SAMPLE.replace("theme", "THEME").replace("n_budget", "n-Budget").encode(),
    "markers": f"---\n{SAMPLE}...\n".encode(),
    "indented": SAMPLE.replace("\n", "\n  ").encode(),
}
BOMB = "keys:\n  a0: &a0 [x]\n" + "".join(
    f"  a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30)
)


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("CANVAS_HOME", str(tmp_path))
    return tmp_path / "settings.yaml"


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_reads_and_saves_the_same_however_it_was_saved(file, form):
    file.write_bytes(data := SAVED_AS[form])
    assert load_settings() == MEANT
    save_setting("conversation_budget", 2)
    assert file.read_bytes() == data.replace(b"6", b"2")
    save_setting("scrollback", 500)
    assert load_settings() == msgspec.structs.replace(MEANT, conversation_budget=2, scrollback=500)


@pytest.mark.parametrize(
    "text", [None, "", "# only a comment", "---\n", "{}", "{keys: }", "theme:\n", "theme: # c\n"]
)
def test_an_empty_file_gives_the_defaults_and_can_be_saved_to(file, text):
    if text is not None:
        file.write_text(text)
    assert load_settings() == Settings()
    save_setting("theme", "my: #1")
    assert load_settings() == Settings(theme="my: #1")


def test_entries_can_share_keys_through_an_alias(file):
    file.write_text("providers:\n  a: &a {base: Claude, model: x}\n  B: {<<: *a, model: y}\n")
    assert load_settings().providers["b"] == ProviderSettings(base="claude", model="y")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("\nscrolback: 5", "line 2: unknown key `scrolback`; did you mean `scrollback`?"),
        ("zzz: 5", "line 1: unknown key `zzz`; use one of: theme, keys"),
        ("keys:\n\ta: b", "line 2: .*no tabs here, so use spaces"),
        ("theme: a\nTheme: b", "line 2: `Theme` is on line 1 too"),
        ("max_agents: many", "line 1: max_agents takes a whole number, not `many`"),
        ("max_agents: -1", "line 1: max_agents.* 0"),
        ("theme: [a]", "line 1: theme takes a single value"),
        ("theme: #ff0000\n", "line 1: # starts a comment"),
        ("conversation_budget: 5", "line 1: .*5 is not offered; use one of: 2, 4, 6, 10, 20"),
        ("providers:\n  a:\n    base: cluade", "line 3: .*did you mean `claude`?"),
        ("providers:\n  a:\n    model: x", "line 3: `base` is missing"),
        ("providers:\n  a: {base: command, prompt: (}", "line 2: prompt: not a regular expression"),
        ("theme: 'open\n\nkeys: {}\n", "line 1: .*close the quote"),
        ("theme:\xa0light\nscrollback: 5", "line 1 has a no-break space"),
        ("```yaml\ntheme: light\n```", "line 1: .*remove the ``` lines"),
        ("theme:light", "line 1: .*a space after each colon"),
        ("theme: a: b", "line 1: .*quote text"),
        ('theme: "\\0"', "line 1: .*no character"),
        ("theme: !!python/object/apply:os.getpid []", "line 1: the tag .* is not allowed"),
        ("\ntheme: caf\udce9", "line 2: .*save it as UTF-8"),
        pytest.param(BOMB, "aliases expand to more than the limit", id="bomb"),
        ("&a {<<: *a}", "aliases expand to more than the limit"),
        pytest.param("keys: " + "[" * 2000, "nested too deeply", id="deep"),
        pytest.param("#" * (LARGEST_FILE + 1), "limit of 256 KB", id="large"),
    ],
)
def test_a_broken_file_gets_its_line_cause_and_remedy_and_is_never_overwritten(file, text, said):
    file.write_bytes(data := text.encode(errors="surrogateescape"))
    for attempt in (load_settings, lambda: save_setting("theme", "light")):
        with pytest.raises(CanvasError, match=f"{re.escape(str(file))}.*{said}"):
            attempt()
    assert file.read_bytes() == data


def test_a_file_at_the_size_limit_is_read(file):
    file.write_text("theme: light\n".ljust(LARGEST_FILE, "#"))
    assert load_settings().theme == "light"


def test_no_damage_to_a_file_raises_anything_else(file):
    @given(st.integers(0, len(SAMPLE)), st.integers(0, 9), st.text(" \n\t:-[]{}&*!|>'\"%@?<,#a\\"))
    def check(at, removed, inserted):
        file.write_bytes((SAMPLE[:at] + inserted + SAMPLE[at + removed :]).encode())
        try:
            read_yaml(file, Settings)
        except CanvasError as error:
            assert str(error).startswith(str(file))
        else:
            save_setting("max_tasks", 7)
            assert load_settings().max_tasks == 7

    check()


@pytest.mark.parametrize("change", [("conversation_budget", 5), ("scrollback", "x"), ("zzz", 1)])
def test_a_bad_value_is_not_saved(file, change):
    with pytest.raises(CanvasError, match=change[0]):
        save_setting(*change)
    assert not file.exists()


def test_saving_follows_a_link_and_keeps_the_mode(file, tmp_path):
    (dotfiles := tmp_path / "dotfiles").mkdir()
    (real := dotfiles / "canvas.yaml").write_text("theme: dark\n")
    real.chmod(0o640)
    file.symlink_to(real)
    save_setting("theme", "light")
    assert file.is_symlink() and real.read_text() == "theme: light\n"
    assert real.stat().st_mode & 0o777 == 0o640 and list(dotfiles.iterdir()) == [real]


def test_settings_are_read_again_only_when_the_file_changes(file):
    file.write_text("theme: a")
    assert load_settings() is load_settings()
    file.write_text("theme: bb")
    assert load_settings().theme == "bb"


def test_yaml_is_not_imported_without_a_file(file):
    code = "import sys, canvas.base.settings as s; s.load_settings(); exit('yaml' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_team_file_keeps_names_and_tasks_as_written(file):
    file.write_text(
        "Layout: Main\nagents:\n- name: No\n  task: |\n    a:  b\n    c\n  worktree: true\n"
        "- {name: 007, command: [sleep, 1.50]}\n"
    )
    agents = [
        TeamAgent("no", task="a:  b\nc\n", worktree=True),
        TeamAgent("007", command=["sleep", "1.50"]),
    ]
    assert load_team(file) == Team(agents, "main")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("agents: [{name: a}, {name: A}]", "2 are named `a`"),
        ("agents:\n- name: a\n- task: b", "line 3: `name` is missing"),
        ("layout: colums", "did you mean `columns`"),
        (None, "cannot read .*No such file"),
    ],
)
def test_a_broken_team_file_is_explained(file, text, said):
    if text:
        file.write_text(text)
    with pytest.raises(CanvasError, match=said):
        load_team(file)


@pytest.mark.parametrize(
    ("heading", "struct"),
    [("Keys", Settings), ("Your own providers", ProviderSettings), ("Team files", TeamAgent)],
)
def test_the_manual_has_every_key_with_its_default_and_examples_that_load(file, heading, struct):
    section = MANUAL.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    rows = dict(re.findall(r"^\| `(\w+)` \| `?(.*?)`? \|", section, re.MULTILINE))
    assert rows == {
        field.name: "required"
        if field.required
        else str(field.default).lower()
        if isinstance(field.default, str | int)
        else "none"
        for field in msgspec.structs.fields(struct)
    }
    file.write_text(re.search(r"```yaml\n(.*?)```", section, re.DOTALL)[1])
    top = Team if struct is TeamAgent else Settings
    assert read_yaml(file, top) != top()


def test_the_manual_lists_the_budgets_and_bases():
    assert ", ".join(map(str, BUDGETS)) in MANUAL
    assert ", ".join(f"`{base}`" for base in BASES) in MANUAL
