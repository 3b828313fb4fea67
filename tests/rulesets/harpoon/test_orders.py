"""Orders as players type them, the tutorial, and mistakes in orders and scenarios."""

from pathlib import Path

import pytest

from game.core.common.dice import Dice
from game.core.errors import Refusal
from game.rulesets.harpoon.campaign import carried_over
from game.rulesets.harpoon.formulas import repairs
from tests.playing import Table
from tests.rulesets.harpoon.sea import BOOK, aboard, battle, own, run, told, unit

RECORDING = Path(__file__).with_name("gulf-border.txt")


def test_the_manual_s_first_orders_play_the_gulf_as_typed():
    table = Table("harpoon/gulf-border")
    run(
        table,
        30,
        blue="""Halyburton: course 345, speed 29, radar on
        Seahawk 1: station 30 nm ahead of Halyburton, altitude medium
        Halyburton: when hostile within 70 nm then fire 2 Harpoon
        group Escorts: Halyburton
        mark Alpha 20 nm 315 from Halyburton     # a private point, and a comment""",
    )
    assert (own(table, "Halyburton").course_deg, own(table, "Halyburton").speed_kt) == (345, 29)
    table.order("blue", "Escorts: goto Alpha then patrol 090 for 20 nm until 1030")
    table.order("blue", "Seahawk 1: close T1 until identified then shadow T1 at 8 nm")
    run(table, 180, blue="Seahawk 1: altitude low")
    story = told(table)
    assert "Houdong missile boat" in story and "Halyburton fires 2 Harpoon" in story
    assert table.state.over or table.read("blue", "all: emcon silent").orders


@pytest.mark.slow
def test_red_wins_the_gulf_by_downing_a_helicopter_that_comes_to_look():
    def red_wins(seed):
        table = Table("harpoon/gulf-border", seed)
        run(table, 30, red="all: when air contact within 2.5 nm then fire 2 Igla then withdraw")
        run(table, 330, blue="Seahawk 1: shadow T1 at 2 nm, altitude low")
        return table.state.outcome.winners == ["red"]

    assert any(red_wins(seed) for seed in "abc")


def test_a_recorded_game_reads_as_it_did():
    """After a deliberate change of the rules, delete the file and run this twice."""
    table, lines = Table("harpoon/gulf-border", "recorded", "events"), []
    while not table.state.over:
        for side, view in table.result.views.items():
            orders = table.match.computer_orders(view)
            lines += [f"  {side} orders: {line}" for line in orders.splitlines()]
        table.computer()
        table.advance()
        lines.append(f"Turn {table.state.turn}")
        for side, view in table.result.views.items():
            lines += [f"  {side} {view.clock.say(e.time_s)} {e.text}" for e in view.events]
    text = "\n".join([*lines, table.state.outcome.summary, ""])
    recorded = RECORDING.exists()
    if not recorded:
        RECORDING.write_text(text)
    assert recorded and text == RECORDING.read_text()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("Ship: speed 40", "at most 29 kt"),
        ("Ship: fire 9 Harpoon at T1", "only 4 Harpoon"),
        ("Ship: fire 76mm at T1", "attack T1 with 76mm"),
        ("Ship: fire Mk46 at T1", "cannot attack a ship"),
        ("Ship: fire SM-1 bearing 090", "Only missiles and torpedoes"),
        ("Ship: depth deep", "not a submarine"),
        ("Ship: altitude low", "not an aircraft"),
        ("Ship: jammer on", "no noise jammer"),
        ("Ship: station 2 nm ahead of Ship", "on itself"),
        ("Ship: launch Spare", "not an aircraft"),
        ("Seahawk: altitude high", "no higher than medium"),
        ("Seahawk: fire Penguin at T1", "attack"),
        ("Seahawk: speed afterburner", "no afterburner"),
        ("Seahawk: refuel from Spare", "from a warship"),
    ],
)
def test_an_order_that_cannot_be_carried_out_is_told_why(line, reason):
    blue = [unit("Ship", "Perry", radar=True), aboard("Seahawk", "SH-60B", "Ship")]
    assert reason in battle(blue, [unit("Boat", "Osa II", 0, 15)]).refusal("blue", line)


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"class": "Pery"}, "Did you mean Perry"),
        ({"at": [51.2, 25.3]}, "on land"),
        ({"near": "Nobody"}, "no earlier unit called “Nobody”"),
        ({"stores": {"Exocet": 1}}, "no store called “Exocet”"),
        ({"broken": ["SPS49"]}, "SPS-49"),
        ({"name": "Spare"}, "two units are called"),
    ],
)
def test_a_mistake_in_a_scenario_is_named(fields, reason):
    with pytest.raises(Refusal, match=reason):
        battle([unit("Ship", "Perry") | fields], [])


def test_damage_and_stores_carry_over_and_are_mended_in_time():
    worn = {"damage": 30, "broken": ["SPS-49", "76mm", "engines"], "stores": {"Harpoon": 1}}
    ship = own(battle([unit("Ship", "Perry", **worn)], []), "Ship")
    assert "best speed 14 kt" in ship.status and "76mm" not in ship.names["weapon"]
    carried = carried_over(ship)
    assert own(battle([unit("Ship", "Perry", **carried)], []), "Ship") == ship

    def still_broken(hours):
        return repairs.repaired(BOOK, Dice("a"), "Ship", "Perry", carried, hours)["broken"]

    assert still_broken(0.5) == worn["broken"] and "76mm" in still_broken(5)
    assert len(still_broken(48)) < 3


def test_crews_and_aircraft_between_battles():
    assert [repairs.repair_pct(BOOK, 100, 63, navy) for navy in (None, "soviet", "other")] == [
        37,
        17,
        10,
    ]
    assert [repairs.after_a_sortie(BOOK, roll, True) for roll in (2, 8, 9)] == [
        "heavy",
        "light",
        "",
    ]
    fates = {repairs.after_a_hit(BOOK, Dice("a"), f"Jet {number}", 50) for number in range(40)}
    assert fates == {"destroyed", "critical", "heavy", "light"}
