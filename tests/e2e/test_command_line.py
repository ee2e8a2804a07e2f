"""The `canvas` command against a real hub and real shells."""

import json
import shlex
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.harness import BIN, until


def ask(canvas, name, text, *flags):
    """Run a line in a shell panel, and return its response."""
    done = canvas.run("msg", name, "r", text, "--wait", "--json", *flags, check=False)
    assert done.stdout, done.stderr
    (response,) = json.loads(done.stdout)["responses"]
    return response


def inside(canvas, name, *args):
    """Run the `canvas` command in a panel. Returns its exit status and all that it printed."""
    response = ask(canvas, name, shlex.join(["canvas", *args]))
    return response["exit_status"], response["text"]


def transcript(canvas, name):
    return [(line["heading"], line["text"]) for line in canvas.json("read", name)["transcript"]]


def start(canvas, *args, **options):
    pipe = subprocess.PIPE
    command = [BIN / "canvas", *args]
    return subprocess.Popen(
        command, cwd=canvas.folder, env=canvas.env, stdout=pipe, stderr=pipe, text=True, **options
    )


def blocked_until(canvas, name):
    """A shell command that ends when the returned function is called."""
    subprocess.run(["mkfifo", canvas.folder / name], check=True)
    return f"cat {name}", (canvas.folder / name).write_text


def test_an_agents_life_from_spawn_to_forget(canvas):
    assert canvas.run("spawn", "Ada", "--provider", "shell").stdout == "ada\n"
    assert ask(canvas, "ADA", "stty size")["text"].strip() == "40 120"
    assert "40 120" in canvas.screen("ada").splitlines()
    agent = canvas.agent("ada")
    assert (agent["provider"], agent["parent"]) == ("shell", None)
    assert agent["folder"] == str(canvas.folder)
    assert canvas.json("cast", cwd=canvas.project("elsewhere")) == []
    assert canvas.run("spawn", "ada", "--provider", "shell", check=False).returncode == 1

    canvas.run("dismiss", "ada")
    assert canvas.agent("ada")["state"] == "dismissed"
    assert "stty size" in canvas.run("read", "ada").stdout
    canvas.run("recall", "ada")
    assert ask(canvas, "ada", "echo back")["text"].strip() == "back"

    canvas.run("dismiss", "ada")
    assert canvas.run("forget", "ada", check=False).returncode == 1
    assert len(canvas.json("cast")) == 1
    canvas.run("forget", "ada", "--yes")
    assert canvas.json("cast") == []


def test_a_program_after_two_dashes_gets_a_panel_and_only_info(canvas):
    name = canvas.run("spawn", "--", "sh", "-c", 'echo "$0"; exec cat', "--json").stdout.strip()
    until(lambda: "--json" in canvas.screen(name))
    assert canvas.agent(name)["provider"] == "command"
    canvas.run("msg", name, "info", "hello")
    refused = canvas.run("msg", name, "r", "hello", check=False)
    assert refused.returncode == 1
    assert "prompt" in refused.stderr
    assert "hello" not in canvas.screen(name)


def test_the_three_kinds(canvas):
    canvas.shells("lead", "bilal")
    note = "touch  'info'\n\"done\""
    canvas.run("msg", "bilal", "i", note, "--as", "lead")
    canvas.run("msg", "bilal", "c", "touch", "command", "--as", "lead")
    canvas.run("msg", "bilal", "r", "ls", "-1", "--as", "lead")
    until(lambda: len(transcript(canvas, "lead")) == 4, lambda: str(transcript(canvas, "lead")))
    *sent, (heading, response) = transcript(canvas, "lead")
    assert sent == [
        ("→ bilal (info)", note),
        ("→ bilal (command)", "touch command"),
        ("→ bilal (request)", "ls -1"),
    ]
    assert (heading, response.split()[0]) == ("response from bilal", "command")
    assert note in [text for _, text in transcript(canvas, "bilal")]
    assert [file.name for file in canvas.folder.iterdir()] == ["command"]
    assert "command" not in canvas.screen("lead")


def test_a_request_runs_through_the_recipients_pipeline(canvas):
    canvas.shells("a", "b")
    response = ask(canvas, "a", "echo out; (exit 3)")
    assert (response["text"].strip(), response["exit_status"]) == ("out", 3)
    assert ask(canvas, "a", "!pwd")["text"].strip() == str(canvas.folder)
    assert "shell" in ask(canvas, "a", ":cast")["text"]
    assert "b" in ask(canvas, "a", "msg b info passed on")["text"]
    assert ("→ b (info)", "passed on") in transcript(canvas, "a")


def test_a_broadcast_names_who_it_missed_and_reaches_the_rest_once(canvas):
    canvas.shells("lead", "a", "b", "gone")
    canvas.run("dismiss", "gone")
    done = canvas.run(
        "broadcast", "a,nobody,A,lead,gone,b", "r", "echo x >> log", "--as", "lead", "--wait",
        check=False,
    )  # fmt: skip
    assert done.returncode == 1
    assert "response from a" in done.stdout
    assert "response from b" in done.stdout
    assert "nobody" in done.stderr
    assert "gone: not active" in done.stderr
    assert (canvas.folder / "log").read_text() == "x\nx\n"
    assert canvas.json("broadcast", "*", "i", "hi", "--as", "lead")["reached"] == ["a", "b"]


def test_eight_senders_at_once_neither_interleave_repeat_nor_lose(canvas):
    canvas.shells("a")

    def send(sender):
        for number in range(3):
            line = f"echo {sender} {number} begin >> log; echo {sender} {number} end | tee -a log"
            if number < 2:
                canvas.run("msg", "a", "c", line)
        return ask(canvas, "a", line)["text"].strip()

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(send, range(8))) == [f"{sender} 2 end" for sender in range(8)]
    lines = (canvas.folder / "log").read_text().splitlines()
    assert [line.replace("begin", "end") for line in lines[::2]] == lines[1::2]
    for sender in range(8):
        own = [line for line in lines[::2] if line.startswith(f"{sender} ")]
        assert own == [f"{sender} {number} begin" for number in range(3)]


def test_commands_that_race_to_start_the_hub_get_the_same_one(canvas):
    racers = [start(canvas, "spawn", name, "--provider", "shell") for name in "abcd"]
    assert [racer.communicate() for racer in racers] == [(f"{name}\n", "") for name in "abcd"]
    assert sorted(agent["name"] for agent in canvas.json("cast")) == list("abcd")
    hubs = [
        process.pid
        for process in psutil.process_iter(["cmdline", "environ"])
        if "canvas.hub" in (process.info["cmdline"] or ())
        and (process.info["environ"] or {}).get("CANVAS_HOME") == str(canvas.data)
        and process.ppid() != canvas.json("status")["pid"]
    ]
    assert hubs == [canvas.json("status")["pid"]]


def test_stop_ends_the_hub_and_its_agents(canvas):
    canvas.shells("a")
    shell = int(ask(canvas, "a", "echo $$")["text"])
    canvas.run("stop")
    assert not psutil.pid_exists(shell)
    assert canvas.run("status", check=False).returncode == 1


def test_a_text_of_256_kb_comes_from_standard_input_and_no_more(canvas):
    canvas.shells("a")
    text = "0123456789abcde\n" * (16 << 10)
    sender = start(canvas, "msg", "a", "i", "-", stdin=subprocess.PIPE)
    assert sender.communicate(text)[1] == ""
    assert [body for _, body in transcript(canvas, "a")] == [text]
    sender = start(canvas, "msg", "a", "i", "-", stdin=subprocess.PIPE)
    assert "256 KB" in sender.communicate(text + "x")[1]


def test_a_wait_that_times_out_or_is_interrupted_leaves_the_request_running(canvas):
    canvas.shells("lead", "a")
    line, release = blocked_until(canvas, "gate")
    late = canvas.run("msg", "a", "r", line, "--as", "lead", "--timeout", "0.1", check=False)
    assert late.returncode == 1
    waiter = start(canvas, "msg", "a", "r", "echo second", "--as", "lead", "--wait")
    until(lambda: len(canvas.json("queue")) == 2)
    waiter.send_signal(signal.SIGINT)
    assert (waiter.communicate()[1].strip(), waiter.returncode) == ("", 130)
    release("first\n")

    def responses():
        lines = transcript(canvas, "lead")
        return [text.split()[0] for heading, text in lines if heading == "response from a"]

    until(lambda: responses() == ["first", "second"], lambda: str(responses()))


def test_halt_holds_messages_and_cancel_fails_the_one_who_waits(canvas):
    canvas.shells("a")
    canvas.run("halt")
    waiter = start(canvas, "msg", "a", "r", "touch never", "--wait")
    (message,) = until(lambda: canvas.json("queue", "a"))
    canvas.run("cancel", message["id"])
    assert "cancelled" in waiter.communicate()[0]
    assert waiter.returncode == 1
    canvas.run("resume")
    assert ask(canvas, "a", "ls")["text"] == ""


def test_wait_in_a_panel_collects_its_open_requests(canvas):
    canvas.shells("lead")
    spawns = (f"canvas spawn {name} --task 'echo {name}$((1+1))'" for name in "ab")
    response = ask(canvas, "lead", " && ".join([*spawns, "canvas wait"]))
    assert response["exit_status"] == 0
    assert {"a2", "b2"} <= set(response["text"].splitlines())
    assert canvas.agent("a")["parent"] == "lead"


def test_wait_in_a_panel_with_no_open_request_takes_the_next_message(canvas):
    canvas.shells("a")
    assert inside(canvas, "a", "wait", "--timeout", "0.1")[0] == 1
    canvas.run("msg", "a", "c", "canvas wait > heard")
    until((canvas.folder / "heard").exists)
    canvas.run("msg", "a", "info", "the deploy is done")
    until(lambda: "the deploy is done" in (canvas.folder / "heard").read_text())
    assert "panel" in canvas.run("wait", check=False).stderr


def test_a_report_answers_the_request(canvas):
    canvas.shells("a")
    response = ask(canvas, "a", "canvas report no key --status blocked --file notes.md")
    assert response["status"] == "blocked"
    assert "no key" in response["text"]
    assert "notes.md" in response["text"]


@pytest.fixture
def family(canvas):
    """lead brought in kid and twin, and kid brought in grandkid. stranger has no links."""
    canvas.shells("lead", "stranger")
    for parent, name in (("lead", "kid"), ("lead", "twin"), ("kid", "grandkid")):
        assert inside(canvas, parent, "spawn", name) == (0, name)
    return canvas


def test_any_kind_goes_down_a_link_and_only_info_goes_up(family):
    assert inside(family, "lead", "msg", "kid", "i", "down")[0] == 0
    assert inside(family, "lead", "msg", "kid", "c", "touch done")[0] == 0
    status, text = inside(family, "lead", "msg", "kid", "r", "ls", "--wait")
    assert (status, text.splitlines()[1]) == (0, "done")
    assert inside(family, "kid", "msg", "lead", "i", "up")[0] == 0
    for kind in "rc":
        status, text = inside(family, "kid", "msg", "lead", kind, "touch never")
        assert status == 1
        assert "can reach lead (info only), grandkid" in text
    assert inside(family, "kid", "msg", "kid", "r", "ls", "--wait")[0] == 1
    assert not (family.folder / "never").exists()


def test_nothing_goes_where_there_is_no_link(family):
    for sender, to in (
        ("kid", "twin"),
        ("lead", "grandkid"),
        ("grandkid", "lead"),
        ("stranger", "kid"),
    ):
        status, text = inside(family, sender, "msg", to, "i", "secret")
        assert status == 1
        assert "not allowed" in text
    reached = json.loads(inside(family, "kid", "broadcast", "all", "i", "hi", "--json")[1])[
        "reached"
    ]
    assert sorted(reached) == ["grandkid", "lead"]
    status, text = inside(family, "lead", "msg", "kid", "r", "msg grandkid c touch never", "--wait")
    assert status == 1
    assert "not allowed" in text


def test_an_agent_dismisses_and_recalls_only_its_own_but_reads_anyone(family):
    for other in ("lead", "twin", "stranger"):
        assert inside(family, "kid", "dismiss", other)[0] == 1
    assert inside(family, "lead", "dismiss", "kid")[0] == 0
    assert family.agent("grandkid")["active"]
    assert inside(family, "stranger", "read", "kid")[0] == 0
    assert inside(family, "stranger", "recall", "kid")[0] == 1
    assert inside(family, "lead", "recall", "kid")[0] == 0
    assert inside(family, "kid", "msg", "grandkid", "c", "true")[0] == 0


def test_what_is_the_persons_alone_is_refused_in_a_panel(canvas):
    canvas.shells("a", "b")
    for line in ("msg a i hi --as b", "approvals", "allow 1", "let a talk to c on api", "stop"):
        status, text = inside(canvas, "a", *line.split())
        assert status == 1
        assert "command bar" in text


def test_a_conversation_between_projects(canvas):
    backend = canvas.project("backend")
    canvas.shells("tristan")
    canvas.shells("ares", cwd=backend)
    question = "ask backend --subject price --topic fact which unit --json"
    conversation = str(json.loads(inside(canvas, "tristan", *question.split())[1])["conversation"])
    (approval,) = canvas.json("approvals")
    assert (approval["agent"], approval["text"]) == ("tristan", "which unit")
    assert "which unit" not in canvas.run("read", "ares", cwd=backend).stdout
    canvas.run("allow", approval["id"], "--agent", "ares")
    assert "which unit" in canvas.run("read", "ares", cwd=backend).stdout

    canvas.run("msg", "ares", "c", f"canvas reply {conversation} --topic fact cents", cwd=backend)
    until(lambda: "cents" in canvas.run("read", "tristan").stdout)
    assert canvas.json("conversations")[0]["left"] == 2

    inside(canvas, "tristan", "ask-person", "round", "up?")
    (approval,) = canvas.json("approvals")
    canvas.run("allow", approval["id"], "--answer", "always down")
    assert "always down" in canvas.run("read", "tristan").stdout
