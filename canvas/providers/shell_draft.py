"""Judges whether the person has left anything at a shell's prompt."""

from canvas.providers.line_program import ENDS_A_LINE, Spot
from canvas.terminal.input import Key, Paste

_ERASES = frozenset(
    {"backspace", "ctrl+h", "ctrl+u", "ctrl+w", "ctrl+k", "ctrl+l", "alt+backspace"}
)


class Draft:
    """A fresh prompt is empty if no key was pressed, or if the last one ran a command.

    After any other key, the screen has to look as it did when the prompt was drawn.
    """

    def __init__(self) -> None:
        self.filled = False
        """Whether the shell has said that there is text on the line, or on one before it."""
        self.awaits_key = False
        """Whether the line editor may be waiting for the rest of a key sequence, as after Esc."""
        self._key = ""
        self._is_text = self._used_up = self._unseen = False
        self._prompt: Spot | None = None

    def note_key(self, key: Key | Paste, at_prompt: bool) -> None:
        self._key = key.name if isinstance(key, Key) else "paste"
        self._is_text = isinstance(key, Paste) or bool(key.character)
        self._used_up = False
        harmless = self._key in ENDS_A_LINE or self._key in _ERASES
        self.awaits_key = self._key == "escape" or (at_prompt and not harmless)
        if self._key in ENDS_A_LINE or self._key == "ctrl+u":
            self._unseen = False
        elif not at_prompt:
            self._unseen |= self._is_text

    def note_command_end(self) -> None:
        self._used_up = self._key in ENDS_A_LINE

    def note_prompt(self, spot: Spot, edits: bool, filled: bool) -> None:
        # With no line editor, what was typed ahead is echoed early and waits behind the prompt.
        self._unseen &= not edits
        self._prompt, self.filled = spot, filled

    def is_empty(self, now: Spot, echoed: bool) -> bool:
        """`echoed`: whether anything was drawn after the last key."""
        if self.filled or self._unseen:
            return False
        if self._used_up:
            return True
        if self._is_text and not echoed:
            return False
        prompt = self._prompt
        return prompt is not None and now == Spot(prompt.column, prompt.before, True)
