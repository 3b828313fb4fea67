"""Reading what a report is made from.

This is plain SQL, so that `flagplot report` can read a SQLite file without SQLAlchemy, which
would take as long to load as the rest of that command takes to run.
"""

import json
import re
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from storage.kinds import EntryKind
from storage.revision import latest_revision

if TYPE_CHECKING:
    from sqlmodel import Session

Found = TypeVar("Found")


@dataclass(frozen=True)
class StoredGame:
    id: int
    door: str
    turn: int


class Reports:
    def __init__(self, run: Callable[[str, dict[str, object]], Sequence[Any]]) -> None:
        self._run = run

    @classmethod
    def in_session(cls, session: "Session") -> Self:
        from sqlalchemy import text

        session.flush()
        return cls(lambda query, values: session.connection().execute(text(query), values).all())

    def game(self, key: str) -> StoredGame | None:
        rows = self._rows("SELECT id, door, turn FROM game WHERE key = :key", key=key)
        return StoredGame(*rows[0]) if rows else None

    def setup(self, game_id: int) -> bytes:
        return bytes(self._rows("SELECT setup FROM game WHERE id = :id", id=game_id)[0][0])

    def sides(self, game_id: int) -> list[str]:
        return [
            key for (key,) in self._rows("SELECT key FROM side WHERE game_id = :id", id=game_id)
        ]

    def result(self, game_id: int, turn: int) -> tuple[bytes, int]:
        """With its format."""
        query = "SELECT result, format FROM turn WHERE game_id = :id AND number = :n AND NOT undone"
        [(result, stored_format)] = self._rows(query, id=game_id, n=turn)
        return result, stored_format

    def signals(self, game_id: int, turn: int, viewpoint: str) -> list[bytes]:
        """Those of this turn and the next that a viewpoint may read."""
        query = (
            "SELECT text, CAST(audience AS TEXT) FROM entry WHERE game_id = :id AND kind = :kind"
            " AND turn IN (:n, :n + 1) ORDER BY id"
        )
        rows = self._rows(query, id=game_id, kind=EntryKind.SIGNAL.value, n=turn)
        return [text for text, to in rows if viewpoint in (json.loads(to or "null") or ())]

    def name(self, player_id: int) -> str:
        return str(self._rows("SELECT name FROM player WHERE id = :id", id=player_id)[0][0])

    def blob(self, digest: str) -> bytes:
        return bytes(self._rows("SELECT data FROM blob WHERE digest = :id", id=digest)[0][0])

    def _rows(self, query: str, **values: object) -> Sequence[Any]:
        return self._run(query, values)


def read_file(url: str, read: Callable[[Reports], Found]) -> Found | None:
    """None unless this is a sound SQLite file with no migration due. `Database` opens any."""
    simple = re.fullmatch(r"sqlite:///([^?%]+)", url)
    if not (simple and (path := Path(simple[1]).expanduser()).is_file()):
        return None
    with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as connection:
        connection.execute("BEGIN")  # so that every query sees the same moment
        revisions = connection.execute("SELECT version_num FROM alembic_version").fetchall()
        if revisions == [(latest_revision(),)]:
            return read(Reports(lambda query, values: connection.execute(query, values).fetchall()))
    return None
