"""The background process that owns every terminal and the database."""
