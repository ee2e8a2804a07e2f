"""The processes that the next hub has to end, should this one be killed."""

from collections.abc import Collection

from sqlalchemy import delete, insert
from sqlmodel import Session, col, select

from canvas.store.tables import Process


def add(session: Session, marker: str, pid: int, started: float) -> None:
    session.exec(insert(Process).values(id=None, marker=marker, pid=pid, started=started))


def remove(session: Session, markers: Collection[str]) -> None:
    session.exec(delete(Process).where(col(Process.marker).in_(markers)))


def every(session: Session) -> list[Process]:
    return list(session.exec(select(Process)))
