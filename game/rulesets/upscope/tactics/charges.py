"""An escort's attack: what it may drop, and the run most likely to put it on a boat."""

from collections.abc import Iterable, Sequence

from game.rulesets.upscope import formulas
from game.rulesets.upscope.book import HELMS, STEADY, hexes
from game.rulesets.upscope.book.hexes import Hex
from game.rulesets.upscope.formulas.paths import SUBMERGED, Leg, legal_paths, meeting, walk
from game.rulesets.upscope.formulas.theatre import Theatre
from game.rulesets.upscope.state import Drop, Sweep, Vessel
from game.rulesets.upscope.tactics import quarry, steering
from game.rulesets.upscope.tactics.bridge import Bridge, Enemy, Move

THROWERS = ("Hedgehog", "Mousetrap", "Squid")
THROWER_DEPTH = 3
_FEW_CHARGES = 20
_HYDROPHONE_HEXES = 8
_DEPTH_GUESSES = (1, 2, 1, 3, 1, 2)

Odds = dict[Hex, list[tuple[int, int, float]]]
"""For each hex, the spells that a boat may spend there, and how likely each is."""


def fault(theatre: Theatre, vessel: Vessel, speed: int, drop: Drop, earlier: Sequence[Drop]) -> str:
    """Why a mission cannot be added to the turn's others (7.11), or nothing."""
    fit, name, weapon = theatre.fit(vessel), vessel.name, drop.weapon
    used = [other.weapon for other in earlier]
    if weapon not in (*fit.patterns, fit.thrower):
        has = [*(f"pattern {p}" for p in fit.patterns), *[fit.thrower] * bool(fit.thrower)]
        return f"{name} has {', '.join(has) or 'no underwater weapons'}."
    if drop.aim and not (drop.point and speed):
        return f"{name}'s move does not put it in {hexes.number(drop.aim)}."
    if drop.point > speed:
        return f"{name} has no point {drop.point} at speed {speed}."
    if drop.depth > theatre.scene.deepest:
        return f"The sea bed is at depth {theatre.scene.deepest}."
    if sum(other.point == drop.point for other in earlier) >= (2 if speed <= 4 else 1):
        return f"At speed {speed}, {name} can make no more attacks at point {drop.point}."
    if weapon in THROWERS:
        if weapon in used or not vessel.thrower_shots:
            return f"{name} throws {weapon} once a turn, and has {vessel.thrower_shots} left."
        return "Squid needs a depth." * (weapon == "Squid" and not drop.depth)
    if weapon == "L":
        return f"{name} carries one pattern L." * ("L" in used or not vessel.heavy_charges)
    patterns = [one for one in used if one.isdecimal()]
    most = theatre.book.value("patterns", weapon, "a turn") * (2 if fit.spec.double else 1)
    if len(patterns) >= most or any(one != weapon for one in patterns):
        times = {1: "once", 2: "twice"}.get(most, f"{most} times")
        return f"{name} may drop pattern {weapon} {times} a turn, and no other with it but L."
    short = sum(map(int, [*patterns, weapon])) > vessel.charges
    return f"{name} has only {vessel.charges} depth charges." * short


def falls_in(drop: Drop, legs: Sequence[Leg]) -> Leg:
    leg = legs[drop.point - 1]
    return leg._replace(hex=hexes.step(leg.hex, leg.facing)) if drop.weapon in THROWERS else leg


def say_drop(drop: Drop, legs: Sequence[Leg]) -> str:
    weapon = drop.weapon if drop.weapon in THROWERS else f"pattern {drop.weapon}"
    depth = f" depth {drop.depth}" * bool(drop.depth)
    return f"{weapon}{depth} at point {drop.point} ({hexes.number(falls_in(drop, legs).hex)})"


def whereabouts(enemy: Enemy) -> Odds:
    """A boat is thought likeliest to hold its course and speed."""
    if enemy.facing is None:
        return {enemy.hex: [(0, 90, 0.25 / (1 + enemy.age))]}
    start = hexes.step(enemy.hex, enemy.facing, quarry.pace_of(enemy) * enemy.age)
    moves = [(helm, speed) for helm in HELMS for speed in (1, 2)]
    weights = {
        path: (8 if helm == STEADY else 1) * (3 if speed == min(enemy.speed or 2, 2) else 1)
        for helm, speed in ([enemy.shows] if enemy.shows else moves)
        for path in (legal_paths(helm, speed, SUBMERGED) if speed <= 2 else ())
    }
    total = sum(weights.values()) * (1 + enemy.age / 2)
    odds: Odds = {}
    for path, weight in weights.items():
        spells: dict[Hex, tuple[int, int]] = {}
        for leg in walk(start, enemy.facing, path):
            spells[leg.hex] = spells.get(leg.hex, (leg.start_s, 0))[0], leg.end_s
        for place, (start_s, end_s) in spells.items():
            odds.setdefault(place, []).append((start_s, end_s, weight / total))
    return odds


def chance_there(odds: Odds, leg: Leg) -> float:
    spells = odds.get(leg.hex, ())
    return sum(p for start_s, end_s, p in spells if start_s <= leg.end_s and leg.start_s <= end_s)


def depths_to_try(bridge: Bridge, enemy: Enemy) -> list[int]:
    """The likeliest first."""
    if bridge.task and bridge.task.has("depth"):
        return [bridge.task.whole(one) for one in ("depth", "second") if bridge.task.has(one)]
    deepest = bridge.theatre.scene.deepest
    if enemy.depth == 0 and enemy.age == 0:
        return [1]
    guess = _DEPTH_GUESSES[(bridge.turn + bridge.rank) % len(_DEPTH_GUESSES)]
    first = min(enemy.depth or guess, deepest)
    return [first, first + 1 if first < deepest else max(1, first - 1)]


def drops_along(
    bridge: Bridge, enemy: Enemy, odds: Odds, speed: int, legs: list[Leg], least: float
) -> tuple[float, list[Drop]]:
    """The best missions for one path, and the hits to be hoped for from them."""
    theatre, vessel = bridge.theatre, bridge.vessel
    if not any(leg.hex in odds or hexes.step(leg.hex, leg.facing) in odds for leg in legs):
        return 0.0, []
    fit, depths = theatre.fit(vessel), depths_to_try(bridge, enemy)
    weapons = [fit.thrower, *(p for p in "542L" if p in fit.patterns)]
    worth, drops = 0.0, list[Drop]()
    for weapon in filter(None, weapons):
        for depth in [0] if weapon in THROWERS[:2] else depths:
            if weapon in THROWERS and max(depth, enemy.depth or 0) > THROWER_DEPTH:
                continue
            tries = [Drop(weapon=weapon, point=n + 1, depth=depth) for n in range(speed)]
            ranked = sorted(
                ((chance_there(odds, falls_in(d, legs)), d) for d in tries), key=lambda t: -t[0]
            )
            for there, drop in ranked:
                if there > 0 and there >= least and not fault(theatre, vessel, speed, drop, drops):
                    drops.append(drop)
                    worth += there * formulas.underwater_chance(theatre.book, weapon, False)
                    break
    return worth, drops


def attack_run(
    bridge: Bridge,
    danger: steering.Danger,
    enemy: Enemy,
    speeds: Iterable[int],
    helms: Iterable[str] = HELMS,
    least: float = 0.0,
) -> Move | None:
    odds, board = whereabouts(enemy), bridge.theatre.board
    found, most = None, 0.0
    for helm, speed, path, legs in steering.choices(bridge, speeds, helms):
        worth, drops = drops_along(bridge, enemy, odds, speed, legs, least)
        stays = all(board.holds(leg.hex) for leg in legs)
        if worth > most + 1e-9 and stays and danger(helm, speed, legs) < steering.NEVER:
            found, most = Move(helm=helm, speed=speed, path=path, drops=drops), worth
    return found


def attack(bridge: Bridge, danger: steering.Danger) -> Move:
    assert bridge.task
    task, vessel = bridge.task, bridge.vessel
    speeds, enemy = bridge.theatre.speeds(vessel), bridge.enemy(task.word("target"))
    move = Move.model_validate_json(task.word("plot")) if task.has("plot") else None
    if move is None or move.speed not in speeds:
        move = attack_run(bridge, danger, enemy, speeds) if enemy else None
    if move is None:
        failed = f"{vessel.name} cannot bring her charges over {task.word('target')}."
        return steering.plain(bridge).but(failed=failed)
    return move.but(done=f"{vessel.name} has made her run.")


def _worth_a_drop(bridge: Bridge) -> float:
    """The least chance of the boat being there at which a hunt attacks."""
    return 0.35 if bridge.vessel.charges < _FEW_CHARGES else 0.2


def pressed_home(bridge: Bridge, danger: steering.Danger, move: Move) -> Move:
    """A hunt's path and drops, chosen after the markers are shown (5.22)."""
    enemy = bridge.enemy(move.quarry)
    run = enemy and attack_run(
        bridge, danger, enemy, [move.speed], [move.helm], _worth_a_drop(bridge)
    )
    return move.but(path=run.path, drops=run.drops) if run else move


def listening_speed(bridge: Bridge) -> int:
    """The fastest at which she can still find a boat."""
    theatre, vessel = bridge.theatre, bridge.vessel
    if not theatre.sonar_range(vessel, 1):
        return 2 if theatre.fit(vessel).hydrophones else theatre.top_speed(vessel)
    water = theatre.water().total
    return max([1, *(v for v in range(8) if theatre.sonar_value(vessel, v).total >= water)])


def hunt(bridge: Bridge, danger: steering.Danger) -> Move:
    theatre, vessel, enemy = bridge.theatre, bridge.vessel, quarry.quarry(bridge)
    speeds, listening = theatre.speeds(vessel), listening_speed(bridge)
    if enemy and (run := attack_run(bridge, danger, enemy, speeds, least=_worth_a_drop(bridge))):
        return run.but(drops=[], quarry=enemy.track)
    goal = quarry.reckoned(bridge, enemy) if enemy else quarry.expected(bridge, 3)
    onward = quarry.reckoned(bridge, enemy, 3) if enemy and enemy.fixed else goal
    reach = theatre.sonar_range(vessel, listening) or _HYDROPHONE_HEXES
    fresh = bool(enemy and enemy.fixed and not enemy.age)
    if vessel.sweep == Sweep.STREAMED or (enemy and enemy.on_surface):
        listening = speeds[-1]

    def cost(speed: int, legs: list[Leg]) -> float:
        last = legs[-1]
        away, off = hexes.distance(last.hex, goal), hexes.sides_off(last.hex, last.facing, goal)
        # With a fresh fix she can sprint blind. Otherwise she must slow in time to listen.
        pace = listening + (away // 2 + 1 if fresh else max(0, away - reach + 3) // 2)
        hears = speed <= listening and 0 < away <= reach and abs(off) <= 2
        astray = abs(hexes.sides_off(last.hex, last.facing, onward if away <= 3 else goal))
        return away + 1.3 * astray + 2.5 * max(0, speed - pace) - (0.5 if fresh else 2) * hears

    move = steering.best(bridge, danger, cost, speeds)
    return move.but(quarry=enemy.track if enemy else "")


def ram(bridge: Bridge, danger: steering.Danger) -> Move:
    assert bridge.task
    enemy = bridge.enemy(bridge.task.word("target"))
    if enemy is None or not enemy.on_surface or enemy.facing is None:
        failed = f"{bridge.vessel.name} has nothing on the surface to ram."
        return steering.plain(bridge).but(failed=failed)
    theirs = walk(enemy.hex, enemy.facing, "F" * (enemy.speed or 0))
    goal = quarry.reckoned(bridge, enemy, 2)

    def cost(speed: int, legs: list[Leg]) -> float:
        return -speed - 10.0 if meeting(legs, theirs) else steering.gap(legs, goal)

    return steering.best(bridge, danger, cost, bridge.theatre.speeds(bridge.vessel))


def search_side(bridge: Bridge, last: Leg) -> str:
    """On `auto` she searches toward her quarry, or else each side in turn."""
    if bridge.vessel.search != "auto":
        return bridge.vessel.search
    enemy = quarry.quarry(bridge)
    off = hexes.sides_off(last.hex, last.facing, quarry.reckoned(bridge, enemy)) if enemy else 0
    if enemy and off and (enemy.held or bridge.turn % 3):
        return "port" if off < 0 else "starboard"
    return "port" if bridge.turn % 2 else "starboard"
