"""The database: tables, migrations and search."""
