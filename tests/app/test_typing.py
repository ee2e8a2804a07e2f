"""Who gets each key."""

import shutil

import pytest

from tests.app.probe import Probe
from tests.harness import until
from tests.window import BAR_KEY, Window


def test_three_shells_exchange_messages_from_the_bar(canvas):
    canvas.shells("ada", "bilal", "cavus")
    with Window(canvas) as window:
        window.to_bar()
        window.type("msg bi\t")
        window.wait_for("msg bilal")
        window.type("info the deploy is done\r")
        window.wait_for("→ bilal (info): the deploy is done")
        window.bar("broadcast all r echo answer $((6*7))")
        for text in ("response from bilal", "response from cavus", "▏ answer 42"):
            window.wait_for(text)
        window.bar("broadcast bilal,nobody i still arrives")
        window.wait_for("nobody")
        window.bar(":transcript")
        window.wait_for("→ cavus (request): echo answer $((6*7))")
        window.wait_for("→ bilal (info): still arrives")


def test_every_ctrl_and_alt_key_that_is_not_ours_reaches_the_program(canvas):
    probe = Probe(canvas)
    control = [bytes([code]) for code in range(32) if code not in (0x1B, 0x1C)]
    alt = [b"\x1b" + bytes([code]) for code in range(32, 128) if chr(code) not in "kn123456789"]
    others = [b"\x1b\r", b"\x1b[Z", b"\x1b[1;5D", b"\x1b[5~", b"\x1bOP", "é終".encode(), b"\x1b"]
    with Window(canvas) as window:
        window.wait_for("listening")
        sent = b""
        for key in control + alt + others:
            window.type(key)
            sent += key
            if key in (b"\x1b[", b"\x1bO", b"\x1b]", b"\x1bP", b"\x1b_"):  # Or a sequence's start.
                probe.wait_heard(sent)
        probe.wait_heard(sent)
        window.bar(":key alt+k")
        probe.wait_heard(sent + b"\x1bk")


def test_a_program_that_asked_for_them_gets_shift_enter_and_a_whole_paste(canvas):
    probe = Probe(canvas, says="\x1b[>1u\x1b[?2004h")
    text = "line of a long paste\r" * 50_000
    with Window(canvas) as window:
        window.wait_for("listening")
        window.type("\x1b[13;2u")
        window.paste(text)
        probe.wait_heard(f"\x1b[13;2u\x1b[200~{text}\x1b[201~".encode())


def test_the_keypad_is_in_application_mode_only_for_a_program_that_asked(canvas):
    asked, other = Probe(canvas, "asked", says="\x1b="), Probe(canvas, "other", says="\x1b=\x1b>")
    keys = "1\x1bOr\x1bOk\x1bOM"
    with Window(canvas) as window:
        assert window.emulator.modes.application_keypad
        window.type(f"{keys}\x1b2{keys}{BAR_KEY}msg asked i {keys}")
        asked.wait_heard(keys.encode())
        other.wait_heard(b"12+\r")
        window.wait_for("(info): 12+")


def test_keys_typed_right_after_a_change_of_focus_are_never_misrouted(canvas):
    one, two = Probe(canvas, "one"), Probe(canvas, "two")
    escape = "\x1b[27u"
    with Window(canvas) as window:
        window.type(
            f"a{BAR_KEY}draft{escape}b\x1b2c\x1bkone\rd\x1bkjunk{escape}e"
            f"{BAR_KEY}\x03:focus two\rf{BAR_KEY}kept{BAR_KEY}g"
        )
        one.wait_heard(b"abde")
        two.wait_heard(b"cfg")
        window.wait_for("kept")


def test_a_new_panel_takes_no_focus(canvas):
    first = Probe(canvas, "first")
    with Window(canvas) as window:
        second = Probe(canvas, "second")
        window.wait_for("2 second")
        window.type("mine")
        first.wait_heard(b"mine")
        assert second.heard == b""


def test_rebound_keys_work_and_an_unknown_binding_is_named(canvas):
    canvas.settings("keys:\n  bar: [ctrl+g]\n  pallete: [f2]\n")
    probe = Probe(canvas)
    with Window(canvas) as window:
        window.wait_for("pallete")
        window.wait_for("Ctrl+G command bar")
        window.type(f"{BAR_KEY}\x07")
        window.wait_for("Ctrl+G back to panel")
        probe.wait_heard(BAR_KEY.encode())


def test_the_real_cursor_has_the_programs_place_and_shape(canvas):
    Probe(canvas, says="\x1b[6 q")
    with Window(canvas) as window:
        x, y = window.find("listening")
        cursor = window.emulator.cursor
        until(lambda: (cursor.x, cursor.y, cursor.hidden) == (x, y + 1, False), window.text)
        assert window.emulator.cursor_shape == 6
        window.to_bar()
        until(lambda: window.emulator.cursor.hidden)


@pytest.mark.parametrize(
    ("command", "shows", "keys", "then", "leave"),
    [
        ("vim -u NONE notes", "row 1", "Goadded\x1b[27u:w\r", "written", ":q\r"),
        ("less notes", "row 1", "G", "row 300", "q"),
        ("top", "PID", "", "COMMAND", "q"),
    ],
)
def test_full_screen_programs_work_in_a_panel(canvas, command, shows, keys, then, leave):
    if not shutil.which(command.split()[0], path=canvas.env["PATH"]):
        pytest.skip("it is not installed")
    (canvas.folder / "notes").write_text("".join(f"row {n}\n" for n in range(1, 301)))
    canvas.shells("ada")
    with Window(canvas, size=(120, 30)) as window:
        window.type(f"{command}; echo ended $?\r")
        window.wait_for(shows)
        window.type(keys)
        window.wait_for(then)
        window.type(leave)
        window.wait_for("ended 0")


def test_a_program_hears_when_it_loses_and_gains_the_keyboard(canvas):
    probe = Probe(canvas, says="\x1b[?1004h")
    with Window(canvas) as window:
        until(lambda: probe.heard.endswith(b"\x1b[I"), lambda: repr(probe.heard))
        for keys, report in ((BAR_KEY, b"O"), (BAR_KEY, b"I"), ("\x1b[O", b"O"), ("\x1b[I", b"I")):
            before = probe.heard
            window.type(keys)
            probe.wait_heard(before + b"\x1b[" + report)
