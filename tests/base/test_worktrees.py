import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from canvas.base.errors import CanvasError
from canvas.base.repository import is_repository, project_root
from canvas.base.worktrees import LONGEST_DIFF, add_worktree, changed_files, diff, remove_worktree
from tests.repositories import commit, git, needs_git, repository

pytestmark = needs_git


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("CANVAS_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("HOME", str(tmp_path))
    return repository(tmp_path / "it's a café")


def add(root, name="ada", copy=(), **environment):
    tree = add_worktree(str(root), name, {"PATH": os.environ["PATH"], **environment}, copy)
    return tree, Path(tree.folder)


def remove(root, tree):
    return remove_worktree(str(root), tree.folder, tree.branch, tree.base)


def test_subfolders_links_and_worktrees_belong_to_the_main_checkout(root, tmp_path):
    (root / "a/b/.git").mkdir(parents=True)
    (tmp_path / "link").symlink_to(root / "a")
    for folder in (root, root / "a/b", tmp_path / "link", add(root)[1]):
        assert project_root(str(folder)) == str(root)
    assert is_repository(str(root))


def test_a_plain_folder_is_its_own_project(tmp_path):
    (tmp_path / ".git").write_bytes(b"\0junk")
    assert project_root(str(tmp_path)) == str(tmp_path)
    assert not is_repository(str(tmp_path))


def test_a_submodule_and_its_worktrees_are_one_project(root, tmp_path):
    git(root, "submodule", "add", "-q", repository(tmp_path / "library"), "lib")
    assert project_root(str(root / "lib")) == str(root / "lib")
    assert project_root(add(root / "lib")[0].folder) == str(root / "lib")


def test_the_worktrees_of_a_bare_repository_are_one_project(root, tmp_path):
    bare = tmp_path / "shop.git"
    git(tmp_path, "clone", "-q", "--bare", root, bare)
    assert project_root(add(bare)[0].folder) == str(bare)


def test_a_worktree_has_its_own_branch_and_leaves_the_checkout_clean(root):
    tree, folder = add(root, GIT_DIR="/elsewhere")
    assert git(folder, "branch", "--show-current") == tree.branch == "canvas/ada"
    assert tree.base == git(root, "rev-parse", "HEAD")
    assert git(root, "status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize("taken", ["canvas", "canvas/ada", "canvas/ada/more"])
def test_names_that_are_taken_are_avoided_even_at_once(root, taken):
    git(root, "branch", taken)
    with ThreadPoolExecutor() as pool:
        trees = [tree for tree, _ in pool.map(add, [root] * 3)]
    assert len({tree.branch for tree in trees} - {taken}) == len({t.folder for t in trees}) == 3


def test_only_ignored_files_that_match_are_brought_along(root):
    for name in (".env", "api/.env", "build/keep", "build/other", "untracked.txt"):
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(name)
    _, folder = add(root, copy=[".env", "build/keep", "*.txt", "../*"])
    found = {str(file.relative_to(folder)) for file in folder.rglob("*") if file.is_file()}
    assert found == {".git", ".gitignore", "app.py", ".env", "api/.env", "build/keep"}


def test_what_a_worktree_lacks_is_named(root, tmp_path):
    with pytest.raises(CanvasError, match="needs a git repository"):
        add(tmp_path)
    with pytest.raises(CanvasError, match="install git"):
        add(root, PATH=str(tmp_path))
    with pytest.raises(CanvasError, match="not in a git repository"):
        diff(str(tmp_path), None)
    git(tmp_path, "init", "-q", "empty")
    with pytest.raises(CanvasError, match="none yet"):
        add(tmp_path / "empty")


def test_changes_are_committed_uncommitted_and_untracked_and_the_index_is_untouched(root):
    tree, folder = add(root)
    commit(folder, {"done.py": "committed\n"})
    (folder / "app.py").write_text("two\n")
    (folder / "né *.txt").write_bytes(b"caf\xe9\n")
    (folder / ".env").write_text("secret\n")
    git(folder, "init", "-q", "nested")
    index = Path(git(folder, "rev-parse", "--git-path", "index"))
    before = index.read_bytes()
    assert changed_files(tree.folder, tree.base) == ["app.py", "done.py", "né *.txt"]
    text = diff(tree.folder, tree.base)
    assert all(line in text.splitlines() for line in ("+committed", "-one", "+two", "+caf�"))
    assert "committed" not in diff(tree.folder, None)
    assert index.read_bytes() == before


def test_a_diff_keeps_to_the_paths_that_are_in_the_repository(root):
    (root / "sub").mkdir()
    for name in ("sub/a", "sub/b", "sub/*", "app.py"):
        (root / name).write_text(f"in {name}\n")
    text = diff(str(root / "sub"), None, ["*", str(root / "app.py"), "/etc/hosts", "missing"])
    assert [line for line in text.splitlines() if line[:3] == "+in"] == ["+in app.py", "+in sub/*"]
    assert diff(str(root), None, ["/etc/hosts"]) == ""


def test_a_diff_works_before_the_first_commit_and_is_bounded(root, tmp_path):
    git(tmp_path, "init", "-q", "new")
    (tmp_path / "new/big").write_text("a line of text\n" * 300_000)
    text = diff(str(tmp_path / "new"), None)
    assert "+a line of text\n… cut at 1 MB" in text and len(text) < LONGEST_DIFF + 1000


def test_no_hook_or_diff_driver_of_the_repository_runs(root, tmp_path):
    hook = root / ".git/hooks/post-checkout"
    hook.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    hook.chmod(0o755)
    for key in ("diff.external", "diff.own.textconv", "core.fsmonitor"):
        git(root, "config", key, f'"{hook}"')
    tree, folder = add(root)
    (folder / ".gitattributes").write_text("* diff=own\n")
    assert "+* diff=own" in diff(tree.folder, tree.base)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("work", ["edited", "untracked", "committed", "detached", "folder gone"])
def test_a_worktree_with_work_in_it_is_never_removed(root, work):
    git(root, "config", "status.showUntrackedFiles", "no")
    tree, folder = add(root)
    if work == "detached":
        git(folder, "switch", "-q", "--detach")
    if work in ("edited", "untracked"):
        (folder / ("app.py" if work == "edited" else "new.py")).write_text("two\n")
    else:
        commit(folder, {"app.py": "two\n"})
    if work == "folder gone":
        shutil.rmtree(folder)
    assert not remove(root, tree)
    assert folder.exists() == (work != "folder gone") and git(root, "branch", "-l", tree.branch)


@pytest.mark.parametrize("work", ["none", "merged", "folder gone"])
def test_a_worktree_with_nothing_to_lose_is_removed_with_its_branch(root, work):
    tree, folder = add(root)
    if work == "merged":
        commit(folder, {"app.py": "two\n"})
        git(root, "merge", "-q", tree.branch)
    if work == "folder gone":
        shutil.rmtree(folder)
    assert remove(root, tree)
    assert not folder.exists() and git(root, "branch") == "* main"
