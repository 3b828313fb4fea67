"""Every registered ruleset, played to its end through discord.py."""

import re

import pytest

from game.core import registry
from tests.depth import slow_except
from tests.discord_app.club import is_over

every_real_ruleset = pytest.mark.parametrize(
    "ruleset_id",
    slow_except((one for one in registry.rulesets() if one != "toy"), "sbg"),  # the quickest
)


def shortest(ruleset_id):
    """By the first number of its stated length, such as "About 5 turns"."""

    def turns(scenario):
        stated = re.search(r"\d+", scenario.length)
        return int(stated[0]) if stated else scenario.limit_s / scenario.fixed_turn_s

    return min((one for one in registry.scenarios(ruleset_id) if not one.tutorial), key=turns)


@every_real_ruleset
async def test_the_shortest_scenario_is_played_to_its_end_by_dm(club, ruleset_id):
    scenario = shortest(ruleset_id)
    players = await club.game(scenario.id, players=len(scenario.playable))
    for player in players:
        assert "```" in (await player.slash("help")).text
    await club.play_out(*players)
    for player, side in zip(players, scenario.playable, strict=True):
        assert {m.pictures[0].data.split()[1].decode() for m in player.reports} == {side}
        assert is_over(player.dms)


@pytest.mark.slow
async def test_the_tutorial_is_a_short_private_battle_with_no_deadline(club):
    ann = club.person("Ann")
    await ann.slash("tutorial", club.lounge)
    assert "no deadline" in ann.reports[0].text
    assert "still going" in (await ann.slash("tutorial")).text
    await club.wait(days=60)
    assert len(ann.reports) == 1
    assert await club.play_out(ann, where=ann.dms) <= 8
    assert "**Find the enemy**" in ann.reports[0].text and "**Well done**" in ann.heard
    assert not club.lounge.messages
