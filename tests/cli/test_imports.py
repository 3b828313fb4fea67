"""Imports are most of a short command's time, so each may load only what it needs."""

import subprocess
import sys

import pytest

from tests.cli.test_commands import ROOT, flagplot  # noqa: F401

RUN = (
    "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr));"
    "from bot.cli import main; main()"
)
DRAWING = ("matplotlib", "PIL")
DOORS = ("discord", "aiohttp", "imapclient", "alembic")
RULES = ("game.rulesets.", "game.core.ruleset", "game.core.orders.speech", "numpy", "shapely")
REFEREE = ("sqlalchemy", "sqlmodel", "bot.referee.referee", "game.core.match")
UNNEEDED = {
    "--help": (*DRAWING, *DOORS, *RULES, *REFEREE, "pydantic", "bot.referee"),
    "rule TMA": (*DRAWING, *DOORS, *RULES, *REFEREE, "game.core.view"),
    "roll 2D6": (*DRAWING, *DOORS, *RULES, *REFEREE, "game.core.view"),
    "report one blue": (*DRAWING, *DOORS, *RULES, *REFEREE),
    "odds harpoon tma": (*DRAWING, *DOORS, "sqlalchemy", "game.rulesets.sbg"),
    "games": (*DRAWING, *DOORS, "game.rulesets.", "bot.referee.referee"),
}


@pytest.mark.slow
@pytest.mark.parametrize("command", UNNEEDED)
def test_a_command_loads_no_heavy_module_that_it_does_not_need(command, flagplot, monkeypatch):  # noqa: F811
    flagplot("new toy/three-flags --name one")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    ran = subprocess.run(
        [sys.executable, "-c", RUN, *command.split()], capture_output=True, text=True, check=True
    )
    loaded = ran.stderr.split()
    assert ran.stdout and "bot.cli" in loaded
    assert [name for name in loaded if name.startswith(UNNEEDED[command])] == []
