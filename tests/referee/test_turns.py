"""A turn happens once, nothing accepted is lost, and the dice can be checked."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy.exc import OperationalError

from bot.referee import Caller, NewGame, Refusal
from bot.referee.turns.deadlines import Deadlines
from bot.referee.turns.resolve import attend
from bot.referee.umpire import Umpire
from bot.referee.worker import pool as workers_module
from game.core import registry
from game.core.archive import read_archive, verify
from game.core.view import Outcome
from storage.tables import Turn
from tests.referee.club import DOOR, SEED, START


def while_resolving(monkeypatch, act, times=1):
    """Do something after a turn's inputs were read and before its result is stored."""
    resolve, left = workers_module.resolve, [act] * times

    def interrupted(job):
        if left:
            left.pop()()
        return resolve(job)

    monkeypatch.setattr(workers_module, "resolve", interrupted)


@pytest.mark.parametrize("last_turn", [False, True])
def test_last_ready_deadline_and_force_together_run_one_turn(club, monkeypatch, last_turn):
    uma = club.member("Uma")
    ann, bob = club.game(organiser=uma, umpire=True)
    if last_turn:
        ended = Outcome(summary="Ended.", grades={})
        monkeypatch.setattr("tests.toy.engine.ToyEngine.outcome", lambda *_: ended)
    club.turn(ann)
    club.now += timedelta(hours=24)
    club.referee.orders.ready(Caller(bob.person))
    club.referee.umpire.force(Caller(uma.person))
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: attend(club.referee.backend, 1, START), range(3)))
    club.settle()
    assert [turn.number for turn in club.rows(Turn)] == [0, 1]
    assert ann.heard.count("Blue · Turn 1") == bob.heard.count("Red · Turn 1") == 1
    assert (club.row().wake_at is None) == last_turn


def test_orders_that_arrive_while_the_turn_resolves_are_in_it(club, monkeypatch):
    ann, _ = club.game()
    hexes = ["0430", "0120"]
    send = club.referee.orders.submit
    while_resolving(monkeypatch, lambda: send(Caller(ann.person), f"Ajax: goto {hexes.pop()}"), 2)
    club.wait(hours=24)
    assert [s.order.text for s in club.view("blue").desk.standing] == ["go to hex 0430"]
    assert len(club.rows(Turn)) == 2


@pytest.mark.slow
def test_an_extension_granted_while_the_old_deadline_fires_is_honoured(club, monkeypatch):
    _, bob = club.game()
    while_resolving(monkeypatch, lambda: club.referee.deadlines.extend(Caller(bob.person)))
    club.wait(hours=24)
    attend(club.referee.backend, 1, START)
    assert (club.row().turn, club.row().deadline) == (1, START + timedelta(hours=48))
    club.wait(hours=21)
    club.wait(hours=1)
    assert bob.heard.count("Reminder") == 1


def test_an_outage_gives_one_fresh_window_and_no_penalty(club):
    ann, bob = club.game(absence="computer")
    club.wait(hours=1)
    waiting = ann.dm("Ajax: goto 0430")
    club.restart(days=4)
    club.service.door_shut(DOOR)
    club.settle()
    assert club.row().deadline < club.now, "nothing moves until the waiting letters are read"
    assert [inbox.since for inbox in club.referee.direct_messages.inboxes(DOOR)] == [START, START]
    club.referee.direct_messages.receive(waiting)
    club.service.door_open(DOOR)
    club.settle()
    assert (club.row().turn, club.row().deadline) == (1, club.now + timedelta(hours=24))
    assert bob.heard.count("fresh window") == club.public.count("fresh window") == 1
    assert "nothing from you" not in bob.heard

    bob.write("Boyky: stop")
    club.restart(days=9)
    club.settle()
    assert club.row().turn == 2, "with every order in, the overdue turn runs, and only that one"
    assert club.view("blue").desk.standing


def test_a_turn_that_fails_pauses_its_game_alone_and_keeps_the_orders(club, monkeypatch, caplog):
    ann, _ = club.game(name="unlucky")
    club.game(("Cat", "Dan"), name="lucky")
    ann.write("Ajax: goto 0430")
    while_resolving(monkeypatch, lambda: int("Ajax"))
    club.wait(hours=24)
    assert [game.turn for game in club.referee.local.games()] == [1, 2]
    assert "failed on my side" in ann.heard and "'Ajax'" not in caplog.text + club.public
    ann.do(Deadlines.resume)
    club.wait(hours=24)
    assert "go to hex 0430" in ann.reports[-1].text


@pytest.mark.slow
def test_the_archive_replays_against_the_seal_and_shows_every_intervention(club):
    uma = club.member("Uma")
    ann, bob = club.game(organiser=uma, umpire=True, name="g")
    ann.write("Ajax: goto 1010, radar on")
    uma.do(Umpire.edit, "set red Boyky: position=0808")
    club.turn(ann, bob)
    uma.do(Umpire.roll_back)
    uma.do(Umpire.force)
    with pytest.raises(Refusal, match="--as-host"):
        club.referee.local.archive("g")
    assert SEED not in club.public + ann.heard
    uma.do(Umpire.declare, "red", "Time is up.")

    archive = read_archive(club.referee.local.archive("g").to_bytes(), "g.json")
    assert verify(archive).result == "verified"
    assert archive.commitment in club.public and archive.setup.seed in club.public
    noted = [one.text.split()[0] for one in archive.interventions]
    assert noted == ["Set", "Rolled", "Forced", "The"]
    assert archive.turns[1].inputs.orders["green"], "the computer's orders are recorded inputs"


def test_the_hosts_look_into_a_running_game_is_announced(club):
    ann, bob = club.game(name="g")
    with pytest.raises(Refusal, match="--as-host"):
        club.referee.local.look("g", "red")
    with pytest.raises(Refusal, match="hosted"):
        club.referee.local.caller("g", "red")
    assert club.referee.local.look("g", "red", as_host=True).view.side == "red"
    club.settle()
    for told in (ann.heard, bob.heard, club.public):
        assert told.count("the host looked at the view of Red") == 1


def test_a_started_service_runs_a_deadline_by_itself(open_club):
    club = open_club(poll_seconds=600)
    ann, _ = club.game(deadline="1s")
    began = datetime.now(UTC)
    club.referee.backend.clock = lambda: START + (datetime.now(UTC) - began)

    async def run():
        await club.service.start()
        async with asyncio.timeout(30):
            while len(ann.reports) < 2:
                await asyncio.sleep(0.05)
        await club.service.stop()

    club.loop.run_until_complete(run())
    club.loop.run_until_complete(club.loop.shutdown_default_executor())
    assert "Turn 1" in ann.reports[1].text


def test_a_database_fault_pauses_nothing_and_the_turn_runs_later(club, monkeypatch, caplog):
    club.game()

    def disk_full():
        raise OperationalError("", None, OSError("database or disk is full"))

    while_resolving(monkeypatch, disk_full)
    club.wait(hours=24)
    assert (club.row().turn, club.row().paused) == (1, None) and "disk is full" in caplog.text
    club.wait(seconds=30)
    assert club.row().turn == 2


@pytest.mark.slow
def test_a_whole_battle_is_stored_in_under_two_megabytes(club):
    [scenario] = [one for one in registry.scenarios() if one.demo]
    club.referee.local.open(scenario, NewGame(scenario.id, "g", "none"), SEED, scenario.playable)
    while club.row().phase == "running":
        club.referee.local.advance("g")
    turns = club.rows(Turn)
    assert len(turns) > 3 and sum(len(turn.inputs + turn.result) for turn in turns) < 1_500_000
    assert verify(club.referee.local.archive("g")).result == "verified"
