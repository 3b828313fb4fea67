"""The search stage above water, and hydrophones (8.26, 8.3)."""

from game.core.knowledge.contacts import Domain, Identity, Sighting
from game.core.knowledge.tracks import Observation
from game.rulesets.upscope import formulas
from game.rulesets.upscope.book import hexes
from game.rulesets.upscope.engine import sightings
from game.rulesets.upscope.engine.context import StepContext
from game.rulesets.upscope.setup import SUBMARINE, SURFACE
from game.rulesets.upscope.state import Shown, Vessel


def _sensor(ctx: StepContext, observer: Vessel, target: Vessel) -> str:
    away, radar = hexes.distance(observer.hex, target.hex), ctx.theatre.fit(observer).radar
    if observer.depth <= 1 and away <= ctx.sight(target.hex):
        return "periscope" if observer.depth else "lookout"
    if observer.depth <= 1 and radar and away <= radar.range:
        return "radar"
    return "open surface" * (observer.is_boat and ctx.options["open-surface"])


def surface_search(ctx: StepContext) -> list[Observation]:
    """Marks the boats that are seen as firm contacts."""
    found, vessels = [], ctx.world.on_map()
    for target in vessels:
        seers = [v for v in vessels if v.side != target.side and _sensor(ctx, v, target)]
        for observer in ctx.nearest_each([] if target.depth else seers, target.hex):
            sensor = _sensor(ctx, observer, target)
            ctx.turn.used(sensor)
            found.append(sightings.identified(ctx, observer, target, sensor, "8.3"))
            if target.is_boat:
                target.shown = Shown.FIRM
    return found


def listen(ctx: StepContext, seen: list[Observation]) -> list[Observation]:
    theatre, world = ctx.theatre, ctx.world
    found = []
    dived = [boat for boat in world.on_map(SUBMARINE) if boat.depth]
    for escort in world.on_map(SURFACE):
        if hydrophones := theatre.fit(escort).hydrophones:
            reach = formulas.hydrophone_range(hydrophones, escort.speed)
            found += sightings.heard(ctx, escort, dived, reach, hydrophones.improved, False)
    if found:
        ctx.turn.used("hydrophones")
    for boat in dived:
        viewpoint = ctx.turn.viewpoint(boat.id)
        plotted = [one.subject for one in seen if ctx.turn.viewpoint(one.by) == viewpoint]
        unseen = [ship for ship in world.on_map(SURFACE) if ship.id not in plotted]
        # Going deep among known ships is no news.
        quiet = any(contact.last.identified for contact in ctx.turn.contacts(boat.id))
        reach = theatre.book.value("listening", "submarine")
        found += sightings.heard(ctx, boat, unseen, reach, True, quiet)
    return found


def torpedo_tracks(ctx: StepContext) -> list[Observation]:
    """They give away their heading, power and number, but not who fired them (8.37)."""
    theatre, found = ctx.theatre, []
    for salvo in [] if theatre.scene.is_night(ctx.world.turn) else ctx.world.salvos:
        power = theatre.book.torpedoes[salvo.torpedo].power
        reach = theatre.book.value("seas", theatre.scene.sea, f"{power} torpedo")
        ships = [s for s in ctx.world.on_map(SURFACE) if hexes.distance(s.hex, salvo.hex) <= reach]
        for ship in ctx.nearest_each(ships, salvo.hex):
            sighting = Sighting(
                time_s=ctx.now_s,
                observer=ship.name,
                sensor="lookout",
                domain=Domain.TORPEDO,
                point=theatre.board.point(salvo.hex),
                course_deg=hexes.course_deg(salvo.heading),
                identity=Identity.HOSTILE,
                description=f"{power} torpedo track",
                words=["torpedo"],
                detail=f"{salvo.count} running",
            )
            found.append(Observation(ship.id, salvo.name, sighting, rule="8.37"))
    return found
