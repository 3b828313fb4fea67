import pytest

from renders.plot.scene import furthest_on
from tests.rulesets.toaw.sea import OAHU, Battle, unit

RADAR_PLANES = [
    unit("Field", "Airfield", at="0101"),
    unit("Radar patrol plane", base="Field", mission="rest"),
]


@pytest.mark.parametrize(
    ("hour", "weather", "more", "hexes"),
    [
        (6, "clear", [], 11),
        (18, "clear", [], 5),
        (6, "hazy", [], 1),
        (18, "overcast", RADAR_PLANES, 21),
    ],
)
def test_how_far_a_ship_sees(hour, weather, more, hexes):
    for away, seen in ((hexes, ["battleship"]), (hexes + 1, [])):
        blue, red = [unit("Hood", at="3010"), *more], [unit("Bismarck", at=f"30{10 + away}")]
        assert Battle(blue, red, 2.5, {"weather": weather}, hour=hour).held("blue") == seen


def test_transports_see_nothing_and_are_counted_roughly():
    red = [unit("Transports", at="1011", weight=260)]
    battle = Battle([unit("Hood", at="1010")], red)
    assert battle.held("blue") == ["convoy (about 300 weight of troops)"]
    assert battle.view("red").contacts == battle.view("red").events == []


def test_a_sighting_gives_kinds_and_no_names():
    red = [unit("Bismarck", at="1012"), unit("Z boats", "Destroyer", count=3, with_="Bismarck")]
    battle = Battle([unit("Hood", at="1010")], red)
    battle.order("blue", "engage T1")
    battle.rounds(2)
    assert "battleship force (1 battleship and 3 destroyers)" in battle.told("blue")[0]
    assert "Bismarck" not in battle.view("blue").model_dump_json()


def test_ships_in_an_anchorage_are_not_spotted_but_the_coast_keeps_watch():
    blue = [
        unit("Arizona", at="Pearl Harbor", moored=True),
        unit("Lookout post", at=[-158.1, 21.55]),
    ]
    south = Battle(blue, [unit("Bismarck", at=[-157.96, 21.15])], 10, OAHU)
    assert (south.held("blue"), south.held("red")) == (["battleship"], [])
    north = Battle(blue, [unit("Bismarck", at=[-158.15, 21.75])], 10, OAHU)
    assert north.view("blue").contacts[0].last.observer == "Lookout post"


def scouting(base, away, **how):
    blue = [unit("Hood", at="3939"), unit("Base", base, at="1010")]
    blue.append(unit("Scouts", "Patrol plane", count=24, base="Base"))
    return Battle(blue, [unit("Bismarck", at=f"10{10 + away}")], 50, **how)


def test_the_chance_hex_is_sometimes_won_and_never_shown():
    found = 0
    for seed in range(40):
        battle = scouting("Carrier", 4, seed=str(seed))
        found += len(battle.held("blue"))
        assert [s.radius for s in battle.view("blue").picture.shapes if s.style == "search"] == [3]
    assert 10 <= found <= 27
    assert scouting("Carrier", 3).held("blue") and not scouting("Carrier", 5).held("blue")


def test_planes_do_not_search_at_night_or_at_rest():
    assert not scouting("Carrier", 3, hour=18).held("blue")
    battle = scouting("Carrier", 3)
    battle.order("blue", "Scouts: rest")
    battle.rounds()
    assert not battle.held("blue")


@pytest.mark.slow
def test_cloud_spoils_some_air_searches():
    games = [scouting("Carrier", 3, chart={"weather": "overcast"}, seed=str(n)) for n in range(40)]
    assert 11 <= sum(len(game.held("blue")) for game in games) <= 28


@pytest.mark.parametrize(("base", "seen_early"), [("Carrier", True), ("Airfield", False)])
def test_an_airfield_searches_only_between_turns(base, seen_early):
    battle = scouting(base, 6)
    battle.order("red", "goto 1013")
    battle.rounds(9)
    assert bool(battle.held("blue")) == seen_early
    battle.rounds()
    assert battle.held("blue")


def test_a_lost_contact_ages_with_a_furthest_on_circle():
    battle = Battle([unit("Hood", at="1010")], [unit("Transports", at="1012", weight=100)], hour=12)
    battle.umpire("set blue Hood: position=3030")
    battle.advance()
    view = battle.view("blue")
    ring = furthest_on(view, view.contact("T1"))
    assert (ring.label, ring.radius) == ("T1 furthest on", 5.33)


def test_an_old_track_number_does_not_find_a_ship_under_its_new_one():
    battle = Battle([unit("Hood", at="1010")], [unit("Bismarck", at="1012")])
    battle.umpire("set red Bismarck: position=3030")
    battle.advance(4)
    battle.umpire("set red Bismarck: position=1012")
    battle.order("blue", "engage T1")
    battle.rounds()
    assert battle.view("blue").contact("T2").held
    assert not battle.told("blue", "result")


def test_weather_changes_by_zone_and_both_sides_know_it():
    chart = {"settled": False, "weather_zones": [2, 2]}
    battle = Battle([unit("Hood", at="0101")], [unit("Bismarck", at="3939")], chart=chart)
    battle.advance(4)
    assert battle.said("blue", "weather") == battle.said("red", "weather") != []
    shapes = [s for r in battle.history for s in r.public.picture.shapes]
    assert {shape.label for shape in shapes} >= {"hazy"}
