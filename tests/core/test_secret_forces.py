"""The set-up turn, in a scenario whose costs are given so that fitting cannot move them."""

import re
from functools import cache
from pathlib import Path

import pytest

from game.core import registry
from game.core.authoring.checking import check
from game.core.choices.pointed import Pointed
from game.core.choices.tree import Choices
from game.core.errors import Refusal
from game.core.forces.lists import fitted_cost
from game.core.match import Match, Setup, TurnInputs
from game.core.orders.book import with_orders
from game.core.view import Outcome
from renders.briefing import write_briefing
from renders.orders import write_orders
from renders.report import write_report

FILE = """
id = "harpoon/picked"
title = "Picked"
summary = "A test."
source = "house"
start = 1985-10-08T07:00:00
step_s = 180
fixed_turn_s = 900
longest_turn_s = 1800
limit_s = 7200
sides = { blue.name = "NATO", red.name = "Soviet Union" }

[setup.sides]
blue.units = [
  { name = "Nitro", class = "Ammunition ship", at = [18.3, 37.3], course = 90, scatter_nm = 3 },
  { name = "Sigonella", class = "Air base", at = [14.92, 37.4] },
]
red = {}

[secret_forces.blue]
points = 100
areas = [
  { name = "Screen", at = [18.4, 37.3], radius = 20, course = 85 },
  { name = "Coast", at = [15.4, 37.0], radius = 15 },
]
units = [
  { class = "Perry", names = ["Boone", "Doyle"], cost = 40, carries = { SH-60B = 1 } },
  { class = "Lupo", names = ["Orsa", "Perseo"], cost = 25, orders = "radar on" },
  { class = "Type 209", names = ["Glavkos"], cost = 20, areas = ["Coast"] },
  { class = "P-3C", names = ["Pelican"], cost = 15, count = 2, base = "Sigonella" },
]

[secret_forces.red]
points = 60
areas = [{ name = "Anchorage", at = [21.0, 35.0], radius = 25 }]
units = [
  { class = "Kashin", names = ["Smely", "Slavny"], cost = 30 },
  { class = "Foxtrot", names = ["B-440", "B-36"], cost = 20 },
]
"""


@cache
def game(seed="1", text=FILE):
    match = Match(Setup.of(registry.read_scenario(text.encode(), "picked.toml"), seed))
    return match, match.start()


def read(*messages, side="blue"):
    """The last message's sheet, and every order."""
    match, start = game()
    orders = []
    for text in messages:
        sheet = match.read_orders(start.views[side], text, orders)
        orders = [*orders, *sheet.orders]
    return sheet, orders


def picks(*messages):
    sheet, orders = read(*messages)
    assert not sheet.refused
    return {p.name: p for p in with_orders(game()[1].views["blue"], orders).desk.selection.picks}


def deployed(*messages, **inputs):
    match, start = game()
    return match.resolve(start.state, TurnInputs(orders={"blue": read(*messages)[1]}, **inputs))


@pytest.mark.parametrize(
    ("messages", "names"),
    [
        (["buy Perry"], "Boone"),
        (["buy Doyle"], "Doyle"),
        (["I'll take two Perrys and a sub please"], "Boone Doyle Glavkos"),
        (["2x Lupo, 1 Perry"], "Orsa Perseo Boone"),
        (["lupo x2"], "Orsa Perseo"),
        (["we'd like a pair of Lupo class frigates"], "Orsa Perseo"),
        (["buy all the Lupos"], "Orsa Perseo"),
        (["buy 2 P-3C"], "Pelican"),
        (["buy Lupo", "another Lupo"], "Orsa Perseo"),
        (["buy Lupo", "one more"], "Orsa Perseo"),
        (["buy 2 Perry", "remove a Perry"], "Boone"),
        (["buy 2 Perry", "I don't want Boone"], "Doyle"),
        (["buy 2 Perry", "swap Doyle for 2 Lupo"], "Boone Orsa Perseo"),
        (["buy 2 Perry", "replace Doyle with Orsa"], "Boone Orsa"),
        (["buy 2 Perry", "a Lupo instead of Boone"], "Doyle Orsa"),
        (["buy 2 Perry", "start again"], ""),
        (["buy 2 Perry", "put the Perrys in Screen"], "Boone Doyle"),
    ],
)
def test_everyday_words_buy_and_give_back(messages, names):
    assert list(picks(*messages)) == names.split()


def test_units_are_placed_by_position_area_side_or_each_other():
    space = game()[0].space
    assert picks("buy Boone at 37 18N 018 30E heading NE")["Boone"].point == (18.5, 37.3)
    assert picks("buy Boone", "Boone: course 045")["Boone"].course_deg == 45
    north, south = picks(
        "buy 2 Lupo", "put one in the north of Screen and the other in the south of the screen"
    ).values()
    assert north.point[1] > 37.5 > 37.1 > south.point[1]
    one, other = picks("place Orsa in Screen, Perseo 10 nm east of Orsa").values()
    assert (one.point, round(space.distance(one.point, other.point))) == ((18.4, 37.3), 10)
    one, other, boat = picks("buy 2 Lupo and a submarine", "place all in Screen").values()
    assert (0.5 < space.distance(one.point, other.point) < 3, boat.point) == (True, None)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("buy 2 Perry and a Lupo", "105 of your 100 points"),
        ("buy 3 Lupo", "only 2 Lupo"),
        ("buy 0 Lupo", "whole number"),
        ("buy Kirov", "Your list has Perry, Lupo, Type 209 and P-3C"),
        ("buy Boone at 39 00N 018 30E", "outside Boone's areas"),
        ("buy Glavkos at 37 02N 015 10E", "on land"),
        ("buy Glavkos in Screen", "only in Coast"),
        ("buy Pelican in Screen", "flies from Sigonella"),
        ("buy Boone with Doyle", "Place Doyle first"),
        ("place Nitro in Screen", "yours already"),
        ("place Boone", "Say where"),
        ("remove Boone", "not bought"),
        ("Boone: radar on", "give its orders in the next"),
        ("buy a Perry unless they have submarines", "“unless”"),
        ("don't buy a Perry", "nothing was ordered"),
    ],
)
def test_a_line_that_will_not_do_is_refused_whole_with_its_cause(line, cause):
    sheet, orders = read(line)
    assert (orders, cause in sheet.refused[0].reason) == ([], True), sheet.refused


@pytest.mark.parametrize(
    ("line", "readings"),
    [
        ("buy a frigate in Screen", ["buy a Perry in Screen", "buy a Lupo in Screen"]),
        ("buy Pery", ["buy Perry"]),
        ("buy Lupos", ["buy 1 Lupos", "buy 2 Lupos"]),
        ("buy Perry?", ["buy Perry"]),
    ],
)
def test_a_doubt_is_a_question(line, readings):
    sheet, orders = read(line)
    assert (orders, sheet.questions) == ([], [readings])


def test_the_choice_is_deployed_with_no_time_passing_and_the_staff_spends_the_rest():
    result = deployed("buy Boone at 37 18N 018 30E heading 045, and Orsa", "Nitro: speed 12")
    view, force_list = result.views["blue"], game()[0].force_lists["blue"]
    boone, spent = view.unit("Boone"), result.state.forces["blue"]
    assert (view.turn, view.time_s, view.setting_up, view.force_list) == (1, 0, False, None)
    assert (boone.point, boone.course_deg, view.unit("Boone Air").parent) == (
        (18.5, 37.3),
        45,
        "Boone",
    )
    assert view.unit("Nitro").point == game()[1].views["blue"].unit("Nitro").point
    assert {one.order.text for one in view.desk.standing} >= {"make 12 kt", "switch radar on"}
    assert 100 - 15 < sum(force_list.offer_of(one.name).cost for one in spent) <= 100
    assert "Your staff chose" in write_report(view).full


def test_nothing_more_keeps_the_staff_from_spending():
    assert [one.name for one in deployed("buy Orsa", "that's all").state.forces["blue"]] == ["Orsa"]


def test_a_choice_that_a_withdrawn_message_leaves_too_dear_is_cut_and_reported():
    match, start = game()
    orders = [
        o for o in read("buy 2 Perry", "remove Doyle", "buy 2 Lupo")[1] if "remove" not in o.text
    ]
    assert "30 points too many" in write_orders(with_orders(start.views["blue"], orders))
    view = match.resolve(start.state, TurnInputs(orders={"blue": orders})).views["blue"]
    assert view.unit("Orsa") is None
    assert "There were not the points for Orsa (Lupo) and Perseo (Lupo)." in write_report(view).full


def test_silence_gets_what_suggest_shows_and_taking_a_part_leaves_the_rest_as_it_was():
    match, start = game()
    offered = match.adviser.suggestions(start.views["blue"])
    whole = deployed("\n".join(one.line for one in offered.values()))
    assert whole.state.forces == deployed("ready").state.forces
    last = max(offered)
    rest = match.adviser.suggestions(start.views["blue"], read(offered[last].line)[1])
    assert list(rest) == [number for number in offered if number != last]


@pytest.mark.slow
def test_the_computer_s_choice_varies_with_the_seed_and_is_recorded():
    chosen = set()
    for seed in "123456":
        match, start = game(seed)
        inputs, result = match.play(start.state, TurnInputs(computer=["red"]))
        assert inputs.orders["red"]
        assert match.resolve(start.state, inputs).state.digest() == result.state.digest()
        chosen.add(tuple((one.name, one.point) for one in result.state.forces["red"]))
    assert len(chosen) == 6 and len({tuple(name for name, _ in one) for one in chosen}) > 1


def test_the_enemy_is_told_the_list_and_the_points():
    briefing = write_briefing(game()[1].views["red"])
    assert "100 points" in briefing and "up to 2 Perry (40 each, with 1 SH-60B)" in briefing
    assert "Boone" not in game()[1].views["red"].model_dump_json()


def test_a_stored_setup_opens_with_the_same_seal():
    setup = game()[0].setup
    assert Setup.model_validate_json(setup.model_dump_json()).commitment() == setup.commitment()


def test_only_the_commander_chooses():
    match, start = game()
    sheet = match.read_orders(start.views["blue"], "buy Perry", may_order=["Nitro"])
    assert "commander" in sheet.refused[0].reason
    assert match.adviser.suggestions(start.views["blue"], may_order=["Nitro"]) == {}


def test_a_game_can_be_given_up_in_the_set_up_turn():
    result = deployed("buy Perry", declared=Outcome(summary="Resigned.", grades={}))
    assert (result.state.over, result.state.forces, result.public.setting_up) == (True, {}, False)


def test_sides_that_choose_the_same_place_are_parted():
    match, start = game(text=FILE.replace("at = [21.0, 35.0]", "at = [18.4, 37.3]"))
    lines = {"blue": "buy Boone in Screen", "red": "buy Smely in Anchorage"}
    orders = {side: match.read_orders(start.views[side], lines[side]).orders for side in lines}
    truth = match.resolve(start.state, TurnInputs(orders=orders)).truth
    assert match.space.distance(truth.unit("Boone").point, truth.unit("Smely").point) >= 1


def test_a_unit_is_bought_and_placed_by_tapping_or_pointing():
    match, start = game()
    choices = Choices(match.reader, start.views["blue"])
    first = next(choices.options(next(choices.options()).path))
    assert (first.label, choices.line(first.path)) == ("Perry: 40 points", "buy Boone")
    view = with_orders(start.views["blue"], read(first.line)[1])
    assert Choices(match.reader, view).line(first.path) is None  # a double tap
    choices = Choices(match.reader, view, pointed=Pointed(places=((18.5, 37.3),)))
    boone = next(one for one in choices.options() if one.label == "Boone")
    assert [one.line for one in choices.at_pointed(boone.path)] == ["place Boone at 37 18N 018 30E"]
    assert {"In Screen", "In Coast, east", "Remove"} <= {
        o.label for o in choices.options(boone.path)
    }
    shown = match.preview(start.views["blue"], read("buy Boone in Screen")[1])
    assert [(one.label, one.point) for one in shown] == [("Boone", (18.4, 37.3))]


def test_a_cost_that_is_left_out_is_the_formula_s():
    text = FILE.replace(", cost = 40", "").replace(", cost = 25", "").replace("= 100", "= 1000")
    perry, lupo, *_ = game(text=text)[0].force_lists["blue"].offers
    bare = (
        game(text=text.replace(", carries = { SH-60B = 1 }", ""))[0].force_lists["blue"].offers[0]
    )
    assert perry.cost > bare.cost > 0 and lupo.cost > 0
    assert bare.cost == round(fitted_cost(game()[0]._roster, "Perry"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"Lupo"', '"Lupa"', "Lupo"),
        ("cost = 40", "cost = 140", "only 100 points"),
        ('"Orsa"', '"Nitro"', "in [setup] already"),
        ('"Orsa"', '"Boone"', "used twice"),
        ('["Coast"]', '["Cost"]', "no area “Cost”"),
        ("[15.4, 37.0]", "[14.5, 37.5]", "on land"),
        (', base = "Sigonella"', "", "need a `base`"),
        ('"radar on"', '"dance"', "dance"),
        ("cost = 25", "cost = 25, fields = { sped = 3 }", "sped"),
        ("secret_forces.red", "secret_forces.green", "green"),
        ("{ SH-60B = 1 }", "{ Lupo = 1 }", "cannot carry"),
    ],
)
def test_a_mistake_in_a_list_is_named_when_the_file_is_checked(old, new, cause):
    with pytest.raises(Refusal) as refused:
        check([("picked.toml", FILE.replace(old, new).encode())])
    assert cause in str(refused.value)


def test_the_manual_s_example_checks():
    pages = (
        Path(__file__).parents[2] / "docs" / one for one in ("authoring.md", "secret-forces.md")
    )
    text = "\n".join(re.search(r"```toml\n(.*?)```", p.read_text("utf-8"), re.S)[1] for p in pages)
    assert len(check([("a.toml", text.encode())]).deployment.units) > 4


def test_checking_a_sound_file_shows_a_deployment():
    assert any(unit.side == "red" for unit in check([("a.toml", FILE.encode())]).deployment.units)
