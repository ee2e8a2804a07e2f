"""Opens the database, bringing it to this version's format first."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import Engine, StaticPool, create_engine
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, SQLModel

from canvas.base.errors import CanvasError
from canvas.store import search

FORMAT = 1
"""The newest migration's revision."""

MIGRATIONS = "canvas.store:migrations"

_LOCK_PATIENCE = 3.0


class StoreError(CanvasError):
    """The database could not do it, so nothing of it was stored."""


def store_error(error: DBAPIError | sqlite3.Error, path: object) -> StoreError:
    cause = error.orig if isinstance(error, DBAPIError) else error
    advice = {
        sqlite3.SQLITE_FULL: "free some space",
        sqlite3.SQLITE_BUSY: "close the program that holds it",
        sqlite3.SQLITE_CORRUPT: "move it away, or restore a copy",
        sqlite3.SQLITE_NOTADB: "move it away, or restore a copy",
    }.get(getattr(cause, "sqlite_errorcode", 0) & 0xFF, "check the disk and the file")
    return StoreError(f"cannot use the database {path}: {cause}. Nothing was changed; {advice}")


def open_database(path: Path | str) -> Engine:
    """An engine with one connection, for one thread at a time."""
    try:
        connection = sqlite3.connect(path, timeout=_LOCK_PATIENCE, check_same_thread=False)
        engine = create_engine(
            f"sqlite:///{path}", creator=lambda: connection, poolclass=StaticPool
        )
        found = _format_of(connection)
        if found is not None and found > FORMAT:
            connection.close()
            raise CanvasError(
                f"the database {path} comes from a newer version of Canvas (format {found}; this "
                f"one reads up to {FORMAT}) and was left untouched. Upgrade Canvas"
            )
        connection.execute("PRAGMA journal_mode=WAL")
        connection.execute("PRAGMA synchronous=FULL")  # What is acknowledged survives a power cut.
        if found is None:
            _create(engine)
        elif found < FORMAT:
            _back_up(connection, f"{path}.format-{found}")
            migrate(engine, str(FORMAT))
    except (DBAPIError, sqlite3.Error) as error:
        raise store_error(error, path) from error
    return engine


def checkpoint(session: Session) -> None:
    """Move the write-ahead log into the database, so that the one file holds everything."""
    session.connection().exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")


def migrate(engine: Engine, revision: str) -> None:
    """Run the migrations up to `revision`, all or none."""
    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", MIGRATIONS)
    with engine.begin() as connection:
        connection.exec_driver_sql("BEGIN IMMEDIATE")  # sqlite3 opens none for DDL by itself
        config.attributes["connection"] = connection
        command.upgrade(config, revision)


def _format_of(connection: sqlite3.Connection) -> int | None:
    if not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
        return None
    return int(connection.execute("SELECT version_num FROM alembic_version").fetchone()[0])


def _create(engine: Engine) -> None:
    """Gives what the migrations would, without the time it takes to import Alembic."""
    with engine.begin() as connection:
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        SQLModel.metadata.create_all(connection, checkfirst=False)
        for statement in (
            *search.SCHEMA,
            "CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY)",
            f"INSERT INTO alembic_version VALUES ('{FORMAT}')",
        ):
            connection.exec_driver_sql(statement)


def _back_up(connection: sqlite3.Connection, path: str) -> None:
    with closing(sqlite3.connect(f"{path}.part")) as copy:
        connection.backup(copy)
    os.replace(f"{path}.part", path)
