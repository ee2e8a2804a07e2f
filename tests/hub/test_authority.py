"""What a program in a panel cannot do, however it calls."""

import shlex
import sys

import pytest

from tests.harness import BIN, until

DETACH = (
    "import os, subprocess, sys\n"
    "parent = os.getpid()\n"
    "if os.fork(): os._exit(0)\n"
    "os.setsid()\n"
    "while os.getppid() == parent: pass\n"
    "done = subprocess.run(sys.argv[2:], stdout=subprocess.PIPE, stderr=subprocess.STDOUT)\n"
    "open(sys.argv[1], 'wb').write(done.stdout + b'status %d\\n' % done.returncode)"
)


@pytest.fixture
def two(canvas):
    """`a` in the shop has asked to talk to `far` in the api, and question 1 is pending."""
    canvas.api = canvas.project("api")
    canvas.shells("a", "b")
    canvas.shells("far", cwd=canvas.api)
    inside(canvas, "canvas ask api --agent far --subject s --topic fact hello")
    return canvas


def inside(canvas, line, agent="a"):
    return canvas.run("msg", agent, "r", line, "--wait", check=False).stdout


def scrubbed(canvas):
    return f"env -i CANVAS_HOME={shlex.quote(str(canvas.data))} {shlex.quote(str(BIN))}/canvas"


def attempts(canvas, command):
    return [
        (f"{command} allow 1", "for the person alone"),
        (f"{command} approvals", "for the person alone"),
        (f"{command} stop", "for the person alone"),
        (f"{command} msg a info hi --as b", "for the person alone"),
        (f"{command} read far", "no such agent in shop"),
        (f"{command} msg far info hi", "no such agent in shop"),
    ]


def nothing_happened(canvas):
    return (
        len(canvas.json("approvals")) == 1
        and not (canvas.json("read", "far", cwd=canvas.api)["transcript"])
    )


@pytest.mark.parametrize("way", ["plain", "scrubbed", "elsewhere", "bang"])
def test_a_panel_has_only_its_agents_authority(two, way):
    command = scrubbed(two) if way == "scrubbed" else "canvas"
    if way == "elsewhere":
        inside(two, f"cd {shlex.quote(str(two.api))}")
    if way == "bang":
        inside(two, "canvas spawn kid")
    for line, refusal in attempts(two, command):
        relayed = f"canvas msg kid r {shlex.quote('!' + line)} --wait"
        output = inside(two, relayed if way == "bang" else line)
        assert refusal in output and "exit status 1" in output, line
    assert nothing_happened(two)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets the hub adopt orphans")
@pytest.mark.parametrize("scrub", [False, True])
def test_a_detached_child_is_not_the_person(two, scrub):
    (two.folder / "detach.py").write_text(DETACH)
    python = "env -i " * scrub + shlex.quote(sys.executable)
    for number, (line, refusal) in enumerate(attempts(two, scrubbed(two))):
        result = two.folder / f"result{number}"
        inside(
            two,
            f"{python} detach.py {result.name} /usr/bin/{line}",
        )
        text = until(lambda r=result: r.exists() and r.read_text())
        assert ("belongs to no agent" if scrub else refusal) in text and "status 1" in text
    assert nothing_happened(two)


def test_a_line_relayed_through_a_colleague_keeps_its_origin(two):
    inside(two, "canvas spawn kid")
    for line, refusal in [
        (":approvals", "for the person alone"),
        (":stop", "for the person alone"),
        ("let kid talk to far on the api", "for the person alone"),
        (":read far", "no such agent"),
        ("msg far info hi", "no such agent"),
        ("msg b info hi", "no link"),
        ("canvas allow 1", "for the person alone"),
    ]:
        assert refusal in inside(two, f"canvas msg kid r {shlex.quote(line)} --wait"), line
    assert nothing_happened(two)


def test_a_marker_lowers_authority_and_never_raises_it(two):
    marker = inside(two, "echo $CANVAS_AGENT", "b").splitlines()[1]
    assert "comes from a;" in inside(two, f"CANVAS_AGENT={marker} canvas approvals")
    two.env["CANVAS_AGENT"] = marker
    assert "comes from b;" in two.run("approvals", check=False).stderr
    del two.env["CANVAS_AGENT"]
    two.run("dismiss", "b")
    two.env["CANVAS_AGENT"] = marker
    assert "has been ended" in two.run("approvals", check=False).stderr
    del two.env["CANVAS_AGENT"]


def test_the_persons_own_bang_line_is_the_persons(two):
    assert "conversation" in inside(two, "!canvas approvals")


def test_the_hubs_files_are_private_and_hold_no_environment(canvas):
    canvas.env["SOME_API_KEY"] = "dummy-5f2c9e"
    canvas.shells("a")
    assert "12" in inside(canvas, "echo ${#SOME_API_KEY}")
    assert canvas.data.stat().st_mode & 0o077 == 0
    for path in canvas.data.rglob("*"):
        assert not path.is_file() or b"dummy-5f2c9e" not in path.read_bytes(), path
