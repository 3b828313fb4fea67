"""A full disk, a database that has gone, and a turn that will not end."""

import multiprocessing
import resource
import sqlite3
import time
from contextlib import closing, contextmanager

import pytest

from bot.referee import Caller, NewGame, Person, Place, Unavailable
from bot.referee.store.history import inputs_of
from bot.referee.turns.deadlines import Deadlines
from bot.referee.worker import pool as workers
from storage.tables import Turn
from tests.e2e.host import Host
from tests.faults.twins import referee_at
from tests.postgres import new_database, server
from tests.referee.club import SEED, Club
from tests.referee.conftest import sketch
from tests.standin import StandIn, until


@contextmanager
def full_disk(pid):
    """The system refuses every write that the process makes to a file."""
    if not hasattr(resource, "prlimit"):
        pytest.skip("Only Linux can limit another process")
    before = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, before[1]))
    yield
    resource.prlimit(pid, resource.RLIMIT_FSIZE, before)


@contextmanager
def server_down(_pid=None):
    server().stop()
    try:
        yield
    finally:
        server().start()


@pytest.mark.parametrize(("kind", "outage"), [("sqlite", full_disk), ("postgresql", server_down)])
@pytest.mark.slow
async def test_the_bot_says_what_it_could_not_take_and_carries_on(tmp_path, kind, outage):
    url = new_database(tmp_path, kind)
    settings = {"DATABASE_URL": url, "WORKERS": "0", "POLL_SECONDS": "0.3"}
    async with StandIn() as standin:
        ann = standin.person("Ann")
        place = Place("discord", str(standin.channel("wargames").id), str(standin.server.id))
        with closing(referee_at(url)) as referee:
            terms = NewGame("harpoon/gulf-border", side="blue", solo=True)
            referee.lobby.open(Caller(Person("discord", str(ann.id), "Ann"), place), terms, SEED)
        host = Host(standin, tmp_path, **{f"FLAGPLOT_{k}": v for k, v in settings.items()})
        async with host:
            await until(lambda: ann.reports)
            await ann.dm("all: speed 13")
            receipt = await ann.receives("13 kt")
            with outage(host.process.pid):
                standin.fail(503, on=f"POST /channels/{ann.dms.id}/messages", done=True)
                await ann.dm("all: speed 7")
                await ann.receives("that was not taken")
                assert "that was not taken" in (await ann.press(receipt, "Ready")).text
            await ann.dm("all: course 123")
            await ann.receives("123")
            # A new session reads the history again, where the refused DM still stands.
            await standin.gateway.drop(resumable=False)
            await ann.dm("ready")
            await until(lambda: len(ann.reports) == 2, lambda: host.log, 90)
    with closing(referee_at(url)) as referee, referee.backend.read_game(1) as table:
        taken = {order.text for order in inputs_of(table.history.turn(1)).orders["blue"]}
    assert taken == {"make 13 kt", "steer 123°"}
    assert sum(bool(message.message_reference) for message in ann.inbox) == 1
    assert kind == "sqlite" or "the database failed: " in host.log


@pytest.fixture
def sketches(monkeypatch):
    monkeypatch.setattr("bot.referee.worker.drawing.draw_plot", sketch)


@pytest.mark.slow
def test_a_deadline_that_passes_with_the_database_down_costs_nobody_a_turn(sketches):
    with closing(Club(server().new_database())) as club:
        ann, bob = club.game()
        ann.write("Ajax: goto 0430")
        with server_down(), pytest.raises(Unavailable):
            club.wait(hours=26)
        club.wait(minutes=1)
        assert club.row().turn == 1 and "fresh window and no penalty" in bob.heard
        club.turn(ann, bob)
        assert "go to hex 0430" in ann.reports[-1].text


def test_a_turn_that_cannot_be_stored_runs_once_there_is_room(sketches, tmp_path, monkeypatch):
    def no_room(*_):
        raise Unavailable("", {}, sqlite3.OperationalError("database or disk is full"))

    with closing(Club(new_database(tmp_path))) as club:
        ann, bob = club.game()
        ann.write("Ajax: goto 0430")
        with monkeypatch.context() as patch:
            patch.setattr("bot.referee.turns.resolve.send_report", no_room)
            club.turn(ann, bob)
        assert (len(club.rows(Turn)), club.row().paused) == (1, None)
        club.wait(minutes=1)
        assert len(club.rows(Turn)) == 2 and "go to hex 0430" in ann.reports[-1].text


@pytest.mark.slow
def test_a_turn_that_overruns_pauses_its_game_alone(sketches, tmp_path, monkeypatch):
    def resolve(pool, job):
        if job.inputs.orders.get("blue"):
            pool.call(time.sleep, 3600)
        return workers.resolve(job)

    with closing(Club(new_database(tmp_path), workers=1, turn_limit_seconds=2)) as club:
        club.referee.backend.plotters = workers.Workers(0)
        ann, bob = club.game(name="endless")
        club.game(("Cat", "Dan"), name="brisk")
        ann.write("Ajax: goto 0430")
        monkeypatch.setattr(workers.Workers, "resolve", resolve)
        others = set(multiprocessing.active_children())
        club.wait(hours=24)
        assert [game.turn for game in club.referee.local.games()] == [1, 2]
        assert set(multiprocessing.active_children()) <= others
        for player in (ann, bob):
            assert "turn 1 took longer than the host's limit of 2 seconds" in player.heard
        assert club.referee.backend.workers.call(abs, -1) == 1, "a new process takes its place"
        monkeypatch.setattr(workers.Workers, "resolve", lambda _, job: workers.resolve(job))
        ann.do(Deadlines.resume)
        club.wait(hours=24)
        assert "go to hex 0430" in ann.reports[-1].text
