"""The modes that a program has set in its terminal."""

from dataclasses import dataclass


@dataclass(slots=True)
class Modes:
    """What the encoders of keys, pastes and the mouse need to know, and how output is shown."""

    application_cursor: bool = False
    application_keypad: bool = False
    bracketed_paste: bool = False
    focus_events: bool = False
    alternate_screen: bool = False
    alternate_scroll: bool = True
    """Whether the wheel sends arrows on the alternate screen."""
    mouse: int = 0
    """0, 9, 1000, 1002 or 1003."""
    mouse_encoding: int = 0
    """0, 1005, 1006 or 1015."""
    kitty_flags: int = 0
    """The top of the active screen's stack."""
    modify_other_keys: int = 0
    autowrap: bool = True
    origin: bool = False
    insert: bool = False
    newline: bool = False
    synchronised: bool = False
    """Whether the program is in the middle of an update that should be shown whole."""
    colour_reports: bool = False
    """Whether the program wants to hear of a change between dark and light."""
