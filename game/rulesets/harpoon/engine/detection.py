"""The detection phase: sensors' returns become sightings, no better than the sensors were."""

from dataclasses import replace
from math import radians, sin

from game.core.geo.sphere import Point, bearing_deg, distance_nm, offset, turn_deg
from game.core.knowledge.contacts import Bearing, Domain, Identity, Sighting
from game.core.knowledge.events import EventKind
from game.core.knowledge.tracks import Observation
from game.core.navigation.reckoning import cross_bearings
from game.core.view import side_of
from game.rulesets.harpoon.book.catalogue import PlatformKind, SensorKind
from game.rulesets.harpoon.engine import engagement, signatures, solutions
from game.rulesets.harpoon.engine.context import StepContext
from game.rulesets.harpoon.engine.signatures import CLASS, DOMAIN, FLAG, TYPE, Echo, Return
from game.rulesets.harpoon.engine.sonar import Listening, source_of
from game.rulesets.harpoon.engine.surface_sensors import SurfaceSensors
from game.rulesets.harpoon.formulas.movement import TACTICAL_S
from game.rulesets.harpoon.state import FOREVER, NEVER, Craft, Hold
from game.rulesets.harpoon.tactics import CHARTED_POINTS

RELINK_S = {Domain.AIR: 600, Domain.MISSILE: TACTICAL_S, Domain.TORPEDO: 600}
SHIP_RELINK_S = 3600
PLOTTING_S = 120
"""Radar needs this long to give a course and speed (4.2.2.3)."""
WIDEST_CUT = 0.3
"""Crossed bearings are no fix if the error is more than this share of the range."""
_NOUNS = {Domain.SURFACE: "ship", Domain.AIR: "aircraft", Domain.LAND: "site"}


def detect(ctx: StepContext, engagement_turn: bool = False) -> None:
    """In an engagement turn only fast passes are looked for, and only what is new is told."""
    targets = signatures.everything(ctx, passing_only=engagement_turn)
    sources = {
        echo.id: source
        for echo in targets
        if (echo.domain == Domain.TORPEDO or not engagement_turn)
        and (source := source_of(ctx, echo))
    }
    for viewpoint, crafts in ctx.parties().items():
        side, holds = side_of(viewpoint), ctx.holds(viewpoint)
        others = [echo for echo in targets if echo.side != side]
        if engagement_turn:
            others = [e for e in others if e.id not in holds or holds[e.id].fixed_s < ctx.start_s]
        if engagement_turn and not others:
            continue
        sensors = SurfaceSensors(ctx, crafts, engagement_turn)
        found = {echo.id: sensors.look(echo, holds.get(echo.id)) for echo in others}
        boats = [craft for craft in crafts if craft.boat]
        if any(echo.id in sources for echo in others):
            listening = Listening(ctx, crafts, engagement_turn)
            for echo in others:
                if source := sources.get(echo.id):
                    plotted = any(one.plots for one in found[echo.id])
                    found[echo.id] += listening.listen(source, holds.get(echo.id), plotted)
            masked = {id(one) for one in listening.masked()}
            found = {
                key: [one for one in ones if id(one) not in masked] for key, ones in found.items()
            }
        observations, threats, corrected = [], [], []
        for echo in others:
            if not (returns := found[echo.id]):
                continue
            hold = holds.setdefault(echo.id, Hold(ctx.now_s))
            knew, took_for = hold.known, hold.mistaken
            if source := sources.get(echo.id):
                listening.work_up(source, hold, returns)
            _note(ctx, hold, returns, boats)
            observations.append(observation(ctx, viewpoint, echo, hold, returns))
            if took_for and not hold.mistaken:
                corrected.append((echo, took_for))
            if echo.shot and knew < DOMAIN <= hold.known:
                threats.append((echo, returns[0].observer))
        ctx.turn.observe(observations)
        ctx.tracks_changed()
        if not engagement_turn:
            solutions.publish(ctx, viewpoint, crafts)
        for echo, took_for in corrected:
            track, real = (
                ctx.track_on(crafts[0], echo.id),
                _describe(ctx, echo, holds[echo.id]),
            )
            text = f"{track} was wrongly classed as {took_for}. It is seen to be: {real[0]}."
            ctx.turn.tell(
                viewpoint, EventKind.IDENTIFIED, text, rule="4.4.8", track=track, time_s=ctx.now_s
            )
        alarms = [(ctx.track_on(observer, echo.id), echo, observer) for echo, observer in threats]
        for track, echo, observer in sorted(alarms, key=lambda alarm: (len(alarm[0]), alarm[0])):
            ctx.tell(
                observer,
                EventKind.ATTACK,
                f"{observer.name} reports a {echo.domain}, {track}.",
                track=track,
            )


def chart_sites(ctx: StepContext) -> None:
    """Airfields and other large fixed targets are on everyone's chart."""
    for viewpoint, crafts in ctx.parties().items():
        observations = []
        for site in ctx.active:
            platform = ctx.platform(site)
            if (
                site.side != side_of(viewpoint)
                and platform.kind == PlatformKind.SITE
                and platform.dp >= CHARTED_POINTS
            ):
                hold = ctx.holds(viewpoint)[site.id] = Hold(FOREVER, FOREVER, known=CLASS)
                seen = observation(
                    ctx,
                    viewpoint,
                    signatures.of_craft(ctx, site),
                    hold,
                    [Return(crafts[0], "chart", "", True)],
                )
                sighting = seen.sighting.model_copy(update={"observer": "intelligence"})
                observations.append(replace(seen, sighting=sighting, hold_s=FOREVER, quiet=True))
        ctx.turn.observe(observations)


def forget_stale(ctx: StepContext) -> None:
    """A long gap breaks the link to an old track, and spent weapons leave the plot."""
    for viewpoint, holds in ctx.world.holds.items():
        contacts = ctx.turn.contacts(viewpoint)
        for contact in list(contacts):
            age_s = ctx.now_s - contact.last.time_s
            if (
                not contact.held
                and contact.last.domain in (Domain.MISSILE, Domain.TORPEDO)
                and age_s > RELINK_S[contact.last.domain]
            ):
                ctx.turn.forget(viewpoint, contact.track)
        for target, hold in list(holds.items()):
            craft = ctx.world.crafts.get(target)
            gap_s = RELINK_S[Domain.AIR] if craft is None or craft.flight else SHIP_RELINK_S
            if ctx.now_s - hold.seen_s > gap_s:
                del holds[target]


def strike_off(ctx: StepContext, craft: Craft) -> None:
    """Whoever is watching it sees it go."""
    for viewpoint, holds in ctx.world.holds.items():
        hold = holds.get(craft.id)
        if hold and witnessed(ctx, hold) and (contact := ctx.tracks(viewpoint).get(craft.id)):
            last = {"time_s": ctx.now_s, "destroyed": True, "speed_kt": None, "course_deg": None}
            sighting = contact.last.model_copy(update=last)
            ctx.turn.observe([Observation(viewpoint, craft.id, sighting, craft.id, quiet=True)])
            text = f"{contact.label} is {'down' if craft.flight else 'destroyed'}."
            ctx.turn.tell(viewpoint, EventKind.RESULT, text, track=contact.track, time_s=ctx.now_s)
            del holds[craft.id]


def witnessed(ctx: StepContext, hold: Hold) -> bool:
    """A radar that stops is no proof of a kill; an echo that fades or a hull that breaks up is."""
    return max(hold.fixed_s, hold.heard_s) >= ctx.start_s


def observation(
    ctx: StepContext, viewpoint: str, echo: Echo, hold: Hold, returns: list[Return]
) -> Observation:
    best = next((one for one in returns if one.exact), returns[0])
    place = _place(ctx, viewpoint, echo, hold, returns, best)
    description, words = _describe(ctx, echo, hold)
    details = []
    if echo.altitude and any(one.height for one in returns):
        details.append(f"{echo.altitude} altitude")
    if echo.shot and best.exact and echo.shot.count > 1:
        details.append(f"{echo.shot.count} together")
    if any(map(solutions.sensor_row, returns)) and hold.plotted_s < ctx.now_s and hold.trackings:
        if hold.solution != "bearing":
            details.append(f"{hold.solution} solution")
        elif best.exact and not echo.altitude:
            details.append("no solution yet")
    if echo.craft and echo.craft.harm.fires and hold.by.get("sight") == ctx.now_s:
        details.append("burning")
    sighting = Sighting.model_validate(
        {
            "time_s": ctx.now_s,
            "observer": best.observer.name,
            "sensor": best.sensor,
            "domain": echo.domain if hold.known else Domain.UNKNOWN,
            "identity": _identity(ctx, viewpoint, echo, hold),
            "description": description,
            "certainty": hold.known,
            "identified": hold.known >= (DOMAIN if echo.shot else CLASS),
            "words": words,
            "detail": ", ".join(details),
            **place,
        }
    )
    return Observation(
        viewpoint,
        echo.id,
        sighting,
        echo.id,
        relink_s=RELINK_S.get(echo.domain, SHIP_RELINK_S),
        rule=best.rule,
        workings=best.workings,
    )


def _note(ctx: StepContext, hold: Hold, returns: list[Return], boats: list[Craft]) -> None:
    hold.seen_s = max(hold.seen_s, ctx.now_s)
    for one in returns:
        hold.by[one.sensor] = ctx.now_s
        if boats or hold.seen_by:
            hold.seen_by |= dict.fromkeys(solutions.nets_told(one.observer.net, boats), ctx.now_s)
        if one.plots:
            hold.plotted_s = ctx.now_s
        hold.known = max(hold.known, one.known)
        if one.known == CLASS:
            hold.by_ear, hold.mistaken = False, ""
        hold.size, hold.emitter = one.size or hold.size, one.emitter or hold.emitter
        ctx.turn.used(one.by.name if one.by else one.sensor)
        if one.exact:
            if hold.fixed_s < ctx.now_s - TACTICAL_S:
                hold.fixed_since_s = ctx.now_s
            hold.fixed_s = max(hold.fixed_s, ctx.now_s)


def _place(
    ctx: StepContext, viewpoint: str, echo: Echo, hold: Hold, returns: list[Return], best: Return
) -> dict[str, object]:
    moving = {"course_deg": round(echo.course_deg) % 360, "speed_kt": round(echo.speed_kt)}
    if best.exact:
        plotted = (
            echo.shot
            or best.sensor in ("sight", "periscope")
            or ctx.now_s - hold.fixed_since_s >= PLOTTING_S
        )
        if best.by and best.by.kind == SensorKind.SONAR:
            plotted = hold.solution in ("fair", "good")
        return {
            "point": _coarse(echo.point),
            **(moving if plotted and echo.domain != Domain.LAND else {}),
        }
    lines = [(one, _bearing(ctx, echo, one)) for one in returns]
    if hold.mirror_deg is not None and hold.heard_s == ctx.now_s:
        line = lines[0][1]
        either = sorted(
            (line.bearing_deg, round(2 * best.observer.course_deg - line.bearing_deg, 1) % 360)
        )
        return {"bearings": [line.model_copy(update={"bearing_deg": one}) for one in either]}
    by_net: dict[str, list[tuple[Return, Bearing]]] = {}
    for one, line in lines:
        by_net.setdefault(one.observer.net, []).append((one, line))
    cuts = [*map(_crossed, by_net.values()), _solved(ctx, viewpoint, echo, hold, best)]
    areas = [area for area in cuts if area]
    # Each net's own bearing is shown, since a boat can fire only down hers.
    shown = [ones[0] for ones in by_net.values()] if len(by_net) > 1 else lines[:2]
    place: dict[str, object] = {"bearings": [line for _, line in shown]}
    if areas:
        centre, radius_nm = min(areas, key=lambda area: area[1])
        place |= {"point": _coarse(centre), "radius": max(0.1, round(radius_nm, 1))}
        place["bearings"] = [
            line.model_copy(
                update={"reach": round(distance_nm(line.origin, centre) + radius_nm, 1)}
            )
            for _, line in shown
        ]
        if hold.heard_s == ctx.now_s and hold.solution in ("fair", "good"):
            rough = 10 if hold.solution == "good" else 30
            course_deg = round(echo.course_deg / rough) * rough % 360
            place |= {
                "course_deg": course_deg,
                "speed_kt": round(echo.speed_kt * 5 / rough) * rough / 5,
            }
    return place


def _coarse(point: Point) -> Point:
    return round(point[0], 4), round(point[1], 4)


def _bearing(ctx: StepContext, echo: Echo, one: Return) -> Bearing:
    """The error is steady for a while, so that it cannot be averaged away."""
    origin = one.origin or one.observer.point
    error = (
        2 * ctx.dice.fixed("bearing", one.observer.id, one.sensor, echo.id, ctx.now_s // 1800) - 1
    )
    bearing = round(bearing_deg(origin, echo.point) + error * one.error_deg, 1) % 360
    return Bearing(
        origin=origin, bearing_deg=bearing, reach=one.reach_nm, observer=one.observer.name
    )


def _crossed(lines: list[tuple[Return, Bearing]]) -> tuple[Point, float] | None:
    one, first = lines[0]
    other, second = max(
        lines,
        key=lambda line: round(
            abs(sin(radians(turn_deg(first.bearing_deg, line[1].bearing_deg)))), 4
        ),
    )
    if first.origin == second.origin:
        return None
    crossing = cross_bearings(first.origin, first.bearing_deg, second.origin, second.bearing_deg)
    if crossing is None or crossing[1] < 1:
        return None
    point, cut_deg = crossing
    ranges = distance_nm(first.origin, point), distance_nm(second.origin, point)
    spread_nm = ranges[0] * radians(one.error_deg) + ranges[1] * radians(other.error_deg)
    radius_nm = round(spread_nm / sin(radians(cut_deg)), 3)
    return (point, radius_nm) if radius_nm <= WIDEST_CUT * max(ranges) else None


def _solved(
    ctx: StepContext, viewpoint: str, echo: Echo, hold: Hold, best: Return
) -> tuple[Point, float] | None:
    """The solution's area holds the target somewhere within it, never at the middle."""
    if hold.heard_s != ctx.now_s or hold.solution == "bearing":
        return None
    share = ctx.book.cell("tma_area", hold.solution, "share")
    origin, key = best.origin or best.observer.point, (viewpoint, echo.id, hold.solution)
    error = 0.2 + 0.45 * ctx.dice.fixed("solution error", *key)
    away_nm = error * share * distance_nm(origin, echo.point)
    centre = offset(
        echo.point, round(360 * ctx.dice.fixed("solution bearing", *key)), round(away_nm, 3)
    )
    return centre, share * distance_nm(origin, centre)


def _describe(ctx: StepContext, echo: Echo, hold: Hold) -> tuple[str, list[str]]:
    craft, emitter = echo.craft, f" with {hold.emitter}" if hold.emitter else ""
    if not hold.known:
        return f"sonar contact{emitter}", []
    if craft is None:
        return echo.domain, []
    platform, noun = ctx.platform(craft), _NOUNS.get(echo.domain, echo.domain)
    words = [hold.size] if hold.size and not craft.submerged else []
    if hold.known >= TYPE and echo.domain == Domain.SURFACE:
        noun = "merchant" if platform.kind == PlatformKind.MERCHANT else "warship"
        words.append(noun)
    elif hold.known >= FLAG and hold.heard_s > NEVER and echo.domain == Domain.SUBMARINE:
        noun = f"{'diesel' if platform.battery else 'nuclear'} submarine"
    if hold.known == CLASS:
        platform = ctx.book.classes[hold.mistaken or platform.name]
        words += [platform.role.lower(), platform.name.lower()]
        text = platform.description
    else:
        text = (
            f"{hold.size} {noun}{emitter}"
            if hold.size and not craft.submerged
            else f"{noun}{emitter}"
        )
    sides = ctx.rules.scenario.sides
    if hold.known >= FLAG and len(ctx.rules.scenario.playable) > 2 and not sides[echo.side].neutral:
        text += f" of {sides[echo.side].name}"
    return text, list(dict.fromkeys(words))


def _identity(ctx: StepContext, viewpoint: str, echo: Echo, hold: Hold) -> Identity:
    if echo.shot:
        return Identity.HOSTILE if hold.known else Identity.UNKNOWN
    if hold.known == CLASS and echo.craft and echo.craft.expires_s is not None:
        return Identity.NEUTRAL
    return engagement.identity(ctx, side_of(viewpoint), echo.side, hold)
