import shutil
from pathlib import Path

import pytest

from tests.repositories import needs_git, repository

NAMES = {
    "signs": """a b 'c' "d" $e `f` ?g=%41#h [i]* \\j;""",
    "non-ascii": "café 日本 🚀",
    "long": "/".join(["long" * 34] * 2),
}


@needs_git
@pytest.mark.parametrize(
    ("kind", "shell"),
    [*((kind, "bash") for kind in NAMES), *(("signs", shell) for shell in ("zsh", "fish", "sh"))],
)
def test_any_folder_works_as_the_project_home_and_canvas_home(canvas, kind, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    name = NAMES[kind]
    canvas.folder = repository(canvas.project(f"p{name}"))
    canvas.home, canvas.data = canvas.project(f"h{name}"), canvas.project(f"d{name}")
    canvas.env |= {
        "HOME": str(canvas.home),
        "CANVAS_HOME": str(canvas.data),
        "SHELL": shutil.which(shell),
    }
    (canvas.home / ".local/share/fish/generated_completions").mkdir(parents=True)
    canvas.settings("providers: {mine: {base: shell, env: {WHO: me}}}\n")

    canvas.run("spawn", "ada", "--provider", "mine")
    canvas.run("spawn", "bilal", "--provider", "mine", "--worktree")
    answer = canvas.run("msg", "ada", "request", "echo $WHO\npwd\ncanvas cast", "--wait").stdout
    assert f"me\n{canvas.folder}\n" in answer and "bilal" in answer
    canvas.run("msg", "bilal", "request", "echo two >> app.py", "--wait")
    assert "+two" in canvas.run("diff", "bilal").stdout

    canvas.run("stop")
    assert Path(canvas.agent("ada")["folder"]) == canvas.folder


def test_a_canvas_home_works_up_to_its_limit_and_is_refused_past_it(canvas):
    parent = canvas.root / NAMES["long"]
    longest = str(parent / "x").ljust(460, "x")
    canvas.env["CANVAS_HOME"] = longest + "x"
    assert "limit of 460 bytes" in canvas.run("cast", check=False).stderr
    canvas.env["CANVAS_HOME"] = longest
    assert canvas.run("spawn", "ada", "--", "cat").stdout == "ada\n"


def test_without_canvas_home_the_files_go_below_an_unusual_home(canvas):
    home = canvas.project(NAMES["signs"] + NAMES["non-ascii"])
    canvas.env["HOME"] = str(home)
    del canvas.env["CANVAS_HOME"]
    canvas.shells("ada")
    assert "42" in canvas.run("msg", "ada", "request", "echo $((6 * 7))", "--wait").stdout
    assert list(home.glob("**/canvas/hub.log"))
