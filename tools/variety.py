"""Measures how far forces move between games: `python -m tools.variety [RULESET] [--games N]`.

It only deploys. A force's shift is the median distance between its starts in two games, as a
share of the median distance to the nearest enemy vessel that is at sea in the same game.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from statistics import median

from game.core import registry
from game.core.campaign import builtin
from game.core.campaign.runner import CampaignRunner
from game.core.campaign.setup import CampaignSetup
from game.core.common.dice import Dice
from game.core.geo import land, sphere
from game.core.geo.passage import waters
from game.core.geo.spaces import Space, ZoneMap
from game.core.geo.sphere import Point
from game.core.match import Match, Setup
from game.core.view import Unit


@dataclass(frozen=True)
class Measured:
    shifts: dict[str, float]
    """By vessel that is in every game, and not always in port."""
    line_ups: int
    """How many different orders of battle were seen, counting only names and classes."""
    aground: int


def setups(ruleset: str | None = None) -> Iterator[Setup]:
    """Every shipped scenario and campaign battle that has starts to draw, and not to choose."""
    found = [Setup.of(one, "") for one in registry.scenarios(ruleset) if not one.secret_forces]
    for campaign in builtin.campaigns():
        if ruleset in (None, campaign.ruleset) and "variety" in campaign.scenario:
            runner = CampaignRunner(CampaignSetup.of(campaign, ""))
            found += map(runner.rehearsal, campaign.battles)
    return (setup for setup in found if setup.scenario.variety and setup.scenario.variety.starts)


def measure(setup: Setup, games: int) -> Measured:
    rules, line_ups, aground = Match(setup), set(), 0
    starts: dict[str, list[Point]] = defaultdict(list)
    ranges_nm: dict[str, list[float]] = defaultdict(list)
    for number in range(games):
        match = rules.for_game(setup.model_copy(update={"seed": str(number)}))
        world = match.deploy(Dice(match.setup.seed))
        units = [one for side in match.scenario.sides for one in match.engine.units(world, side)]
        line_ups.add(tuple((unit.id, unit.description) for unit in units))
        afloat = [(unit, unit.point) for unit in units if unit.point and _is_vessel(unit)]
        aground += sum(_is_aground(match.space, point) for _, point in afloat)
        playing = [pair for pair in afloat if pair[0].side in match.scenario.playable]
        for unit, point in playing:
            starts[unit.id].append(point)
            enemies = [there for other, there in playing if other.side != unit.side]
            ranges_nm[unit.id] += sorted(sphere.distance_nm(point, one) for one in enemies)[:1]
    shifts = {
        name: median(sphere.distance_nm(*pair) for pair in combinations(points, 2))
        / median(ranges_nm[name])
        for name, points in starts.items()
        if len(points) == games and len(set(points)) > 1 and ranges_nm[name]
    }
    return Measured(shifts, len(line_ups), aground)


def _is_vessel(unit: Unit) -> bool:
    return unit.domain in ("surface", "submarine") and unit.state == "active"


def _is_aground(space: Space, point: Point) -> bool:
    if isinstance(space, ZoneMap):
        return not waters(space).is_sea(space.cell(point))
    return land.is_land(point)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ruleset", nargs="?")
    parser.add_argument("--games", type=int, default=40)
    args = parser.parse_args()
    print("| Scenario | Median shift | Least | Orders of battle | Aground |")
    print("| --- | --- | --- | --- | --- |")
    for setup in setups(args.ruleset):
        found = measure(setup, args.games)
        shifts = found.shifts.values()
        cells = [f"{median(shifts):.0%}", f"{min(shifts):.0%}"] if shifts else ["", ""]
        row = [setup.scenario.id, *cells, str(found.line_ups), str(found.aground)]
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()
