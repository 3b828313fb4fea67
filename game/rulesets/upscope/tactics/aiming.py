"""A submarine's attack: the shots it may fire, and the one that meets a ship."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from game.core.knowledge.contacts import UnitState
from game.rulesets.upscope.book import HELMS, STEADY, hexes
from game.rulesets.upscope.book.hexes import Hex
from game.rulesets.upscope.formulas import TorpedoAttack
from game.rulesets.upscope.formulas.paths import Leg, aspect, legal_paths, slots, torpedo_row, walk
from game.rulesets.upscope.formulas.theatre import Theatre
from game.rulesets.upscope.state import Shot, Vessel
from game.rulesets.upscope.tactics import quarry, steering
from game.rulesets.upscope.tactics.bridge import Bridge, Enemy, Move

ARMING_HEXES = 2
_TURNS_AHEAD = 6
_STAND_OFF_HEXES = 4
_WORTH_A_SPREAD = 0.6
_GOOD_SOLUTION = 0.8
_WORTH_A_SNAP_SHOT = 0.3
TORPEDOES = "torpedoes"

Future = dict[tuple[int, int], list[tuple[int, Leg]]]
"""Where a ship will be: for each row that she crosses, turns from now and the leg spent on it."""


@dataclass(frozen=True)
class Solution:
    shot: Shot
    attack: TorpedoAttack
    hex: Hex
    chance: float
    hits: float


def fault(bridge: Bridge, shot: Shot, earlier: Sequence[Shot]) -> str:
    """Why a shot cannot be added to the turn's others (5.23, 8.33), or nothing."""
    theatre, vessel = bridge.theatre, bridge.vessel
    speeds = [speed for speed, _ in theatre.book.torpedoes[vessel.torpedo].runs]
    ready = tubes_ready(vessel, shot.end, earlier)
    if shot.count > ready:
        return f"{vessel.name} has {ready or 'no'} {shot.end} tube{'s' * (ready != 1)} ready."
    if shot.speed not in speeds:
        return f"The {vessel.torpedo} runs at speed {' or '.join(map(str, sorted(speeds)))}."
    if shot.delay >= shot.speed:
        return f"The delay must be less than the torpedo's speed of {shot.speed}."
    return cannot_fire(bridge)


def cannot_fire(bridge: Bridge) -> str:
    theatre, vessel = bridge.theatre, bridge.vessel
    if not theatre.board.holds(vessel.hex) or vessel.state != UnitState.ACTIVE:
        return f"{vessel.name} is not on the map yet."
    if vessel.depth == 2 and "Submarine sonar" in theatre.fit(vessel).extras:
        return ""
    if vessel.depth > 1:
        return f"{vessel.name} is at depth {vessel.depth}, too deep to fire."
    sight = theatre.visual_range(bridge.turn)
    seen = any(m.held and m.fixed and bridge.range_to(m) <= sight for m in bridge.enemies)
    return f"{vessel.name} has no ship in sight: she can see {sight} hexes." * (not seen)


def tubes_ready(vessel: Vessel, end: str, earlier: Sequence[Shot]) -> int:
    return vessel.loaded(end) - sum(shot.count for shot in earlier if shot.end == end)


def hexes_of_run(theatre: Theatre, torpedo: str, speed: int) -> int:
    return dict(theatre.book.torpedoes[torpedo].runs)[speed]


def row_of(start: Hex, facing: int, end: str, helm: str, length: int) -> list[Hex]:
    first, heading = torpedo_row(facing, end, helm)
    return [hexes.step(hexes.step(start, first), heading, n) for n in range(length)]


def paths_of(enemy: Enemy) -> tuple[str, ...]:
    """Those open to it this turn, by its markers. A convoy's ships take only the usual one."""
    helm, speed = enemy.shows or (STEADY, enemy.speed or 0)
    is_escort = enemy.spec and enemy.spec.kind == "escort"
    return legal_paths(helm, speed, "B") if is_escort else legal_paths(helm, speed, "C")[:1]


def future_of(enemy: Enemy, skip: int = 0, turns: int = _TURNS_AHEAD, path: str = "") -> Future:
    """It is taken to hold its course, after any manoeuvre that it shows."""
    future: Future = {}
    if enemy.facing is None or enemy.speed is None:
        return future
    path = path or paths_of(enemy)[0]
    here, facing = hexes.step(enemy.hex, enemy.facing, enemy.speed * enemy.age), enemy.facing
    for turn in range(turns + skip):
        legs = walk(here, facing, path)
        here, facing, path = legs[-1].hex, legs[-1].facing, "F" * len(path)
        for leg in legs if turn >= skip else ():
            for axis in range(3):
                future.setdefault(hexes.line_of(leg.hex, axis), []).append((turn - skip, leg))
    return future


def _meetings(
    theatre: Theatre, vessel: Vessel, future: Future, end: str, helm: str
) -> Iterator[tuple[int, int, int, Leg]]:
    """Each speed and delay with which a torpedo on this row meets the ship, and when and where."""
    torpedo = theatre.book.torpedoes[vessel.torpedo]
    first, heading = torpedo_row(vessel.facing, end, helm)
    start = hexes.step(vessel.hex, first)
    for turns, leg in future.get(hexes.line_of(start, heading), ()):
        run = hexes.distance(start, leg.hex)
        if run < ARMING_HEXES or hexes.step(start, heading, run) != leg.hex:
            continue
        if not theatre.board.holds(leg.hex) or (turns and torpedo.guidance == "zig-zag"):
            continue
        for speed, reach in sorted(torpedo.runs, reverse=True):
            middle_s = (leg.start_s + leg.end_s) / 2
            # The delay that puts it there in the middle of the ship's stay comes first.
            spells = sorted(enumerate(slots(speed)), key=lambda s: abs(sum(s[1]) / 2 - middle_s))
            for slot, spell in spells:
                delay = turns * speed + slot - run
                if run < reach and 0 <= delay < speed and leg.meets(Leg(leg.hex, 0, *spell)):
                    yield speed, delay, turns, leg
                    break


def solve(
    bridge: Bridge,
    enemy: Enemy,
    earlier: Sequence[Shot] = (),
    count: int = 0,
    narrow: bool | None = None,
    speed: int = 0,
    future: Future | None = None,
) -> Solution | None:
    """The best shot. What is left at 0 or None is chosen too."""
    theatre, vessel = bridge.theatre, bridge.vessel
    future = future_of(enemy) if future is None else future
    homing = theatre.book.torpedoes[vessel.torpedo].guidance == "homing"
    found: dict[TorpedoAttack, tuple[Shot, Hex]] = {}
    for end, helm in product(("bow", "stern"), HELMS):
        ready = tubes_ready(vessel, end, earlier)
        number = count or (ready if ready <= 4 else 3)
        if not 0 < number <= ready:
            continue
        heading = torpedo_row(vessel.facing, end, helm)[1]
        for run, delay, turns, leg in _meetings(theatre, vessel, future, end, helm):
            for close in (False, True) if narrow is None else (narrow,):
                attack = TorpedoAttack(
                    count=number,
                    aspect=aspect(heading, leg.facing),
                    target_type=enemy.spec.target_type if enemy.spec else "B",
                    narrow=close and number > 1,
                    homing=homing,
                    magnetic=vessel.magnetic,
                    angled=helm != STEADY,
                    turns_run=turns,
                    deep=vessel.depth == 2,
                )
                if speed in (0, run) and attack not in found:
                    shot = Shot(
                        end=end,
                        helm=helm,
                        count=number,
                        speed=run,
                        delay=delay,
                        narrow=attack.narrow,
                    )
                    found[attack] = shot, leg.hex
    book = theatre.book
    solutions = [
        Solution(shot, attack, place, attack.chance(book), sum(attack.hits_by_die(book)) / 6)
        for attack, (shot, place) in found.items()
    ]
    return max(solutions, key=lambda s: (s.chance + s.hits / 4, -s.attack.turns_run), default=None)


def say_shot(shot: Shot) -> str:
    """In the words that would order it."""
    return (
        f"fire {shot.count} {shot.end} {shot.helm} speed {shot.speed}"
        f"{f' delay {shot.delay}' * bool(shot.delay)}{' narrow' * shot.narrow}"
    )


def opportunity(bridge: Bridge, track: str) -> Shot | None:
    """A hunt's shot, chosen after the markers are shown."""
    enemy = bridge.enemy(track)
    if enemy is None or not enemy.held or cannot_fire(bridge):
        return None
    solution = _hunters_shot(bridge, enemy)
    return solution.shot if solution and _is_good_enough(bridge, solution) else None


def as_she_bears(bridge: Bridge, track: str, earlier: Sequence[Shot]) -> Shot | None:
    """The shot likeliest to hit in this very turn, whichever path the ship's markers hide."""
    enemy = bridge.enemy(track)
    if enemy is None or not enemy.held or cannot_fire(bridge):
        return None
    spare = _spare_torpedoes(bridge) - sum(shot.count for shot in earlier)
    paths, chances = paths_of(enemy), dict[Shot, float]()
    for path in paths:
        future = future_of(enemy, turns=1, path=path)
        solution = solve(bridge, enemy, earlier, future=future)
        if solution and solution.shot.count > spare:
            solution = solve(bridge, enemy, earlier, spare, future=future) if spare > 0 else None
        if solution:
            # The usual path is taken as often as all the others together.
            share = 0.5 / len(paths) + 0.5 * (path == paths[0])
            chances[solution.shot] = chances.get(solution.shot, 0) + share * solution.chance
    least = _GOOD_SOLUTION if bridge.tactics.good_solution else _WORTH_A_SNAP_SHOT
    best = max(chances, key=chances.__getitem__, default=None)
    return best if best and chances[best] >= least else None


def why_no_shot(bridge: Bridge, enemy: Enemy) -> str:
    """Why a hunt does not fire, unless it is only working into position."""
    vessel = bridge.vessel
    if reason := cannot_fire(bridge):
        return reason
    if not vessel.loaded("bow") + vessel.loaded("stern"):
        return "She has no tube loaded."
    if not _spare_torpedoes(bridge):
        return "The torpedoes that she has left are her reserve."
    solution = _hunters_shot(bridge, enemy)
    if solution is None and bridge.range_to(enemy) <= ARMING_HEXES:
        return "That is too close for a torpedo to arm, and she works for a shot."
    if solution is None or _is_good_enough(bridge, solution):
        return ""
    return f"Her best shot is {solution.chance:.0%}, and she works for a better."


def too_close_to_arm(bridge: Bridge, shot: Shot) -> Enemy | None:
    """A ship that should cross the first hexes of a torpedo's run in this turn (7.23)."""
    vessel = bridge.vessel
    unarmed = row_of(vessel.hex, vessel.facing, shot.end, shot.helm, ARMING_HEXES)
    for enemy in bridge.enemies:
        legs = [leg for row in future_of(enemy).values() for turns, leg in row if not turns]
        if enemy.on_surface and any(at in unarmed for at in (enemy.hex, *(on.hex for on in legs))):
            return enemy
    return None


def _spare_torpedoes(bridge: Bridge) -> int:
    vessel = bridge.vessel
    return bridge.tactics.spare(
        TORPEDOES, vessel.loaded("bow") + vessel.loaded("stern") + vessel.reloads
    )


def _hunters_shot(bridge: Bridge, enemy: Enemy) -> Solution | None:
    solution, spare = solve(bridge, enemy), _spare_torpedoes(bridge)
    if solution and solution.shot.count > spare:
        return solve(bridge, enemy, count=spare) if spare else None
    return solution


def _is_good_enough(bridge: Bridge, solution: Solution) -> bool:
    least = _GOOD_SOLUTION if bridge.tactics.good_solution else _WORTH_A_SPREAD
    least -= 0.2 * (solution.shot.count < 3)
    return solution.chance >= least and solution.attack.turns_run <= 2


def ambush(bridge: Bridge, noise: Enemy | None) -> Hex:
    """Beside the enemy's expected track, unless ships have been seen already and can be heard."""
    if noise and any(enemy.fixed for enemy in bridge.enemies):
        return noise.hex
    datum, here = hexes.numbered(bridge.theatre.scene.datum), bridge.vessel.hex
    row = datum[1] + (_STAND_OFF_HEXES - 1) * (1 if here[1] > datum[1] else -1)
    return hexes.hex_at(row, hexes.position(here))


def hunt(bridge: Bridge, danger: steering.Danger) -> Move:
    theatre, vessel, enemy = bridge.theatre, bridge.vessel, quarry.quarry(bridge)
    speeds = theatre.speeds(vessel)
    if enemy is None or enemy.facing is None:
        goal = ambush(bridge, enemy)
        return steering.best(bridge, danger, lambda _, legs: steering.gap(legs, goal), speeds)
    # The best shot comes from abaft the beam. Make for the first such spot that she can reach.
    ahead = [quarry.reckoned(bridge, enemy, turns) for turns in range(1, 13)]
    side = 2 if hexes.sides_off(enemy.hex, enemy.facing, vessel.hex) >= 0 else -2
    off = round(bridge.tactics.stand_off) or _STAND_OFF_HEXES
    spots = [hexes.step(place, enemy.facing + side, off) for place in ahead]
    short = [hexes.distance(vessel.hex, spot) - speeds[-1] * n for n, spot in enumerate(spots)]
    soonest = min(range(len(spots)), key=lambda n: max(0, short[n]))
    crossing, spot = ahead[soonest], spots[soonest]
    future = future_of(enemy, skip=1)
    values: dict[tuple[Hex, int], float] = {}
    astern = 3 * bool(vessel.loaded("stern") and not vessel.loaded("bow"))

    def cost(speed: int, legs: list[Leg]) -> float:
        last = legs[-1]
        if (last.hex, last.facing) not in values:
            moved = vessel.model_copy(update={"hex": last.hex, "facing": last.facing})
            near = hexes.distance(last.hex, ahead[0]) <= 20
            next_shot = solve(replace(bridge, vessel=moved), enemy, future=future) if near else None
            values[last.hex, last.facing] = next_shot.chance if next_shot else 0.0
        away = hexes.distance(last.hex, spot)
        way, aim = (last.facing, spot) if away > 2 else ((last.facing + astern) % 6, crossing)
        turning = abs(hexes.sides_off(last.hex, way, aim))
        inside = max(0, bridge.tactics.stand_off - hexes.distance(last.hex, ahead[0]))
        return away + turning + 4 * inside - 8 * values[last.hex, last.facing] ** 2

    return steering.best(bridge, danger, cost, speeds).but(quarry=enemy.track)
