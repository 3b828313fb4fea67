"""Running the migrations that a database lacks."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection, func, select

from storage.packing import StorageError

_MIGRATION_LOCK = int.from_bytes(b"flagplot")
# Alembic keeps its running migration in module globals.
_migrating = threading.Lock()


def upgrade(transaction: Callable[[], AbstractContextManager[Connection]]) -> None:
    with _migrating, transaction() as connection:
        if connection.dialect.name == "postgresql":  # several processes may start at once
            connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        try:
            command.upgrade(migration_config(connection), "head")
        except CommandError:
            raise StorageError(
                "The database was written by a newer Flagplot. Upgrade to open it."
            ) from None


def migration_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "storage:migrations")
    return config
