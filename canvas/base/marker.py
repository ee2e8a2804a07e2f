"""The environment variable that tells which agent a process belongs to."""

MARKER = "CANVAS_AGENT"
