"""Alembic runs this with the connection, already in a transaction, from `database.migrate`."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], render_as_batch=True)
context.run_migrations()
