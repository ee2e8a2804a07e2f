"""What the tests must know about each agent CLI. `NAME.py` here defines `Adapter(Cli)`."""

import importlib
import json
from abc import ABC, abstractmethod

from tests.agents.model import call

NAMES = ("claude", "codex", "grok", "opencode")

_ONCE = """grep -Eq '"stop_?[hH]ook_?[aA]ctive": ?true' || { echo check once more >&2; exit 2; }"""
STOP_HOOK = {"Stop": [{"hooks": [{"type": "command", "command": _ONCE}]}]}
"""A person's hooks, which send the model back to work once in each turn."""


class Cli(ABC):
    """One CLI in one scratch home. Steps are the scripted model's; keys are as a person types."""

    interrupt_keys = (b"\x1b",)
    """Pressed one after another, they stop a turn."""
    approve_keys = (b"\r",)
    """They allow, once, the call that a permission dialog asks about."""
    dialog_text: str
    """Shown by that dialog, and by nothing before it."""
    new_conversation = "/new"
    menu: tuple[str, str]
    """A slash command that opens a menu, which Esc closes, and a text that only the menu shows."""
    other_model = "other"
    """A value for `--model`. The model's requests name its last part."""
    queued_text = "Queued"
    """Shown with a prompt that the person has submitted during a turn."""
    steers = True
    """Whether that prompt joins the turn."""
    plan_keys = ()
    """They switch a fresh CLI to its plan or read-only mode. Empty if it has none."""
    wakes_after_background = False
    """Whether it starts a turn by itself when a `background` command ends."""

    def __init__(self, name, canvas, model):
        self.name = name
        self.canvas = canvas
        self.model = model
        self.folders = [canvas.folder, canvas.project("backend")]
        """The projects that it is to trust."""

    @abstractmethod
    def configure(self):
        """Write its settings under `canvas.home`, and add its variables to `canvas.env`.

        It then starts with no dialog, uses `model.url` with a dummy key, and retries no request.
        It runs `echo`, `sleep` and `cat` unasked, and so `edit`, `background` and `subagent`.
        """

    @abstractmethod
    def add_personal_setup(self, server, hook, instructions):
        """Add to its settings what a person might have there, and return the files that hold it.

        server: the argv of a stdio MCP server, to be named `own`; its tool `ping` runs unasked.
            Once more as `canvas_lms`, whose `ping` asks for permission.
        hook: a shell command, to be run at some point of every turn.
        instructions: text for the model, in every project.
        Also a rule that denies, with no dialog, the shell command `touch forbidden`.
        """

    def needs_permission(self, file):
        """A step that opens a permission dialog, and once allowed makes this file."""
        return call("shell", command=f"touch {file}")

    @abstractmethod
    def edit(self, path):
        """A step that writes a new file at this absolute path, with the CLI's own tool for it."""

    def background(self, command):
        """A step that leaves the command running after the turn, or None if it cannot."""
        return

    def subagent(self, prompt):
        """Steps that give an internal subagent this prompt, and wait for it. Empty if none."""
        return ()

    @abstractmethod
    def conversation_files(self):
        """The files and folders without which it cannot resume a conversation."""

    def write(self, path, content):
        """Write text, or else JSON, to a path below the scratch home."""
        file = self.canvas.home / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content if isinstance(content, str) else json.dumps(content, indent=2))
        return file


def configured(name, canvas, model):
    cli = importlib.import_module(f"{__name__}.{name}").Adapter(name, canvas, model)
    cli.configure()
    return cli
