"""How an action opened, why guns were silent, how it ended and what it did to the enemy (2.11)."""

from collections import Counter

from game.core.common.text import counted, listing
from game.core.knowledge.events import EventKind
from game.rulesets.swwas.engine.battle.field import GRID, Combatant, SurfaceAction, hexes
from game.rulesets.swwas.engine.battle.fire import Salvo
from game.rulesets.swwas.formulas import words
from game.rulesets.swwas.setup import Weather

_POINTS = ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"]
_SEVERITY = ((0.6, "crippled"), (0.3, "heavily damaged"), (0.12, "damaged"), (0, "lightly damaged"))
"""By the share of her hull that she is thought to have lost (house)."""


def tell_opening(battle: SurfaceAction, side: str) -> None:
    own, seen = battle.afloat(side), [one for one in battle.enemies(side) if one.in_sight]
    zone = battle.ctx.theatre.zone(own[0].force.cell)
    text = f"Surface action in {zone} ({battle.env}): {_names(own)} against "
    if seen:
        nearest = min(seen, key=lambda one: hexes(own[0].cell, one.cell))
        bearing = battle.ctx.theatre.space.bearing(*map(GRID.centre, (own[0].cell, nearest.cell)))
        way = _POINTS[round(bearing / 45) % 8]
        text += f"{words.by_type(one.ship.type for one in seen)}, to the {way}"
        text += f" at {words.battle_range(battle.range_of(side) or 0)}."
    else:
        text += "an enemy not yet in sight."
    sight, reach = max(one.sight for one in own), max(battle.reach_of(one) for one in own)
    text += f" We can see {words.hexes(sight)}" + f", and our guns reach {reach}" * bool(reach)
    text += "."
    if battle.surprising:
        text += " We have surprise." if side == battle.surprising else " We are surprised."
    battle.tell(side, EventKind.ATTACK, text, "10.3")


def ranges(battle: SurfaceAction, side: str) -> str:
    """`range closing from 6 to 4 hexes (16,000 yards)`, or nothing if no enemy was seen."""
    seen = battle.ranges[side]
    if not seen:
        return ""
    first, least, last = seen[0], min(seen), seen[-1]
    if least < min(first, last):
        return f"range closing from {first} to {least}, then opening to {words.battle_range(last)}"
    if first == last:
        return f"range {words.battle_range(last)}"
    way = "closing" if last < first else "opening"
    return f"range {way} from {first} to {words.battle_range(last)}"


def why_silent(battle: SurfaceAction, side: str, own: list[Combatant]) -> str:
    """Why the ships that a side had in a round fired nothing."""
    reach, seen = max(map(battle.reach_of, own), default=0), battle.ranges[side]
    if battle.env.weather == Weather.GALE:
        return "no gun can be fought in a gale"
    if not reach:
        heavy_only = battle.env.foul and any(one.ship.guns for one in own)
        return (
            "only heavy guns can be fought in this sea"
            if heavy_only
            else "we have no gun in action"
        )
    if not seen:
        sight = max(one.sight for one in own)
        return f"no enemy came within our sight of {words.hexes(sight)}"
    if min(seen) > reach:
        return f"our guns reach only {words.hexes(reach)}"
    return "no gun that reached had a target in sight for long enough"


def tell_ending(battle: SurfaceAction, side: str) -> None:
    own, enemies = battle.afloat(side), battle.enemies(side)
    seen = [one for one in enemies if one.in_sight]
    ran = [one for one in enemies if one.seen_running]
    sighted = [one for one in battle.combatants if one.side != side and one.alias]
    we_run = bool(own) and all(one.fleeing for one in own)
    chasers = own if we_run else [one for one in own if not one.fleeing]
    ours = _knots(battle, [one.speed for one in chasers], slowest=we_run)
    theirs = _knots(battle, [one.seen_speed for one in seen or ran], slowest=True)
    left = words.by_type(one.ship.type for one in seen)
    if not own:
        how = "we have no ship left"
    elif battle.env.weather == Weather.GALE:
        how = "a gale parts the two sides"
    elif sighted and all(one.seen_to_sink for one in sighted):
        how = "every enemy that we saw is sunk"
    elif seen:
        how = f"{left} still in sight at {words.battle_range(battle.range_of(side) or 0)}"
        if we_run:
            how += f". We make {ours} kt, and have not shaken them off"
        elif all(one in ran for one in seen):
            how += f". They run at about {theirs} kt, and we follow at {ours}"
    elif we_run:
        how = f"{_names(own)} drew off at {ours} kt, and the enemy is out of sight"
    elif ran:
        how = f"the enemy turned away at about {theirs} kt, and "
        fastest = max(chasers, key=lambda one: one.speed).ship.name
        if theirs > ours:
            how += f"outran {_names(chasers)}, whose best is {ours} kt"
        elif any(one.force.doctrine_in_battle.stance in ("hold", "screen") for one in chasers):
            how += f"{_names(chasers)} had orders not to chase"
        else:
            how += f"was lost to sight before {fastest}, at {ours} kt, could close"
    else:
        how = "the enemy was lost to sight" if sighted else "we never saw the enemy"
    battle.tell(side, EventKind.RESULT, f"The action ends: {how}.", "10.7")


def tell_estimate(battle: SurfaceAction, side: str, salvos: list[Salvo]) -> None:
    """Of the ships that were hit and not seen to sink. It may be a third out either way."""
    scored = [s for s in salvos if s.firer.side == side and s.hits and not s.target.seen_to_sink]
    lines = []
    for target in sorted({salvo.target for salvo in scored}, key=lambda one: one.alias):
        share = (target.hull_before - target.seen_hull) / target.built.boxes["hull"]
        guess = share * (0.53 + 0.135 * battle.rolls.die())
        signs = [next(word for least, word in _SEVERITY if guess >= least)]
        signs += ["burning"] * target.seen_burning
        if not target.seen_speed:
            signs.append("stopped")
        elif target.seen_speed < target.best_seen_speed:
            signs.append(f"slowed to about {battle.ctx.book.knots(target.seen_speed)} kt")
        hits = hits_of([salvo for salvo in scored if salvo.target is target])
        lines.append(f"{target.alias} ({hits}) {listing(signs)}")
    if lines:
        battle.tell(side, EventKind.RESULT, f"We estimate: {'; '.join(lines)}.", "2.11")


def hits_of(salvos: list[Salvo]) -> str:
    hits = Counter[str]()
    for salvo in salvos:
        hits["torpedo" if salvo.weapon == "torpedoes" else "shell"] += salvo.hits
    return ", ".join(counted(number, weapon) for weapon, number in sorted(hits.items()))


def _names(ships: list[Combatant]) -> str:
    return listing(list(dict.fromkeys(one.force.name for one in ships)))


def _knots(battle: SurfaceAction, speeds: list[float], slowest: bool = False) -> int:
    return battle.ctx.book.knots((min if slowest else max)(speeds, default=0))
