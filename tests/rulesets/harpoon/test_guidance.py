"""Missiles that home on jamming and radars, launch active, or are corrected in flight."""

import pytest

from tests.rulesets.harpoon.sea import battle, events, held, own, run, told, unit


def jammed(nm):
    blue = [unit("Cruiser", "Ticonderoga", weapons="hold")]
    table = battle(blue, [unit("Jammer", "Tu-16P", 0, nm, altitude="high")], visibility_pct=25)
    return run(table, 3, red="Jammer: stop, jammer on")


def test_5_3_6_a_sam_homes_on_a_jammer_that_is_only_a_bearing():
    table = jammed(25)
    assert held(table)[0].last.point is None
    run(table, 3, blue="Cruiser: fire 4 SM-2 at T1")
    assert "Cruiser fires 4 SM-2 at T1, homing on its jamming." in told(table)
    assert own(table, "Jammer", "red").state == "lost"


def test_5_3_6_the_firer_cannot_tell_that_the_jammer_was_out_of_reach():
    table = run(jammed(90), 3, blue="Cruiser: fire 4 SM-2 at T1")
    assert "homing on its jamming" in told(table) and not told(table, kind="refused")
    assert own(table, "Jammer", "red").state == "active"


def test_5_4_4_a_passive_missile_needs_the_radar_to_stay_on():
    def survives(order):
        blue = [unit("Flanker", "Su-27", loadout="passive"), unit("Bear", "Tu-95RT", 90, 1)]
        red = [unit("Hawkeye", "E-2C", 0, 30, radar=True, altitude="high")]
        table = battle(blue, red, visibility_pct=25)
        run(table, 3, blue="all: stop, weapons hold", red="Hawkeye: stop")
        run(table, 3, blue="Flanker: fire 2 R-27P at T1", red=order)
        assert "Flanker fires 2 R-27P at T1, homing on its radar." in told(table)
        return own(table, "Hawkeye", "red").state == "active"

    assert survives("Hawkeye: radar off") and not survives("Hawkeye: radar on")


def test_5_4_6_a_close_shot_is_made_in_active_mode():
    def shot(nm):
        blue = [unit("Hornet", "F/A-18C", radar=True)]
        table = battle(blue, [unit("Badger", "Tu-16", 0, nm, course=180)])
        run(table, 3, blue="Hornet: fire 1 AMRAAM at T1")
        steps = [s.label for e in table.result.log if (w := e.full_workings) for s in w.steps]
        return "in active mode" in told(table), "Active launch" in steps

    assert (shot(9), shot(20)) == ((True, True), (False, False))


def test_5_3_14_2_a_scout_corrects_a_salvo_until_its_radar_goes_off():
    def raid(order):
        blue = [unit("Slava", "Slava"), unit("Bear", "Tu-95RT", 0, 150, radar=True)]
        red = [unit("Tanker", "Supertanker", 0, 250, speed=15, course=90)]
        table = run(battle(blue, red), 3, blue="Bear: stop")
        run(table, 6, blue=f"Slava: fire 1 Bazalt at T1\n{order}", red="Tanker: course 270")
        assert "Bear is correcting Salvo 1's course for T1." in told(table)
        status = own(table, "Salvo 1").status
        run(table, 6)
        steps = [
            s.label
            for e in table.result.log
            for w in (e.full_workings, e.event.workings)
            if w
            for s in w.steps
        ]
        return "corrected by Bear" in status, "Bearing only" in steps, told(table)

    assert raid("")[:2] == (True, False)
    _, blind, story = raid("Bear: in 6 min radar off")
    assert blind and "Salvo 1 has lost its guide" in story


def test_when_incoming_acts_before_the_missile_arrives():
    blue = [unit("Ship", "Perry", radar=True, weapons="hold", speed=25, course=90)]
    table = battle(blue, [unit("Enemy", "Osa II", 0, 14, radar=True)])
    orders = (
        "Ship: when incoming then fire 2 Harpoon bearing 180\nShip: when incoming then course 180"
    )
    run(table, 3, blue=orders, red="Enemy: fire 4 Styx at T1")
    alarm, acts, fires = (
        next(e.time_s for e in events(table) if text in e.text)
        for text in ("reports a missile", "acts on order 1", "fires 2 Harpoon")
    )
    hit = next(e.time_s for e in events(table) if e.kind == "damage" or "missed" in e.text)
    assert alarm == acts <= fires <= alarm + 15 < hit < 180
    assert own(table, "Ship").course_deg == 180
    assert told(table).count("acts on order") == 2


def test_each_missile_detected_is_answered_once_and_in_time():
    blue = [unit("Ship", "Ticonderoga", radar=True, weapons="hold")]
    table = battle(blue, [unit("Enemy", "Osa II", 0, 14, radar=True)])
    order = "Ship: each missile detected then fire 4 SM-2 at it"
    run(table, 3, blue=order, red="Enemy: fire 1 Styx at T1")
    assert told(table).count("acts on order") == 1 and "SM-2 at T2: 1 shot down" in told(table)


def test_an_alarm_on_one_side_changes_nothing_on_the_other():
    """Red's range condition is still tested only when the step ends."""

    def red_view(order):
        blue = [unit("Ship", "Perry", 90, 200, radar=True), unit("Jet", "A-4C", 0, 35, course=180)]
        red = [unit("Cruiser", "Kara", radar=True, weapons="hold"), unit("Osa", "Osa II", 90, 215)]
        table = battle(blue, red)
        red_orders = (
            "Osa: fire 1 Styx bearing 270\nCruiser: when aircraft within 30 nm then sonar active"
        )
        run(table, 3, blue=order, red=red_orders)
        acted = [e.time_s for e in events(table, "red") if e.kind == "condition"]
        assert acted == [180] and ("acts on" in told(table)) == ("when" in order)
        return table.view("red")

    assert red_view("Ship: when incoming then zigzag off") == red_view("Ship: zigzag off")


@pytest.mark.parametrize("range_nm", [100, 102, 104, 106])
def test_a_very_fast_missile_finds_the_ship_that_it_was_aimed_at(range_nm):
    bomber = unit("Bomber", "Tu-22M", 0, range_nm, course=180, radar=True)
    table = battle([bomber], [unit("Ship", "Tanker")])
    run(table, 3, blue="Bomber: stop")
    run(table, 6, blue="Bomber: fire 2 Kitchen at T1")
    assert own(table, "Ship", "red").damage_pct or "is missed" in told(table, "red")
