"""Follies that the computer avoids, each in the smallest battle that could show it."""

import re
from itertools import combinations

from game.core.common.level import Level
from game.core.geo.sphere import distance_nm, offset
from game.core.knowledge.estimates import Terms
from game.core.opponent.mind import Mind
from game.rulesets.harpoon.staff.opponent import advise
from tests.playing import Table
from tests.rulesets.harpoon.sea import BOOK, MIDDLE, battle, own, run, unit
from tests.rulesets.harpoon.test_opponent import EXPECTED, orders, play, scout


def lines(table, side, level=Level.CAPTAIN, **known):
    view = table.view(side).model_copy(update=known)
    mind = Mind(view, "test", level, table.match.adviser.victory(side))
    return "\n".join(one.line for one in advise(BOOK, mind))


def convoy_passing(boat):
    """A tanker must reach a goal 60 nm north, and the boat must stop her."""
    arrives = {"test": "arrived", "side": "red", "units": ["Tanker"]}
    forces = {
        "red": {
            "objective": {"at": list(offset(MIDDLE, 0, 60)), "radius_nm": 5},
            "results": [{"grade": "victory", "points": 1, "needs": [arrives | {"at_least": 1}]}],
        },
        "blue": {
            "results": [{"grade": "victory", "points": 1, "needs": [arrives | {"at_most": 0}]}]
        },
    }
    return battle([boat], [unit("Tanker", "Tanker", course=0, speed=14)], forces=forces)


def test_a_slow_boat_makes_for_a_merchants_path_and_not_for_her_bearing():
    table = run(convoy_passing(unit("Boat", "Kilo", 25, 26, course=200, speed=4)), 24)
    terms = [Terms(side="red", certain=["Her objective is within 5 nm of 41°00'N 035°00'W."])]
    text = lines(table, "blue", terms=terms)
    latitude = float(text.partition("Boat: search ")[2].partition("N")[0])
    assert "Boat: attack" not in text and latitude > own(table, "Tanker", "red").point[1] + 0.1


def test_a_boat_with_homing_torpedoes_shows_no_periscope_to_a_known_enemy():
    table = run(convoy_passing(unit("Boat", "Kilo", 10, 15, course=190, speed=4)), 18)
    assert "periscope" in lines(table, "blue", Level.CADET)
    assert "periscope" not in lines(table, "blue")


def test_a_spread_is_as_large_as_the_ship_needs():
    table = run(convoy_passing(unit("Boat", "Kilo", 10, 15, course=190, speed=4)), 18)
    assert "fire 4 53-65" in lines(table, "blue")
    assert "fire 6 53-65" in lines(table, "blue", Level.ADMIRAL)


def test_missile_ships_wait_for_their_helicopter_to_find_the_enemy():
    table = Table("harpoon/tanker-war")
    assert "Taurus: search" in lines(table, "blue")
    assert "Taurus: goto" in lines(table, "blue", Level.CADET)


def test_no_missile_is_spent_on_a_speedboat():
    blue = [unit("Frigate", "Perry", 90, 30), scout(4)]
    table = play(run(battle(blue, [unit("Boat", "Boghammar")]), 3), 12)
    assert table.view("blue").contacts and own(table, "Frigate").stores["Harpoon"] == 4


def test_every_salvo_that_comes_is_met_with_another_decoy():
    table = battle([unit("Ship", "Spruance", radar=True)], [unit("Boat", "Houdong", 90, 95)])
    assert "each missile detected then deploy floating decoys" in orders(table)


def test_bombers_wait_while_the_escort_and_the_anti_radar_missiles_go_in():
    table = Table("harpoon/bushehr-strike")
    text = lines(table, "blue")
    assert re.search("Weasel.*: strike", text) and "Hammers: search" in text
    assert "Hammers: strike" in lines(table, "blue", Level.CADET)


def test_a_bomber_under_fire_does_not_slow_down_for_a_straggler():
    near = unit("Near", "A-4C", 0, 30, course=180, altitude="low", speed=300)
    far = unit("Far", "A-4C", 0, 90, course=180, altitude="low")
    table = battle([near, far, scout()], [unit("Ship", "Tanker", radar=True)], forces=EXPECTED)
    table.order("blue", "Near, Far: stop")
    play(run(table, 3), 3, every=3)
    assert own(table, "Near").facts["ordered_kt"] > BOOK.classes["A-4C"].cruise_kt


def test_a_scout_goes_round_a_site_that_has_missiles():
    table = Table("harpoon/tanker-war", "tune/1")
    rig, ranges = table.view("red").unit("Sirri platform").point, []
    table.computer("blue")
    for _ in range(15):
        ranges.append(distance_nm(own(run(table, 3), "Lynx").point, rig))
    assert 4 < min(ranges) < ranges[-1]


def test_a_tanker_with_nobody_to_fuel_does_not_fly_on_towards_the_enemy():
    assert "Chancha: return" in lines(Table("harpoon/falklands-raid"), "red")


def test_bombers_bound_for_a_site_keep_their_radars_off():
    bomber = unit("Bomber", "A-6E", 0, 40, course=180, loadout="bombs", radar=True)
    table = battle([bomber], [unit("Rig", "Oil platform")], forces=EXPECTED)
    assert "Bomber: radar off" in lines(table, "blue")
    assert "Bomber: radar off" not in lines(table, "blue", Level.CADET)


def test_an_aircraft_is_an_enemy_where_the_briefing_expects_no_neutral_one():
    table = run(Table("harpoon/bushehr-strike", options={"as-printed": False}), 9)
    strangers = [
        one.track
        for one in table.view("red").contacts
        if one.held and one.identity == "unknown" and one.last.domain == "air"
    ]
    text = lines(table, "red")
    assert strangers and all(f"mark {track} hostile" in text for track in strangers)


def test_an_empty_missile_boat_stays_in_a_battle_that_leaving_would_lose():
    boat = unit("Boat", "Houdong", 90, 15, stores={"C802": 0}, radar=True)
    assert "Boat: goto" in lines(run(convoy_passing(boat), 3, blue="Spare: scuttle"), "blue")
    table = battle([boat], [unit("Tanker", "Tanker")])
    assert "Boat: withdraw" in lines(run(table, 3, blue="Spare: scuttle"), "blue")


def test_a_ship_keeps_her_distance_from_one_that_she_outranges():
    blue = [unit("Hydrofoil", "Pegasus", 270, 62, course=90, speed=25), scout(30)]
    table = play(battle(blue, [unit("Ship", "Kaman", radar=True, weapons="hold")]), 6, every=3)
    assert distance_nm(own(table, "Hydrofoil").point, MIDDLE) > 60
    assert own(table, "Hydrofoil").stores["Harpoon"] < 8


def test_ships_are_not_sent_within_reach_of_a_shore_battery():
    table = Table("harpoon/tanker-war")
    battery = table.view("red").unit("Abu Musa").point
    places = re.findall(r"(?:Taurus|Aquila|Boxer): \w+ ([\d.]+)N ([\d.]+)E", lines(table, "blue"))
    assert len(places) == 3
    assert all(distance_nm((float(lon), float(lat)), battery) > 50 for lat, lon in places)


def test_two_convoys_in_a_crisis_route_away_from_each_other():
    for number in range(3):
        table = Table("harpoon/oman-crisis", f"routes/{number}")
        text = table.match.computer_orders(table.view("blue"))
        latitude = float(text.partition("Bridgeton: goto ")[2].partition("N")[0])
        assert latitude < (own(table, "Bridgeton").point[1] + 25.1) / 2


def test_the_other_navys_helicopter_is_marked_neutral_before_it_enters_the_zone():
    table = run(Table("harpoon/oman-crisis"), 18, blue="Magnum: radar on, altitude medium, launch")
    (heard,) = (one for one in table.view("red").contacts if "APS-124" in one.last.description)
    assert f"mark {heard.track} neutral" in lines(table, "red")


def test_submarines_wait_apart_across_a_convoys_way():
    text = lines(Table("harpoon/western-approaches"), "red")
    posts = [(float(x), float(y)) for y, x in re.findall(r"search ([\d.]+)N ([\d.]+)W", text)]
    assert len(posts) == 3 and min(distance_nm(*two) for two in combinations(posts, 2)) > 5


def test_ships_with_sams_close_a_convoy_that_a_submarine_may_fire_missiles_at():
    text = lines(Table("harpoon/western-approaches"), "blue")
    assert "Brilliant: station 1 nm" in text and "Taylor: station 1 nm" in text


def test_a_carriers_aircraft_lay_sonobuoys_where_a_submarine_is_expected():
    text = lines(Table("harpoon/norwegian-sea"), "blue")
    assert re.search(r"Viking.*: sow 6 DICASS at .* then hunt", text)


def test_a_blind_boat_aims_her_last_salvo_past_the_helicopter_that_she_hears():
    helicopter = unit("Seahawk", "SH-60B", 20, 30, altitude="medium", radar=True)
    table = battle([unit("Boat", "Houdong", 270, 30)], [helicopter], forces=EXPECTED)
    run(table, 6, blue="Spare: scuttle", red="Seahawk: stop")
    heard_deg = table.view("blue").contacts[0].last.bearings[0].bearing_deg
    assert heard_deg < 70
    assert f"when incoming then fire 4 C802 bearing {heard_deg:03.0f}" in lines(table, "blue")
