"""The one error that is meant for people and agents to read."""


class CanvasError(Exception):
    """Something was refused or cannot be done. The text names the cause and, if any, the fix."""
