"""One short computer game of each scenario, played once and shared by the contract tests."""

from dataclasses import dataclass
from functools import cache

import pytest

import tests.toy  # noqa: F401
from game.core import registry
from game.core.match import Match, Setup, TurnInputs
from tests.depth import ALL_TESTS

MOST_TURNS = 14 if ALL_TESTS else 7
SEED = "contract-1"
QUICK = {
    "harpoon": ("gulf-border", "barents-duel"),
    "sbg": ("frigate-and-submarine", "tanker-war"),
    "swwas": ("gulf-of-sirte", "pedestal"),
    "toaw": ("denmark-strait", "coral-sea"),
    "upscope": ("carrier-patrol", "denmark-strait"),
}
"""Two unlike scenarios of each ruleset. One that is not listed plays all of its own."""


def played(ruleset_id):
    """The ids of the scenarios that this run plays."""
    if ruleset_id in QUICK and not ALL_TESTS:
        return [f"{ruleset_id}/{name}" for name in QUICK[ruleset_id]]
    return [scenario.id for scenario in registry.scenarios(ruleset_id)]


every_ruleset = pytest.mark.parametrize(
    "ruleset_id", [pytest.param(r, marks=pytest.mark.xdist_group(r)) for r in registry.rulesets()]
)
every_scenario = pytest.mark.parametrize(
    "scenario_id",
    [
        pytest.param(s, marks=pytest.mark.xdist_group(r))
        for r in registry.rulesets()
        for s in played(r)
    ],
)


@dataclass
class Recording:
    match: Match
    results: list
    inputs: list
    """`inputs[n]` leads from `results[n]` to `results[n + 1]`."""
    refused: list


@cache
def recording(scenario_id):
    return record(Match(Setup.of(registry.scenario(scenario_id), SEED)))


def record(match, captains=None, at_discretion="", turns=MOST_TURNS):
    """The side `at_discretion` gives that order alone."""
    game = Recording(match, [match.start(captains)], [], [])
    while not game.results[-1].state.over and len(game.inputs) < turns:
        last, orders = game.results[-1], {}
        for viewpoint, view in last.views.items():
            handing = "all: at discretion" * (not view.turn)
            text = handing if viewpoint == at_discretion else match.computer_orders(view)
            sheet = match.read_orders(view, text)
            orders[viewpoint] = sheet.orders
            game.refused += sheet.refused
        game.inputs.append(TurnInputs(orders=orders))
        game.results.append(match.play(last.state, game.inputs[-1])[1])
    return game
