"""The PTY, the emulator, and key and mouse encoding."""
