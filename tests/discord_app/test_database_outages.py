"""Players who were turned away while the database was unavailable get their time back."""

import sqlite3
from contextlib import contextmanager, suppress
from unittest.mock import patch

import pytest

from bot.referee import Unavailable
from tests.discord_app.club import stamp
from tests.discord_app.database import database


@contextmanager
def full_disk(club):
    """Reading goes on, as it does with SQLite."""

    async def settle():
        with suppress(Unavailable):
            await usual()

    usual = club.service.settle
    full = Unavailable("", {}, sqlite3.OperationalError("database or disk is full"))
    with (
        patch.object(database(), "write", side_effect=full),
        patch.object(club.service, "settle", settle),
    ):
        yield


@pytest.mark.slow
@pytest.mark.parametrize("back_after_minutes", [5, 20])
@pytest.mark.parametrize("by_command", [False, True])
async def test_orders_refused_before_a_deadline_earn_a_fresh_window(
    club, caplog, back_after_minutes, by_command
):
    ann, bob = await club.game()
    await ann.dm("Ajax: speed 10")
    await bob.dm("ready")
    await club.wait(hours=23, minutes=50)
    with full_disk(club):
        refusal = await (
            ann.slash("orders", text="Ajax: dive") if by_command else club.order(ann, "Ajax: dive")
        )
        assert "that was not taken" in refusal.text
        await club.wait(minutes=back_after_minutes)
    await club.wait()
    assert stamp(hours=47, minutes=50 + back_after_minutes) in bob.inbox[-1].text
    await club.wait(hours=1)
    assert club.turns_run == 0 and club.lounge.text.count("fresh window") == 1
    assert "send again" in ann.inbox[-1].text and "send again" not in bob.heard + club.lounge.text
    await ann.dm("Ajax: dive\nready")
    assert club.turns_run == 1 and "dived" in ann.reports[-1].text


async def test_a_refused_dm_is_made_up_for_once_whenever_the_bot_restarts(club, caplog):
    ann, _ = await club.game()
    await club.wait(hours=23, minutes=50)
    with full_disk(club):
        await ann.dm("Ajax: dive")
        await club.stop()
    await club.wait(minutes=15)
    await club.start()
    await club.wait(hours=23, minutes=55)
    await club.restart()
    assert club.turns_run == 0 and ann.heard.count("send again") == 1
    await club.wait(minutes=5)
    assert club.turns_run == 1 and "dived" not in ann.reports[-1].text


async def test_with_time_to_spare_the_deadline_stays_but_the_turn_does_not_go_early(club, caplog):
    ann, bob = await club.game()
    await ann.dm("ready")
    await club.wait(hours=1)
    with full_disk(club):
        await ann.dm("Ajax: dive")
        await club.wait(hours=1)
    await bob.dm("ready")
    assert club.turns_run == 0 and "no longer count as ready" in ann.inbox[-1].text
    await club.wait(hours=22)
    assert club.turns_run == 1 and "fresh window" not in club.lounge.text


async def test_an_outage_that_turned_no_player_away_delays_nothing(club, caplog):
    await club.game()
    await club.wait(hours=23, minutes=50)
    with full_disk(club):
        await club.person("Eve").dm("help")
        await club.wait(minutes=5)
    await club.wait(minutes=5)
    assert club.turns_run == 1
