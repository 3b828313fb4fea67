import re
from random import Random

from game.core import registry
from game.core.match import TurnInputs
from game.core.orders.examples import examples
from renders.report import write_report
from tests.contract.random_orders import random_lines
from tests.contract.recordings import every_ruleset, every_scenario, played, recording
from tests.contract.twins import deployed
from tests.depth import ALL_TESTS


@every_scenario
def test_the_computer_gives_orders_and_none_is_refused(scenario_id):
    game = recording(scenario_id)
    assert [(bad.text, bad.reason) for bad in game.refused] == []
    assert any(orders for inputs in game.inputs for orders in inputs.orders.values())


@every_scenario
def test_random_legal_orders_never_crash_a_turn(scenario_id):
    game, random, accepted = recording(scenario_id), Random(scenario_id), 0
    match = game.match
    for result in (deployed(game), game.results[len(game.inputs) * 2 // 3]):
        for _ in range(3 if ALL_TESTS else 1):
            orders = {}
            for viewpoint, view in result.views.items():
                text = "\n".join(random_lines(random, match.ruleset, view, 25))
                orders[viewpoint] = match.read_orders(view, text).orders
                match.preview(view, orders[viewpoint])
                accepted += len(orders[viewpoint])
            inputs = TurnInputs(orders=orders, length_s=match.scenario.fixed_turn_s)
            result = match.resolve(result.state, inputs)
            if result.state.over:
                break
    assert accepted >= 10


@every_scenario
def test_a_game_ends_when_its_time_is_up(scenario_id):
    game = recording(scenario_id)
    scenario, state = game.match.scenario, game.results[-2].state
    state = state.model_copy(update={"time_s": scenario.limit_s - scenario.step_s})
    result = game.match.resolve(state, TurnInputs(length_s=scenario.step_s))
    assert set(result.state.outcome.grades) >= set(scenario.playable)
    assert all(view.over for view in result.views.values())


@every_ruleset
def test_the_help_shows_an_example_of_every_verb_and_most_can_be_sent_as_they_are(ruleset_id):
    works = set()
    for scenario_id in played(ruleset_id):
        game = recording(scenario_id)
        for result in (deployed(game), game.results[len(game.inputs) // 2]):
            for view in result.views.values():
                shown = examples(game.match.reader, view)
                assert all(example.line and "{" not in example.line for example in shown)
                works |= {example.verb.name for example in shown if example.works}
    verbs = {verb.name for verb in registry.ruleset(ruleset_id).verbs}
    assert len(verbs - works) <= len(verbs) // 4, sorted(verbs - works)


@every_ruleset
def test_every_section_that_is_cited_has_an_entry(ruleset_id):
    ruleset = registry.ruleset(ruleset_id)
    cited = {verb.rule for verb in ruleset.verbs} | {one.rule for one in ruleset.calculators}
    for scenario_id in played(ruleset_id):
        for result in recording(scenario_id).results:
            cited |= {entry.event.rule for entry in result.log}
    entries = registry.rule_entries(ruleset_id)
    cited |= {section for entry in entries for section in entry.see}
    assert sorted(cited - {entry.section for entry in entries} - {""}) == []


@every_ruleset
def test_players_are_told_a_scenario_s_balance_and_length(ruleset_id):
    for scenario in registry.scenarios(ruleset_id):
        assert scenario.balance and scenario.length, scenario.id
        assert all(scenario.sides[side].briefing for side in scenario.playable), scenario.id


@every_scenario
def test_one_of_a_thing_is_not_plural(scenario_id):
    nouns = "hexes|zones|turns|steps|groups|planes|shots|hits|ships|points"
    nouns += "|mines|salvos|charges|decoys|jammers|rockets"
    wrong = re.compile(rf".*(?:^|[(:,;]|\b[a-z]+) 1 (?:[a-z]+ )?(?:{nouns})\b.*", re.MULTILINE)
    reports = (
        write_report(v).full for r in recording(scenario_id).results for v in r.views.values()
    )
    lines = [line for report in reports for line in report.splitlines() if " 1 " in line]
    assert [line for line in lines if wrong.match(line) and " 1 for " not in line] == []
