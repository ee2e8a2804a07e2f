import re
from pathlib import Path

from canvas.app.keymap import BINDINGS, Keymap, label

ROOT = Path(__file__).parents[2]


def test_the_manual_lists_each_binding_as_the_code_has_it():
    manual = (ROOT / "docs/window.md").read_text()
    table = re.findall(r"^\| `(\w+)` \| (.*) \| (.*) \|$", manual, re.MULTILINE)
    assert table == [
        (b.id, ", ".join(f"`{label(key)}`" for key in b.keys) or "none", b.description)
        for b in BINDINGS
    ]


def test_own_keys_replace_the_default_ones_and_win_over_other_bindings():
    keymap = Keymap({"bar": ["Ctrl+G"], "zoom": ["alt+n"]})
    assert keymap.action("ctrl+g", in_terminal=True) == "bar"
    assert keymap.action("ctrl+backslash", in_terminal=True) is None
    assert keymap.action("alt+n", in_terminal=True) == "zoom"
    assert not keymap.problems


def test_a_bad_entry_is_named_and_changes_nothing():
    keymap = Keymap({"pallete": ["f2"], "bar": ["ctrl+nope"], "next": ["n"]})
    for problem, culprit in zip(keymap.problems, ("pallete", "ctrl+nope", "'n'"), strict=True):
        assert culprit in problem
    assert keymap.bindings == BINDINGS


def test_ctrl_k_is_the_programs_inside_a_terminal():
    assert Keymap({}).action("ctrl+k", in_terminal=True) is None
    assert Keymap({}).action("ctrl+k", in_terminal=False)
