from collections import Counter

import pytest

from game.core import registry
from game.core.common.level import Level
from game.core.match import Match, Setup, TurnInputs
from game.core.opponent.mind import Mind, Temperament
from game.core.tactics.discretion import at_discretion
from tests.playing import Table

FIGHTS = {
    "harpoon/tanker-war": ("weapons free", "weapons hold"),
    "sbg/missile-duel": ("engage", "hold fire"),
    "swwas/pedestal": ("battle fight", "battle avoid"),
    "toaw/denmark-strait": ("speed full", "cease fire"),
    "upscope/gudgeon": ("guns free", "hold fire"),
}
"""With the orders that free and hold their weapons."""


def play(table):
    """Returns the inputs, which must replay the turn."""
    inputs, result = table.match.play(table.state, TurnInputs(orders=table.pending))
    assert table.match.resolve(table.state, inputs) == result
    table.result, table.pending = result, {}
    table.history.append(result)
    return inputs


def staff_orders(inputs):
    return [order for given in inputs.mid_turn for order in given.orders]


def test_the_default_level_leaves_the_seal_as_it_was_and_another_is_sealed():
    scenario = registry.scenario("toy/three-flags")
    usual, hard = Setup.of(scenario, "1"), Setup.of(scenario, "1", level=Level.ADMIRAL)
    assert "level" not in usual.model_dump()
    assert hard.commitment() != usual.commitment()
    assert Match(hard).start().views == Match(usual).start().views


def test_the_level_is_the_computer_s_and_a_player_s_staff_is_always_a_captain(monkeypatch):
    match = Match(Setup.of(registry.scenario("toy/three-flags"), "1", level=Level.CADET))
    view, levels = match.start().views["blue"], []
    monkeypatch.setattr(match.staff, "advise", lambda mind: levels.append(mind.level) or [])
    match.computer_orders(view)
    match.adviser.suggestions(view)
    assert levels == [Level.CADET, Level.CAPTAIN]


def test_a_plan_holds_all_game_and_differs_by_seed_and_side():
    table, plans = Table(), {"north": 1, "south": 3}
    first, later = table.view("blue"), table.advance(2).views["blue"]

    def drawn(view, plans=plans):
        return [Mind(view, str(seed)).choose("route", plans) for seed in range(200)]

    assert drawn(first) == drawn(later) != drawn(table.view("red"))
    assert 130 <= Counter(drawn(first))["south"] <= 170
    more = drawn(first, plans | {"west": 1})
    assert all(new in (old, "west") for old, new in zip(drawn(first), more, strict=True))
    assert {Mind(first, str(seed)).temperament for seed in range(30)} == set(Temperament)


def test_a_unit_at_discretion_acts_and_says_why_until_it_is_given_another_order():
    table = Table()
    table.order("blue", "Ajax: at discretion")
    assert {order.unit for order in staff_orders(play(table))} == {"Ajax"}
    assert any("Ajax, at discretion: go to" in text for text in table.told("blue"))
    assert any(text.endswith("Nothing is in sight.") for text in table.told("blue"))
    play(table)
    assert at_discretion(table.view("blue").desk) == ["Ajax"]
    sheet = table.order("blue", "Ajax: radar off")
    assert "act at discretion" in [order.text for order in sheet.accepted[0].replaces]
    assert staff_orders(play(table)) == []


@pytest.mark.parametrize(
    ("orders", "handed"),
    [
        ("Ajax: at discretion\nAjax: stop", False),
        ("Ajax: stop\nAjax: at discretion", True),
        ("Ajax: goto 0506, at discretion", True),
        ("Ajax: at discretion for 10 min", False),
        ("Ajax: at discretion\nAjax: in 10 min stop", False),
        ("Ajax: at discretion\nAjax: in 9 hours stop", True),
        ("Ajax: at discretion\ncancel Ajax", False),
    ],
)
def test_the_later_order_holds(orders, handed):
    table = Table(fixed_turn_s=1800)
    table.order("blue", orders)
    play(table)
    assert bool(at_discretion(table.view("blue").desk)) == handed


@pytest.mark.slow
@pytest.mark.parametrize("scenario", FIGHTS)
def test_the_staff_fights_only_within_the_weapons_state(scenario):
    def attacks(state):
        sides = registry.scenario(scenario).sides
        unordered = {key: side.model_dump() | {"orders": ""} for key, side in sides.items()}
        table, found = Table(scenario, sides=unordered), []
        weapons = table.match.ruleset.weapons
        for side in table.result.views:
            table.pending[side] = table.read(side, f"all: {state}\nall: at discretion").orders
        while not (table.state.over or table.state.turn == 8 or found):
            orders = staff_orders(play(table))
            assert not any(weapons.is_the_players(c) for one in orders for c in one.commands)
            commands = (c for one in orders for c in one.commands if one.unit in held(table))
            found = [c for c in commands if c.verb in weapons.attacks and not c.has("range")]
        return found

    def held(table):
        views = table.history[0].views.values()
        sheets = (table.match.read_orders(view, f"all: {hold}") for view in views)
        return {order.unit for sheet in sheets for order in sheet.orders}

    free, hold = FIGHTS[scenario]
    assert attacks(free)
    assert attacks(hold) == []


def test_tightening_the_weapons_state_keeps_the_discretion_and_ends_the_staff_s_attack():
    table = Table("upscope/persian-gulf")

    def verbs():
        standing = table.view("surface").desk.standing
        return {command.verb for one in standing for command in one.order.commands}

    table.order("surface", "all: guns hold\nKingston: at discretion")
    play(table)
    assert verbs() == {"discretion", "hunt"}
    table.order("surface", "Kingston: hold fire")
    play(table)
    assert verbs() == {"discretion"}
    assert any("your weapons state forbids it" in text for text in table.told("surface"))


@pytest.mark.parametrize("scenario", FIGHTS)
def test_suggestions_have_reasons_and_keep_their_numbers_as_they_are_taken(scenario):
    table = Table(scenario)
    side = max(table.result.views, key=lambda s: len(table.match.computer_orders(table.view(s))))
    offered = table.match.adviser.suggestions(table.view(side))
    assert offered and all(advice.reason for advice in offered.values())
    table.order(side, offered.pop(1).line)
    assert table.match.adviser.suggestions(table.view(side), table.pending[side]) == offered
    table.order(side, "\n".join(advice.line for advice in offered.values()))
    assert table.match.adviser.suggestions(table.view(side), table.pending[side]) == {}


def test_nothing_is_suggested_for_a_unit_that_the_player_has_ordered_or_may_not_order():
    table = Table()
    view, adviser = table.view("blue"), table.match.adviser
    assert "Ajax" in {advice.who for advice in adviser.suggestions(view).values()}
    pending = table.order("blue", "Ajax: stop").orders
    assert "Ajax" not in {advice.who for advice in adviser.suggestions(view, pending).values()}
    assert adviser.suggestions(view, may_order=[]) == {}


@pytest.mark.parametrize("words", ["use your own judgement", "act at your discretion"])
def test_it_can_be_said_in_other_words(words):
    sheet = Table("harpoon/gulf-border").order("blue", f"Halyburton: {words}")
    assert [order.text for order in sheet.orders] == ["act at discretion"]


def test_the_receipt_says_when_the_weapons_state_will_stop_the_staff_attacking():
    table = Table("harpoon/gulf-border")

    def note(words):
        return table.read("blue", f"Halyburton: {words}").orders[-1].notes[0]

    assert "“weapons free” lets it" in note("at discretion")
    assert "will not attack" not in note("weapons free, at discretion")
