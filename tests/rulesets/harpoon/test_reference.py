"""Rule entries, the coverage table, cards, calculators and the catalogue."""

import re
from itertools import product
from pathlib import Path

import pytest

from game.core import registry
from game.core.errors import Refusal
from game.rulesets.harpoon import RULESET
from tests.rulesets.harpoon.sea import BOOK, battle, own, unit

TABLES = registry.tables("harpoon")
ENTRIES = {entry.section: entry for entry in registry.rule_entries("harpoon")}
CALCULATORS = {one.name: one for one in RULESET.calculators}
DOCS = Path(__file__).parents[3] / "docs"


def work(name, **given):
    defaults = {one.name: one.default for one in CALCULATORS[name].parameters}
    return CALCULATORS[name].work(TABLES, defaults | given)


def test_every_section_that_the_code_can_cite_has_an_entry():
    source = "".join(path.read_text() for path in RULESET.folder.rglob("*.py"))
    assert sorted(set(re.findall(r'"(\d(?:\.\d+)+)"', source)) - set(ENTRIES)) == []


def test_entries_show_only_tables_that_exist_and_between_them_all():
    shown = {path for entry in ENTRIES.values() for path in entry.tables}
    files = ("movement", "detection", "combat", "damage")
    assert shown == {f"{file}.{name}" for file in files for name in TABLES[file]}


def test_the_coverage_table_agrees_with_the_entries_and_the_code():
    lines = (DOCS / "harpoon-coverage.md").read_text().splitlines()
    rows = [
        [cell.strip() for cell in line.split("|")[1:-1]]
        for line in lines
        if re.match(r"\| \d", line)
    ]
    played = [row for row in rows if row[2] != "absent"]
    assert sorted(row[3] for row in played) == sorted(ENTRIES)
    for _, title, status, section, code, how in played:
        entry = ENTRIES[section]
        assert (title, status, how) == (
            entry.title,
            "house" if entry.house else "done",
            entry.house,
        )
        assert (RULESET.folder / code.strip("`")).is_file()
    assert all(row[5] and not row[3] for row in rows if row[2] == "absent")


def test_the_manual_names_every_verb_option_and_scenario():
    manual = (DOCS / "harpoon.md").read_text()
    words = [form.pattern for verb in RULESET.verbs for form in verb.forms[:1]]
    assert [
        w for w in words if not any(f"`{first}" in manual for first in re.findall(r"[a-z]+", w)[:3])
    ] == []
    assert [name for name, _ in RULESET.options if f"`{name}`" not in manual] == []
    assert [one.id for one in registry.scenarios("harpoon") if one.id not in manual] == []


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("radar", "110 nm"), ("esm", "158 nm"), ("sighting", "4.2 nm"), ("passive-sonar", "25%"),
        ("active-sonar", "50%"), ("classification", "15%"), ("tma", "40%"), ("missile", "60%"),
        ("air-to-air", "40%"), ("dogfight", "70%"), ("aa-gun", "35%"), ("gun", "60%"),
        ("bombing", "82%"), ("torpedo", "50%"), ("standoff", "80%"), ("depth-charge", "8%"),
        ("mortar", "14%"), ("aircraft-range", "1502 nm"), ("battery", "166.7 h"),
        ("damage", "0 to 3"), ("combat-fuel", "233 nm"), ("acceleration", "331 kt"),
        ("repair", "37%"),
    ],
)  # fmt: skip
def test_a_calculator_s_defaults_give_the_book_s_answer(name, answer):
    assert work(name)[-1].value == answer


@pytest.mark.parametrize("name", CALCULATORS)
def test_a_calculator_answers_or_refuses_at_every_limit(name):
    for one in CALCULATORS[name].parameters:
        limits = (False, True) if isinstance(one.default, bool) else (one.low, one.high)
        for value in one.choices or map(type(one.default), limits):
            try:
                assert all(step.label and step.value for step in work(name, **{one.name: value}))
            except Refusal as refusal:
                assert name == "bombing" and "There is no" in str(refusal)


def test_a_card_tells_the_book_s_values_from_ours():
    cards = {(card.name, card.kind): card for card in RULESET.cards(TABLES)}
    assert all(card.lines for card in cards.values())
    lines = {line.label: line for line in cards["Houdong", "missile boat"].lines}
    assert (lines["Damage points"].value, lines["Damage points"].house) == ("5 (2.6)", False)
    assert lines["Tons"].house


def test_the_catalogue_covers_five_navies():
    hulls = [
        one for one in BOOK.classes.values() if one.kind in ("ship", "submarine") and not one.decoy
    ]
    aircraft = [one for one in BOOK.classes.values() if one.flies and not one.decoy]
    assert len(hulls) >= 40 and len(aircraft) >= 20
    for nation, kind in product(("US", "USSR", "UK", "Argentina", "Iran"), (hulls, aircraft)):
        assert any(one.nation == nation for one in kind)


def test_odds_use_only_what_the_side_knows():
    def odds(target, nm):
        table = battle([unit("Ship", "Perry", radar=True)], [unit("Enemy", target, 0, nm)])
        steps = table.match.staff.odds(table.view("blue"), own(table, "Ship"), "T1")
        return {step.label: step.value for step in steps}

    assert odds("Krivak III", 15) == odds("Osa II", 15)
    assert odds("Krivak III", 15)["Harpoon"] == "85% each"
    assert odds("Krivak III", 5)["Harpoon"] == "60% each"
