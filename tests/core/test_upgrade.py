"""A game opens under one release's tables, and goes on under the next one's."""

from copy import deepcopy

import pytest

from game.core import registry
from game.core.archive import read_archive, verify
from game.core.campaign.builtin import campaign
from game.core.campaign.runner import CampaignRunner
from game.core.campaign.setup import CampaignSetup
from game.core.lookup.entries import Correction
from game.core.match import Match, Setup
from game.core.upgrade import TableChange, table_changes, upgraded
from tests.contract.recordings import every_ruleset, record
from tests.contract.test_replay import archive_of


@pytest.fixture
def install(monkeypatch):
    def install(tables, *corrections):
        monkeypatch.setattr(registry, "tables", lambda _: tables)
        monkeypatch.setattr(registry, "corrections", lambda _: list(corrections))

    return install


def after(stored, revision=0, house_data=False):
    return upgraded(stored, table_changes("toy", stored, revision, house_data))


def test_missing_files_entries_and_fields_are_added_and_the_game_s_values_stay(install):
    install({"boats": {"sloop": {"hull": 3, "mines": 2}, "brig": {"hull": 5}}, "wind": {"kt": 9}})
    stored = {"boats": {"sloop": {"hull": 4}, "ours": {"hull": 1}}}
    before = deepcopy(stored)
    assert after(stored) == {
        "boats": {"sloop": {"hull": 4, "mines": 2}, "ours": {"hull": 1}, "brig": {"hull": 5}},
        "wind": {"kt": 9},
    }
    assert stored == before


def test_a_group_s_own_entry_takes_nothing_from_an_installed_one_of_its_name(install):
    install({"boats": {"brig": {"source": "house: ours", "hull": 5, "mines": 2}}})
    stored = {"boats": {"brig": {"source": "house: added for this game", "hull": 1}}}
    assert after(stored) == stored


def test_new_columns_and_rows_take_their_places_among_the_game_s_cells(install):
    new = {"columns": ["nm", "night", "day"], "rows": [[5, 1, 6], [8, 2, 5], [10, 3, 4]]}
    install({"combat": {"hit": new}})
    old = {"columns": ["nm", "day"], "rows": [[5, 9], [10, 4]]}
    rows = [[5, 1, 9], [8, 2, 5], [10, 3, 4]]
    assert after({"combat": {"hit": old}}) == {"combat": {"hit": new | {"rows": rows}}}


def test_a_house_value_does_not_regain_the_book_s_credit(install):
    install({"ships": {"Perry": {"dp": 90, "book": {"dp": "2.1"}}}})
    assert table_changes("toy", {"ships": {"Perry": {"dp": 70, "book": {}}}}, 0) == []


@pytest.mark.parametrize(
    ("was", "stored", "revision", "house_data", "expected"),
    [
        (2, 2, 0, True, 3),
        (2, 7, 0, True, 7),
        (2, 2, 1, True, 2),  # the old value was chosen after the correction
        (None, 2, 0, False, 3),
        (None, 7, 0, True, 7),
    ],
)
def test_a_correction_spares_a_group_s_own_values(
    install, was, stored, revision, house_data, expected
):
    install({"boats": {"hull": 3}}, Correction(path=("boats", "hull"), was=was))
    assert after({"boats": {"hull": stored}}, revision, house_data) == {"boats": {"hull": expected}}


def test_a_correction_removes_a_field_that_was_renamed(install):
    install({"boats": {"speed_kt": 3}}, Correction(path=("boats", "speed")))
    assert after({"boats": {"speed": 3}}) == {"boats": {"speed_kt": 3}}


def test_the_archive_keeps_its_seal_and_replays_with_the_changes(install):
    setup = Setup.of(registry.scenario("toy/three-flags"), "seed")
    seal, tables = setup.commitment(), deepcopy(dict(setup.tables))
    tables["boats"]["sloop"]["hull"] = 6
    install(tables, Correction(path=("boats", "sloop", "hull"), was=3))
    match = Match(setup)
    assert match.engine.tables == match.staff.tables == tables
    assert Setup.of(setup.scenario, "seed").tables_revision == 1

    archive = archive_of(record(match))
    found = verify(read_archive(archive.to_bytes(), "game"))
    assert (archive.commitment, found.result) == (seal, "verified")
    assert "An upgrade added or corrected: boats.sloop.hull." in found.text

    forged = [TableChange(path=("boats", "sloop", "hull"), value=60)]
    found = verify(archive.model_copy(update={"table_changes": forged}))
    assert found.result == "not checkable" and "boats.sloop.hull" in found.text


def test_a_stored_campaign_and_its_battles_gain_a_missing_file():
    setup = CampaignSetup.of(campaign("harpoon/gulf-escort"), "seed")
    old = {file: table for file, table in setup.tables.items() if file != "damage"}
    runner = CampaignRunner(setup.model_copy(update={"tables": old}))
    battle = Match(runner.sail(runner.start()))
    assert runner.rules.tables == battle.tables == setup.tables
    assert battle.setup.tables == old and battle.start().views


@every_ruleset
def test_every_correction_names_a_file_of_its_ruleset(ruleset_id):
    files = {correction.path[0] for correction in registry.corrections(ruleset_id)}
    assert files <= set(registry.tables(ruleset_id))
