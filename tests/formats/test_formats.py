"""What a release stored must open in every later one. The samples are never rewritten."""

import gzip
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from bot.referee import Referee
from bot.referee.worker import packed
from bot.settings import Settings
from game.core import registry
from game.core.archive import read_archive, verify
from game.core.authoring.checking import check
from game.core.choices.tree import Choices
from game.core.tactics.discretion import at_discretion
from renders.plot.shading import whereabouts
from tests.contract.random_orders import random_lines

HERE = Path(__file__).parent
every_format = pytest.mark.parametrize(
    "folder", sorted(HERE.glob("format-*")), ids=lambda p: p.name
)


def opened(folder, tmp_path):
    (tmp_path / "old.db").write_bytes(gzip.decompress((folder / "games.db.gz").read_bytes()))
    settings = Settings(_env_file=None, database_url=f"sqlite:///{tmp_path}/old.db", workers=0)
    return Referee(settings)


@every_format
def test_a_stored_database_opens_and_every_game_plays_on(folder, tmp_path):
    with closing(opened(folder, tmp_path)) as referee:
        games = referee.local.games()
        assert [game.phase for game in games] == ["running"] * 5 + ["over"]
        for game in games[:5]:
            with referee.backend.read_for(referee.local.caller(game.name)) as table:
                sides = table.history.match.scenario.playable
                saved = {side: orders for side in sides if (orders := table.history.pending(side))}
            referee.local.advance(game.name)
            assert referee.local.look(game.name, sides[0]).view.turn == game.turn
            assert referee.local.archive(game.name, as_host=True).turns[-1].inputs.orders == saved
        assert "Gannet" in referee.logs.log(referee.local.caller("finished", "blue"), 1).text


@pytest.mark.slow
@every_format
def test_a_stored_game_has_a_staff_and_a_belief_before_and_after_its_next_turn(folder, tmp_path):
    with closing(opened(folder, tmp_path)) as referee:
        shaded = 0
        for game in referee.local.games()[:5]:
            with referee.backend.read_for(referee.local.caller(game.name)) as table:
                side = table.manned[0].key
            caller = referee.local.caller(game.name, side)
            assert "staff" in referee.suggestions.suggest(caller).text
            shaded += bool(whereabouts(referee.local.look(game.name, side).view))
            referee.orders.submit(caller, "all: at discretion")
            referee.local.advance(game.name)
            view = referee.local.look(game.name, side).view
            assert at_discretion(view.desk)
            shaded += bool(whereabouts(view))
        assert shaded


@pytest.mark.slow
@every_format
def test_a_stored_view_takes_orders_before_its_next_turn(folder, tmp_path):
    """It was written by an older engine, and lacks whatever facts have been added since."""
    with closing(opened(folder, tmp_path)) as referee:
        for game in referee.local.games()[:5]:
            with referee.backend.read_for(referee.local.caller(game.name)) as table:
                match, side = table.history.match, table.manned[0].key
            view = referee.local.look(game.name, side).view
            lines = [*random_lines(Random(1), match.ruleset, view, 40), "all: at dawn speed 2"]
            assert match.read_orders(view, "\n".join(lines)).orders
            assert not match.read_orders(view, match.computer_orders(view)).refused
            choices = Choices(match.reader, view, None)
            assert any(list(choices.options(one.path)) for one in choices.options(()))


@pytest.fixture
def a_new_table(monkeypatch):
    installed = registry.tables
    monkeypatch.setattr(registry, "tables", lambda one: {**installed(one), "tides": {}})
    yield
    packed.match_from.cache_clear()
    packed._rules.cache_clear()


@pytest.mark.slow
@every_format
def test_a_stored_game_s_archive_records_the_upgrade_under_the_first_seal(
    folder, tmp_path, a_new_table
):
    packed.match_from.cache_clear()
    packed._rules.cache_clear()
    with closing(opened(folder, tmp_path)) as referee:
        for game in referee.local.games()[:5]:
            referee.local.advance(game.name)
            archive = referee.local.archive(game.name, as_host=True)
            assert "tides" in map(str, archive.table_changes)
            assert "tides" not in archive.setup.tables
            verdict = verify(read_archive(archive.to_bytes(), game.name))
            assert verdict.turns[-1] == "verified" and "different" not in verdict.turns


@every_format
def test_a_stored_archive_is_never_called_a_forgery(folder):
    """If this fails, a ruleset's results have changed: raise its `version`."""
    verdict = verify(read_archive((folder / "archive.json.gz").read_bytes(), "archive"))
    assert len(verdict.turns) > 2 and "different" not in verdict.turns


@pytest.mark.slow
@every_format
def test_stored_scenario_files_still_play(folder):
    paths = sorted(folder.glob("*.toml"))
    rulesets = [check([(path.name, path.read_bytes())]).scenario.ruleset for path in paths]
    assert rulesets == [path.stem for path in paths] != []
