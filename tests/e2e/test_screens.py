"""The screens that commands open, at the smallest size that Canvas supports."""

import subprocess

import pytest

from tests.harness import until
from tests.window import Window


@pytest.fixture
def window(canvas):
    canvas.shells("lead", "bilal")
    with Window(canvas, size=(80, 24)) as window:
        yield window


def test_the_cast_reads_recalls_and_forgets(canvas, window):
    for name in ("circe", "dora"):
        canvas.run("spawn", name, "--provider", "shell", "--task", f"echo job of {name}")
        until(lambda name=name: canvas.json("read", name)["last_words"])
    canvas.run("dismiss", "circe", "dora")
    window.bar(":cast")
    window.type("dora\r")
    window.wait_for("Last words")
    window.wait_for("┃ echo job of dora")
    window.press("escape")
    window.click(*window.find("Forget"))
    window.wait_for("Forget dora?")
    window.press("enter", "y", "escape")
    window.wait_gone("Forget dora?")
    assert canvas.agent("dora")["state"] == "dismissed"
    window.click(*window.find("Forget"))
    window.wait_for("Forget dora?")
    window.press("tab", "tab", "enter")
    window.wait_for("1 dismissed")
    assert "dora" not in [agent["name"] for agent in canvas.json("cast")]
    window.type("\x15circe")
    window.click(*window.find("Recall"))
    canvas.wait_state("circe", "idle")


def test_a_cast_query_shows_its_evidence(canvas, window):
    canvas.run("msg", "--wait", "bilal", "request", "echo rounding")
    window.bar(":cast rounding")
    window.wait_for("Who worked on rounding")
    window.wait_for("Found")
    window.wait_for("▸ bilal")
    assert "lead" not in window.text()


def test_forget_asks_only_about_an_agent_that_can_be_forgotten(window):
    window.bar(":forget bilal")
    window.wait_for("bilal is on screen; dismiss it first")


def test_settings_save_a_choice_and_keep_the_rest_of_the_file(canvas, window):
    written = "# mine\nconversation_budget: 4  # enough\nproviders:\n  py: {base: shell}\n"
    canvas.settings(written)
    file = canvas.data / "settings.yaml"
    window.bar(":settings")
    window.wait_for("Conversations between projects   2 [4] 6  10  20")
    window.press("right")
    until(lambda: file.read_text() == written.replace("4", "6"), file.read_text)
    x, y = window.find("10  20")
    window.click(x + 4, y)
    until(lambda: file.read_text() == written.replace("4", "20"), file.read_text)


def test_the_default_provider_goes_back_to_automatic(canvas, window):
    canvas.settings("default_provider: claude  # mine\n")
    file = canvas.data / "settings.yaml"
    window.bar(":settings")
    window.click(*window.find("auto"))
    until(lambda: file.read_text() == "default_provider: null  # mine\n", file.read_text)
    window.press("escape")
    window.bar(":settings")
    window.wait_for("[auto]")


def test_a_budget_that_is_not_offered_is_named_as_an_error(canvas, window):
    canvas.settings("conversation_budget: 5\n")
    window.bar(":settings")
    window.wait_for("conversation_budget")
    assert (canvas.data / "settings.yaml").read_text() == "conversation_budget: 5\n"


def test_a_theme_is_saved_and_drawn_in_every_window(canvas, window):
    with Window(canvas, size=(80, 24)) as other:
        window.bar(":theme light")
        until(lambda: b"48;2;252;251;248" in other.output)
    assert (canvas.data / "settings.yaml").read_text() == "theme: light\n"
    window.bar(":theme nope")
    window.wait_for("there is no theme named 'nope'")


def test_the_queue_shows_a_waiting_message_and_withdraws_it(canvas, window):
    canvas.run("msg", "bilal", "request", "cat")
    canvas.run("msg", "bilal", "request", "echo second")
    window.bar(":queue")
    window.wait_for("Queue of shop")
    window.press("down")
    window.wait_for("┃ echo second")
    window.press("tab", "enter")
    until(lambda: [message["text"] for message in canvas.json("queue")] == ["cat"], window.text)
    window.wait_for("┃ cat")


def test_the_queue_follows_changes_and_never_withdraws_another_than_was_chosen(canvas, window):
    window.bar(":queue")
    window.wait_for("No message is waiting")
    for text in ("cat", "echo second", "echo third"):
        canvas.run("msg", "bilal", "request", text)
    window.wait_for("echo third")
    window.press("down", "tab")
    window.wait_for("▸ Withdraw ◂")
    canvas.run("cancel", canvas.json("queue")[1]["id"])
    window.wait_for("┃ echo third")
    window.press("enter", "escape")
    window.wait_gone("Queue of shop")
    assert [message["text"] for message in canvas.json("queue")] == ["cat", "echo third"]


def test_the_cast_follows_changes_and_keeps_the_highlight(canvas, window):
    window.bar(":cast")
    window.wait_for("Cast of shop")
    window.click(*window.find("bilal  "))
    window.press("tab")
    canvas.shells("ada")
    canvas.run("dismiss", "bilal")
    window.wait_for("2 on screen · 1 dismissed")
    window.wait_for("▸ bilal")
    window.wait_for("Recall")


def test_the_timeline_follows_the_newest_message_until_another_is_picked(canvas, window):
    window.bar(":timeline")
    window.wait_for("No message has passed")
    canvas.run("msg", "--wait", "bilal", "request", "echo $((40+2))")
    window.wait_for("2 of 2")
    assert window.find("you  ")[1] < window.find("bilal  ")[1] < window.find("lead  ")[1]
    window.press("left")
    window.wait_for("1 of 2")
    canvas.run("msg", "--wait", "bilal", "request", "true")
    window.wait_for("1 of 4")


def test_the_timeline_shows_the_selected_message_and_its_answer(canvas, window):
    for sum_ in ("20+1", "40+2"):
        canvas.run("msg", "--as", "lead", "--wait", "bilal", "request", f"echo $(({sum_}))")
    window.bar(":timeline")
    window.wait_for("┃ 42")
    window.press("home")
    window.wait_for("┃ echo $((20+1))")
    window.click(*window.find("▼"))
    window.wait_for("1 of 4")


def test_diff_shows_an_agents_changes(canvas):
    (canvas.folder / "price.txt").write_text("euros\n")
    for words in "init -q", "add .", "-c user.name=t -c user.email=t@example.com commit -qm one":
        subprocess.run(["git", *words.split()], cwd=canvas.folder, env=canvas.env, check=True)
    canvas.run("spawn", "dora", "--provider", "shell", "--worktree")
    canvas.run("msg", "--wait", "dora", "request", "echo cents > price.txt")
    with Window(canvas, size=(80, 24)) as window:
        window.bar(":diff dora")
        window.wait_for("1 file · +1 -1")
        window.wait_for("-euros")
        window.wait_for("+cents")


def test_help_lists_the_keys_as_rebound_and_every_command(canvas):
    canvas.settings("keys:\n  next: [alt+j]\n")
    with Window(canvas, size=(80, 24)) as window:
        window.bar(":help")
        window.wait_for("all others belong")
        assert any("Alt+J" in line and "next agent" in line for line in window.lines())
        window.press("end")
        window.wait_for(":stop")


def test_stop_asks_first(canvas, window):
    window.bar(":stop")
    window.wait_for("2 agents in 1 project")
    window.press("enter", "tab", "enter")
    window.wait_gone("Stop Canvas?")
    assert canvas.agent("lead")["state"] == "idle"
    window.bar(":stop")
    window.click(*window.find(" Stop  "))
    assert window.wait_exit() == 0
    until(lambda: canvas.run("status", check=False).returncode == 1)
