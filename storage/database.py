"""Opening the database, and its transactions."""

import os
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlmodel import Session

from storage.packing import StorageError

BUSY_SECONDS = 30
# Alembic keeps its running migration in module globals.
_migrating = threading.Lock()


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
                "A SQLite file looks like sqlite:///games/flagplot.db."
            ) from None
        except ImportError as error:
            raise StorageError(f"This database needs a driver: install {error.name}.") from None
        except OSError as error:
            raise StorageError(f"Cannot open {error.filename}: {error.strerror}.") from None
        # SQLite's own wait for the write lock polls, which is slow and unfair among threads.
        self._one_writer: AbstractContextManager[Any] = (
            threading.Lock() if is_sqlite else nullcontext()
        )
        self._writer = self.engine.execution_options(writing=True)
        try:
            self._migrate()
        except DBAPIError as error:
            self.close()
            raise StorageError(f"Cannot open the database {address}: {error.orig}.") from None
        except CommandError:
            self.close()
            raise StorageError(
                "The database was written by a newer Flagplot. Upgrade to open it."
            ) from None

    @contextmanager
    def read(self) -> Iterator[Session]:
        """A session that is never committed."""
        with Session(self.engine, expire_on_commit=False, autoflush=False) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One transaction, committed unless an exception leaves it. They do not nest."""
        with (
            self._one_writer,
            Session(self._writer, expire_on_commit=False) as session,
            session.begin(),
        ):
            yield session

    def close(self) -> None:
        self.engine.dispose()

    def _migrate(self) -> None:
        with _migrating, self._writer.begin() as connection:
            command.upgrade(migration_config(connection), "head")


def migration_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "storage:migrations")
    return config


def _server(address: URL) -> Engine:
    return create_engine(address, hide_parameters=True, pool_pre_ping=True)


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
        connect_args={"timeout": BUSY_SECONDS},
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: Any) -> None:
        connection.isolation_level = None  # `begin` below opens the transactions
        # FULL makes a receipt true after a power cut; secure_delete makes erasure real.
        for pragma in (
            "journal_mode=WAL",
            "foreign_keys=ON",
            "synchronous=FULL",
            "secure_delete=ON",
        ):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # Taking the write lock first does for SQLite what SELECT FOR UPDATE does elsewhere.
        writing = connection.get_execution_options().get("writing")
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")

    return engine
