"""An order that did not happen gets one line saying why, with answers that can be given."""

from functools import partial

import pytest

from game.core.knowledge.decisions import Decision
from game.core.turns.failures import with_workable_answers
from game.rulesets.swwas.tactics.routes import meeting_point
from tests.playing import Table
from tests.renders.samples import contact
from tests.rulesets.harpoon.sea import battle, run, told, unit
from tests.rulesets.sbg.sea import Sea
from tests.rulesets.sbg.sea import unit as craft
from tests.rulesets.swwas.sea import force, heard, operation
from tests.rulesets.swwas.test_fighting import SCOUTS
from tests.rulesets.toaw.sea import Battle
from tests.rulesets.toaw.sea import unit as piece
from tests.rulesets.upscope.arena import SUB, Arena, boat, freighter


def failures(table, side="blue"):
    return [one for one in table.view(side).decisions if one.failed]


def snooper():
    fighters = unit("Dog", "F-14A", count=2, radar=True, altitude="high")
    bear = unit("Bear", "Tu-95RT", 0, 90, course=90, altitude="high", radar=True)
    return run(battle([fighters], [bear]), 6)


def test_a_fighter_at_weapons_free_fires_on_what_it_intercepts():
    assert "Dog 1 fires" in told(run(snooper(), 24, blue="Dog 1: weapons free, intercept T1"))


def test_a_flight_at_weapons_tight_shares_one_line_for_holding_fire():
    table = run(snooper(), 30, blue="Dogs: intercept T1")
    (line,) = failures(table)
    assert "holds its fire" in line.text and "The same goes for Dog" in line.text
    assert line.answers[0] == "Dogs: attack T1"


def test_a_timed_shot_that_fails_is_the_first_thing_to_decide():
    ours = unit("Ship", "Spruance", radar=True)
    table = run(battle([ours], [unit("Red", "Perry", 90, 15, speed=28, course=90)]), 6)
    run(
        table,
        12,
        blue="Ship: weapons hold\nShip: in 9 min fire guns at T1",
        red="Red: weapons hold",
    )
    assert table.view("blue").decisions[0].failed
    assert "cannot fire" in table.view("blue").picture.decisions[0]


def test_a_submarine_forced_up_says_so():
    table = battle([unit("Boat", "Los Angeles", depth="shallow", speed=10)], [])
    table.umpire("set blue Boat: damage=80%")
    run(table, 12)
    assert "Boat is forced to the surface" in failures(table)[0].text
    run(table, 3, blue="Boat: depth shallow")
    assert "no deeper than surface" in failures(table)[0].text


def test_a_wait_on_a_track_that_is_destroyed_lapses():
    orders = "Dog 1: attack T1\nDog 2: when T1 beyond 400 nm then return"
    assert "Dog 2 drops order 2: T1 is destroyed." in told(run(snooper(), 30, blue=orders))


def test_an_engagement_that_keeps_its_missiles_says_so_once():
    sea = Sea([craft("Blue", "Perry")], [craft("Red", "Speedboat", 11)])
    sea.turn(blue="radar on", red="radar on", turns=6)
    sea.turn(blue="engage")
    sea.advance(3)
    (line,) = sea.told("blue", "refused")
    assert "unless you name it" in line


def test_the_receipt_names_the_friends_that_a_jammer_would_blind():
    own_side = [
        craft("Prowler", "Prowler"),
        craft("Ahead", "Perry", 9),
        craft("Astern", "Perry", -9),
    ]
    sea = Sea(own_side, [craft("Red", "Perry", 90)])
    (note,) = sea.order("blue", "Prowler: jam 090").orders[0].notes
    assert note.endswith("it would blind Ahead.")


def test_a_chase_asks_when_its_datum_is_stale_and_then_ends():
    chaser = force("Chaser", "allies", "Town", at="Tripoli")
    table = operation(chaser, force("Enemy", "axis", "Zara"), bases=[SCOUTS])
    while not table.view("allies").contacts:
        table.advance()
    table.order("allies", "Luqa: search off\nChaser: speed 1, intercept T1")
    table.advance(2)
    assert any("chasing a stale datum" in one.text for one in table.view("allies").decisions)
    table.advance(2)
    assert heard(table, "allies", "Chaser gives up the chase")
    assert not table.view("allies").desk.standing


@pytest.mark.parametrize("line", ["speed 10, goto 2010", "goto 2010, speed 10"])
def test_an_arrival_time_uses_the_ordered_speed(line):
    game = Battle([piece("Hood", at="2020")], [piece("Bismarck", at="0101")])
    assert "at 10 kt" in game.order("blue", f"Hood: {line}").orders[-1].notes[0]


def test_guns_that_do_not_reach_say_so_once():
    game = Battle([piece("Hood", at="2020")], [piece("Bismarck", at="2018")], hex_km=20, hour=10)
    game.rounds()
    game.order("blue", "Hood: engage T1 within 1 hex")
    game.rounds(3)
    (line,) = game.told("blue", "refused")
    assert "2 hexes off" in line


def test_the_receipt_warns_of_a_torpedo_that_cannot_arm():
    game = Arena([boat("1724", "E")], [freighter("1723", speed=0)])
    assert "before it has armed" in game.order(SUB, "fire 2 bow steady").orders[0].notes[0]
    assert "does not arm" in game.refusal(SUB, "fire 2 at T1")


def test_a_plan_whose_markers_were_not_shown_is_reported():
    game = Arena([boat("2023", "NE")], [freighter("1728", speed=2)])
    game.play(sub="fire 2 bow steady if T1 shows S60")
    assert "did not show the markers" in failures(game, SUB)[0].text


@pytest.mark.slow
@pytest.mark.parametrize(
    "scenario",
    [
        "harpoon/gulf-border",
        "sbg/tanker-war",
        "swwas/bismarck",
        "toaw/denmark-strait",
        "upscope/gudgeon",
    ],
)
def test_every_decision_has_answers_that_are_accepted(scenario):
    table, asked = Table(scenario), 0
    while table.state.turn < 6 and not table.state.over:
        for side, view in table.result.views.items():
            for decision in view.decisions:
                asked += 1
                assert 0 < len(decision.answers) <= 3, decision.text
                assert not any(table.read(side, line).refused for line in decision.answers)
        if table.state.turn % 2:
            table.computer()
        table.advance()
    assert asked or scenario.startswith("harpoon")


def test_a_torpedo_far_away_does_not_use_up_a_boat_s_answer_to_one():
    near = unit("Near", "Los Angeles", depth="shallow")
    far = unit("Far", "Los Angeles", 270, 30, depth="shallow")
    table = battle([near, far], [unit("Red", "Los Angeles", 90, 3, depth="shallow")])
    blue = "all: weapons hold\nall: when torpedo detected then snapshot"
    run(table, 6, blue=blue, red="Red: fire 1 Mk48 bearing 270")
    assert "Near acts on order" in told(table) and "Far acts on order" not in told(table)
    assert "Far" in [one.order.unit for one in table.view("blue").desk.standing]


def test_an_aircraft_that_is_told_to_wait_does_not_ask_for_orders():
    def asked(order):
        table = battle([unit("Eye", "E-2C", altitude="high")], [unit("Red", "Perry", 90, 400)])
        return [one.text for one in run(table, 9, blue=f"Eye: {order}").view("blue").decisions]

    assert asked("goto 5 nm north of Eye") == ["Eye is waiting for orders."]
    assert asked("stop") == []


def test_the_receipt_warns_that_a_bearing_cannot_come_within_a_range():
    table = Table("harpoon/western-approaches")
    while not (heard := [one for one in table.view("red").contacts if one.last.point is None]):
        table.advance()
    line = f"K-324: when {heard[0].track} within 20 nm then speed 5"
    assert "is only a bearing" in table.read("red", line).accepted[0].notes[0]


def test_a_weapon_that_is_used_up_is_said_to_be():
    table = battle([unit("Boat", "Charlie II", depth="shallow")], [unit("Red", "Perry", 90, 200)])
    run(table, 6, blue="Boat: fire 8 Siren bearing 270")
    assert table.refusal("blue", "Boat: fire 4 Siren bearing 270") == "Boat has no Siren left."


def test_aircraft_that_are_launched_with_no_task_ask_for_one():
    table = Table("sbg/carrier-action")
    table.order("blue", "all: engage\nHarrier 2: launch")
    table.advance(2, length_s=300)
    (line,) = [one for one in table.view("blue").decisions if "nowhere to go" in one.text]
    assert line.text.startswith("Harrier 2 is") and "Harrier 2: return" in line.answers


@pytest.mark.slow
def test_a_slow_chaser_is_not_sent_to_a_sea_that_it_cannot_reach():
    table = Table("swwas/bismarck")
    theatre = table.match.engine.theatre
    fleeing = contact("T1", theatre.point((29, 7)), course_deg=280, speed_kt=27, time_s=0)
    goal = meeting_point(theatre, fleeing, (39, 12), 0, speed=1)
    assert theatre.way((39, 12), goal)


def test_an_answer_that_is_already_in_force_is_not_offered():
    table = Table("sbg/missile-duel")
    table.order("blue", "Burke: engage")
    table.advance(1, length_s=300)
    view = table.view("blue")
    asked = Decision(text="What now?", answers=["Burke: engage", "Burke: hold fire"])
    view = view.model_copy(update={"picture": view.picture.asking([asked])})
    (kept,) = with_workable_answers(view, partial(table.match.read_orders, view)).decisions
    assert kept.answers == ["Burke: hold fire"]
