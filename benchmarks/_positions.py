"""Games saved in mid-battle, so that order lines about contacts outlast changes to the opponent.

    python -m benchmarks._positions SCENARIO ...

has the computer play until every side holds an enemy, and one turn more, and saves the game.
"""

import gzip
import sys
from functools import cache
from pathlib import Path

from game.core import registry
from game.core.common.model import Frozen
from game.core.common.pace import Pace
from game.core.knowledge.contacts import WEAPONS, Identity
from game.core.match import Match, Setup
from game.core.scenario import Scenario
from game.core.simulation import play
from game.core.turns.state import State
from game.core.view import View

FOLDER = Path(__file__).with_name("positions")
IN_BATTLE = "+battle"


class Position(Frozen):
    scenario: Scenario
    seed: str
    state: State


def _path(scenario: str) -> Path:
    return FOLDER / f"{scenario.replace('/', '-')}.json.gz"


@cache
def position(name: str) -> tuple[Match, State]:
    """A scenario's start, or its saved game if `+battle` follows its id."""
    if not name.endswith(IN_BATTLE):
        match = Match(Setup.of(registry.scenario(name), seed="1", pace=Pace.FIXED))
        return match, match.start().state
    packed = _path(name.removesuffix(IN_BATTLE)).read_bytes()
    saved = Position.model_validate_json(gzip.decompress(packed))
    return Match(Setup.of(saved.scenario, saved.seed, Pace.FIXED)), saved.state


def _holds_an_enemy(view: View) -> bool:
    enemies = (one for one in view.contacts if one.held and one.identity != Identity.NEUTRAL)
    return any(one.point and one.last.domain not in WEAPONS for one in enemies)


def save(scenario: Scenario) -> bool:
    for seed in "1234":
        met = 0
        for result in play(Match(Setup.of(scenario, seed))):
            met += all(map(_holds_an_enemy, result.views.values()))
            if met == 2 and not result.state.over:
                saved = Position(scenario=scenario, seed=seed, state=result.state)
                packed = gzip.compress(saved.model_dump_json().encode(), mtime=0)
                _path(scenario.id).write_bytes(packed)
                return True
    return False


if __name__ == "__main__":
    for name in sys.argv[1:]:
        print(name, "saved" if save(registry.scenario(name)) else "never met")
