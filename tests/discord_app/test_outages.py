"""Restarts, lost connections and Discord's refusals."""

import asyncio
import time
from contextlib import suppress
from time import monotonic
from unittest.mock import patch

import pytest

from bot.referee import Caller, NewGame, Person, Place
from tests.discord_app.club import TOY, Club, stamp
from tests.standin import SENDS, until


async def test_roles_orders_buttons_and_forms_survive_a_restart(club):
    una, ann, bob = await club.umpired_game()
    receipt, form = await club.order(ann, "Ajax: dive"), await bob.slash("orders")
    said = len(ann.inbox)
    await club.restart()
    assert len(ann.inbox) == said
    assert "dive" in (await una.slash("umpire view", side="blue")).text
    assert stamp(hours=24) in (await ann.press(receipt, "Ready")).text
    await bob.press((await bob.fill(form, "Boyky: radar on")).message, "Ready")
    assert club.turns_run == 1
    assert "earlier turn" in (await ann.press(receipt, "Ready")).text


async def test_dms_and_edits_sent_while_down_count_for_the_overdue_turn(club):
    ann, bob = await club.game()
    await club.wait(minutes=1)
    sent = await bob.dm("Boyky: dive")
    await club.stop()
    await club.wait(hours=22)
    await ann.dm("Ajax: speed 10")
    await ann.dm("", {"orders.txt": b"Ajax: speed 20"})
    await bob.edit(sent, "Boyky: radar on")
    await club.wait(days=3)
    await club.start()
    assert club.turns_run == 1 and "20 kt" in ann.reports[-1].text
    assert "radar on" in bob.reports[-1].text and "dived" not in bob.reports[-1].text


async def test_an_outage_gives_one_fresh_window_and_no_penalty(club):
    ann, bob = await club.game()
    await club.stop()
    await club.wait(hours=12)
    await ann.dm("Ajax: dive")
    await club.wait(hours=84)
    await club.start()
    assert club.turns_run == 0 and club.lounge.text.count("fresh window") == 1
    assert stamp(days=5) in bob.inbox[-1].text and "carried on" not in bob.heard
    await club.wait(days=1)
    assert club.turns_run == 1 and "dived" in ann.reports[-1].text


async def test_a_turn_waits_while_the_connection_is_down(club, monkeypatch, caplog):
    monkeypatch.setattr("discord.client.ExponentialBackoff.delay", lambda _: 0.01)
    ann, bob = await club.game()
    await bob.dm("ready")
    club.gateway.accepting = False
    await club.gateway.drop()
    await until(lambda: club.door.client.opening is None)
    await ann.dm("Ajax: dive")
    await club.wait(hours=24)
    assert club.turns_run == 0
    club.gateway.accepting = True
    await club.connected()
    assert "Fault" not in caplog.text
    assert club.turns_run == 1 and "dived" in ann.reports[-1].text


async def test_a_host_that_slept_reads_its_dms_before_an_overdue_turn(club, monkeypatch):
    ann, bob = await club.game()
    await bob.dm("ready")
    await club.wait(hours=1)
    ann.dm_unheard("Ajax: dive")
    before = club.door.client.opening
    club.skip(days=2)
    monkeypatch.setattr("bot.discord_app.client.time", lambda: time.time() + 2 * 86400)
    await until(lambda: club.door.client.opening is not before)
    await club.connected()
    assert club.turns_run == 1 and "dived" in ann.reports[-1].text


async def test_a_dm_that_is_still_being_read_at_the_deadline_counts(club, monkeypatch):
    ann, bob = await club.game()
    await bob.dm("ready")
    reading = asyncio.Event()

    async def slow_download(_message):
        reading.set()
        await asyncio.sleep(0.3)
        return ()

    monkeypatch.setattr("bot.discord_app.inbox.files_of", slow_download)
    await club.gateway.dispatch("MESSAGE_CREATE", ann.dm_unheard("Ajax: dive").payload())
    await reading.wait()
    club.skip(hours=24)
    await club.service.settle()
    assert club.turns_run == 1 and "dived" in ann.reports[-1].text


async def test_a_dm_that_was_turned_away_does_not_count_after_a_restart(club):
    ann, _ = await club.game()
    await club.wait(minutes=1)
    club.rest.serves_files = False
    refusal = await club.order(ann, "", {"orders.txt": b"Ajax: speed 10"})
    assert "nothing in that message was taken" in refusal.text
    club.rest.serves_files = True
    receipt = await club.order(ann, "Ajax: speed 20")
    await club.restart()
    assert ann.inbox[-1] is receipt and "20 kt" in (await ann.slash("status")).text


async def test_a_report_whose_answer_was_lost_is_not_sent_twice(club, caplog):
    ann, _ = await club.game()
    club.rest.nonce_window_s = 0
    lost = club.fail(503, on=f"POST /channels/{ann.dms.id}/messages", done=True)
    await ann.slash("orders", club.lounge, text="Ajax: dive")
    await club.wait(hours=24)
    await club.restart()
    await club.wait(minutes=10)
    assert lost.hits == 1 and len(ann.reports) == 2
    assert "will be tried again" in caplog.text


async def test_a_report_that_is_reworded_between_attempts_is_not_sent_twice(club, caplog):
    ann, bob = await club.game()
    club.rest.nonce_window_s = 0
    await ann.dm("Ajax: dive")
    lost = club.fail(503, on=f"POST /channels/{ann.dms.id}/messages", done=True)
    await club.wait(hours=24)
    await bob.slash("extend", by="24h")
    await club.wait(minutes=10)
    assert lost.hits == 1 and len(ann.reports) == 2 and stamp(hours=72) in ann.inbox[-1].text


async def test_a_first_status_that_was_posted_but_not_recorded_is_edited_not_repeated(club):
    ann, bob = club.person("Ann"), club.person("Bob")
    club.rest.nonce_window_s = 0
    lounge = Place("discord", str(club.lounge.id), str(club.server.id))
    first, second = (Caller(Person("discord", str(p.id), p.name), lounge) for p in (ann, bob))
    club.referee.lobby.open(first, NewGame(TOY, side="blue"))
    killed = InterruptedError("as if killed between Discord's answer and the commit")
    with (
        patch("bot.referee.outbox.queue.Outbox.sent", side_effect=killed),
        suppress(InterruptedError),
    ):
        await club.settle()
    [status] = club.lounge.messages
    club.referee.lobby.join(second, "red")
    await club.restart()
    assert [one for one in club.lounge.messages if "Organiser:" in one.content] == [status]
    assert "Red: Bob" in status.content


async def test_a_closed_inbox_stops_nobody(club):
    una, ann, bob = await club.umpired_game()
    ann.close_dms()
    await ann.slash("orders", club.lounge, text="Ajax: dive\nready")
    await bob.dm("ready")
    assert (len(ann.reports), len(bob.reports)) == (1, 2)
    [notice] = [message for message in club.lounge.messages if "cannot send" in message.content]
    assert notice.pinged == {ann.id} and "cannot send Ann" in una.heard
    assert "Ajax" not in club.lounge.text

    report = await ann.slash("report", club.lounge)
    assert report.private and "dived" in report.text
    await ann.press(report.message, "Ready")
    ann.close_dms(False)
    await bob.dm("ready")
    assert "Turn 2" in ann.reports[-1].text


@pytest.mark.slow
async def test_a_burst_is_paced_and_stops_when_discord_refuses(caplog):
    async with Club() as club:
        homes = [club.channel(f"table-{number}") for number in range(4)]
        players = [player for home in homes for player in await club.game(where=home, players=3)]
        for player in players:
            await player.slash("orders", text="all: radar on")
        club.referee.backend.settings.send_gap_seconds = 0.2
        inboxes = f"POST /channels/({'|'.join(str(p.dms.id) for p in players)})/messages"
        club.fail(429, on=SENDS, skip=2, retry_after=0.3)
        refusing = club.fail(403, 50007, on=inboxes, skip=4, times=None)
        club.rest.requests.clear()
        began = monotonic()
        await club.wait(hours=24)

        # Lower bounds from a fixed start, which a slow machine cannot break.
        requests = club.rest.requests
        taken = [at for at, _, status in requests if status != 429]
        assert all(at - began >= 0.2 * place for place, at in enumerate(taken))
        [(refused_at, line)] = [(at, line) for at, line, status in requests if status == 429]
        retried_at = min(at for at, again, _ in requests if again == line and at > refused_at)
        assert retried_at >= refused_at + 0.29
        assert refusing.hits == 5 and "may be limiting this bot" in caplog.text
        assert "Turn 1" in (await players[-1].slash("report", homes[-1])).text

        club.rest.faults.clear()
        await club.wait(minutes=30)
        assert [len(player.reports) for player in players] == [2] * 12
        assert [home.text.count("has run") for home in homes] == [1] * 4
