"""Asks the terminal whether it can report Shift+Enter and ⌘K, and says how to make it."""

import contextlib
import os
import re
import select
import subprocess
import termios
import time
import tty
from collections.abc import Callable, Iterator

from canvas.cli.finding import Finding
from canvas.terminal.input import Input, InputParser, Key, Reply

_ANSWER_PATIENCE = 2
"""Seconds for the terminal to answer, over a slow link too."""
_PRESS_PATIENCE = 60

# The window's own requests, and then: kitty's flags, modifyOtherKeys, and the question that every
# terminal answers, which marks the end. A terminal may take the `m` sequences for styles.
_BEGIN = b"\x1b[>1u\x1b[>4;2m\x1b[?u\x1b[?4m\x1b[m\x1b[c"
_END = b"\x1b[<u\x1b[>4m\x1b[m"

# A word in TERM_PROGRAM or TERM -> how to get Shift+Enter, and how to get ⌘K.
_ADVICE = {
    "tmux": (
        "In tmux.conf: set -s extended-keys on; set -as terminal-features 'xterm*:extkeys'\n"
        "Then load that file, detach and attach again.",
        "tmux does not pass ⌘ on.",
    ),
    "ghostty": (
        "In Ghostty's config, remove any keybind for shift+enter.",
        "In Ghostty's config: keybind = super+k=csi:107;9u",
    ),
    "kitty": (
        "In kitty.conf, remove any map for shift+enter.",
        r"In kitty.conf: map cmd+k send_text all \x1b[107;9u",
    ),
    "iterm": (
        "In Settings → Profiles → Keys → General: “Apps can change how keys are reported”.",
        "In Settings → Keys → Key Bindings, bind ⌘K to Send Escape Sequence: [107;9u",
    ),
    "wezterm": (
        "In wezterm.lua: config.enable_kitty_keyboard = true",
        r'In config.keys: {key="k", mods="CMD", action=wezterm.action.SendString "\x1b[107;9u"}',
    ),
    "alacritty": (
        "Update Alacritty to 0.13 or later.",
        r'In [keyboard] bindings: {key = "K", mods = "Command", chars = "\u001b[107;9u"}',
    ),
    "vscode": (
        'In settings.json: "terminal.integrated.enableKittyKeyboardProtocol": true',
        r'Bind cmd+k to workbench.action.terminal.sendSequence with text "\u001b[107;9u",'
        " when terminalFocus.",
    ),
    "apple_terminal": (
        "For Alt, turn on Settings → Profiles → Keyboard → Use Option as Meta key.",
        "Terminal keeps ⌘K for itself.",
    ),
}
_GENERAL_ADVICE = (
    r"Bind it in your terminal to send \x1b[13;2u.",
    r"Bind it in your terminal to send \x1b[107;9u.",
)


def check_terminal(press_keys: bool) -> list[Finding]:
    """With `press_keys`, the person presses both, which also shows what the terminal keeps."""
    if not _in_foreground():
        return [Finding("terminal", "note", "not checked", "Run canvas doctor in a terminal.")]
    name = os.environ.get("TERM_PROGRAM") or os.environ.get("TERM", "unknown")
    advice = next((_ADVICE[key] for key in _ADVICE if key in name.lower()), _GENERAL_ADVICE)
    with _raw_terminal() as terminal:
        events = _read(terminal, _is_last_answer, _ANSWER_PATIENCE)
        answers = b"".join(event.raw for event in events if isinstance(event, Reply))
        kitty = bool(re.search(rb"\x1b\[\?\d+u", answers))
        enter = kitty or b"\x1b[>4;2m" in answers or (name == "tmux" and _tmux_passes_keys())
        command = kitty
        if press_keys:
            enter = _pressed(terminal, "Press Shift+Enter") == "shift+enter"
            command = _pressed(terminal, "Press ⌘K (Super+K), then Enter") == "super+k"
    unsure = "" if press_keys else " (`canvas doctor --keys` tries the key itself)"
    findings = [Finding("terminal", "ok", name)]
    if enter:
        findings.append(Finding("Shift+Enter", "ok", "reported"))
    else:
        fix = f"{advice[0]}\nAlt+Enter adds a line too."
        findings.append(Finding("Shift+Enter", "warning", f"not reported{unsure}", fix))
    fix = f"{advice[1]}\nAlt+K opens the palette too."
    if not command:
        return [*findings, Finding("⌘K", "note", f"not reported{unsure}", fix)]
    if press_keys:
        return [*findings, Finding("⌘K", "ok", "reported")]
    return [
        *findings,
        Finding("⌘K", "note", f"reported, unless the terminal binds it{unsure}", fix),
    ]


def _tmux_passes_keys() -> bool:
    """tmux answers neither question, but tells its settings."""
    asked = ["tmux", "display-message", "-p", "#{extended-keys} #{client_termfeatures}"]
    try:
        told = subprocess.run(asked, capture_output=True, timeout=_ANSWER_PATIENCE, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return False
    return told.stdout.startswith((b"on", b"always")) and b"extkeys" in told.stdout


def _in_foreground() -> bool:
    try:
        return os.tcgetpgrp(0) == os.getpgrp()
    except OSError:
        return False


@contextlib.contextmanager
def _raw_terminal() -> Iterator[int]:
    # /dev/tty, so that the questions reach the terminal while the findings go to a pipe.
    with open("/dev/tty", "r+b", buffering=0) as terminal:
        before = termios.tcgetattr(terminal)
        tty.setraw(terminal.fileno())
        try:
            terminal.write(_BEGIN)
            yield terminal.fileno()
        finally:
            terminal.write(_END)
            termios.tcsetattr(terminal, termios.TCSAFLUSH, before)


def _is_last_answer(event: Input) -> bool:
    return isinstance(event, Reply) and event.raw.startswith(b"\x1b[?") and event.raw.endswith(b"c")


def _pressed(terminal: int, request: str) -> str:
    """The name of the first key, of those up to an Enter."""
    os.write(terminal, f"{request}\r\n".encode())
    events = _read(terminal, lambda e: isinstance(e, Key) and "enter" in e.name, _PRESS_PATIENCE)
    return next((event.name for event in events if isinstance(event, Key)), "")


def _read(terminal: int, is_last: Callable[[Input], bool], patience: float) -> list[Input]:
    parser = InputParser()
    events: list[Input] = []
    deadline = time.monotonic() + patience
    while not any(map(is_last, events)):
        ready, _, _ = select.select([terminal], [], [], max(deadline - time.monotonic(), 0))
        if not ready or not (data := os.read(terminal, 4096)):
            break
        events += parser.feed(data)
        if any(isinstance(event, Key) and event.name == "ctrl+c" for event in events):
            raise KeyboardInterrupt
    return events
