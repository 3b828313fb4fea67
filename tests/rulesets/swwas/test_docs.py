"""The manual and the recorded game say what the product does.

After a deliberate change, `python -m tests.rulesets.swwas.test_docs` records the game again.
"""

import re
from itertools import islice
from pathlib import Path

import pytest

from game.core import registry, simulation
from game.core.match import Match, Setup
from renders.report import write_report

DOCS = Path(__file__).parents[3] / "docs"
RECORD = Path(__file__).with_name("playthrough.md")


def playthrough():
    match = Match(Setup.of(registry.scenario("swwas/bismarck"), "playthrough"))
    pages = []
    for result in islice(simulation.play(match), 5):
        for view in result.views.values():
            pages += [write_report(view).full, f"```\n{match.computer_orders(view)}\n```"]
    return "\n\n".join(pages) + "\n"


@pytest.mark.slow
def test_the_recorded_game_plays_the_same():
    assert playthrough() == RECORD.read_text("utf-8")


def test_the_coverage_table_matches_the_rule_entries():
    rows = re.findall(
        r"^\| ([\d.]+) \| (.+?) \| (done|house) \| (.*?) ?\|$",
        (DOCS / "swwas-coverage.md").read_text("utf-8"),
        re.M,
    )
    entries = registry.rule_entries("swwas")
    assert sorted(rows) == sorted(
        (e.section, e.title, "house" if e.house else "done", e.house) for e in entries
    )


def test_every_section_in_the_source_has_an_entry():
    source = "".join(
        path.read_text("utf-8") for path in registry.ruleset("swwas").folder.rglob("*.py")
    )
    cited = set(re.findall(r'"(\d+\.\d+)"', source))
    assert len(cited) > 40 and cited <= {entry.section for entry in registry.rule_entries("swwas")}


def test_the_manual_names_every_order_option_and_scenario():
    manual, ruleset = (DOCS / "swwas.md").read_text("utf-8"), registry.ruleset("swwas")
    words = [
        verb.forms[0].pattern.split()[0].split("|")[0].replace("_", " ") for verb in ruleset.verbs
    ]
    words += [*dict(ruleset.options), *(scenario.id for scenario in registry.scenarios("swwas"))]
    assert [word for word in words if f"`{word}" not in manual] == []


if __name__ == "__main__":
    RECORD.write_text(playthrough(), "utf-8")
