"""Step 2: radar and sonar search, on last turn's markers (rule 2)."""

from collections.abc import Callable

from game.core.geo import land
from game.core.geo.sphere import Point, bearing_deg, distance_nm, turn_deg
from game.core.knowledge.contacts import Domain
from game.core.knowledge.events import EventKind
from game.rulesets.sbg.book import within
from game.rulesets.sbg.engine import sightings
from game.rulesets.sbg.engine.context import StepContext, apart_nm
from game.rulesets.sbg.formulas import Echo, Need, Noise, radar_need, reach_of, sonar_need
from game.rulesets.sbg.formulas.fit import Fit
from game.rulesets.sbg.state import Flight, Hold

Chances = list[tuple[Fit, Need]]


def search(ctx: StepContext) -> list[str]:
    """Returns the units that shared a new find, and so must show their radar.

    One with no friend left does too, or its radar would tell whether it has hidden consorts.
    """
    sharers, seen = [], []
    for side in ctx.sides:
        flag, searchers = ctx.world.flags[side], ctx.active(side)
        last, flag.holds = flag.holds, {}
        for target in ctx.targets(side):
            holds = _kept(ctx, target, last.get(target.id, []))
            workings = None
            for sensor in ("radar", "sonar"):
                if any(ctx.fits[by].shares for hold in holds for by in hold.by):
                    break
                chances = _chances(ctx, sensor, searchers, target)
                finders, roll = _attempt(ctx, sensor, side, target.id, chances)
                if finders:
                    holds.append(Hold(sensor=sensor, by=[fit.id for fit, _ in finders]))
                    told = next((need for fit, need in finders if fit.shares), finders[0][1])
                    workings = told.workings(roll)
                    sharers += [fit.id for fit, _ in finders if fit.shares][:1]
            if holds:
                flag.holds[target.id] = _merged(holds)
                seen += sightings.sightings_of(ctx, target, workings)
    ctx.turn.observe(seen)
    return sharers


def _merged(holds: list[Hold]) -> list[Hold]:
    """A quiet holder may find again by radar what it already has."""
    by_sensor: dict[str, Hold] = {}
    for hold in holds:
        kept = by_sensor.setdefault(hold.sensor, hold)
        kept.by = list(dict.fromkeys([*kept.by, *hold.by]))
    return list(by_sensor.values())


def _attempt(
    ctx: StepContext, sensor: str, side: str, target: str, chances: Chances
) -> tuple[Chances, int]:
    """The side's one roll. Every unit whose own number it meets holds the contact."""
    possible = sorted((c for c in chances if c[1].chance_pct), key=lambda c: c[1].needed)
    if not possible:
        return [], 0
    roll = ctx.roll(20, sensor, side, target)
    best, need = possible[0]
    if roll < need.needed:
        text = f"{best.name}'s {sensor} misses {target.partition('/')[2]}."
        ctx.record(text, need.rule, need.workings(roll))
        return [], roll
    ctx.turn.used(need.label.rpartition(",")[0])
    return [(fit, need) for fit, need in possible if roll >= need.needed], roll


def _chances(ctx: StepContext, sensor: str, searchers: list[Fit], target: Fit) -> Chances:
    if sensor == "sonar":
        point, noise = target.craft.point, target.noise
        return _each(searchers, lambda fit: hearing(ctx, fit, point, noise)) * target.afloat
    if target.domain == Domain.SUBMARINE:
        return []
    of = target.form.of
    echo = Echo(
        radiating=target.craft.markers.radar,
        near_land=ctx.near_land(target),
        stealth=of.radar_stealth,
        stealth_aircraft=of.stealthy,
        over_land=of.stealthy and land.is_land(target.craft.point),
    )
    friends = ctx.active(ctx.enemy(target.side)) if of.stealthy else []
    lit = sum(fit.craft.markers.radar for fit in friends)

    def chance(fit: Fit) -> Need | None:
        radar, craft = fit.radar_for(target.domain), fit.craft
        if not radar:
            return None
        range_nm = apart_nm(fit, target)
        need = radar_need(ctx.book, radar, craft.markers.radar, range_nm, echo, craft.jammed, lit)
        return None if need is None or _masked(ctx, fit, target) else need

    return _each(searchers, chance)


def _each(searchers: list[Fit], chance: Callable[[Fit], Need | None]) -> Chances:
    return [(fit, need) for fit in searchers if (need := chance(fit))]


def hearing(ctx: StepContext, fit: Fit, point: Point, noise: Noise) -> Need | None:
    """A unit's best sonar against a noise. An aircraft's own speed makes none in the water."""
    craft, range_nm = fit.craft, distance_nm(fit.craft.point, point)
    own_kt = 0 if fit.form.flies else craft.markers.speed_kt

    def best(behind_land: bool) -> Need | None:
        needs = [
            sonar_need(
                ctx.book,
                one,
                craft.markers.sonar,
                range_nm,
                noise,
                own_kt,
                craft.crew,
                behind_land,
            )
            for one in fit.sonars
        ]
        return min((need for need in needs if need), key=lambda need: need.needed, default=None)

    need = best(False)
    return best(True) if need and land.land_between(craft.point, point) else need


def _masked(ctx: StepContext, fit: Fit, target: Fit) -> bool:
    """Land hides one vessel from another, unless either is close enough to see round it."""
    if fit.form.flies or target.form.flies:
        return False
    between = land.land_between(fit.craft.point, target.craft.point)
    return between and not (ctx.near_land(fit) or ctx.near_land(target))


def _kept(ctx: StepContext, target: Fit, holds: list[Hold]) -> list[Hold]:
    """Rule 2.3: radar contact lasts until it is broken, and sonar contact for one turn."""
    holders = [ctx.fits[by] for hold in holds if hold.sensor == "radar" for by in hold.by]
    if not holders or target.domain == Domain.SUBMARINE or target.form.of.stealthy:
        return []
    if target.afloat and not target.craft.markers.radar and ctx.near_land(target):
        return []

    def keeps(fit: Fit) -> bool:
        radar = fit.radar_for(target.domain)
        if not (fit.active and radar) or fit.craft.jammed:
            return False
        reach_nm = reach_of(ctx.book.radars[radar], False)
        return within(apart_nm(fit, target), reach_nm) and not _masked(ctx, fit, target)

    by = [fit.id for fit in holders if keeps(fit)]
    return [Hold(sensor="radar", by=by)] if by else []


def find_salvo(ctx: StepContext, salvo: Flight) -> None:
    """Rule 2.8: missiles launched off board must be found before they can be fired on."""
    side, echo = ctx.enemy(salvo.side), Echo(off_board_missile=True)

    def chance(fit: Fit) -> Need | None:
        radar, craft = fit.radar_for(Domain.MISSILE), fit.craft
        if not radar:
            return None
        range_nm = distance_nm(craft.point, salvo.point)
        return radar_need(ctx.book, radar, craft.markers.radar, range_nm, echo, craft.jammed)

    chances = _each(ctx.active(side), chance)
    salvo.located = bool(_attempt(ctx, "radar", side, salvo.id, chances)[0])


def hear_torpedo(ctx: StepContext, torpedo: Flight) -> Fit | None:
    side = ctx.enemy(torpedo.side)
    noise = Noise(ctx.book.weapons[torpedo.weapons[0]].speed_kt)
    chances = _each(ctx.active(side), lambda fit: hearing(ctx, fit, torpedo.point, noise))
    finders, _ = _attempt(ctx, "sonar", side, torpedo.id, chances)
    return finders[0][0] if finders else None


def jam(ctx: StepContext) -> None:
    """Rule 2.4: after aircraft move, every radar in a cone is jammed, friend or enemy."""
    limits = ctx.book.search.radar_limits
    cones = [(f, deg) for f in ctx.active() if (deg := f.craft.markers.jam_deg) is not None]
    for fit in ctx.active():
        craft = fit.craft
        jammed = bool(fit.radar_for(Domain.SURFACE)) and any(
            jammer is not fit
            and within(apart_nm(jammer, fit), limits.jam_reach_nm)
            and abs(turn_deg(cone_deg, bearing_deg(jammer.craft.point, craft.point)))
            <= limits.jam_cone_deg / 2
            for jammer, cone_deg in cones
        )
        if jammed and not craft.jammed:
            ctx.turn.used("jamming")
            ctx.tell(fit, EventKind.TASK, f"{fit.name}'s radar is being jammed.", "2.4")
        craft.jammed, craft.markers.radar = jammed, craft.markers.radar or jammed
