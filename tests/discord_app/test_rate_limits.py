"""A limit delays what it is a limit on, and nothing else."""

import asyncio

import pytest

from tests.discord_app.test_teams import rooms
from tests.standin import until
from tests.standin.rate_limits import Limit

THREADS = r"POST /channels/\d+/threads"


def sends_to(channel):
    return f"POST /channels/{channel.id}/messages"


@pytest.mark.slow
async def test_a_bucket_with_room_delays_nothing_however_late_it_resets(club):
    ann, _, bob = await club.team_game()
    await ann.slash("team room")
    await bob.slash("team room")
    assert [len(room.members) for room in rooms(club)] == [2, 1]
    assert "dive" in (await club.order(bob, "Boyky: dive")).text


@pytest.mark.slow
async def test_a_limit_on_threads_delays_the_room_and_not_even_its_own_game(club):
    ann, cat, bob = await club.team_game()
    limit = club.fail(429, on=THREADS, retry_after=300)
    await ann.slash("team room")
    await club.turn(ann, cat, bob)
    assert club.turns_run == 1 and len(bob.reports) == 2
    await club.wait(seconds=299)
    assert limit.hits == 1 and not rooms(club)
    await club.wait(seconds=1)
    assert [room.members for room in rooms(club)] == [{ann.id, cat.id}]


async def test_a_limit_on_one_inbox_keeps_its_order_and_delays_no_other(club):
    ann, bob = await club.game()
    club.fail(429, on=sends_to(ann.dms), retry_after=20)
    said = len(ann.inbox)
    await ann.dm("Ajax: speed 10")
    await ann.dm("Ajax: dive")
    assert "dive" in (await club.order(bob, "Boyky: dive")).text and len(ann.inbox) == said
    await club.wait(seconds=20)
    first, second = ann.inbox[said:]
    assert "dive" not in first.text and "dive" in second.text


@pytest.mark.slow
@pytest.mark.parametrize(
    "limit",
    [{"retry_after": 3600, "is_global": True}, {"retry_after": None}],
    ids=["global", "ban"],
)
async def test_a_limit_on_the_whole_bot_stops_every_request_for_as_long_as_it_says(club, limit):
    ann, bob = await club.game()
    club.fail(429, **limit)
    club.rest.requests.clear()
    await ann.dm("Ajax: dive")
    await bob.dm("Boyky: dive")
    await club.wait(minutes=59)
    assert len(club.rest.requests) == 1
    await club.wait(minutes=1)
    assert "dive" in ann.inbox[-1].text and "dive" in bob.inbox[-1].text


@pytest.mark.slow
async def test_a_warning_against_opening_dms_delays_only_new_ones(club):
    ann, _ = await club.game()
    warning = club.fail(400, 40003, on="POST /users/@me/channels", times=None)
    newcomers = await club.game(where=club.channel("other"))
    assert warning.hits == 1 and not any(one.inbox for one in newcomers)
    assert "dive" in (await club.order(ann, "Ajax: dive")).text
    club.rest.faults.clear()
    await club.wait(minutes=1)
    assert all(one.reports for one in newcomers)


async def test_a_send_that_waits_for_an_empty_bucket_gives_way(club, monkeypatch):
    """discord.py holds the answer to a bucket's last request until the bucket resets."""
    ann, _, bob = await club.team_game()
    monkeypatch.setattr("bot.referee.outbox.sender.HELD_UP_S", 0.01)
    club.rest.rate_limits.by_route["POST /channels/{channel_id}/threads"] = Limit(1, 300)
    club.settle = lambda: asyncio.sleep(0)  # it would wait for the five minutes too
    await club.service.start()
    try:
        await ann.slash("team room")
        await until(lambda: rooms(club))
        await bob.dm("Boyky: dive")
        await until(lambda: "dive" in bob.inbox[-1].text)
    finally:
        await club.service.stop()
