"""Grok Build, driven through a relay to a private leader, or else through hooks and typing."""

from canvas.providers.grok.program import Grok

__all__ = ["Grok"]
