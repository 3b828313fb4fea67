"""Computer against computer.

`python -m game.core.simulation [SCENARIO or RULESET [GAMES]]` prints figures.
"""

import statistics
import sys
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from game.core import registry
from game.core.common.level import Level
from game.core.common.model import Frozen
from game.core.common.pace import Pace
from game.core.knowledge.contacts import UnitState
from game.core.lookup.entries import Tables
from game.core.match import Match, Setup, TurnInputs, TurnResult
from game.core.scenario import Scenario

MOST_TURNS = 400


class Summary(Frozen):
    scenario: str
    games: int
    finished: int
    wins: dict[str, int]
    draws: int
    mean_turns: float
    median_turns: float
    turns: tuple[int, int]
    """The fewest and the most."""
    mean_lost: dict[str, float]
    """Units, by side."""
    no_contact: int
    used: dict[str, int]
    """In how many games each weapon or sensor was used."""
    families: dict[str, int] = {}
    """The same for each family of them that the forces could use, where the ruleset lists them."""

    @property
    def never_used(self) -> list[str]:
        return [family for family, games in self.families.items() if not games]

    def __str__(self) -> str:
        wins = ", ".join(f"{side} {count}" for side, count in self.wins.items())
        used = ", ".join(f"{name} {count}" for name, count in self.used.items())
        families = ", ".join(f"{name} {count}" for name, count in self.families.items())
        unused = ", ".join(self.never_used) or "none"
        return (
            f"{self.scenario}: {self.finished} of {self.games} finished; wins {wins};"
            f" draws {self.draws}; no contact {self.no_contact}\n"
            f"  turns: median {self.median_turns:g}, mean {self.mean_turns:g},"
            f" {self.turns[0]} to {self.turns[1]}\n"
            f"  games in which each was used: {used or 'nothing'}"
        ) + (f"\n  by family: {families}\n  never used: {unused}" if families else "")


def computer_inputs(match: Match, result: TurnResult) -> TurnInputs:
    """Its orders for every side at a deadline, as if it were a person who can give no others."""
    orders = {
        viewpoint: match.read_orders(view, match.computer_orders(view)).orders
        for viewpoint, view in result.views.items()
        if not view.asleep
    }
    return TurnInputs(orders=orders)


def play(match: Match, most_turns: int = MOST_TURNS) -> Iterator[TurnResult]:
    result = match.start()
    yield result
    while not result.state.over and result.state.turn < most_turns:
        _, result = match.play(result.state, TurnInputs(computer=list(result.views)))
        yield result


def simulate(
    scenario: Scenario,
    games: int,
    seed: str = "sim",
    pace: Pace = Pace.SCHEDULE,
    tables: Tables | None = None,
    progress: Callable[[range], Iterable[int]] = iter,
    level: Level = Level.CAPTAIN,
) -> Summary:
    states = []
    in_play: Mapping[str, Collection[str]] = {}
    lost: Counter[str] = Counter()
    for number in progress(range(games)):
        setup = Setup.of(scenario, f"{seed}/{number}", pace, level=level)
        match = Match(setup.model_copy(update={"tables": tables}) if tables else setup)
        in_play = match.engine.in_play()
        result = deque(play(match), maxlen=1).pop()
        states.append(result.state)
        lost.update(unit.side for unit in result.truth.units if unit.state == UnitState.LOST)
    outcomes = [state.outcome for state in states if state.outcome]
    turns = [state.turn for state in states] or [0]
    return Summary(
        scenario=scenario.id,
        games=games,
        finished=len(outcomes),
        wins={side: sum(side in end.winners for end in outcomes) for side in scenario.playable},
        draws=sum(not end.winners for end in outcomes),
        mean_turns=round(statistics.mean(turns), 1),
        median_turns=statistics.median(turns),
        turns=(min(turns), max(turns)),
        mean_lost={side: round(lost[side] / max(1, games), 1) for side in scenario.playable},
        no_contact=sum(not state.met for state in states),
        used=dict(sorted(Counter(name for state in states for name in state.used).items())),
        families={
            family: sum(any(name in state.used for name in members) for state in states)
            for family, members in sorted(in_play.items())
        },
    )


def scenarios_named(name: str) -> list[Scenario]:
    """One scenario, a ruleset's, or with no name all of them."""
    if not name or name in registry.rulesets():
        return list(registry.scenarios(name or None))
    return [registry.scenario(name)]


if __name__ == "__main__":
    measure = partial(simulate, games=int(sys.argv[2]) if sys.argv[2:] else 50)
    with ProcessPoolExecutor() as pool:
        for summary in pool.map(measure, scenarios_named(sys.argv[1] if sys.argv[1:] else "")):
            print(summary, flush=True)
