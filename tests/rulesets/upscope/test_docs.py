import re
from pathlib import Path

from game.core import registry
from game.rulesets.upscope import RULESET
from tests.playing import Table

DOCS = Path(__file__).parents[3] / "docs"


def coverage_rows():
    lines = (DOCS / "upscope-coverage.md").read_text(encoding="utf-8").splitlines()
    return [
        [cell.strip() for cell in line.split("|")[1:-1]]
        for line in lines
        if re.match(r"\| \d", line)
    ]


def test_the_coverage_table_matches_the_rule_entries_and_the_code():
    entries = {entry.section: entry for entry in registry.rule_entries("upscope")}
    for cases, _, status, entry, code, note in coverage_rows():
        if status == "absent":
            assert note and not entry, cases
        else:
            assert status == ("house" if entries[entry].house else "done"), cases
            assert (RULESET.folder / code.strip("`")).is_file(), cases
    assert {row[3] for row in coverage_rows()} - {""} == set(entries)


def test_every_section_that_the_code_cites_has_an_entry_and_every_table_exists():
    entries, tables = registry.rule_entries("upscope"), registry.tables("upscope")
    source = "".join(path.read_text(encoding="utf-8") for path in RULESET.folder.rglob("*.py"))
    assert set(re.findall(r'"(\d+\.\d+)"', source)) <= {entry.section for entry in entries}
    for path in (path for entry in entries for path in entry.tables):
        file, _, table = path.partition(".")
        assert table in tables[file]


def test_the_manual_has_every_verb_and_scenario():
    manual = (DOCS / "upscope.md").read_text(encoding="utf-8")
    for scenario in registry.scenarios("upscope"):
        assert f"`{scenario.id.partition('/')[2]}`" in manual
    for verb in RULESET.verbs:
        word = verb.example.split(", ")[-1].split()[0]
        assert f"`{word}" in manual, verb.name


def test_the_manual_s_examples_are_accepted():
    blocks = re.findall(r"```\n(.*?)```", (DOCS / "upscope.md").read_text(encoding="utf-8"), re.S)
    assert blocks
    for block in blocks:
        game = Table("upscope/priens-last-patrol")
        for line in block.splitlines():
            game.order("submarine" if line.startswith("U-47") else "surface", line)
        assert [e.text for e in game.advance().truth.events if e.kind == "refused"] == []
