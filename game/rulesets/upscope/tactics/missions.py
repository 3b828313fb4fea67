"""A vessel's one-off attacks, and the choice among its plans once the markers are shown (5.2)."""

from collections.abc import Sequence

from game.core.errors import Refusal
from game.core.orders.model import Command
from game.rulesets.upscope.book import STEADY
from game.rulesets.upscope.formulas.paths import Leg
from game.rulesets.upscope.state import Drop, Shot
from game.rulesets.upscope.tactics import aiming, charges
from game.rulesets.upscope.tactics.bridge import Bridge

MOST_PLANS = 3
Cue = tuple[str, str, int]
"""The track, manoeuvre and speed that a plan waits for. The fallback plan has no track."""
_PLANNED = ("path", "pattern", "throw", "fire", "tubes", "bears")


def cue(command: Command) -> Cue:
    return command.word("watch"), command.word("sign"), command.whole("shown", -1)


def plans(missions: Sequence[Command]) -> dict[Cue, list[Command]]:
    """In the order given, but with the fallback last."""
    found: dict[Cue, list[Command]] = {}
    for command in sorted(missions, key=lambda command: not command.has("watch")):
        if command.verb in _PLANNED:
            found.setdefault(cue(command), []).append(command)
    return found


def chosen(bridge: Bridge) -> list[Command]:
    """The first plan that holds. Markers that the side cannot see never match."""
    for (track, helm, speed), commands in plans(bridge.vessel.missions).items():
        shows = enemy.shows if (enemy := bridge.enemy(track)) else None
        if not track or (shows and helm in ("", shows[0]) and speed in (-1, shows[1])):
            return commands
    return []


def drop_of(bridge: Bridge, command: Command, legs: Sequence[Leg]) -> Drop:
    """One aimed at a hex goes at the first point that puts it there, or has point 0."""
    weapon = command.word("weapon")
    depth = 0 if weapon in ("Hedgehog", "Mousetrap") else command.whole("depth")
    drop = Drop(weapon=weapon, point=command.whole("point"), depth=depth)
    if not command.has("place"):
        return drop
    aimed = drop.model_copy(update={"aim": bridge.hex_of(command.position("place"))})
    tries = (aimed.model_copy(update={"point": n + 1}) for n in range(len(legs)))
    return next((one for one in tries if charges.falls_in(one, legs).hex == one.aim), aimed)


def drops_of(bridge: Bridge, plan: Sequence[Command], legs: Sequence[Leg]) -> list[Drop]:
    return [drop_of(bridge, c, legs) for c in plan if c.verb in ("pattern", "throw")]


def shot_of(bridge: Bridge, command: Command, earlier: Sequence[Shot]) -> Shot:
    """Raises Refusal if it cannot be fired."""
    vessel = bridge.vessel
    if command.has("plot"):
        shot = Shot.model_validate_json(command.word("plot"))
    elif command.verb == "fire":
        shot = solution_for(bridge, command, earlier).shot
    else:
        fastest = max(bridge.theatre.book.torpedoes[vessel.torpedo].runs)[0]
        count = command.whole("count", 1)
        shot = Shot(
            end=command.word("end"),
            helm=command.word("helm", STEADY),
            count=count,
            speed=command.whole("run", fastest),
            delay=command.whole("delay"),
            narrow=command.has("narrow") and count > 1,
        )
    if reason := aiming.fault(bridge, shot, earlier):
        raise Refusal(reason)
    return shot


def solution_for(bridge: Bridge, command: Command, earlier: Sequence[Shot]) -> aiming.Solution:
    vessel, track, count = bridge.vessel, command.word("target"), command.whole("count")
    if reason := aiming.cannot_fire(bridge):
        raise Refusal(reason)
    enemy = bridge.enemy(track)
    if enemy and enemy.sunk:
        raise Refusal(f"{track} has sunk.")
    if enemy is None or enemy.facing is None:
        raise Refusal(f"{track} gives no course to aim on. Plot the shot: “fire 2 bow steady”.")
    bow, stern = (aiming.tubes_ready(vessel, end, earlier) for end in ("bow", "stern"))
    if max(count, 1) > max(bow, stern):
        raise Refusal(f"{vessel.name} has {bow} bow and {stern} stern tubes ready.")
    solution = aiming.solve(
        bridge, enemy, earlier, count, command.has("narrow"), command.whole("run")
    )
    if solution is None and bridge.range_to(enemy) <= aiming.ARMING_HEXES:
        raise Refusal(
            f"{track} is too close: a torpedo does not arm in its first {aiming.ARMING_HEXES}"
            f" hexes (7.23). “hunt {track}” works into position and fires."
        )
    if solution is None:
        raise Refusal(
            f"No setting of {vessel.name}'s ready tubes meets {track} on its present course."
            f" “hunt {track}” works into position and fires."
        )
    return solution
