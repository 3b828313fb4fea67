import re
from pathlib import Path

import pytest

from game.core import registry
from game.core.errors import Refusal
from game.core.lookup.tables import table_at
from game.rulesets.sbg import RULESET
from tests.rulesets.sbg.sea import BOOK, Sea, unit

TABLES = registry.tables("sbg")
ENTRIES = {entry.section: entry for entry in registry.rule_entries("sbg")}
DOCS = Path(__file__).parents[3] / "docs"


def answer(name, **given):
    (calculator,) = [one for one in RULESET.calculators if one.name == name]
    defaults = {parameter.name: parameter.default for parameter in calculator.parameters}
    return calculator.work(TABLES, defaults | given)[-1].value


@pytest.mark.parametrize(
    ("name", "given", "value"),
    [
        ("radar", {"radiating": False, "shaping": 1}, "45%"),
        ("radar", {"range": 25}, "0%: out of range"),
        ("sonar", {"speed": 24, "target_speed": 4, "quieting": 1}, "10%"),
        ("attack", {"crew": "good"}, "45%"),
        ("attack", {"weapon": "mk50", "target": "victor iii"}, "50%"),
        ("antiair", {"weapon": "5in gun", "target": "SSN-12"}, "0%"),
        ("antiair", {"weapon": "5in gun", "target": "Helix"}, "40%"),
        ("bulk", {"missiles": 1, "shots": 2}, "0.0"),
        ("move", {}, "6 in, 2.00 nm"),
        ("design", {}, "5"),
        ("repair", {"attempt": 3, "dcc": 2}, "25%"),
        ("morale", {"damage": 65.2, "fire": True}, "40%"),
    ],
)
def test_calculators(name, given, value):
    assert answer(name, **given) == value


def test_a_calculator_suggests_a_name():
    with pytest.raises(Refusal, match="Did you mean Tomahawk"):
        answer("attack", weapon="Tomahok")


def test_odds_in_a_game_use_the_catalogue_and_not_the_target_s_real_state(dice):
    sea = Sea(
        [unit("Burke", "Arleigh Burke", crew="good", speed=2)], [unit("Slava", east=45, speed=2)]
    )
    view = sea.turn().view("blue")
    steps = {s.label: s.value for s in sea.match.staff.odds(view, view.unit("Burke"), "T1")}
    assert steps["Tomahawk"].startswith("12+ (45%)")
    assert steps["5in gun"].startswith("from 9 nm")


def test_cards_tell_printed_values_from_house_ones():
    slava = next(card for card in RULESET.cards(TABLES) if card.name == "Slava")
    lines = {line.label: (line.value, line.house) for line in slava.lines}
    assert (lines["Hull points"], lines["TCM"]) == (("23", False), ("-4", True))


def test_the_catalogue_covers_the_book_s_six_lists():
    ships = [form for form in BOOK.forms.values() if not form.flies]
    assert len(ships) >= 25
    assert {f.of.navy for f in ships} >= {"US", "UK", "Soviet", "Iranian", "Argentine", "pirate"}
    assert {name for form in BOOK.forms.values() for name in form.weapons} == set(BOOK.weapons)


def test_every_table_has_a_source_and_every_table_named_in_an_entry_exists():
    sources = [table["source"] for file in TABLES.values() for table in file.values()]
    assert all(source.startswith(("book", "house: ")) for source in sources)
    assert all(table_at(path, TABLES) for entry in ENTRIES.values() for path in entry.tables)


def test_every_section_in_the_source_has_an_entry():
    code = "".join(path.read_text() for path in RULESET.folder.rglob("*.py"))
    assert set(re.findall(r'"([0-7]\.\d\d?)"', code)) <= set(ENTRIES)


def test_the_coverage_table_agrees_with_the_rule_entries():
    lines = (DOCS / "sbg-coverage.md").read_text().splitlines()
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines if line[:2] == "| "]
    claimed = {row[3]: row[2] for row in rows if row[2] in ("done", "house")}
    assert claimed == {key: "house" if entry.house else "done" for key, entry in ENTRIES.items()}


def test_the_manual_lists_every_scenario_and_its_orders_can_be_sent(dice):
    manual = (DOCS / "sbg.md").read_text()
    assert all(f"`{one.id}`" in manual for one in registry.scenarios("sbg"))
    blue = [unit("Burke", "Arleigh Burke"), unit("Knox"), unit("Seasprite", base="Knox")]
    sea = Sea(blue, [unit("Slava", east=20)]).turn()
    assert len(sea.order("blue", manual.split("```")[1]).orders) >= 5
