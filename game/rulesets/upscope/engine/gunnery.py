"""Gunfire, starshell and collisions: all that happens between vessels on the surface (7.3, 7.4)."""

from collections.abc import Callable
from functools import partial
from itertools import combinations

from game.core.common.text import counted
from game.core.knowledge.events import EventKind, Workings
from game.rulesets.upscope import formulas
from game.rulesets.upscope.book import hexes
from game.rulesets.upscope.engine import hindrances, sightings
from game.rulesets.upscope.engine.context import StepContext
from game.rulesets.upscope.engine.damage import harm
from game.rulesets.upscope.formulas.paths import meeting
from game.rulesets.upscope.state import Vessel


def open_fire(ctx: StepContext) -> list[Callable[[], None]]:
    """Rolled before anyone moves. The damage that it returns lands afterwards (7.32)."""
    board = ctx.theatre.board
    surfaced = [v for v in ctx.world.on_map() if not v.depth and board.holds(v.hex)]
    busy = [vessel.name for vessel in surfaced if _starshell(ctx, vessel)]
    falling = []
    for vessel in surfaced:
        if vessel.name in busy or vessel.guns == "hold" or not ctx.theatre.fit(vessel).gun:
            continue
        targets = [
            other
            for other in surfaced
            if other.side != vessel.side
            and hexes.distance(vessel.hex, other.hex) <= ctx.sight(other.hex)
            and (vessel.guns == "free" or _is_named(ctx, vessel, other))
        ]
        if targets:
            target = min(targets, key=lambda one: (hexes.distance(vessel.hex, one.hex), one.hex))
            falling.append(_shoot(ctx, vessel, target))
            busy.append(vessel.name)
    for vessel in ctx.world.on_map():
        if vessel.guns not in ("free", "hold") and vessel.name not in busy:
            hindrances.check_guns(ctx, vessel)
    return falling


def _is_named(ctx: StepContext, vessel: Vessel, other: Vessel) -> bool:
    contact = ctx.turn.contact(vessel.id, vessel.guns)
    known = bool(contact and contact.last.identified)
    return known and ctx.turn.subject_of(vessel.id, vessel.guns) == other.id


def _starshell(ctx: StepContext, vessel: Vessel) -> bool:
    orders = [command for command in vessel.missions if command.verb == "starshell"]
    point = ctx.turn.locate(vessel.id, orders[-1].position("place")) if orders else None
    if point is None:
        return False
    place = ctx.theatre.board.hex(point)
    ctx.lit += hexes.around(place)
    ctx.turn.used("starshell")
    text = f"{vessel.name} fires starshell over {hexes.number(place)}."
    ctx.tell_at(vessel, EventKind.FIRE, text, "7.32", 0, place)
    ctx.trace(vessel, "sensor", hexes.around(place), "starshell")
    return True


def _glimpse(ctx: StepContext, observer: Vessel, target: Vessel, second: int) -> str:
    """A vessel that is fired on or struck is seen, though it may have only just surfaced."""
    if not ctx.track_on(observer, target):
        time_s = ctx.turn.time_s + second
        seen = sightings.identified(ctx, observer, target, "lookout", "8.3", time_s=time_s)
        ctx.turn.observe([seen])
        ctx.world.alarm |= target.is_boat
    return ctx.known_as(observer, target)


def _shoot(ctx: StepContext, vessel: Vessel, target: Vessel) -> Callable[[], None]:
    theatre, away = ctx.theatre, hexes.distance(vessel.hex, target.hex)
    dark = theatre.scene.is_night(ctx.world.turn) and target.hex not in ctx.lit
    attack = theatre.gun_attack(vessel, away, dark, target.is_boat, not theatre.fit(target).gun)
    needs, die = attack.needs(theatre.book), ctx.d6("gun", vessel.name)
    hit = die <= needs
    points, steps = ctx.roll_damage(attack.rating, "gun", vessel.name) if hit else (0, [])
    workings = Workings(
        steps=[*attack.steps(theatre.book), *steps],
        chance_pct=formulas.percent(needs / 6),
        roll=str(die),
        success=hit,
    )
    ctx.turn.used("guns")
    label = _glimpse(ctx, vessel, target, 0)
    result = f"a hit, for {points} damage" if hit else "a miss"
    text = f"{vessel.name} fires her guns at {label}, {counted(away, 'hex')} off: {result}."
    ctx.tell_shot(vessel, target, text, "7.33", 0, target.hex, workings, int(hit))
    cause = f"is {'hit' if hit else 'missed'} by gunfire from {hexes.number(vessel.hex)}"
    return partial(harm, ctx, target, points, cause, "7.33", None, workings)


def collisions(ctx: StepContext) -> None:
    surfaced = [v for v in ctx.world.on_map() if not v.depth and v.name in ctx.legs]
    blows = []
    for one, other in combinations(surfaced, 2):
        lashed = one.towed_by == other.name or other.towed_by == one.name
        met = meeting(ctx.legs[one.name], ctx.legs[other.name])
        if lashed or not met or not (one.speed or other.speed):
            continue
        ctx.turn.used("ramming")
        for struck, by in ((one, other), (other, one)):
            target_type = ctx.theatre.fit(by).spec.target_type
            rating = formulas.ramming_rating(ctx.theatre.book, target_type, by.speed)
            points, steps = ctx.roll_damage(rating, "ram", by.name, struck.name)
            label = by.name if by.side == struck.side else _glimpse(ctx, struck, by, 90)
            cause = f"collides with {label} in {hexes.number(met[1].hex)}"
            blows.append((struck, points, cause, Workings(steps=steps)))
            if by.side != struck.side:
                text = f"{by.name} does {points} damage to {_glimpse(ctx, by, struck, 90)}."
                ctx.tell_at(
                    by, EventKind.RESULT, text, "7.4", None, met[1].hex, Workings(steps=steps)
                )
    for struck, points, cause, workings in blows:
        harm(ctx, struck, points, cause, "7.4", None, workings)
