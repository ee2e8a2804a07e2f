"""Alembic migrations. Revisions count up from 1, and are the database's format."""
