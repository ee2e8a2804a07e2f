"""Settings, folders and OS-specific calls."""
