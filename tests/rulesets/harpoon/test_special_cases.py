"""Exceptions and modifiers that few battles meet, each with the book's value in a played turn."""

from statistics import median

import pytest

from game.core import registry
from game.core.match import Match, Setup
from game.core.simulation import play
from game.rulesets.harpoon.engine import damage, interceptors
from tests.rulesets.harpoon.sea import BOOK, battle, chances, events, held, own, run, told, unit

SAHARA = (2.0, 25.0)


@pytest.fixture
def house(monkeypatch):
    """Change one entry of the tables, for a case that no shipped unit has."""

    def change(file, name, **fields):
        real = Setup.of.__func__

        def of(cls, *arguments):
            setup = real(cls, *arguments)
            entries = setup.tables[file] | {name: setup.tables[file][name] | fields}
            return setup.model_copy(update={"tables": setup.tables | {file: entries}})

        monkeypatch.setattr(Setup, "of", classmethod(of))

    return change


def craft(table, name, side="blue"):
    """Its stored state, which a test may change before the next turn."""
    return table.state.world["crafts"][f"{side}/{name}"]


def steps(table, *words):
    return [
        {step.label: step.value for step in event.workings.steps}
        for result in table.history
        for event in result.truth.events
        if event.workings and all(word in event.text for word in words)
    ]


@pytest.mark.parametrize(
    ("altitude", "radar", "state"),
    [("noe", True, "active"), ("noe", False, "lost"), ("very low", True, "lost")],
)
def test_3_3_4_1_terrain_following_radar_is_safe_over_land_only(rig, altitude, radar, state):
    rig(low_flying=1)
    where = {"origin": SAHARA} if altitude == "noe" else {}
    jet = unit("Jet", "Su-24", altitude=altitude, radar=radar, speed=600, **where)
    assert own(run(battle([jet], []), 3), "Jet").state == state


@pytest.mark.parametrize(("roll", "state"), [(12, "lost"), (13, "active")])
def test_3_3_4_1_over_land_a_bomb_that_goes_off_reaches_its_bomber_one_time_in_four(
    rig, roll, state
):
    """Half of such bombs go off, so 12.5%."""
    rig(low_flying=100, own_bomb=roll, blast=1, anti_aircraft=99)
    jet = unit("Jet", "A-4C", 0, 4, SAHARA, altitude="noe", course=180)
    site = unit("Site", "Depot", origin=SAHARA, weapons="hold")
    assert own(run(battle([jet], [site]), 3, blue="Jet: attack T1"), "Jet").state == state


@pytest.mark.parametrize(("bridge_hit", "least_roll"), [("", 3), ("red", 2), ("blue", 4)])
def test_3_6_1_a_bridge_hit_helps_or_spoils_a_ram_by_one(rig, bridge_hit, least_roll):
    """Two medium ships, +2 for ramming, and 6 collides."""

    def collides(roll):
        rig(collision=roll)
        blue = unit("Ship", "Spruance", speed=15, radar=True, weapons="hold")
        red = unit("Ship", "Spruance", 0, 1, speed=10, course=180, weapons="hold")
        table = battle([blue], [red])
        if bridge_hit:
            craft(table, "Ship", bridge_hit).setdefault("harm", {})["bridge_until_s"] = 900
        return "collision" in told(run(table, 3, blue="Ship: ram T1"))

    assert (collides(least_roll), collides(least_roll + 1)) == (False, True)


@pytest.mark.parametrize(("bombs", "size"), [(0, "very small"), (3, "small")])
def test_4_2_2_1_an_external_load_makes_a_very_small_aircraft_small(rig, house, bombs, size):
    rig(radar=1)
    house("aircraft", "A-4C", signature="very small")
    jet = unit("Jet", "A-4C", 0, 10, altitude="medium", stores={"Mk82": bombs, "tank": 0})
    (contact,) = held(battle([unit("Ship", "Perry", radar=True)], [jet], visibility_pct=0))
    assert size in contact.last.words


@pytest.mark.parametrize(
    ("orders", "heard"),
    [("", False), ("Enemy: depth periscope", True), ("Enemy: course 045", True)],
)
def test_4_4_5_a_change_of_depth_or_course_ends_ultra_quiet(rig, orders, heard):
    """Heard at 1.5 times 2.25 nm, or half of that while she is ultra-quiet."""
    rig(sonar=100)
    enemy = unit("Enemy", "Kilo", 0, 2.5, speed=3, depth="shallow", weapons="hold")
    table = battle([unit("Boat", "Los Angeles", weapons="hold")], [enemy])
    run(table, 3, red="Enemy: ultra quiet on")
    rig(sonar=1)
    assert bool(held(run(table, 3, red=orders))) == heard


@pytest.mark.parametrize(("course", "seen"), [(0, True), (180, False)])
def test_4_6_3_a_first_generation_irst_sees_only_a_tail(rig, house, course, seen):
    rig(infrared=1)
    house("sensors", "IRST", generation=1)
    enemy = unit("Enemy", "A-4C", 0, 1, altitude="medium", course=course)
    table = battle([unit("Jet", "MiG-29", altitude="medium")], [enemy], visibility_pct=0)
    assert any(one.last.sensor == "infrared" for one in held(table)) == seen


def test_5_3_3_a_track_via_missile_director_takes_several_targets(rig):
    rig(radar=1)
    jets = [unit(f"Jet {n}", "A-4C", 10 * n, 30, altitude="high", course=180) for n in range(6)]
    table = run(battle([unit("Ship", "Slava", radar=True, weapons="free")], jets), 3)
    freed_s = min(e.time_s for e in events(table) if e.kind == "result")
    assert len({e.track for e in events(table) if e.kind == "fire" and e.time_s < freed_s}) == 4


@pytest.mark.parametrize(("aircraft", "factor"), [("Airbus", 1.5), ("A-4C", 1)])
def test_5_3_a_semi_active_sam_flies_half_as_far_again_after_a_steady_target(
    rig, monkeypatch, aircraft, factor
):
    rig(radar=1)
    jet = unit("Jet", aircraft, 0, 15, altitude="high", course=90)
    table = battle([unit("Ship", "Perry", radar=True, weapons="hold")], [jet])
    table.order("blue", "Ship: fire 1 SM-1 at T1")
    launch, shots = interceptors.launch, []
    monkeypatch.setattr(
        interceptors, "launch", lambda *how: shots.append(launch(*how)) or shots[-1]
    )
    run(table, 3)
    assert shots[0].range_nm == BOOK.weapons["SM-1"].range_nm * factor


@pytest.mark.parametrize(("roll", "solution"), [(70, "good"), (71, "fair")])
def test_6_1_2_a_radar_range_adds_60_to_a_boat_s_solution(rig, roll, solution):
    """At 5 to 10 nm the first turn gives 10 for good and 20 for fair."""
    rig(radar=1, sonar=100, solution=roll)
    boat = unit("Boat", "Los Angeles", depth="periscope", radar=True)
    table = battle([boat], [unit("Ship", "Tanker", 0, 7)], visibility_pct=0)
    assert own(table, "Boat").facts["solutions"] == {"T1": solution}


def test_6_1_3_a_convergence_zone_gives_no_solution(rig):
    rig(sonar=1, solution=1)
    ship = unit("Ship", "Tanker", 0, 31, speed=15, course=90)
    table = battle([unit("Boat", "Los Angeles")], [ship])
    (contact,) = held(run(table, 6, blue="Boat: sonar active"))
    assert contact.last.sensor == "active sonar"
    assert own(table, "Boat").facts["solutions"] == {"T1": "bearing"}


def test_6_3_3_3_a_radar_missile_is_halved_only_if_its_target_dogfights_too(rig):
    rig(position=1, air_kill=100, radar=1)

    def rating(answer):
        jet = unit("Jet", "F-4J", radar=True, altitude="medium", stores={"Sidewinder": 0})
        enemy = unit("Enemy", "Mirage III", 0, 2, altitude="medium", course=180)
        enemy |= {"weapons": "hold", "loadout": "fighter", "radar": True}
        table = run(battle([jet], [enemy]), 3, blue="Jet: attack T1", red=answer)
        assert "Sparrow at T1 in a dogfight" in told(table)
        return chances(table, "Sparrow at")[1]

    assert (rating(""), rating("Enemy: attack T1")) == (50, 25)


def test_6_4_1_1_a_pilot_who_has_not_found_the_gun_does_not_manoeuvre(rig):
    """In the dark only his radar can find the ship, and her 40mm gives no warning."""
    rig(anti_aircraft=99, radar=1)

    def chance(radar):
        jet = unit(
            "Jet", "Super Etendard", 0, 1.5, altitude="low", radar=radar, course=180, speed=150
        )
        ship = unit("Ship", "Leander", radar=True, weapons="hold")
        table = battle([ship], [jet], visibility_pct=0)
        return chances(run(table, 3, blue="Ship: fire 1 40mm at T1"), "40mm at")[0]

    assert chance(radar=False) == 2 * chance(radar=True)


@pytest.mark.slow
def test_6_4_1_10_a_sam_is_not_guided_onto_a_missile_that_has_reached_a_friend(rig):
    rig(air_kill=100, anti_aircraft=99, radar=1, lock_on=1, missile=100)

    def given_up(side, nm):
        forces = {"red": [unit("Escort", "Perry", 180, 4, radar=True)], "neutral": []}
        forces[side].append(unit("Ship", "Tanker"))
        table = battle([unit("Raider", "Osa II", 0, nm, weapons="hold")], **forces)
        run(table, 6, blue="Raider: fire 1 Styx bearing 180")
        return "too near a friend" in told(table, "red")

    assert any(given_up("red", nm) for nm in range(8, 20))
    assert not any(given_up("neutral", nm) for nm in range(8, 20))


def test_7_3_1_2_an_anti_radar_missile_spends_its_first_critical_on_the_radar(rig):
    """Every D6 is a 1, and any other critical would be a second sensor."""
    rig(missile=1, critical=1, anti_aircraft=99, esm=1)
    ship = unit("Ship", "Krivak III", 0, 30, radar=True, weapons="hold")
    table = battle([unit("Jet", "EA-6B", altitude="medium")], [ship])
    run(table, 3, blue="Jet: fire 1 HARM at T1")
    (hit,) = steps(table, "is damaged")
    assert len(own(table, "Ship", "red").facts["broken"]) == int(hit["Critical hits"])


@pytest.mark.parametrize(("flooded", "state"), [(False, "lost"), (True, "active")])
def test_7_3_2_1_an_air_burst_can_set_off_a_magazine(rig, monkeypatch, flooded, state):
    rig(missile=1, anti_aircraft=99, esm=1)
    rolls = {6: 1, 10: 9}  # 9 or 10 explodes a magazine
    monkeypatch.setattr(damage._Casualty, "roll", lambda _, sides: rolls.get(sides, 1))
    monkeypatch.setattr(damage.damage, "critical", lambda *_: "weapon")
    ship = unit("Ship", "Belgrano", 0, 30, radar=True, weapons="hold")
    table = battle([unit("Jet", "EA-6B", altitude="medium")], [ship])
    run(table, 3, blue="Jet: fire 2 HARM at T1", red="Ship: flood magazines" * flooded)
    assert own(table, "Ship", "red").state == state


@pytest.mark.parametrize(("cargo_alight", "d10"), [(False, 4), (True, 5)])
def test_7_3_2_3_burning_cargo_adds_one_to_the_fire_s_roll(rig, cargo_alight, d10):
    rig(damage_control=4)
    table = battle([unit("Ship", "Tanker")], [])
    craft(table, "Ship").setdefault("harm", {}).update(fires=[2], cargo_alight=cargo_alight)
    labels = [label for one in steps(run(table, 30), "Ship") for label in one]
    assert f"Minor fire, D10 {d10}" in labels


@pytest.mark.slow
def test_the_submarine_duel_has_a_stalk():
    def stalk_s(seed):
        match = Match(Setup.of(registry.scenario("harpoon/barents-duel"), seed))
        first = {}
        for result in play(match):
            for entry in result.log:
                first.setdefault(entry.event.kind, entry.event.time_s)
            if "fire" in first:
                return first["fire"] - first["contact"]
        return 0

    assert median(stalk_s(f"sim/{number}") for number in range(5)) >= 15 * 60
