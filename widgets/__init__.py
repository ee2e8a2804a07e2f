"""Canvas's Textual widgets. They take plain data and post messages."""
