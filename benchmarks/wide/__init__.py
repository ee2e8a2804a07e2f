"""Each feature through each door, at its usual size and at ten times that."""
