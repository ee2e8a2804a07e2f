"""opencode, driven through two plugins: one in its server and one in its terminal interface."""

from canvas.providers.opencode.program import OpenCode

__all__ = ["OpenCode"]
