import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta, timezone

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import insert, text
from sqlalchemy.exc import IntegrityError

from storage.database import Database
from storage.games import games_due, locked_game, next_wake, sides_in
from storage.packing import FORMAT, StorageError, pack, unpack
from storage.tables import Game, Player, Row, Side, Turn
from tests.postgres import KINDS, new_database, server

NOW = datetime(2027, 3, 1, 19, tzinfo=UTC)


@pytest.fixture(params=KINDS)
def database(request, tmp_path):
    with closing(Database(new_database(tmp_path, request.param))) as opened:
        yield opened


def add_game(database, **columns):
    words = dict.fromkeys(("name", "key", "scenario", "title", "commitment", "door"), "x") | {
        "pace": "fixed"
    }
    with database.write() as session:
        session.add(Player(id=1, door="x", address="1", name="Ann"))
        session.flush()
        session.add(
            Game(setup=b"", organiser_id=1, created_at=NOW, schedule="none", **words, **columns)
        )


def add_turn(database, revision):
    stored = {"format": FORMAT, "rules_version": 1, "state_hash": "", "inputs": b"", "result": b""}
    with database.write() as session:
        session.add(Turn(game_id=1, revision=revision, number=5, resolved_at=NOW, **stored))


def test_the_migrations_build_exactly_the_tables(database):
    with database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Row.metadata) == []


def test_the_file_is_private_and_logged_ahead(tmp_path):
    path = tmp_path / "new folder/games.db"
    with closing(Database(f"sqlite:///{path}")) as database, database.read() as session:
        assert session.exec(text("PRAGMA journal_mode")).scalar() == "wal"
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_reader_sees_one_moment(database):
    with database.read() as session:
        assert games_due(session, NOW) == []
        add_game(database, wake_at=NOW)
        assert games_due(session, NOW) == []


@pytest.mark.slow
def test_processes_may_start_together_on_an_empty_server():
    opening = (
        "import sys, storage.database as d; print(flush=True); input(); d.Database(sys.argv[1])"
    )
    command = [sys.executable, "-c", opening, server().new_database()]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, **pipes) as one, subprocess.Popen(command, **pipes) as other:
        for process in (one, other):
            process.stdout.readline()
        for process in (one, other):
            process.stdin.write(b"\n")
            process.stdin.close()
    assert (one.returncode, other.returncode) == (0, 0)


def test_a_servers_refusal_is_explained_without_the_password():
    url = server().new_database().replace("postgresql:", "postgres:")
    for wrong in (url.replace("@", "hunter2@"), f"{url}?password=hunter2"):
        with pytest.raises(StorageError, match="password authentication failed") as error:
            Database(wrong)
        assert "hunter2" not in str(error.value)


def test_keys_are_checked_and_an_error_quotes_no_values(database):
    with pytest.raises(IntegrityError) as error, database.write() as session:
        session.add(Side(game_id=7, key="blue", name="a secret"))
    assert "a secret" not in str(error.value)


def test_rows_that_are_read_once_follow_additions_and_are_read_again_under_a_lock(database):
    add_game(database)
    with database.write() as session:
        assert not sides_in(session, 1)
        session.add(Side(game_id=1, key="blue", name="Blue"))
        assert [side.key for side in sides_in(session, 1)] == ["blue"]
        # As another process could, before the lock is taken.
        session.exec(insert(Side).values(game_id=1, key="red", name="Red"))
        assert len(sides_in(session, 1)) == 1
        locked_game(session, 1)
        assert [side.key for side in sides_in(session, 1)] == ["blue", "red"]


def test_a_turn_can_be_stored_only_once_in_a_revision(database):
    add_game(database)
    add_turn(database, 0)
    add_turn(database, 1)
    with pytest.raises(IntegrityError):
        add_turn(database, 1)


def test_a_time_in_any_zone_is_the_same_moment_when_read(database):
    add_game(database, wake_at=NOW.astimezone(timezone(timedelta(hours=9))))
    with database.read() as session:
        assert games_due(session, NOW) == [1]
        assert next_wake(session, NOW - timedelta(seconds=1)) == NOW


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("games.db", "not a database address"),
        ("mysql:///games", "not a database address"),
        ("sqlite://", "must name a file"),
        ("sqlite:///{folder}/notes.txt", "not a database"),
        ("sqlite:///{folder}/notes.txt/games.db", "Cannot open"),
        ("sqlite:///{folder}/newer.db", "newer Flagplot"),
    ],
)
def test_a_database_that_cannot_be_used_is_explained(tmp_path, url, cause):
    (tmp_path / "notes.txt").write_text("These are notes, and no database at all.")
    with closing(sqlite3.connect(tmp_path / "newer.db")) as newer:
        newer.executescript("CREATE TABLE alembic_version AS SELECT '9999' AS version_num;")
    with pytest.raises(StorageError, match=cause):
        Database(url.format(folder=tmp_path))


def test_a_newer_format_is_refused_and_not_misread():
    assert unpack(pack("L’Audacieux")) == "L’Audacieux"
    with pytest.raises(StorageError, match="newer Flagplot"):
        unpack(pack("{}"), FORMAT + 1)
