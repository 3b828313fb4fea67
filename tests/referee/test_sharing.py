"""Several hands at one outbox, and several processes at one database."""

import asyncio
import threading
from contextlib import closing
from datetime import timedelta

import pytest
from sqlalchemy import event
from sqlmodel import update

from bot.referee import Caller, Place, Referee, Service
from bot.referee.lobby.seats import Seats
from storage.leases import Lease
from storage.tables import Game, Turn
from tests.postgres import server
from tests.referee.club import DOOR, Club
from tests.referee.conftest import sketch
from tests.standin import until


@pytest.fixture
def shared(monkeypatch):
    """A club on PostgreSQL, and a worker beside it."""
    monkeypatch.setattr("bot.referee.worker.drawing.draw_plot", sketch)
    with (
        closing(Club(server().new_database())) as club,
        closing(Referee(club.settings, clock=lambda: club.now)) as referee,
    ):
        worker = Service(referee, [club], as_worker=True)
        worker.door_open(DOOR)
        yield club, worker


@pytest.mark.slow
def test_a_replay_that_is_slow_to_draw_holds_up_no_other_game(club, monkeypatch):
    ann, _ = club.game()
    cat, dan = club.game(("Cat", "Dan"), place=Place(DOOR, "another", "server"))
    begun, may_finish = threading.Event(), threading.Event()

    def animate(*_):
        begun.set()
        assert may_finish.wait(60)
        return b"a replay"

    monkeypatch.setattr("bot.referee.reports.debrief.animate", animate)

    async def meanwhile():
        await club.service.start()
        try:
            for player in (ann, club.member("Bob")):
                club.referee.seats.resign(Caller(player.person), sure=True)
            await until(begun.is_set)
            for player in (cat, dan):
                club.referee.orders.ready(Caller(player.person))
            await until(lambda: len(cat.reports) == len(dan.reports) == 2)
            assert not any(f.name == "replay.gif" for m in club.channel for f in m.files)
            may_finish.set()
            await until(lambda: any(f.name == "replay.gif" for m in club.channel for f in m.files))
        finally:
            may_finish.set()
            await club.service.stop()

    club.loop.run_until_complete(meanwhile())


@pytest.mark.slow
def test_a_worker_runs_no_turn_until_orders_sent_before_the_deadline_have_been_read(shared):
    club, worker = shared
    ann, _ = club.game()
    vouch, opened = club.referee.backend.leases.record_open_doors, {DOOR: club.now}
    club.now = club.row().deadline
    for doors, up_to in ((opened, club.now - timedelta(seconds=1)), ({}, club.now)):
        vouch(doors, up_to)
        club.loop.run_until_complete(worker.settle())
        assert club.row().turn == 1
    vouch(opened, club.now)
    club.loop.run_until_complete(worker.settle())
    assert club.row().turn == 2 and len(ann.reports) == 2


@pytest.mark.slow
def test_a_leased_game_is_left_alone_until_its_holder_stops_renewing(shared):
    club, worker = shared
    ann, bob = club.game()
    theirs = worker.referee.backend.leases

    def age_leases():
        with club.referee.backend.database.write() as session:
            session.exec(update(Lease).values(until=Lease.until - timedelta(seconds=30)))

    assert theirs.take("game", club.row().id)
    age_leases()
    theirs.renew()
    club.turn(ann, bob)
    assert club.row().turn == 1
    club.referee.backend.leases.renew()
    assert club.referee.backend.leases.processes == 2
    age_leases()
    club.settle()
    assert club.row().turn == 2


@pytest.mark.slow
def test_two_processes_store_each_turn_and_send_each_post_once(shared):
    club, worker = shared
    for number in range(3):
        club.game((f"Ann{number}", f"Bob{number}"), place=Place(DOOR, f"room {number}", "server"))
    club.now = club.row().deadline

    async def both():
        club.referee.backend.leases.record_open_doors({DOOR: club.now}, club.now)
        await asyncio.gather(club.service.settle(), worker.settle())

    club.loop.run_until_complete(both())
    club.settle()
    nonces = [delivery.nonce for delivery in club.deliveries]
    assert len(set(nonces)) == len(nonces) and len(club.rows(Turn, Turn.number == 1)) == 3
    assert all(len(club.member(f"Bob{number}").reports) == 2 for number in range(3))


def test_an_idle_pass_searches_indexes_and_reads_no_finished_game(club):
    engine = club.referee.backend.database.engine
    if engine.name != "sqlite":
        pytest.skip("It reads SQLite's query plans.")
    ann, bob = club.game()
    for player in (ann, bob):
        player.do(Seats.resign, sure=True)
    assert club.rows(Game, Game.phase == "over", Game.wake_at.is_(None))
    asked = []

    def note(_connection, _cursor, statement, parameters, *_):
        asked.append((statement, parameters))

    event.listen(engine, "before_cursor_execute", note)
    club.settle()
    event.remove(engine, "before_cursor_execute", note)
    with engine.connect() as connection:
        plans = [connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {s}", p).all() for s, p in asked]
    steps = [step[-1] for plan in plans for step in plan]
    assert steps and not [step for step in steps if step.startswith(("SCAN game", "SCAN post"))]
