"""Torpedoes, standoff weapons, mortars and depth charges."""

import pytest

from tests.rulesets.harpoon.sea import aboard, battle, held, own, run, share, told, unit


def truth(table):
    return "\n".join(event.text for result in table.history for event in result.truth.events)


def stalk(boat, target, orders, seed="test", minutes=15, **how):
    table = battle([unit("Boat", boat, depth="periscope")], [target], seed=seed, **how)
    return run(table, minutes, blue=orders)


def test_a_wire_guided_torpedo_sinks_a_freighter():
    freighter = unit("Ship", "Freighter", 0, 4, course=90, speed=12)
    assert (
        share(
            6,
            lambda seed: (
                "torpedo hit"
                in told(stalk("Los Angeles", freighter, "Boat: fire 1 Mk48 at T1", seed), "red")
            ),
        )
        >= 0.8
    )


def test_speed_breaks_the_wire():
    def breaks(seed):
        table = stalk(
            "Los Angeles",
            unit("Ship", "Tanker", 0, 9),
            "Boat: fire 1 Mk48 at T1 slow, speed 25",
            seed,
        )
        return "loses the wire" in told(table)

    assert share(6, breaks) >= 0.5


def test_straight_runners_hit_from_close_and_not_a_deep_boat():
    tanker = unit("Ship", "Tanker", 0, 1, course=90, speed=6)
    assert (
        share(
            6,
            lambda seed: (
                "torpedo hit"
                in told(stalk("Oberon", tanker, "Boat: fire 4 Mk8 at T1", seed), "red")
            ),
        )
        >= 0.5
    )
    table = battle([unit("Boat", "Oberon")], [unit("Enemy", "Alfa", 0, 1, depth="deep 1")])
    assert "torpedo" not in told(
        run(table, 6, blue="Boat: fire 4 Mk8 bearing 000"), "red", "damage"
    )


def test_a_wake_homer_ignores_the_decoy_that_spoils_an_acoustic_torpedo():
    def chance(weapon):
        table = stalk(
            "Kilo", unit("Ship", "Type 21", 0, 2, weapons="hold"), f"Boat: fire 1 {weapon} at T1"
        )
        event = next(e for e in table.result.truth.events if weapon in e.text and e.workings)
        return [step.label for step in event.workings.steps]

    assert "Decoys" in chance("TEST-71") and "Decoys" not in chance("53-65")


def test_a_submarine_that_hears_a_torpedo_runs_and_launches_a_decoy():
    def fired_at(orders):
        table = battle(
            [unit("Boat", "Los Angeles")], [unit("Enemy", "Akula", 0, 5, course=90, speed=5)]
        )
        return run(table, 9, blue="Boat: fire 1 Mk48 bearing 002", red=orders)

    assert "to evade" in told(fired_at(""), "red") and "deploys mobile decoys" in told(
        fired_at(""), "red"
    )
    assert "to evade" not in told(fired_at("Enemy: evade off"), "red")


@pytest.mark.slow
def test_a_torpedo_that_misses_comes_round_again():
    def again(seed):
        table = stalk("Type 209", unit("Ship", "Type 21", 0, 1.5), "Boat: fire 1 SST-4 at T1", seed)
        return truth(table).count("Boat's SST-4") - truth(table).count("No result") > 1

    assert share(10, again) > 0


def test_tubes_must_be_reloaded():
    table = stalk("Los Angeles", unit("Ship", "Tanker", 0, 9), "Boat: fire 7 Mk48 at T1", minutes=3)
    assert [own(table, "Boat").stores["Mk48"], own(run(table, 3), "Boat").stores["Mk48"]] == [
        16,
        14,
    ]


def test_missiles_are_fired_only_from_shallow_depth():
    table = battle(
        [unit("Boat", "Charlie II", depth="intermediate 2")], [unit("Ship", "Tanker", 0, 5)]
    )
    assert "shallow depth" in table.refusal("blue", "Boat: fire 2 Siren bearing 000")


def pinged(ship, boat_nm, orders, seed="test", minutes=30, **boat):
    table = battle(
        [unit("Ship", ship)], [unit("Boat", "Romeo", 0, boat_nm, weapons="hold", **boat)], seed=seed
    )
    while not any(contact.point and not contact.last.radius for contact in held(table)):
        run(table, 3, blue="Ship: sonar active")
    return run(table, minutes, blue=f"Ship: {orders}", red="Boat: evade off")


def test_asroc_drops_a_torpedo_beside_the_boat():
    assert (
        share(
            6,
            lambda seed: (
                "torpedo hit"
                in told(pinged("Spruance", 3.5, "fire 1 ASROC at T1", seed, 12), "red")
            ),
        )
        >= 0.5
    )


def test_a_mortar_and_depth_charges_are_used_from_close_aboard():
    assert "RBU-6000 at T1" in told(pinged("Grisha", 1.5, "attack T1 with RBU-6000"))
    assert "depth charges at T1" in told(pinged("Gearing", 1.5, "attack T1 with depth charges"))
    assert "Hedgehog at T1" in told(pinged("Gearing", 1.5, "attack T1 with Hedgehog"))


@pytest.mark.slow
def test_one_order_sends_a_helicopter_to_find_and_kill_a_submarine():
    def killed(seed, helicopter, loadout):
        blue = [
            unit("Ship", "Type 22", 270, 20),
            aboard("Helicopter", helicopter, "Ship", loadout=loadout),
        ]
        table = battle(blue, [unit("Boat", "Charlie II", 90, 3, speed=5, course=270)], seed=seed)
        run(table, 120, blue="Helicopter: hunt 20 nm 090 from Ship radius 4 nm")
        return "Helicopter fires" in told(table) or "Helicopter's" in told(table)

    assert share(3, lambda seed: killed(seed, "SH-60B", "asw")) == 1
    assert share(3, lambda seed: killed(seed, "Ka-27", "charges")) > 0.5


def test_a_sonar_jammer_hides_the_boat_behind_it():
    table = run(battle([unit("Hunter", "Los Angeles")], [unit("Boat", "Victor III", 0, 3)]), 9)
    (before,) = held(table)
    run(table, 3, red="Boat: deploy sonar jammers bearing 180")
    assert before.track not in [contact.track for contact in held(table)]
