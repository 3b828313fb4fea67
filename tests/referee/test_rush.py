"""Many games on one deadline share transactions, and each still fares as it would alone."""

import asyncio
from collections import Counter
from datetime import timedelta

import pytest

from bot.referee import Caller, Place
from bot.referee.outbox import queue, sender
from bot.referee.service import runner
from bot.referee.turns import resolve
from bot.referee.worker.pool import Workers
from storage.kinds import OutboxState
from storage.tables import Game, OutboxItem, Turn
from tests.referee.club import DOOR
from tests.referee.test_turns import while_resolving
from tests.standin import until

GAMES = 4


@pytest.fixture
def rush(open_club, monkeypatch):
    """A club whose games all have their orders in, and its pairs of players."""
    monkeypatch.setattr(Workers, "call", lambda _, work, *arguments: work(*arguments))
    monkeypatch.setattr(runner, "_batch_size", lambda *_: GAMES)
    monkeypatch.setattr(sender, "RUSH_FROM", 2)
    monkeypatch.setattr(sender, "BATCH_S", 0)
    monkeypatch.setattr(sender, "AT_ONCE_IN_BATCHES", 3 * GAMES)
    club = open_club(workers=1)
    if not club.referee.backend.takes_batches:
        pytest.skip("only SQLite has batches")
    pairs = [
        club.game((f"Ann{n}", f"Bob{n}"), place=Place(DOOR, f"table {n}", "server"), name=f"g{n}")
        for n in range(GAMES)
    ]
    for number, (ann, bob) in enumerate(pairs):
        ann.write(f"Ajax: goto 04{20 + number}")
        bob.write("all: radar on")
    return club, pairs


def has_own_report_once(pair, number):
    ann, bob = pair
    return (
        len(ann.reports) == len(bob.reports) == 2
        and f"go to hex 04{20 + number}" in ann.reports[-1].text
        and ann.reports[-1].files[0].data.startswith(b"plot blue")
        and bob.reports[-1].files[0].data.startswith(b"plot red")
        and all(f"**g{number}**" in one.reports[-1].text for one in pair)
    )


def test_a_rush_takes_a_few_transactions_and_three_messages_a_game(rush, monkeypatch):
    club, pairs = rush
    database, before, counts = club.referee.backend.database, len(club.deliveries), Counter()
    write = database.write
    monkeypatch.setattr(database, "write", lambda: counts.update(["write"]) or write())
    club.wait(hours=24)
    assert all(has_own_report_once(pair, n) for n, pair in enumerate(pairs))
    assert len(club.deliveries) - before == 3 * GAMES
    assert counts["write"] < 2 * GAMES, "alone, a game takes seven"
    assert {item.state for item in club.rows(OutboxItem)} == {OutboxState.SENT}
    for game in club.rows(Game):
        assert game.turn == 2 and club.now < game.wake_at <= game.deadline


def test_orders_that_come_while_a_batch_resolves_are_in_their_turn(rush, monkeypatch):
    club, pairs = rush
    late, send = pairs[2][0], club.referee.orders.submit
    while_resolving(monkeypatch, lambda: send(Caller(late.person), "Ajax: goto 0440"))
    club.wait(hours=24)
    assert "go to hex 0440" in late.reports[-1].text
    assert len(club.rows(Turn, Turn.number == 1)) == GAMES


def test_an_answer_waits_for_no_slot_in_a_rush(rush, monkeypatch):
    club, pairs = rush
    monkeypatch.setattr(sender, "HELD_UP_S", 600)
    stranger, send, stuck, may_go = club.member("Sam"), club.send, [], asyncio.Event()

    async def slow_send(delivery):
        if delivery.to != stranger.person:
            stuck.append(delivery)
            await may_go.wait()
        return await send(delivery)

    async def meanwhile():
        await club.service.start()
        try:
            await until(lambda: len(stuck) == 3 * GAMES)
            club.referee.direct_messages.receive(stranger.dm("help"))
            await until(lambda: stranger.inbox)
            may_go.set()
            await until(lambda: all(len(bob.reports) == 2 for _, bob in pairs))
        finally:
            await club.service.stop()

    club.send = slow_send
    club.now += timedelta(hours=24)
    club.loop.run_until_complete(meanwhile())


def test_a_shut_door_holds_up_a_whole_batch(rush):
    club, _ = rush
    club.service.door_shut(DOOR)
    club.wait(hours=24)
    assert not club.rows(Turn, Turn.number == 1)


@pytest.mark.slow
@pytest.mark.parametrize("step", ["resolving", "storing"])
def test_a_turn_that_fails_in_a_batch_pauses_its_game_alone(rush, monkeypatch, caplog, step):
    club, pairs = rush
    send_report = resolve.send_report
    if step == "resolving":
        while_resolving(monkeypatch, lambda: 1 / 0)
    else:
        monkeypatch.setattr(
            resolve, "send_report", lambda g, *a: 1 / (g.row.name != "g2") and send_report(g, *a)
        )
    club.wait(hours=24)
    unlucky = 0 if step == "resolving" else 2
    assert [bool(game.paused) for game in club.rows(Game)] == [n == unlucky for n in range(GAMES)]
    assert all(has_own_report_once(pairs[n], n) for n in range(GAMES) if n != unlucky)
    assert len(pairs[unlucky][0].reports) == 1


@pytest.mark.slow
@pytest.mark.parametrize("step", ["_written", "_delivery"])
def test_an_item_that_fails_in_a_batch_is_put_off_alone(rush, monkeypatch, caplog, step):
    club, pairs = rush
    real = getattr(queue, step)

    def failing(*arguments):
        [item] = [one for one in arguments if isinstance(one, OutboxItem)]
        return 1 / ((item.game_id, item.viewpoint) != (2, "red")) and real(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(queue, step, failing)
        club.wait(hours=24)
    [waiting] = club.rows(OutboxItem, OutboxItem.state == OutboxState.WAITING)
    assert waiting.attempts == 1 and waiting.not_before == club.now + timedelta(seconds=2)
    club.wait(seconds=2)
    assert all(has_own_report_once(pair, n) for n, pair in enumerate(pairs))


@pytest.mark.slow
def test_the_weather_is_in_the_status_message_and_makes_no_post(open_club, monkeypatch):
    monkeypatch.setattr("tests.referee.club.SCENARIO", "toaw/coral-sea")
    monkeypatch.setattr("tests.referee.club.SIDES", ("blue", "red"))
    club = open_club()
    ann, bob = club.game()
    before = len(club.channel)
    for _ in range(8):
        club.turn(ann, bob)
        if "The weather is now" in club.status.text:
            break
    assert "The weather is now" in club.status.text
    assert "The weather is now" in " ".join(event.text for event in club.view("blue").events)
    assert all("Organiser:" in message.text for message in club.channel[before:])
