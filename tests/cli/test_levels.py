"""`--level` reaches the game, whichever command opens it."""

import pytest

from bot.cli import main
from bot.cli.common import open_referee
from game.core import simulation
from game.core.common.level import Level
from tests.campaigns.sample import TEXT

HARDEST = list(Level)[-1]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FLAGPLOT_DATABASE_URL", f"sqlite:///{tmp_path}/games.db")
    monkeypatch.setenv("FLAGPLOT_MAIL_ADDRESS", "bot@example.org")
    for name in ("PASSWORD", "IMAP", "SMTP"):
        monkeypatch.setenv(f"FLAGPLOT_MAIL_{name}", "localhost")
    (tmp_path / "mine.toml").write_text(TEXT)

    def run(line):
        with pytest.raises(SystemExit) as stopped:
            main(line.split())
        assert stopped.value.code == 0

    return run


def stored_level():
    with open_referee() as referee, referee.backend.read_game(1) as game:
        return game.history.match.setup.level


@pytest.mark.slow
def test_a_mail_game(run):
    run(f"mail-game sbg/missile-duel blue=ann@example.org --level {HARDEST}")
    assert stored_level() == HARDEST != Level.CAPTAIN


@pytest.mark.slow
def test_a_campaign_s_battle(run):
    run(f"campaign new mine.toml --name g --computer red --level {HARDEST}")
    run("campaign next g")
    assert stored_level() == HARDEST


def test_a_simulation(run, monkeypatch):
    levels, match = [], simulation.Match
    monkeypatch.setattr(simulation, "Match", lambda one: levels.append(one.level) or match(one))
    run(f"simulate sbg/missile-duel --games 1 --level {HARDEST}")
    assert levels == [HARDEST]
