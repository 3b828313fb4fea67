"""Nothing that a command writes destroys the database, and damage to it is named and mended."""

import gzip
import os
import sqlite3
from contextlib import closing

import pytest

from bot.cli.common import open_referee
from bot.referee.turns.deadlines import Deadlines
from bot.referee.umpire import Umpire
from tests.cli.test_commands import flagplot  # noqa: F401
from tests.referee.club import Club
from tests.referee.conftest import sketch


@pytest.fixture
def run(flagplot):  # noqa: F811
    flagplot("new toy/three-flags --name g --seed 1 --computer red --computer green")
    flagplot("orders g blue -", typed=b"Ajax: goto 0430")
    for _ in range(2):
        flagplot("advance g")
    return flagplot


def flip(column, turn):
    with closing(sqlite3.connect("games.db")) as database, database:
        (data,) = database.execute(f"SELECT {column} FROM turn WHERE number={turn}").fetchone()
        data = bytearray(data)
        data[len(data) // 2] ^= 0x10
        database.execute(f"UPDATE turn SET {column}=? WHERE number={turn}", [bytes(data)])


def test_no_output_overwrites_the_database_or_a_backup(run):
    before = run("report g blue")
    run("backup old.db")
    os.link("games.db", "hard")
    os.symlink("games.db", "soft")
    for name in ("games.db", "games.db-wal", "hard", "soft", "old.db"):
        for line in ("export g --as-host --out", "report g blue --plot", "backup"):
            assert "database. Choose another name" in run(f"{line} {name}", 1)
    assert "database" in run("plot g blue --out games.db", 1)
    assert run("report g blue") == before


@pytest.mark.parametrize("turns", [[2], [0, 1, 2]])
def test_a_damaged_turn_is_rebuilt_from_its_inputs(run, turns):
    before = run("report g blue --json")
    for turn in turns:
        flip("result", turn)
    assert "the result of turn 2 in g" in run("backup b.db", 1)
    assert run("report g blue --json") == before
    assert "Turn 3 has run" in run("advance g")
    run("export g --as-host --out g.json")
    assert "Verified" in (verdict := run("verify g.json"))
    assert "unfinished: the archive stops after turn 3" in verdict


@pytest.mark.slow
def test_doctor_rebuilds_an_earlier_turn(run):
    flip("result", 1)
    assert "Records: ok. I found the result of turn 1 in g damaged, and rebuilt" in run("doctor", 1)
    run("backup b.db")


@pytest.mark.slow
def test_a_turn_that_cannot_be_rebuilt_is_named_and_can_be_rolled_back(run):
    before = run("report g blue --json")
    flip("result", 2)
    flip("inputs", 2)
    for line in ("report g blue", "advance g", "doctor", "export g --as-host --out g.json"):
        assert "turn 2 of g is damaged" in run(line, 1)
    run("rollback g")
    run("advance g")
    assert run("report g blue --json") == before
    assert "Records: ok" in run("doctor", 1)
    run("export g --as-host --out g.json")


@pytest.mark.slow
def test_a_hosted_game_with_a_lost_turn_pauses_says_why_and_plays_on(flagplot, monkeypatch):  # noqa: F811
    monkeypatch.setattr("bot.referee.worker.drawing.draw_plot", sketch)
    with closing(Club("sqlite:///games.db")) as club:
        ann, bob = club.game()
        club.turn(ann, bob)
        flip("result", 1)
        flip("inputs", 1)
        assert "turn 1 of" in ann.write("Ajax: goto 0430").text
        club.wait(hours=25)
        assert "its record is damaged" in ann.heard
        ann.do(Umpire.roll_back)
        bob.agree()
        ann.do(Deadlines.resume)
        club.turn(ann, bob)
        assert (club.row().turn, club.view("blue").turn) == (2, 1)


def test_a_commit_reaches_the_disk_on_macos(run):
    with open_referee() as referee, referee.backend.database.read() as session:
        assert session.connection().exec_driver_sql("PRAGMA fullfsync").scalar() == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("item", "times", "cause"),
    [(b"[],", 3_000_000, "over 5,000,000 values"), (b" " * 101, 10**6, "is over 100 MB")],
    ids=["values", "bytes"],
)
def test_a_huge_archive_is_refused_unread(flagplot, tmp_path, item, times, cause):  # noqa: F811
    (tmp_path / "a.gz").write_bytes(gzip.compress(b'{"format":1,"turns":[' + item * times, 1))
    assert cause in flagplot("verify a.gz", 1)
