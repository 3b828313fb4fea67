"""How several processes share one PostgreSQL database without doing each other's work.

A lease only saves effort. That a turn is stored once rests on its game's row lock, and that a post
appears once on its nonce, so a process that stalls and loses its lease does no harm.
"""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime, timedelta

from sqlalchemy import func, tuple_
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import Field, SQLModel, col, delete, or_, select, update
from sqlmodel.sql.expression import SelectOfScalar

from storage.database import Database


class Lease(SQLModel, table=True):
    kind: str = Field(primary_key=True)
    """game, post, or process for the holder's own sign of life."""
    item: int = Field(primary_key=True)
    holder: int
    until: datetime
    """By the database's clock."""


class Hearing(SQLModel, table=True):
    """What `flagplot serve` vouches for, so that a worker runs no turn with orders unread."""

    door: str = Field(primary_key=True)
    since: datetime
    """When the door last opened."""
    up_to: datetime
    """Every message sent through it before this moment has been passed on."""


class Leases:
    """SQLite serves one process, which needs none. There, nothing is written."""

    def __init__(self, database: Database, seconds: float) -> None:
        self.shared = database.engine.name == "postgresql"
        self.processes = 1
        """How many were alive at the last renewal."""
        self._database = database
        self._term = timedelta(seconds=seconds)
        self._holder = secrets.randbits(31)
        self._held: set[tuple[str, int]] = set()

    @contextmanager
    def of(self, kind: str, item: int) -> Iterator[bool]:
        """Whether this process has it, for as long as the block runs."""
        taken = self.take(kind, item)
        try:
            yield taken
        finally:
            if taken:
                self.give_up(kind, item)

    def take(self, kind: str, item: int) -> bool:
        if not self.shared:
            return True
        terms = {"holder": self._holder, "until": func.now() + self._term}
        free = or_(col(Lease.until) < func.now(), Lease.holder == self._holder)
        claim = insert(Lease).values(kind=kind, item=item, **terms)
        claim = claim.on_conflict_do_update(index_elements=["kind", "item"], set_=terms, where=free)
        with self._database.write() as session:
            if session.connection().scalar(claim.returning(col(Lease.item))) is None:
                return False
        self._held.add((kind, item))
        return True

    def give_up(self, kind: str, item: int) -> None:
        if self.shared:
            self._held.discard((kind, item))  # first, so that it lapses if the database is away
            its = col(Lease.kind) == kind, col(Lease.item) == item
            with self._database.write() as session:
                session.exec(delete(Lease).where(*its, col(Lease.holder) == self._holder))

    def renew(self) -> None:
        self.take("process", self._holder)
        held = tuple_(col(Lease.kind), col(Lease.item)).in_(list(self._held))
        with self._database.write() as session:
            mine = update(Lease).where(col(Lease.holder) == self._holder, held)
            session.exec(mine.values(until=func.now() + self._term))
        with self._database.write() as session:
            session.exec(delete(Lease).where(col(Lease.until) < func.now() - self._term))
            self.processes = len(session.exec(self.of_others("process")).all()) + 1

    def give_up_all(self) -> None:
        self._held.clear()
        with self._database.write() as session:
            session.exec(delete(Lease).where(col(Lease.holder) == self._holder))

    def of_others(self, kind: str) -> SelectOfScalar[int]:
        others = Lease.holder != self._holder, col(Lease.until) >= func.now()
        return select(Lease.item).where(Lease.kind == kind, *others)

    def vouch(self, open_since: Mapping[str, datetime], up_to: datetime) -> None:
        """These doors are open, and any other is shut."""
        if self.shared:
            with self._database.write() as session:
                session.exec(delete(Hearing))
                session.add_all(
                    Hearing(door=d, since=s, up_to=up_to) for d, s in open_since.items()
                )

    def hearings(self) -> dict[str, Hearing]:
        with self._database.read() as session:
            return {one.door: one for one in session.exec(select(Hearing))}
