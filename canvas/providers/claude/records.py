"""Reads from Claude Code's own files what its hooks would tell, for when those are turned off."""

from pathlib import Path

from canvas.providers.claude.launch import read_object


def session_of(config: Path, pid: int) -> str:
    return str(read_object(config / f"sessions/{pid}.json").get("sessionId", ""))


def last_words(config: Path, session: str) -> str:
    """The conversation's last entry, if that is the model's."""
    for transcript in config.glob(f"projects/*/{session}.jsonl"):
        for line in reversed(transcript.read_text("utf-8", "replace").split("\n")):
            entry = read_object(line)
            if entry.get("type") == "user":
                return ""
            if entry.get("type") == "assistant":
                return "".join(block.get("text", "") for block in entry["message"]["content"])
    return ""
