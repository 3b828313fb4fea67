"""Starting while Discord is unwell, and registering the commands."""

import pytest

from tests.discord_app.club import Club
from tests.standin import until

UPLOADS = r"PUT /applications/\d+/commands"


@pytest.fixture(autouse=True)
def no_back_off(monkeypatch):
    monkeypatch.setattr("discord.backoff.ExponentialBackoff.delay", lambda _: 0.001)
    monkeypatch.setattr("bot.discord_app.client._REGISTERING_S", 0.05)


def uploads(club):
    return sum(line.startswith("PUT /applications") for _, line, _ in club.rest.requests)


async def registered(club):
    await until(club.door.client.registering.done)


async def test_a_gateway_that_refuses_the_first_connection_is_tried_again(caplog):
    club = Club()
    club.gateway.refusals_to_come = 3
    async with club:
        assert "/tutorial" in (await club.order(club.person("Ann"), "hello")).text
    assert caplog.text.count("gateway did not answer") == 3


@pytest.mark.parametrize("on", ["GET /users/@me", "GET /oauth2/applications/@me"])
async def test_a_login_that_discord_fails_is_tried_again(on):
    club = Club()
    failing = club.fail(503, on=on, times=2)
    async with club:
        assert "/tutorial" in (await club.order(club.person("Ann"), "hello")).text
    assert failing.hits == 2


async def test_a_login_that_is_limited_waits_for_as_long_as_it_is_told(monkeypatch, caplog):
    monkeypatch.setattr("bot.discord_app.rate_limits.LONGEST_SLEEP_S", 0.01)
    club = Club()
    club.fail(429, on="GET /users/@me", retry_after=0.1)
    async with club:
        (refused_at, _, _), (tried_at, _, status), *_ = club.rest.requests
    assert status == 200 and tried_at >= refused_at + 0.09 and "not taking logins" in caplog.text


async def test_commands_that_discord_has_already_are_not_sent_again(club):
    await registered(club)
    await club.restart()
    await registered(club)
    assert uploads(club) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "change",
    [
        lambda commands, _option: commands.pop(),
        lambda commands, _option: commands.append(commands[0] | {"name": "retired"}),
        lambda commands, _option: commands[0].update(contexts=[0]),
        lambda _commands, option: option.update(description="Other words"),
        lambda _commands, option: option.update(min_length=0),
        lambda _commands, option: option.update(required=True),
    ],
)
async def test_any_difference_has_the_commands_sent(club, change):
    await registered(club)
    [orders] = [one for one in club.world.commands if one["name"] == "orders"]
    change(club.world.commands, orders["options"][0])
    club.skip(minutes=1)
    await club.restart()
    await registered(club)
    assert uploads(club) == 2


async def test_play_goes_on_through_a_long_limit_on_the_commands(club, caplog):
    ann, _ = await club.game()
    await registered(club)
    club.world.commands[0]["description"] = "As an older version had it"
    limit = club.fail(429, on=UPLOADS, retry_after=86400, times=None)
    await club.restart()
    await until(lambda: "Trying again in 86400 s" in caplog.text)
    assert "dive" in (await ann.slash("orders", text="Ajax: dive")).text and limit.hits == 1


async def test_commands_that_discord_failed_to_take_are_sent_again():
    club = Club()
    club.fail(503, on=UPLOADS)
    async with club:
        assert "/tutorial" in (await club.person("Ann").slash("help")).text
