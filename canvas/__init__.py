"""Canvas: a terminal workspace for people who run several coding agents at once."""
