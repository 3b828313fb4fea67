"""Missiles, guns, air defence and rules of engagement."""

import pytest

from game.core.geo.spaces import latitude_longitude
from game.core.geo.sphere import distance_nm, offset
from tests.rulesets.harpoon.sea import MIDDLE, battle, events, held, own, run, share, told, unit

SCOUT = unit("Scout", "SH-60B", 90, 25, altitude="medium", radar=True)


def shoot(red, orders, minutes=12, neutral=(), shooter="Spruance", **how):
    table = battle([unit("Ship", shooter), SCOUT], red, neutral, **how)
    return run(table, minutes, blue=f"Scout: stop\n{orders}")


def track_at(table, name, side):
    point = (
        own(table, name, side).point if side != "neutral" else table.result.truth.unit(name).point
    )
    return min(held(table), key=lambda contact: distance_nm(contact.point, point)).track


def test_harpoons_sink_a_boat_and_the_watcher_is_told_once():
    table = shoot([unit("Boat", "Osa II", 0, 40)], "Ship: fire 3 Harpoon at T1", 60)
    assert own(table, "Boat", "red").state == "lost" and own(table, "Ship").stores["Harpoon"] == 5
    assert told(table).count("T1 is destroyed") == 1 and not held(table)


def test_a_hit_that_nobody_watches_is_not_reported():
    table = battle([unit("Ship", "Spruance")], [unit("Tanker", "Tanker", 0, 50)], water_m=150)
    run(table, 15, blue="Ship: fire 4 Harpoon bearing 000")
    assert "missile hit" in told(table, "red")
    assert told(table).splitlines() == [
        "Ship fires 4 Harpoon down bearing 000.",
        "No result seen from Ship's Harpoon.",
    ]


def test_a_bearing_only_missile_has_three_quarters_of_the_chance():
    table = shoot([unit("Tanker", "Tanker", 0, 40)], "Ship: fire 1 Harpoon bearing 000")
    (result,) = [e for e in table.result.truth.events if "Harpoon at" in e.text]
    assert result.workings.chance_pct == 64


@pytest.mark.slow
def test_a_seeker_prefers_the_neutral_tanker_beside_its_target():
    def hits_tanker(seed):
        table = battle(
            [unit("Ship", "Spruance"), SCOUT],
            [unit("Boat", "Osa II", 0, 40)],
            [unit("Tanker", "Tanker", 2, 40)],
            seed=seed,
        )
        run(table, 6, blue=f"Ship: fire 1 Harpoon at {track_at(table, 'Boat', 'red')}")
        return table.result.truth.unit("Tanker").damage_pct

    assert 0.5 <= share(16, hits_tanker) < 1


def test_the_plot_shows_a_salvo_where_it_was_sent_and_not_where_it_has_turned():
    def plotted(*red):
        table = battle([unit("Ship", "Spruance")], list(red), water_m=150, visibility_pct=2)
        return own(run(table, 6, blue="Ship: fire 1 Harpoon bearing 000"), "Salvo 1")

    assert plotted() == plotted(unit("Tanker", "Tanker", 5, 55))


def test_a_waypoint_brings_the_missile_in_from_another_side():
    corner = latitude_longitude(offset(MIDDLE, 320, 26))
    table = shoot(
        [unit("Boat", "Krivak III", 0, 40, radar=True)], f"Ship: fire 1 Harpoon at T1 via {corner}"
    )
    (missile,) = [e for e in events(table, "red") if e.kind == "contact" and "missile" in e.text]
    assert missile.point[0] < own(table, "Boat", "red").point[0] - 0.05


@pytest.mark.slow
def test_a_missile_that_can_reattack_tries_again():
    def passes(seed):
        table = shoot(
            [unit("Boat", "Houdong", 0, 20)],
            "Ship: fire 1 Harpoon 1G at T1",
            shooter="Arleigh Burke",
            seed=seed,
        )
        return told(table).count("Harpoon 1G at T1:") > 1

    assert share(10, passes) > 0


def test_an_escort_shoots_down_missiles_meant_for_another():
    def saved(seed, escorts):
        table = battle(
            [unit("Tanker", "Tanker"), *escorts], [unit("Boat", "Osa II", 0, 22)], seed=seed
        )
        return not own(run(table, 6, red="Boat: fire 4 Styx bearing 180"), "Tanker").damage_pct

    aegis = [unit("Cruiser", "Ticonderoga", 90, 9, radar=True)]
    assert (
        share(5, lambda seed: saved(seed, aegis)) >= 0.8
        and share(5, lambda seed: saved(seed, [])) == 0
    )


def test_directors_limit_how_many_are_engaged_together():
    jets = [unit(f"Jet {n}", "A-4C", 5 * n, 25, course=180, altitude="medium") for n in range(5)]
    table = run(battle([unit("Ship", "Type 42", radar=True)], jets), 3)
    launches = [e.time_s for e in events(table) if e.kind == "fire"]
    arrivals = [e.time_s for e in events(table) if "Sea Dart at" in e.text and e.kind == "result"]
    assert len(launches) > 2 and sum(time < arrivals[0] for time in launches) == 2


def test_weapons_hold_fires_nothing_and_tight_does_not_start_a_fight():
    def fired(posture, red):
        return "fires" in told(
            run(battle([unit("Ship", "Perry", radar=True, weapons=posture)], [red]), 6)
        )

    jet, boat = (
        unit("Jet", "A-4C", 0, 15, course=180, altitude="medium"),
        unit("Boat", "Osa II", 0, 15),
    )
    assert [fired(posture, jet) for posture in ("hold", "tight")] == [False, True]
    assert [fired(posture, boat) for posture in ("tight", "free")] == [False, True]


def test_a_captain_holds_his_missiles_when_a_neutral_is_beside_the_target():
    red = [unit("Boat", "Osa II", 0, 40, radar=True)]
    assert "fires" in told(shoot(red, "Ship: weapons free"))
    assert "fires" not in told(
        shoot(red, "Ship: weapons free", neutral=[unit("Tanker", "Tanker", 4, 40)])
    )


def test_a_gun_duel_is_returned_without_orders():
    table = battle(
        [unit("Ship", "Perry", radar=True)], [unit("Enemy", "Krivak III", 90, 6, radar=True)]
    )
    run(table, 3, blue="Ship: fire guns at T1")
    run(table, 3)
    assert "76mm at T1" in told(table) and "100mm at T1" in told(table, "red")
    assert own(table, "Enemy", "red").damage_pct > 0


def test_armour_halves_shells_that_cannot_pierce_it():
    table = battle(
        [unit("Ship", "Perry", radar=True)], [unit("Cruiser", "Belgrano", 90, 3, weapons="hold")]
    )
    assert "gunfire: 3 points" in told(run(table, 3, blue="Ship: fire 76mm at T1"), "red")


@pytest.mark.slow
def test_fires_and_floods_run_on_by_the_half_hour():
    def spreads(seed):
        table = shoot(
            [unit("Ship", "Krivak III", 0, 40, weapons="hold")],
            "Ship: fire 1 Harpoon at T1",
            120,
            seed=seed,
        )
        return any(e.time_s % 1800 == 0 and "more" in e.text for e in events(table, "red"))

    assert share(8, spreads) >= 0.25


def test_flooded_magazines_fire_nothing():
    table = run(
        battle([unit("Ship", "Perry", radar=True)], [unit("Boat", "Osa II", 0, 15)]),
        3,
        blue="Ship: flood magazines",
    )
    assert "nothing that can attack" in table.refusal("blue", "Ship: fire at T1")


def zone(red=(), neutral=()):
    forces = {"blue": {"zone": {"round": "Ship", "radius_nm": 30}}}
    blue = [unit("Ship", "Perry", weapons="free"), SCOUT]
    return run(battle(blue, red, neutral, war=False, forces=forces), 3, blue="Scout: stop")


def test_a_boat_that_enters_the_zone_is_warned_and_then_fired_on():
    table = zone([unit("Boat", "Osa II", 0, 35, course=180, speed=30)])
    assert held(table)[0].identity == "unknown"
    run(table, 15)
    assert "is warned by Blue" in told(table, "red")
    assert (
        told(table).index("warns T1")
        < told(table).index("It is hostile")
        < told(table).index("fires")
    )
    assert table.state.world["unlawful"] == {}


def test_a_neutral_answers_and_is_left_alone():
    table = run(zone(neutral=[unit("Tanker", "Tanker", 0, 25)]), 15)
    assert held(table)[0].identity == "neutral" and "fires" not in told(table)


def test_marking_a_track_hostile_opens_fire_but_is_no_excuse():
    table = run(zone([unit("Boat", "Osa II", 0, 45)]), 3, blue="mark T1 hostile")
    assert "fires" in told(table) and table.state.world["unlawful"] == {"blue": 1}
