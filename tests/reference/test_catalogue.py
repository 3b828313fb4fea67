"""Every ruleset's entries, tables, cards and calculators can be found, run and shown."""

import ast
import re
from contextlib import suppress

import pytest

from bot.referee.model.messages import MAX_TEXT
from bot.referee.reports import reference
from game.core import registry
from game.core.errors import Refusal
from game.core.lookup.calculating import calculate, calculator_named, calculators, say_value
from game.core.lookup.chances import chances
from game.core.lookup.game_data import GameData
from game.core.lookup.search import Hit
from game.core.lookup.tables import table_at
from game.core.lookup.words import words_of
from game.core.match import Setup
from renders import reference as texts
from renders.reference_tables import PHONE_WIDTH
from tests.contract.recordings import every_ruleset, played, recording

SHELF = GameData()


def sections_of(ruleset_id):
    return {entry.section for entry in registry.rule_entries(ruleset_id)}


@pytest.mark.slow
@every_ruleset
def test_every_section_cited_in_the_source_has_an_entry(ruleset_id):
    """Played games reach only some of the rules, so this reads every `rule=` in the code."""
    cited = set()
    for path in registry.ruleset(ruleset_id).folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.keyword) and node.arg == "rule":
                # A plain word is some other kind of rule, such as a group's for engaging.
                cited |= {one for one in constants(node.value) if not str(one).islower()}
            elif isinstance(node, ast.Constant) and re.fullmatch(
                r"\d+(\.\d+){2,}", str(node.value)
            ):
                cited.add(node.value)
    assert cited and sorted(cited - sections_of(ruleset_id) - {""}) == []


def constants(node):
    if isinstance(node, ast.IfExp):
        return constants(node.body) + constants(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) else []


@every_ruleset
def test_entries_have_their_own_sections_and_real_tables(ruleset_id):
    entries = registry.rule_entries(ruleset_id)
    assert len(sections_of(ruleset_id)) == len(entries)
    for entry in entries:
        assert re.fullmatch(r"[\w. -]{1,30}", entry.section, re.ASCII)
        for path in entry.tables:
            table = table_at(path, registry.tables(ruleset_id))
            assert table and table.rows, (entry.section, path)


@every_ruleset
def test_entries_name_their_calculators_and_are_found_by_their_orders(ruleset_id):
    ruleset = registry.ruleset(ruleset_id)
    for entry in registry.rule_entries(ruleset_id):
        assert entry.calculators == [c.name for c in ruleset.calculators if c.rule == entry.section]
        orders = " ".join(verb.name for verb in ruleset.verbs if verb.rule == entry.section)
        missing = set(words_of(orders)) - set(entry.words.split())
        assert not missing, f"Add these to the `words` of {entry.section}"


@every_ruleset
def test_every_entry_reads_on_a_phone(ruleset_id):
    for entry in registry.rule_entries(ruleset_id):
        blocks = texts.write_rule(Hit(ruleset_id, entry), registry.tables(ruleset_id))
        for page in texts.paged(blocks, reference.PAGE):
            assert len(page) <= MAX_TEXT and page.count("```") % 2 == 0, entry.section
            for grid in page.split("```")[1::2]:
                assert max(map(len, grid.splitlines())) <= PHONE_WIDTH, entry.section


@pytest.mark.slow
@every_ruleset
def test_every_card_has_a_source_and_a_key_that_finds_it(ruleset_id):
    cards = SHELF.cards(ruleset_id)
    assert len({listed.key for listed in cards}) == len(cards)
    for listed in cards:
        assert listed.card.source.startswith(("book", "house")) and listed.card.lines, listed.key
        assert len(listed.key) <= 100
    for listed in cards[::10]:
        assert SHELF.find_cards(listed.key) == [listed]
        assert SHELF.find_cards(listed.card.name, ruleset_id)[0].card.name == listed.card.name


@every_ruleset
def test_every_calculator_answers_or_refuses_at_each_limit(ruleset_id):
    cited = set()
    for offered in calculators(SHELF, ruleset_id):
        assert calculator_named(SHELF, offered.key) == offered
        usual = calculate(SHELF, offered, "")
        spelt_out = " ".join(f"{key}={say_value(value)}" for key, value in usual.values.items())
        assert usual.steps and calculate(SHELF, offered, spelt_out).steps == usual.steps
        for key in offered.calculator.parameters:
            limits = (True, False) if isinstance(key.default, bool) else (key.low, key.high)
            for value in key.choices[:40] if isinstance(key.default, str) else limits:
                with suppress(Refusal):
                    worked = calculate(SHELF, offered, f"{key.name}={say_value(value)}")
                    assert worked.values[key.name] == value and worked.steps
                    cited |= {step.rule for step in worked.steps}
    assert sorted(cited - sections_of(ruleset_id) - {""}) == []


@pytest.mark.slow
@every_ruleset
def test_any_unit_may_be_asked_about_any_track(ruleset_id):
    cited, answers = set(), 0
    for scenario_id in played(ruleset_id)[:2]:
        game = recording(scenario_id)
        for view in (view for result in game.results for view in result.views.values()):
            for unit in view.commandable[:6]:
                for contact in view.contacts[:3]:
                    with suppress(Refusal):
                        steps = chances(game.match.staff, view, unit.name, contact.track)[2]
                        cited |= {step.rule for step in steps}
                        answers += 1
        for entry in (entry for result in game.results for entry in result.log):
            for workings in filter(None, (entry.event.workings, entry.full_workings)):
                cited |= {step.rule for step in workings.steps}
    assert answers
    assert sorted(cited - sections_of(ruleset_id) - {""}) == []


@every_ruleset
def test_tables_are_unchanged_by_being_stored_with_a_game(ruleset_id):
    """Or else every answer in a game would claim that its tables are its own."""
    setup = Setup.of(registry.scenarios(ruleset_id)[0], "seed")
    assert Setup.model_validate_json(setup.model_dump_json()).tables == registry.tables(ruleset_id)
