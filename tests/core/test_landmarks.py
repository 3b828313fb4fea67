from functools import cache

import pytest

from game.core import registry
from game.core.geo import land
from game.core.geo.sphere import distance_nm
from game.core.match import Match, Setup


@cache
def opened(scenario):
    match = Match(Setup.of(registry.scenario(scenario), seed="1"))
    return match, match.start().views


def read(scenario, text, side="blue"):
    match, views = opened(scenario)
    return match.read_orders(views[side], text)


def goal(order):
    return order.commands[-1].positions("route")[-1]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scenario", "line", "near"),
    [
        ("harpoon/oman-crisis", "Bridgeton: goto Sohar", (56.63, 24.5)),
        ("harpoon/oman-crisis", "Bridgeton, head for ras al hadd at 12 knots", (59.8, 22.53)),
        ("harpoon/norwegian-sea", "Eisenhower: goto Tromso", (18.96, 69.65)),
        ("harpoon/norwegian-sea", "Eisenhower: goto 30 nm N of North Cape", (25.78, 71.67)),
        ("harpoon/western-approaches", "Atlantic Star: goto Malin", (-7.37, 55.38)),
    ],
)
def test_a_ship_can_be_sent_to_the_water_off_a_real_place(scenario, line, near):
    sheet = read(scenario, line)
    assert not sheet.refused
    point = (
        next(c for c in sheet.orders[0].commands if c.verb == "goto").positions("route")[0].point
    )
    assert distance_nm(point, near) < 12 and not land.is_land(point)


def test_a_base_named_after_a_port_does_not_hide_it():
    sheet = read("harpoon/oman-crisis", "Nasr: goto Bandar Abbas\nBandar Abbas: radar on", "green")
    assert not sheet.refused and not land.is_land(goal(sheet.orders[0]).point)


def test_a_misspelt_port_is_asked_about():
    (refused,) = read("harpoon/oman-crisis", "Bridgeton: goto Chabahr").refused
    assert any("Chabahar" in reading for reading in refused.readings)


def test_a_port_in_another_ocean_is_unknown():
    assert read("harpoon/oman-crisis", "Bridgeton: goto Yokosuka").refused


def test_the_games_own_names_come_first_on_later_lines_too():
    lines = "Bridgeton: goto Sohar\nBridgeton: goto Fujairah\nBridgeton: goto Soh"
    sheet, (_, views) = read("harpoon/oman-crisis", lines), opened("harpoon/oman-crisis")
    assert goal(sheet.orders[1]).point == views["blue"].space.places["Fujairah"]
    assert [one.line for one in sheet.refused] == [3]
    marked = read("harpoon/oman-crisis", "mark Sohar 24 30N 058 00E\nBridgeton: goto Sohar")
    assert goal(marked.orders[1]).point == (58, 24.5)
