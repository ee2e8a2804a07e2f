"""OpenAI's Codex CLI."""

from canvas.providers.codex.program import Codex

__all__ = ["Codex"]
