"""The computer's tactics, each in a small battle against a side that gives no orders."""

import pytest

from game.core.geo.sphere import offset
from tests.playing import Table
from tests.rulesets.harpoon.sea import MIDDLE, battle, events, own, run, told, unit

EXPECTED = {"blue": {"expect": {"at": list(MIDDLE), "radius_nm": 20}}}


def play(table, minutes, every=6):
    for _ in range(minutes // every):
        table.computer("blue")
        run(table, every)
    return table


def orders(table):
    return table.match.computer_orders(table.view("blue"))


def fired(table, weapon):
    """When each unit first fired it."""
    shots = [event for event in events(table) if event.kind == "fire" and weapon in event.text]
    return {event.unit: event.time_s for event in reversed(shots)}


def scout(nm=60):
    return unit("Orion", "P-3F", 0, nm, altitude="medium", radar=True, course=180)


def test_the_near_boat_waits_for_the_far_one_and_both_fire_everything():
    boats = [unit("Near", "Houdong", 90, 25), unit("Far", "Houdong", 270, 62, course=90, speed=34)]
    table = play(battle([*boats, scout()], [unit("Ship", "Tanker")]), 18)
    shots = fired(table, "4 C802")
    arrivals = [shots["Near"] + 3600 * 25 / 590, shots["Far"] + 3600 * 58 / 590]
    assert shots["Near"] >= 360 and abs(arrivals[0] - arrivals[1]) <= 180


def test_no_salvo_is_sent_past_a_neutral():
    def sent(neutral_deg):
        neutral = [unit("Neutral", "Tanker", neutral_deg, 12 if neutral_deg == 270 else 5)]
        blue = [unit("Boat", "Houdong", 90, 40), scout()]
        table = battle(blue, [unit("Ship", "Spruance", radar=True)], neutral)
        return bool(fired(play(table, 12), "C802"))

    assert sent(270) and not sent(90)


def test_a_ship_that_does_not_answer_is_marked_hostile_and_one_that_does_is_not():
    table = battle([scout()], [unit("Ship", "Tanker")], [unit("Neutral", "Tanker", 90, 20)])
    marks = {one.point[0] < -34.9: one.identity for one in play(table, 18).view("blue").contacts}
    assert marks == {True: "hostile", False: "neutral"}


def test_nobody_is_marked_hostile_in_peacetime():
    table = play(battle([scout()], [unit("Ship", "Tanker")], war=False), 18)
    assert [one.identity for one in table.view("blue").contacts] == ["unknown"]


def test_bombers_pass_the_picket_and_launch_together_at_the_carrier():
    blue = [
        unit("Near", "Tu-16", 0, 190, course=180),
        unit("Far", "Tu-16", 20, 230, course=200),
        unit("Bear", "Tu-95RT", 330, 150, radar=True),
    ]
    red = [unit("Carrier", "Nimitz"), unit("Picket", "Knox", 0, 70)]
    table = play(battle(blue, red, forces=EXPECTED), 18, every=3)
    shots = fired(table, "Kingfish")
    assert abs(shots["Near"] - shots["Far"]) <= 180
    assert own(run(table, 9), "Picket", "red").damage_pct == 0


@pytest.mark.slow
def test_escorts_run_a_submarine_down_with_rockets_and_mortars():
    def attacks(escort, **fields):
        boat = unit("Boat", "Romeo", 0, 2.5, weapons="hold")
        table = battle([unit("Escort", escort, **fields)], [boat])
        run(table, 6, blue="Escort: sonar active", red="Boat: evade off")
        return told(play(table, 24))

    assert "RBU-6000 at T1" in attacks("Krivak III", stores={"SET-65": 0})
    assert "fires 1 ASROC at T1" in attacks("Knox")


@pytest.mark.slow
def test_a_submarine_answers_a_torpedo_down_its_bearing():
    table = battle([unit("Boat", "Victor III")], [unit("Enemy", "Los Angeles", 0, 9)])
    table.order("red", "Enemy: fire 1 Mk48 bearing 180")
    for _ in range(3):
        if "reports a torpedo" not in told(table):
            run(table, 3)
    assert "Boat: fire 2 USET-80 bearing 00" in orders(table)


@pytest.mark.slow
def test_missile_boats_go_silent_and_hold_a_salvo_for_the_alarm():
    table = Table("harpoon/gulf-border")
    while "when incoming" not in (text := table.match.computer_orders(table.view("red"))):
        table.computer("red")
        run(table, 30)
    assert not own(table, "Boat 306", "red").facts["radar"] and "fire 4 C802 bearing" in text


@pytest.mark.slow
def test_orders_for_120_bombers_fit_in_one_message():
    raid = unit("Backfire", "Tu-22M", origin=offset(MIDDLE, 0, 600), count=60, nm=0.1)
    table = battle([raid, raid | {"name": "Badger", "class": "Tu-16"}], [], forces=EXPECTED)
    sheet = table.read("blue", orders(table))
    assert not sheet.refused
    assert sum(order.commands[0].verb == "strike" for order in sheet.orders) == 120


def test_a_ship_with_no_charge_shells_a_platform_in_the_area_it_was_sent_to():
    table = battle(
        [unit("Frigate", "Perry", 0, 15)], [unit("Rig", "Oil platform")], forces=EXPECTED
    )
    run(table, 30, blue="Spare: scuttle")
    assert own(play(table, 48), "Rig", "red").damage_pct > 0


def bound_north(*names):
    need = {"test": "arrived", "side": "blue", "units": list(names), "at_least": 1}
    return {
        "blue": {
            "objective": {"at": list(offset(MIDDLE, 0, 60)), "radius_nm": 5},
            "results": [{"grade": "victory", "points": 1, "needs": [need]}],
        }
    }


def test_the_terms_say_who_makes_for_the_objective_and_who_escorts():
    ships = [unit("Frigate", "Perry"), unit("Tanker", "Tanker", 90, 3)]
    text = orders(battle(ships, [], forces=bound_north("Tanker")))
    assert "Tanker: goto" in text and "Frigate: station" in text
    text = orders(battle(ships, [], forces=bound_north("Frigate")))
    assert "Frigate: goto" in text and "Tanker: station" in text


def test_a_boat_that_must_get_through_does_not_turn_to_fight():
    enemy = unit("Enemy", "Perry", 180, 4, speed=25, course=90)
    table = battle([unit("Boat", "Akula")], [enemy], forces=bound_north("Boat"))
    text = orders(run(table, 12))
    assert table.view("blue").contacts and "Boat: goto" in text and "attack" not in text


def test_a_salvo_is_no_larger_than_its_target_needs():
    blue = [unit("Destroyer", "Spruance", 90, 40), unit("Consort", "Spruance", 95, 40), scout()]
    table = battle(blue, [unit("Ship", "Alvand", radar=True)])
    play(table, 6)
    left = sum(own(table, name).stores["Harpoon"] for name in ("Destroyer", "Consort"))
    assert 0 < left < 16


def test_ships_stay_silent_while_an_aircraft_looks_for_them():
    ship = unit("Frigate", "Perry", radar=True)
    table = Table("harpoon/gulf-border")
    assert "Cape Ann: radar off" in orders(table) and "Halyburton: radar on" not in orders(table)
    alone = battle([ship | {"radar": False}], [], forces=EXPECTED)
    assert "Frigate: radar" in orders(alone)


def test_the_akula_takes_different_ways_in_different_games():
    tables = [Table("harpoon/barents-duel", f"opening/{number}") for number in range(6)]
    texts = [table.match.computer_orders(table.view("red")) for table in tables]
    routes = [next(line for line in text.splitlines() if "goto" in line) for text in texts]
    latitudes = [float(route.split()[2].removesuffix("N")) for route in routes]
    assert min(latitudes) < 77.35 and max(latitudes) > 77.6
