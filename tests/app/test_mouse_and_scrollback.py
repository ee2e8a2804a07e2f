import base64
import re

from tests.app.probe import Probe
from tests.harness import until
from tests.window import Window
from widgets.rows import text_of

WHEEL_UP = 64
NUMBERED = "".join(f"line {n:04}\r\n" for n in range(500))


def wait_copied(window, expected):
    def copied():
        writes = re.findall(rb"\x1b\]52;c;([\w+/=]*)\x1b", bytes(window.output))
        return base64.b64decode(writes[-1]).decode() if writes else None

    until(lambda: copied() == expected, lambda: repr(copied()))


def test_a_click_focuses_and_then_reaches_a_program_that_asked_for_the_mouse(canvas):
    Probe(canvas, "one")
    two = Probe(canvas, "two", says="\x1b[?1002h\x1b[?1006hmarker ")
    with Window(canvas) as window:
        x, y = window.find("marker")
        window.click(x + 5, y + 3)
        window.type("a")
        window.drag((x + 1, y), (x + 2, y + 1))
        window.mouse(WHEEL_UP, x, y)
        two.wait_heard(b"a\x1b[<0;2;1M\x1b[<32;3;2M\x1b[<0;3;2m\x1b[<64;1;1M")


def test_a_drag_copies_a_wrapped_line_as_one_and_a_double_click_copies_a_word(canvas):
    line = "start " + "x" * 150 + " src/cart.py finish"
    Probe(canvas, says=f"{line}\r\n")
    with Window(canvas, size=(100, 30)) as window:
        x, y = window.find("finish")
        window.drag(window.find("start"), (x + 5, y))
        wait_copied(window, line)
        window.wait_for(f"Copied {len(line)} characters")
        for _ in range(2):
            window.click(*window.find("cart"))
        wait_copied(window, "src/cart.py")


def test_scrollback_stays_put_while_output_arrives_and_a_key_returns(canvas):
    canvas.shells("ada")
    with Window(canvas, size=(100, 30)) as window:
        window.type(
            "seq -f 'old %g' 200; until [ -e go ]; do sleep 0.05; done; seq -f 'new %g' 500\r"
        )
        window.wait_for("old 200")
        for _ in range(5):
            window.mouse(WHEEL_UP, 10, 10)
        window.wait_for("15 newer lines")
        window.wait_for("old 161")
        before = [line[:40] for line in window.lines()[1:26]]
        (canvas.folder / "go").touch()
        window.wait_for("515 newer lines")
        assert [line[:40] for line in window.lines()[1:26]] == before
        window.type("x")
        window.wait_for("new 500")


def test_the_keyboard_scrolls_and_searches_without_touching_the_program(canvas):
    probe = Probe(canvas, says=NUMBERED)

    def highlighted():
        rows = (row for row in window.rows() if "line 02" in dict(row))
        return [text_of(row).strip("┃█ ") for row in rows]

    with Window(canvas, size=(100, 30)) as window:
        window.wait_for("line 0499")
        window.press("shift+pageup")
        window.wait_for("line 0460")
        window.type("g")
        window.wait_for("line 0000")
        window.type("G/LINE\r")
        window.wait_for("no match for LINE")
        window.type("/line 02\r")
        until(lambda: highlighted() == ["line 0299"], window.text)
        window.type("n")
        until(lambda: highlighted() == ["line 0298"], window.text)
        window.type("y")
        wait_copied(window, "line 0298")
        window.type("a")
        window.wait_for("line 0499")
        probe.wait_heard(b"a")


def test_the_keyboard_selects_and_copies_words_rows_and_more_than_a_screen(canvas):
    probe = Probe(canvas, says=f"{NUMBERED}see (src/終端.py) now\r\n")
    with Window(canvas, size=(100, 30)) as window:
        x, y = window.find("see (")
        window.bar(":scroll")
        window.type("0kkw")
        until(lambda: (window.emulator.cursor.x, window.emulator.cursor.y) == (x + 5, y))
        window.type("vey")
        wait_copied(window, "src/終端.py")
        window.bar(":find line 0400")
        window.wait_for("line 0400")
        window.type("V" + "j" * 60 + "\r")
        wait_copied(window, "\n".join(NUMBERED.split("\r\n")[400:461]))
        window.type("a")
        probe.wait_heard(b"a")


def test_the_keyboard_copies_from_the_transcript(canvas):
    canvas.shells("ada")
    canvas.run("msg", "ada", "info", "the deploy is done")
    with Window(canvas, size=(100, 30)) as window:
        window.wait_for("the deploy is done")
        window.bar(":transcript")
        window.bar(":scroll")
        window.type("g$vbbby")
        wait_copied(window, "deploy is done")


def test_the_wheel_is_arrow_keys_on_an_alternate_screen(canvas):
    probe = Probe(canvas, says="\x1b[?1049h")
    with Window(canvas) as window:
        window.mouse(WHEEL_UP, *window.find("listening"))
        probe.wait_heard(b"\x1b[A" * 3)


def test_dragging_a_border_resizes_once_and_dragging_a_header_swaps(canvas):
    one, _ = Probe(canvas, "one"), Probe(canvas, "two")
    with Window(canvas) as window:
        until(lambda: one.sizes == [(98, 46)], lambda: str(one.sizes))
        window.mouse(0, 99, 10)
        for x in (104, 111, 119):
            window.mouse(32, x, 10)
            until(lambda x=x: window.find("2 two") == (x + 4, 0), window.text)
        window.mouse(0, 119, 10, release=True)
        until(lambda: one.sizes == [(98, 46), (118, 46)], lambda: str(one.sizes))
        window.drag((60, 0), (150, 20))
        window.wait_for("1 two")
        canvas.run("cast")  # By its answer, the hub has read what the window sent before.
    with Window(canvas) as window:
        assert window.find("2 one") == (123, 0)


def test_titles_bells_links_and_clipboard_writes_pass_through(canvas):
    canvas.shells("ada")
    with Window(canvas) as window:
        window.type(
            r"printf '\033]2;building\007\007\033]52;c;aGk=\007"
            r"\033]8;;https://example.org/\007link\033]8;;\007\n'; read" + "\r"
        )
        wait_copied(window, "hi")
        until(lambda: window.emulator.title == "building · ada · shop · Canvas")
        until(lambda: window.bells)
        until(lambda: any(t == "link" and "example.org" in s for r in window.rows() for t, s in r))


def test_bells_and_clipboard_writes_stay_in_their_own_project(canvas):
    backend = canvas.project("backend")
    canvas.shells("ada")
    canvas.shells("bo", cwd=backend)
    with Window(canvas) as here, Window(canvas, cwd=backend) as there:
        there.type(r"printf '\007\033]52;c;aGk=\007'" + "\r")
        wait_copied(there, "hi")
        here.type("echo $((6*7))done\r")
        here.wait_for("42done")
        assert (there.bells, here.bells) == (1, 0)
        assert b"\x1b]52" not in here.output


def test_scrolling_or_searching_a_full_screen_program_says_why_nothing_is_there(canvas):
    Probe(canvas, says=f"\x1b[?1049h{NUMBERED}")
    with Window(canvas) as window:
        window.wait_for("line 0499")
        window.press("shift+pageup")
        window.wait_for("this program keeps its own history")
        window.type("/line 0001\r")
        window.wait_for("not on screen")
