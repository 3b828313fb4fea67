"""Opening the database, and its transactions."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError
from sqlmodel import Session

from storage.packing import StorageError
from storage.revision import latest_revision

Unavailable = OperationalError
"""The database cannot be reached or written to, whatever was asked of it."""

BUSY_SECONDS = 30
# A server that has gone silent is given up in seconds, not in TCP's quarter of an hour.
_PATIENCE = {"connect_timeout": "10", "keepalives_idle": "30", "tcp_user_timeout": "30000"}


class Database:
    """An engine whose schema is up to date."""

    def __init__(self, url: str) -> None:
        try:
            address = make_url(url)
            is_sqlite = address.get_backend_name() == "sqlite"
            self.engine = _sqlite(address) if is_sqlite else _server(address)
        except (ArgumentError, ValueError):
            raise StorageError(
                "FLAGPLOT_DATABASE_URL is not a database address. "
                "A SQLite file looks like sqlite:///games/flagplot.db, "
                "and a server like postgresql://user:password@host/flagplot."
            ) from None
        except ImportError:
            raise StorageError(
                "PostgreSQL needs its driver. In Flagplot's folder, run: pip install '.[postgres]'"
            ) from None
        except OSError as error:
            raise StorageError(f"Cannot open {error.filename}: {error.strerror}.") from None
        # SQLite's own wait for the write lock polls, which is slow and unfair among threads.
        self._one_writer: AbstractContextManager[Any] = (
            threading.Lock() if is_sqlite else nullcontext()
        )
        self.on_failure: Callable[[], None] = lambda: None
        """Called when a transaction finds the database unavailable."""
        self._is_sqlite = is_sqlite
        # A reader sees one moment throughout, as it does in SQLite.
        snapshot = self.engine.execution_options(isolation_level="REPEATABLE READ")
        self._reader = self.engine if is_sqlite else snapshot
        try:
            self._migrate()
        except DBAPIError as error:
            self.close()
            # The query may hold a password too.
            name = address.set(query={})
            raise StorageError(f"Cannot open the database {name}: {cause_of(error)}.") from None
        except StorageError:
            self.close()
            raise

    @contextmanager
    def read(self) -> Iterator[Session]:
        """A session that is never committed."""
        with (
            self._noting_failure(),
            Session(self._reader, expire_on_commit=False, autoflush=False) as session,
        ):
            self._begin(session.connection(), "BEGIN")
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One transaction, committed unless an exception leaves it. They do not nest."""
        with (
            self._noting_failure(),
            self._one_writer,
            Session(self.engine, expire_on_commit=False) as session,
            session.begin(),
        ):
            self._begin(session.connection())
            yield session

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except Unavailable:
            self.on_failure()
            raise

    def _begin(self, connection: Connection, statement: str = "BEGIN IMMEDIATE") -> None:
        """Taking the write lock first does for SQLite what SELECT FOR UPDATE does elsewhere.

        A listener for `begin` could do this, but an engine with any is slower in every statement.
        """
        if self._is_sqlite:
            connection.exec_driver_sql(statement)

    @contextmanager
    def _connected(self) -> Iterator[Connection]:
        with self.engine.begin() as connection:
            self._begin(connection)
            yield connection

    def _migrate(self) -> None:
        with self._connected() as connection:
            if _revisions_of(connection) == [latest_revision()]:
                return
        from storage.upgrading import upgrade  # Alembic is slow to load

        upgrade(self._connected)


def cause_of(error: DBAPIError) -> str:
    """The driver's first line. Further ones may quote a row."""
    return str(error.orig).partition("\n")[0]


def _revisions_of(connection: Connection) -> list[str]:
    if not inspect(connection).has_table("alembic_version"):
        return []
    return list(connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalars())


def _server(address: URL) -> Engine:
    if address.get_backend_name() not in ("postgresql", "postgres"):
        raise ValueError(address.drivername)
    return create_engine(
        address.set(drivername="postgresql+psycopg", query=_PATIENCE | dict(address.query)),
        hide_parameters=True,
        pool_pre_ping=True,
        max_overflow=35,  # with the pool's five, as many as there can be threads
        client_encoding="utf8",
    )


def _sqlite(address: URL) -> Engine:
    if address.database in (None, "", ":memory:"):
        raise StorageError("FLAGPLOT_DATABASE_URL must name a file: games in memory would be lost.")
    path = Path(str(address.database)).expanduser()
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))  # it holds every side's secrets
    engine = create_engine(
        address.set(database=str(path)),
        hide_parameters=True,
        max_overflow=-1,
        pool_use_lifo=True,  # the last connection used still has its pages and statements
        connect_args={"timeout": BUSY_SECONDS},
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: Any) -> None:
        connection.isolation_level = None  # `Database._begin` opens the transactions
        # FULL makes a receipt true after a power cut; secure_delete makes erasure real.
        # Without fullfsync, macOS leaves a commit in the drive's own cache.
        for pragma in (
            "journal_mode=WAL",
            "foreign_keys=ON",
            "synchronous=FULL",
            "fullfsync=ON",
            "checkpoint_fullfsync=ON",
            "secure_delete=ON",
        ):
            connection.execute(f"PRAGMA {pragma}")

    return engine
