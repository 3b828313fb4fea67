from dataclasses import replace

import pytest

from game.core.common.level import Level
from tests.rulesets.upscope.arena import SUB, SURFACE, Arena, boat, escort, freighter


def orders(arena, side, level=Level.CAPTAIN):
    advice = replace(arena.match.adviser, level=level).advice(arena.view(side))
    assert all(one.reason.endswith(".") for one in advice)
    return [one.line for one in advice]


def convoy_and_boat():
    ships = [freighter("1735"), escort("1730", speed=2)]
    return Arena([boat("1623", facing="W")], ships).play(surface="Hero: search port")


def test_a_convoy_turns_away_from_a_contact_and_a_cadet_s_does_not():
    arena = convoy_and_boat()
    assert "Clan: course SE" in orders(arena, SURFACE)
    assert "Clan: leave" in orders(arena, SURFACE, Level.CADET)


def test_an_escort_that_is_deaf_under_way_screens_its_charge():
    ships = [freighter("1740"), escort("1436", speed=3)]
    arena = Arena([boat("0505")], ships, sea="medium", erratic=True).play()
    assert any(line.startswith("Hero: station") for line in orders(arena, SURFACE))


@pytest.mark.parametrize("level", Level)
def test_an_escort_stays_to_attack_after_its_charge_is_hit(level):
    ships = [freighter("1730", speed=0), escort("1728", speed=2)]
    arena = Arena([boat("1523", facing="W")], ships)
    arena.umpire("set surface Clan: damage=4")
    for _ in range(10):
        if not arena.state.over:
            arena.play(surface="\n".join(orders(arena, SURFACE, level)))
    hero = arena.view(SURFACE).unit("Hero").facts["vessel"]
    assert hero["charges"] < 60 or hero["thrower_shots"] < 10


def test_a_boat_holds_her_torpedoes_until_a_hit_cannot_be_dodged():
    arena = Arena([boat("1420", facing="SE")], [freighter("1740")])
    while "fires salvo" not in arena.said(SUB):
        arena.play(sub="\n".join(orders(arena, SUB)))
    assert "meets T1" in arena.said(SUB)
