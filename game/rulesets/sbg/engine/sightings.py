"""What a side is shown of the enemies that it has located: the model and its face-up markers."""

from game.core.common.text import counted
from game.core.knowledge.contacts import Domain, Identity, Sighting
from game.core.knowledge.events import Workings
from game.core.knowledge.tracks import Observation
from game.rulesets.sbg.engine.context import StepContext, say_rounds
from game.rulesets.sbg.formulas.fit import Fit
from game.rulesets.sbg.state import Flight, Morale

PRIZE = "taken as a prize"
STATE_WORDS = ("radiating", "burning", "stopped", "surrendered")


def sightings_of(
    ctx: StepContext, target: Fit, workings: Workings | None = None
) -> list[Observation]:
    """A shared contact goes to the whole side, and any other to its holders' commanders."""
    holds = ctx.world.flags[ctx.enemy(target.side)].holds[target.id]
    holders = [(ctx.fits[by], hold.sensor) for hold in holds for by in hold.by]
    for finder, sensor in holders:
        if finder.shares:
            return [_observation(ctx, target, finder, sensor, workings)]
    best = {ctx.turn.viewpoint(fit.id): (fit, sensor) for fit, sensor in reversed(holders)}
    return [_observation(ctx, target, *holder, workings) for holder in best.values()]


def _observation(
    ctx: StepContext, target: Fit, finder: Fit, sensor: str, workings: Workings | None
) -> Observation:
    craft, markers = target.craft, target.craft.markers
    gone = not target.active
    states = (markers.radar, bool(craft.fires), target.stopped, craft.morale == Morale.SURRENDERED)
    words = [word for word, holds in zip(STATE_WORDS, states, strict=True) if holds]
    details = [*words, *["pinging"] * markers.sonar, *["deck busy"] * markers.deck]
    if dealt := ctx.dealt(finder).get(ctx.track(finder, target)):
        details.append(f"hit for {counted(dealt, 'point')}")
    if not finder.shares:
        details += ["not shared"] * (len(ctx.active(finder.side)) > 1)
    seen = Sighting(
        time_s=ctx.now_s,
        observer=finder.name,
        sensor=sensor,
        domain=target.domain,
        point=craft.point,
        course_deg=None if target.circling else markers.course_deg,
        speed_kt=None if target.circling else markers.speed_kt,
        identity=Identity.HOSTILE,
        description=target.form.name,
        certainty=1,
        identified=True,
        words=[target.form.role.lower(), *words],
        detail=seen_fate(target) if gone else ", ".join(details),
        destroyed=gone,
    )
    rule = "2.2" if sensor == "radar" else "2.6"
    by = finder.side if finder.shares else finder.id
    return Observation(by, target.id, seen, target.id, rule=rule, workings=workings)


def seen_fate(target: Fit) -> str:
    """Why a crew gave up or a reactor failed is the owner's secret."""
    fate = target.craft.fate
    return fate if fate in ("sunk", "shot down", PRIZE) else "out of the battle"


def update(ctx: StepContext) -> None:
    """Located units stay on the table for the whole turn, so they are seen where they end it."""
    located = [fit for fit in ctx.active() if ctx.located(fit)]
    ctx.turn.observe(seen for fit in located for seen in sightings_of(ctx, fit))


def show_flight(ctx: StepContext, flight: Flight, domain: Domain, to: Fit, speed_kt: float) -> None:
    """A torpedo's type is not known. Missiles are, with their number and target."""
    missiles = domain == Domain.MISSILE
    seen = Sighting(
        time_s=ctx.now_s,
        observer=to.name,
        sensor="radar" if missiles else "sonar",
        domain=domain,
        point=flight.point,
        course_deg=round(flight.course_deg),
        speed_kt=speed_kt,
        identity=Identity.HOSTILE,
        description=f"salvo of {say_rounds(flight.weapons)}" if missiles else "torpedo",
        detail=f"aimed at {to.name}" if missiles else "",
    )
    rule = "3.3" if missiles else "3.4"
    ctx.turn.observe([Observation(to.side, flight.id, seen, flight.id, rule=rule)])


def clear_flight(ctx: StepContext, flight: Flight) -> None:
    """Take a weapon off the enemy's plot, if they were holding it when it ended."""
    for viewpoint in ctx.turn.audience(ctx.enemy(flight.side)):
        if contact := ctx.turn.track_of(viewpoint, flight.id):
            ctx.turn.forget(viewpoint, contact.track)
