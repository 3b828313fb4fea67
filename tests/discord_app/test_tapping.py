"""Games by buttons and menus alone. The stand-in checks each request against Discord's schema.

`TAPS=100` gives each player that many random taps a turn.
"""

import os
from random import Random

import pytest

from game.core import registry
from tests.contract.recordings import every_scenario
from tests.discord_app import thumb
from tests.discord_app.club import is_over
from tests.discord_app.test_rulesets import every_real_ruleset, shortest
from tests.standin.components import SELECT

TURNS = 4
TAPS = int(os.environ.get("TAPS", 8))


@pytest.mark.slow
@every_real_ruleset
async def test_the_shortest_scenario_is_played_to_its_end_by_tapping(club, ruleset_id):
    [ann] = await club.game(shortest(ruleset_id).id, players=1)
    assert await thumb.play_out(club, ann) > 0
    assert is_over(ann.dms)
    assert all(message.author.bot for message in ann.dms.messages)


async def tap_anything(person, message, random):
    """Mostly in the last menu, which is the one that leads on. Returns the message now in view."""
    menus = [one for one in message.controls if one["type"] == SELECT]
    buttons = [b for b in message.buttons if not b.startswith(("Type", "Ready", "Not ready"))]
    if menus and not (buttons and random.random() < 0.25):
        menu = menus[-1] if random.random() < 0.7 else random.choice(menus)
        label = random.choice(menu["options"])["label"]
        exchange = await person.choose(message, label, menu=menu["placeholder"])
    else:
        label = random.choice(buttons)
        exchange = await person.press(message, label)
    assert exchange.private and not thumb.is_trouble(exchange.message), (label, exchange.text)
    return exchange.message


@pytest.mark.slow
@every_scenario
async def test_random_tapping_meets_no_refusal_and_no_fault(club, scenario_id):
    random = Random(scenario_id)
    players = await club.game(scenario_id, players=len(registry.scenario(scenario_id).playable))
    given = 0
    for _ in range(TURNS):
        for player in players:
            if is_over(club.lounge):
                break
            report = (await player.press(club.status_message(), "My report")).message
            label = random.choice([one for one in report.buttons if one != "Ready"])
            shown = (await player.press(report, label)).message
            assert not thumb.is_trouble(shown), (label, shown.text)
            if shown.menus:
                await tap_anything(player, shown, random)
            panel = await thumb.open_panel(player, report)
            for _ in range(TAPS):
                assert await tap_anything(player, panel, random) is panel
                given += thumb.gave_an_order(panel)
                if "You are asleep" in panel.content:  # which counts as ready, so the turn may run
                    break
        await club.wait(hours=25)
    assert given
