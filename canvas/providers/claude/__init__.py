"""Anthropic's Claude Code."""

from canvas.providers.claude.program import Claude

__all__ = ["Claude"]
