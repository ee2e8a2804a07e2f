import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine
from sqlmodel import SQLModel

from canvas.base.errors import CanvasError
from canvas.protocol import operations as op
from canvas.store import database
from tests.team.rig import Rig

FIRST_FORMAT = Path(__file__).with_name("format-1.db")


@pytest.fixture
def stored(tmp_path):
    return Path(shutil.copy(FIRST_FORMAT, tmp_path / "canvas.db"))


def sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def test_the_migrations_and_a_new_database_have_the_same_schema(tmp_path):
    engine = create_engine(f"sqlite:///{tmp_path}/migrated.db")
    database.migrate(engine, "head")
    database.open_database(tmp_path / "new.db").dispose()
    with engine.connect() as connection:
        options = {"include_name": lambda name, *_: not (name or "").startswith("work_search")}
        context = MigrationContext.configure(connection, opts=options)
        assert compare_metadata(context, SQLModel.metadata) == []
        assert context.get_current_revision() == str(database.FORMAT)
    listing = (
        "SELECT name, iif(type = 'table', sql LIKE '%AUTOINCREMENT%', sql) FROM sqlite_master "
        "WHERE name NOT LIKE 'sqlite_autoindex%' ORDER BY name"
    )
    assert sql(tmp_path / "migrated.db", listing) == sql(tmp_path / "new.db", listing)


def test_a_database_of_the_first_format_opens_whole(stored):
    rig = Rig(stored)
    rig.restart()
    assert [(a.name, a.parent) for a in rig.do(op.Cast()).data] == [
        ("lead", None),
        ("bruno", "lead"),
        ("circe", "lead"),
    ]
    assert rig.do(op.Cast("auth/login.py")).data[0].name == "circe"
    assert rig.ledger.agent(rig.ids["lead"]).memory == "conversation-of-lead"
    assert rig.ledger.projects[1].layout == {"name": "main"}
    assert "the deploy is done" in rig.context("lead")
    assert "and the logout" in rig.take("bruno")
    assert [question.text for question in rig.questions()] == ["cents or euros?"]
    assert rig.do(op.Conversations()).data[0].left == 3
    wakes = rig.take("lead")
    rig.end("lead")
    wakes += rig.take("lead")
    assert "the redirect is fixed" in wakes and "hub restarted" in wakes


@pytest.fixture
def next_format(tmp_path, monkeypatch):
    """Makes this version one format newer, with the given migration."""

    def install(body):
        scripts = tmp_path / "migrations"
        shutil.copytree(Path(database.__file__).with_name("migrations"), scripts)
        (scripts / "versions" / "next.py").write_text(
            f"from alembic import op\nrevision = '{database.FORMAT + 1}'\n"
            f"down_revision = '{database.FORMAT}'\ndef upgrade():\n    {body}\n"
        )
        monkeypatch.setattr(database, "MIGRATIONS", str(scripts))
        monkeypatch.setattr(database, "FORMAT", database.FORMAT + 1)

    return install


def test_an_upgrade_takes_a_backup_first(stored, next_format):
    next_format("op.execute('ALTER TABLE agent ADD COLUMN mood')")
    database.open_database(stored).dispose()
    assert sql(stored, "SELECT name, mood FROM agent WHERE id = 1") == [("lead", None)]
    backup = stored.with_name("canvas.db.format-1")
    assert sql(backup, "SELECT * FROM alembic_version") == [("1",)]
    assert sql(backup, "SELECT * FROM message") == sql(FIRST_FORMAT, "SELECT * FROM message")


def test_a_failed_upgrade_changes_nothing(stored, next_format):
    next_format("op.execute('DROP TABLE entry'); op.execute('not sql')")
    with pytest.raises(CanvasError, match="Nothing was changed"):
        database.open_database(stored)
    assert sql(stored, "SELECT * FROM alembic_version") == [("1",)]
    assert sql(stored, "SELECT * FROM entry") == sql(FIRST_FORMAT, "SELECT * FROM entry")


def test_a_newer_database_is_refused_untouched(stored):
    sql(stored, "UPDATE alembic_version SET version_num = '999'")
    before = stored.read_bytes()
    with pytest.raises(CanvasError, match="newer version"):
        database.open_database(stored)
    assert stored.read_bytes() == before


def test_a_full_disk_refuses_the_message_and_loses_nothing(stored):
    rig = Rig(stored)
    rig.restart()
    connection = rig.engine.raw_connection().driver_connection
    before = rig.transcript("lead")
    connection.execute("PRAGMA max_page_count = 1")
    with pytest.raises(CanvasError, match=r"full.*free some space"):
        rig.send("bruno", "info", "x" * 200_000, at="lead")
    connection.execute("PRAGMA max_page_count = 1000000")
    assert rig.transcript("lead") == before
    assert [m.text for m in rig.do(op.Queue("bruno")).data] == ["and the logout"]
    assert rig.send("bruno", "info", "x" * 200_000).data.reached == ["bruno"]
