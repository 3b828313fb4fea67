"""The manual and the coverage table say what the code and the rule entries do."""

import re
from pathlib import Path

from game.core import registry
from game.rulesets.toaw import RULESET, setup

DOCS = Path(__file__).parents[3] / "docs"


def rows():
    lines = (DOCS / "toaw-coverage.md").read_text(encoding="utf-8").splitlines()
    cells = [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in lines]
    return [row for row in cells if len(row) == 6 and row[2] in ("done", "house", "absent")]


def test_the_table_and_the_rule_entries_agree():
    entries = {entry.section: entry for entry in registry.rule_entries("toaw")}
    assert {row[3] for row in rows() if row[2] != "absent"} == set(entries)
    for _, subject, status, entry, code, note in rows():
        if status == "absent":
            assert note and not entry, subject
        else:
            assert (RULESET.folder / code).is_file(), subject
            assert status == "done" or entries[entry].house, subject


def test_the_manual_has_every_order_scenario_and_setup_field():
    manual = (DOCS / "toaw.md").read_text(encoding="utf-8")
    quoted = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", manual))))
    models = (setup.Setup, setup.Chart, setup.Anchorage, setup.SideSetup, setup.UnitSetup)
    fields = {field.alias or name for model in models for name, field in model.model_fields.items()}
    verbs = {verb.example.split()[0] for verb in RULESET.verbs}
    assert sorted((fields | verbs) - quoted) == []
    assert all(scenario.id in manual for scenario in registry.scenarios("toaw"))
