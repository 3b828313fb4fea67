from functools import cache

import pytest

from game.core import registry
from game.core.match import Match, Setup
from game.core.view import Picture, unit_id
from tests.contract.recordings import (
    MOST_TURNS,
    SEED,
    every_ruleset,
    every_scenario,
    played,
    record,
    recording,
)
from tests.contract.twins import compare_twins, enough_turns
from tests.depth import ALL_TESTS
from tests.toy.engine import ToyEngine


@cache
def comparisons(scenario_id):
    game = recording(scenario_id)
    sides = game.match.scenario.playable
    return [compare_twins(game, side, sides[n - 1]) for n, side in enumerate(sides)]


@every_scenario
def test_a_side_sees_the_same_whatever_is_hidden(scenario_id):
    assert [found.leak for found in comparisons(scenario_id) if found.leak] == []
    enough = max(1, enough_turns(recording(scenario_id)))
    assert min(found.turns for found in comparisons(scenario_id)) >= enough


@every_ruleset
def test_the_twins_were_compared_over_turns_with_live_contacts(ruleset_id):
    found = [one for s in played(ruleset_id) for one in comparisons(s)]
    assert max(one.turns_with_contacts for one in found) >= 3


@every_ruleset
def test_a_staff_at_discretion_does_the_same_whatever_is_hidden(ruleset_id):
    match = recording(played(ruleset_id)[0]).match
    watcher, enemy = match.scenario.playable[:2]
    game = record(match, at_discretion=watcher, turns=MOST_TURNS if ALL_TESTS else 4)
    found = compare_twins(game, watcher, enemy)
    assert (found.leak, found.turns >= min(3, enough_turns(game))) == ("", True)
    events = (e for result in game.results[: found.turns + 1] for e in result.views[watcher].events)
    assert any("at discretion" in event.text for event in events)


@every_scenario
def test_views_hold_no_internal_id_and_no_other_side_s_units(scenario_id):
    game = recording(scenario_id)
    for result in game.results:
        ids = [unit_id(unit.side, unit.name) for unit in result.truth.units]
        for view in [*result.views.values(), result.public]:
            text = view.model_dump_json()
            assert [one for one in ids if one in text] == []
            assert {unit.side for unit in view.units} <= {view.side}
            assert game.match.setup.seed not in text


class CountsTheEnemy(ToyEngine):
    def picture(self, world, view):
        return Picture(situation=[f"{len(world.boats)} boats are at sea."])


class KeysDiceByPlaceInTheWorld(ToyEngine):
    def echo(self, boat, other, turn, time_s):
        return turn.dice.d6(time_s, "radar", boat.id, other.id, len(turn.world.boats)) > 3


class ShowsMagazines(ToyEngine):
    def sight(self, boat, other, turn, time_s):
        how = super().sight(boat, other, turn, time_s)
        return how and how | {"detail": f"{getattr(other, 'shells', 0)} shells"}


class AnnouncesOrders(ToyEngine):
    def obey(self, world, unit, command, turn):
        turn.announce("Somebody gave an order.")
        super().obey(world, unit, command, turn)


@pytest.mark.parametrize(
    "leaky", [CountsTheEnemy, KeysDiceByPlaceInTheWorld, ShowsMagazines, AnnouncesOrders]
)
def test_the_twin_test_catches_a_planted_leak(leaky):
    setup = Setup.of(registry.scenario("toy/three-flags"), SEED)
    match = Match(setup)
    match.engine = leaky(setup.scenario, setup.tables, setup.options)
    assert compare_twins(record(match), "blue", "red").leak


def test_the_twin_test_catches_a_clock_that_stops_for_the_enemy():
    match = Match(Setup.of(registry.scenario("toy/three-flags"), SEED, "events"))
    assert compare_twins(record(match), "blue", "red").leak


def test_a_captain_sees_the_same_whatever_is_hidden():
    captains = {"blue/Ajax": "blue:2"}
    match = Match(Setup.of(registry.scenario("toy/three-flags"), SEED))
    found = compare_twins(record(match, captains), "blue:2", "red", captains)
    assert (found.leak, found.turns_with_contacts >= 3) == ("", True)
