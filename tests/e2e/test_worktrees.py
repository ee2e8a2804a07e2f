from pathlib import Path

import pytest

from tests.harness import until
from tests.repositories import git, needs_git, repository

pytestmark = needs_git

COMMIT = "git -c user.name=Test -c user.email=test@example.com commit -qam Change"


@pytest.fixture
def spawn(canvas):
    repository(canvas.folder)

    def spawn(name):
        canvas.run("spawn", name, "--provider", "shell", "--worktree")
        canvas.wait_state(name, "idle")
        return Path(canvas.agent(name)["folder"])

    return spawn


def ask(canvas, name, line):
    return canvas.run("msg", name, "request", line, "--wait").stdout


def test_three_agents_edit_one_file_and_forgetting_them_loses_no_work(canvas, spawn):
    folders = {name: spawn(name) for name in ("ada", "bilal", "cavus")}
    idle = spawn("dana")
    for name in folders:
        ask(canvas, name, f"echo {name} >> app.py")
    ask(canvas, "cavus", COMMIT)
    assert git(canvas.folder, "status", "--porcelain") == ""
    assert (canvas.folder / "app.py").read_text() == "one\n"

    for name in (*folders, "dana"):
        canvas.run("dismiss", name)
        canvas.run("forget", name, "--yes")
    until(lambda: not git(canvas.folder, "branch", "--list", "canvas/dana"), "an unused one to go")
    assert not idle.exists() and canvas.json("cast") == []
    for name, folder in folders.items():
        assert (folder / "app.py").read_text() == f"one\n{name}\n"
    assert git(canvas.folder, "show", "canvas/cavus:app.py") == "one\ncavus"
    assert spawn("ada") != folders["ada"]


def test_the_answer_the_diff_and_the_cast_all_know_what_changed(canvas, spawn):
    spawn("ada")
    spawn("bilal")
    ask(canvas, "ada", f"echo two >> app.py && {COMMIT}")
    answer = ask(canvas, "ada", "mkdir cart; cd cart; printf 'sum\\n' > to''tal.py")
    assert all(part in answer for part in ("canvas/ada", "app.py", "cart/total.py"))
    assert [agent["name"] for agent in canvas.json("cast", "cart/total.py")] == ["ada"]
    assert "+two" not in canvas.run("diff", "bilal").stdout
    canvas.run("dismiss", "ada")
    assert {"+two", "+sum"} <= set(canvas.run("diff", "ada").stdout.splitlines())


def test_a_worktree_is_the_same_project_has_its_ignored_files_and_is_recalled(canvas, spawn):
    canvas.settings("worktree_files: .env\n")
    (canvas.folder / ".env").write_text("PORT=8123\n")
    folder = spawn("ada")
    assert [agent["name"] for agent in canvas.json("cast", cwd=folder)] == ["ada"]
    canvas.run("dismiss", "ada")
    canvas.run("recall", "ada")
    assert f"{folder}\nPORT=8123" in ask(canvas, "ada", "pwd; cat .env")


def test_a_worktree_outside_a_repository_is_an_error_and_starts_nobody(canvas):
    done = canvas.run("spawn", "ada", "--provider", "shell", "--worktree", check=False)
    assert done.returncode == 1 and "needs a git repository" in done.stderr
    assert canvas.json("cast") == []
