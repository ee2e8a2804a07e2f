"""The `canvas` command."""
