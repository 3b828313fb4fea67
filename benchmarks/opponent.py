"""The computer opponent against its targets, which docs/opponent.md lists.

    python benchmarks/opponent.py [RULESET or SCENARIO ...] [--measure M ...] [--games N]

Game n of every seat has the seed `opponent/n`. `--help` lists the rest.
"""

import argparse
import statistics
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cache

from game.core import registry
from game.core.common.level import Level
from game.core.match import Match, Setup, TurnInputs
from game.core.opponent.mind import Advice, Mind
from game.core.scenario import Scenario
from game.core.simulation import MOST_TURNS, scenarios_named
from game.core.view import View

MEASURES = ("idle", "scripted", "levels", "balance", "speed")
IDLE = "no orders"
PLANS = ("charge", "run", "hide and shoot", "radiate and engage", "hunt")
OTHER_LEVELS = (Level.CADET, Level.ADMIRAL)
SCRIPTS = {
    "harpoon": {
        "charge": "weapons free; speed full; attack {track} | goto {enemy}",
        "run": "speed full; goto {away}",
        "hide and shoot": "emcon silent; weapons free; speed 5",
        "radiate and engage": "radar on; sonar active; weapons free",
        "hunt": "weapons free; attack {track} | hunt {enemy}",
    },
    "sbg": {
        "charge": "engage; speed full; attack {track} | goto {enemy}",
        "run": "speed full; goto {away}",
        "hide and shoot": "radar off; engage; stop",
        "radiate and engage": "radar on; engage",
        "hunt": "radar on; attack {track} | patrol {enemy}",
    },
    "swwas": {
        "charge": "speed full; battle close; intercept {track} | goto {enemy}",
        "run": "battle avoid; abort",
        "hide and shoot": "strike at will; stay",
        "radiate and engage": "search 6; shadow on; strike at will",
        "hunt": "intercept {track} | goto {enemy}",
    },
    "toaw": {
        "charge": "engage nearest; close {track} | goto {enemy}",
        "run": "leave",
        "hide and shoot": "engage nearest; strike nearest | hold",
        "radiate and engage": "engage largest; strike largest",
        "hunt": "engage largest; close {track} | patrol {enemy}",
    },
    "upscope": {
        "charge": "full speed; attack {track} | goto {enemy}",
        "run": "full speed; leave",
        "hide and shoot": "speed 1; attack {track}",
        "radiate and engage": "search active; guns free; attack {track}",
        "hunt": "hunt",
    },
}
"""What every unit is told at each deadline. Of `a | b`, a unit takes the first that it can."""


@dataclass(frozen=True)
class Game:
    scenario: str
    seed: str
    level: Level
    side: str = ""
    """The side that follows the plan. With none the computer plays all."""
    plan: str = ""
    """A script, no orders, or the level at which the computer plays that side."""


@dataclass
class Result:
    game: Game
    winners: list[str]
    turns: int
    thinking_s: list[float] = field(default_factory=list)
    """The CPU time of each side's decisions, for each turn."""


@cache
def rules_of(scenario_id: str) -> Match:
    return Match(Setup.of(registry.scenario(scenario_id), ""))


def match_for(game: Game) -> Match:
    rules = rules_of(game.scenario)
    return rules.for_game(rules.setup.model_copy(update={"seed": game.seed, "level": game.level}))


def scripted(view: View, plan: str) -> str:
    """Each choice is sent after those less wanted, which it replaces wherever it is accepted."""
    space = view.space
    areas = [area.centre for one in view.estimates if not one.neutral for area in one.areas]
    own = [unit.point for unit in view.commandable if unit.point]
    if plan == IDLE or not (own or areas):
        return ""
    here, enemy = (own or areas)[0], (areas or own)[0]
    held = [c for c in view.contacts if c.held and c.point and c.identity == "hostile"]
    held = [c for c in held if c.last.domain in ("surface", "submarine") and not c.last.destroyed]
    held.sort(key=lambda contact: space.distance(here, contact.point or here))
    away = space.offset(here, space.bearing(enemy, here), 30 if space.kind == "sea" else 6)
    words = {"enemy": space.describe(enemy), "away": space.describe(away)}
    words |= {"track": held[0].track} if held else {}
    orders = [
        order.strip()
        for part in SCRIPTS[view.ruleset][plan].split(";")
        for order in reversed(part.split("|"))
        if held or "{track}" not in order
    ]
    return "\n".join(f"all: {order.format(**words)}" for order in orders)


def play(game: Game) -> Result:
    match = match_for(game)
    spent: Counter[str] = Counter()

    def timed(mind: Mind) -> list[Advice]:
        if game.plan in OTHER_LEVELS and mind.view.side == game.side:
            mind = replace(mind, level=Level(game.plan))
        began = time.process_time()
        advice = list(type(match.staff).advise(match.staff, mind))
        spent[f"{mind.view.side} {result.state.turn}"] += time.process_time() - began
        return advice

    match.staff.advise = timed  # type: ignore[method-assign]
    result, sent = match.start(), ""
    by_script = "" if game.plan in OTHER_LEVELS else game.side
    computer = [side for side in result.views if side != by_script]
    while not result.state.over and result.state.turn < MOST_TURNS:
        orders = {}
        if by_script:
            view = result.views[game.side]
            if (text := scripted(view, game.plan)) != sent:
                orders[game.side], sent = match.read_orders(view, text).orders, text
        inputs = TurnInputs(orders=orders, computer=computer)
        _, result = match.play(result.state, inputs)
    outcome = result.state.outcome
    return Result(game, outcome.winners if outcome else [], result.state.turn, [*spent.values()])


def games_for(scenario: Scenario, args: argparse.Namespace) -> Iterator[Game]:
    plans = [IDLE] * ("idle" in args.measure) + args.plan * ("scripted" in args.measure)
    plans += args.against * ("levels" in args.measure)
    seats = [(side, plan) for side in scenario.playable for plan in plans]
    seats += [("", "")] * bool({"balance", "speed"} & {*args.measure})
    for side, plan in seats:
        if not side or not args.side or side in args.side:
            for number in range(args.games):
                yield Game(scenario.id, f"{args.seed}/{number}", args.level, side, plan)


def is_house(scenario: Scenario) -> bool:
    return scenario.source.startswith("house")


def won(results: Sequence[Result]) -> int:
    return sum(one.game.side in one.winners for one in results)


def flagged(line: str, missed: bool) -> str:
    return line + "  MISSED" * missed


def levels(results: list[Result]) -> Iterator[str]:
    for level in OTHER_LEVELS:
        if decided := [one for one in results if one.game.plan == level and one.winners]:
            yield f"{level} takes {won(decided)} of {len(decided)} decided"


def lines_for(scenario: Scenario, results: list[Result], measures: Sequence[str]) -> Iterator[str]:
    for side in scenario.playable:
        seat = [one for one in results if one.game.side == side]
        if idle := [one for one in seat if one.game.plan == IDLE]:
            line = f"{side} with no orders wins {won(idle)} of {len(idle)}"
            yield flagged(line, 3 * won(idle) > len(idle))
        plans = {plan: [one for one in seat if one.game.plan == plan] for plan in PLANS}
        if wins := [f"{plan} {won(ones)}/{len(ones)}" for plan, ones in plans.items() if ones]:
            yield f"{side} by a script wins: {', '.join(wins)}"
        yield from (f"{side}: {line}" for line in levels(seat))
    alone = [one for one in results if not one.game.side]
    if "balance" in measures:
        decided = [one for one in alone if one.winners]
        wins_of = {side: sum(side in one.winners for one in decided) for side in scenario.playable}
        turns = statistics.median(one.turns for one in alone)
        even = all(0.35 * len(decided) <= n <= 0.65 * len(decided) for n in wins_of.values())
        line = ", ".join(f"{side} {count}" for side, count in wins_of.items())
        line += f", drawn {len(alone) - len(decided)}; median {turns:g} deadlines"
        line = f"{'house' if is_house(scenario) else 'printed'}: {line}"
        yield flagged(line, is_house(scenario) and not (decided and even and 6 <= turns <= 20))
    if "speed" in measures:
        times = [seconds for one in alone for seconds in one.thinking_s] or [0]
        units = max(len(view.units) for view in rules_of(scenario.id).start().views.values())
        line = f"seconds a turn: median {statistics.median(times):.3f}, most {max(times):.3f}"
        yield flagged(line, max(times) > (3 if units > 50 else 1))


def totals(results: list[Result]) -> Iterator[str]:
    idle = [one for one in results if one.game.plan == IDLE]
    plans = [one for one in results if one.game.plan in PLANS]
    for name, games, most in (("No orders", idle, 0.08), ("Scripted plans", plans, 1 / 3)):
        if games:
            share = won(games) / len(games)
            yield flagged(f"{name}: {won(games)} wins in {len(games)}, {share:.0%}", share > most)
    yield from levels(results)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=[""], help="rulesets or scenarios")
    parser.add_argument("--measure", nargs="+", choices=MEASURES, default=MEASURES)
    parser.add_argument("--plan", nargs="+", choices=PLANS, default=list(PLANS))
    parser.add_argument("--against", nargs="+", choices=OTHER_LEVELS, default=list(OTHER_LEVELS))
    parser.add_argument("--side", nargs="+", help="only these seats follow a plan")
    parser.add_argument("--games", type=int, default=4, help="for each seat and plan")
    parser.add_argument("--level", type=Level, default=Level.CAPTAIN)
    parser.add_argument("--seed", default="opponent")
    parser.add_argument("--jobs", type=int, default=1, help="processes")
    args = parser.parse_args(argv)
    chosen = [one for name in args.names for one in scenarios_named(name) if not one.tutorial]
    every: list[Result] = []
    with ProcessPoolExecutor(args.jobs) as pool:
        for scenario in chosen:
            results = list((pool.map if args.jobs > 1 else map)(play, games_for(scenario, args)))
            print(scenario.id, *lines_for(scenario, results, args.measure), sep="\n  ", flush=True)
            every += results
    print(*totals(every), sep="\n")


if __name__ == "__main__":
    main()
