"""The rules of teamwork. Takes operations and events, returns results and effects."""
