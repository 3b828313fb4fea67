"""Depth charges, ahead-thrown weapons and sweeps (7.1)."""

from game.core.knowledge.contacts import UnitState
from game.core.knowledge.events import EventKind, Step, Workings
from game.rulesets.upscope import formulas
from game.rulesets.upscope.book import hexes
from game.rulesets.upscope.engine import sightings
from game.rulesets.upscope.engine.context import StepContext
from game.rulesets.upscope.engine.damage import harm
from game.rulesets.upscope.formulas.paths import Leg, meeting
from game.rulesets.upscope.setup import SUBMARINE
from game.rulesets.upscope.state import Drop, Sweep, Vessel
from game.rulesets.upscope.tactics import charges

_CLOSE_HEXES = 3


def attack(ctx: StepContext, escort: Vessel, drop: Drop, leg: Leg) -> None:
    """The escort learns the dice and any oil, but never whether a boat was there (7.13)."""
    if escort.state != UnitState.ACTIVE:
        return
    theatre, book, weapon = ctx.theatre, ctx.theatre.book, drop.weapon
    _spend(ctx, escort, weapon)
    charge = theatre.charge(escort, weapon)
    too_deep = drop.depth > charge.depth
    first, second = formulas.underwater_needs(book, weapon, too_deep)
    dice = [ctx.d6("underwater", escort.name)]
    if second and dice[0] <= first:
        dice.append(ctx.d6("underwater", escort.name))
    hit = dice[0] <= first and (not second or dice[-1] <= second)
    points, steps = ctx.roll_damage(charge.rating, "underwater", escort.name) if hit else (0, [])
    needs = f"{first}{f', then {second}' * bool(second)}"
    deep = [Step(label="Set below its effective depth", value="+1", rule="7.13")] * too_deep
    workings = Workings(
        steps=[*deep, Step(label="Highest die that hits", value=needs, rule="7.15"), *steps],
        chance_pct=formulas.percent(formulas.underwater_chance(book, weapon, too_deep)),
        roll=", ".join(map(str, dice)),
        success=hit,
    )

    under = [
        boat
        for boat in ctx.world.on_map(SUBMARINE)
        if boat.depth and meeting([leg], ctx.legs.get(boat.name, []))
    ]
    reached = range(1, charges.THROWER_DEPTH + 1) if not drop.depth else [drop.depth]
    hurt = [boat for boat in under if points and boat.depth in reached]
    leaking = [boat for boat in under if boat in hurt or boat.decoy_oil]
    oil = bool(leaking)
    name = weapon if weapon in charges.THROWERS else f"pattern {weapon}"
    where = f"in {hexes.number(leg.hex)}{f' at depth {drop.depth}' * bool(drop.depth)}"
    spell = f"{leg.start_s}-{leg.end_s} s"
    result = f"on the mark, for {points} damage to any boat there" if hit else "wide"
    text = f"{escort.name}'s {name} {where}, {spell}: {result}.{' Oil comes up.' * oil}"
    ctx.tell_at(escort, EventKind.RESULT, text, "7.13", leg.start_s, leg.hex, workings)
    if drop.depth or hit:
        ctx.disturbed.append(leg.hex)
        ctx.trace(escort, "disturbed", hexes.around(leg.hex), "")
    if oil:
        ctx.trace(escort, "slick", [leg.hex], f"oil slick ({name})")
    else:
        ctx.trace(escort, "weapon", [leg.hex], name)
    _overheard(ctx, leg, f"Underwater attack {where}, {spell}.")
    for boat in leaking:
        text = f"{boat.name} leaves an oil slick in {hexes.number(leg.hex)}."
        ctx.tell_at(boat, EventKind.NOTE, text, "7.51", leg.start_s, leg.hex)
        ctx.trace(boat, "slick", [leg.hex], "oil slick")
    for boat in hurt:
        harm(ctx, boat, points, f"is caught by {name}", "7.13", leg.start_s, workings)
    if leg.hex in ctx.world.survivors:
        ctx.world.survivors = [place for place in ctx.world.survivors if place != leg.hex]
        text = f"The attack kills the survivors in {hexes.number(leg.hex)}."
        ctx.tell_at(escort, EventKind.NOTE, text, "7.51", leg.start_s, leg.hex)


def _spend(ctx: StepContext, escort: Vessel, weapon: str) -> None:
    ctx.fought.append(escort.name)
    ctx.turn.used(weapon if weapon in charges.THROWERS else f"pattern {weapon}")
    if weapon in charges.THROWERS:
        escort.thrower_shots -= 1
        ctx.world.throws_spent += 1
    elif weapon == "L":
        escort.heavy_charges -= 1
        ctx.world.charges_spent += 1
    else:
        escort.charges -= int(weapon)
        ctx.world.charges_spent += int(weapon)


def _overheard(ctx: StepContext, leg: Leg, text: str) -> None:
    earshot = ctx.theatre.book.value("listening", "submarine")
    for boat in ctx.nearest_each(ctx.world.on_map(SUBMARINE), leg.hex):
        away = hexes.distance(boat.hex, leg.hex)
        if away <= earshot:
            ctx.tell_at(
                boat,
                EventKind.ATTACK if away <= _CLOSE_HEXES else EventKind.NOTE,
                text,
                "7.13",
                leg.start_s,
            )
            ctx.trace(boat, "threat", [leg.hex], "attack")


def snags(ctx: StepContext) -> list[tuple[int, Vessel, Vessel, Leg]]:
    """Each moment at which a sweep meets a boat shallow enough for it."""
    deepest = ctx.theatre.book.special["Sweep"].depth
    return [
        (met[0], escort, boat, met[1])
        for escort in ctx.world.on_map()
        if escort.sweep == Sweep.STREAMED
        for boat in ctx.world.on_map(SUBMARINE)
        if 1 <= boat.depth <= deepest
        and (met := meeting(ctx.legs[escort.name], ctx.legs[boat.name]))
    ]


def fire_sweep(ctx: StepContext, second: int, escort: Vessel, boat: Vessel, leg: Leg) -> None:
    if escort.sweep != Sweep.STREAMED or not (escort.in_play and boat.in_play):
        return
    escort.sweep = Sweep.SPENT
    ctx.world.alarm = True
    ctx.turn.used("explosive sweep")
    rating = ctx.theatre.book.special["Sweep"].rating
    points, steps = ctx.roll_damage(rating, "sweep", escort.name)
    where, workings = hexes.number(leg.hex), Workings(steps=steps)
    text = f"{escort.name}'s sweep snags a submarine in {where} and fires: {points} damage."
    ctx.tell_at(escort, EventKind.RESULT, text, "7.14", second, leg.hex, workings)
    ctx.disturbed.append(leg.hex)
    ctx.trace(escort, "disturbed", hexes.around(leg.hex), "sweep")
    ctx.turn.observe([sightings.glimpsed(ctx, escort, leg.hex, "sweep", second, boat)])
    harm(ctx, boat, points, f"is snagged by a sweep in {where}", "7.14", second, workings)
