"""The search stage above water, and hydrophones (8.26, 8.3)."""

from game.core.contacts import Sighting
from game.core.tracks import Observation
from game.rulesets.upscope import formulas, hexes
from game.rulesets.upscope.play import sightings
from game.rulesets.upscope.play.round import Round
from game.rulesets.upscope.scene import SUBMARINE, SURFACE
from game.rulesets.upscope.world import Vessel


def _sensor(play: Round, observer: Vessel, target: Vessel) -> str:
    away, radar = hexes.distance(observer.hex, target.hex), play.theatre.fit(observer).radar
    if observer.depth <= 1 and away <= play.sight(target.hex):
        return "periscope" if observer.depth else "lookout"
    if observer.depth <= 1 and radar and away <= radar.range:
        return "radar"
    return "open surface" * (observer.is_boat and play.options["open-surface"])


def surface_search(play: Round) -> list[Observation]:
    """Marks the boats that are seen as firm contacts."""
    found, vessels = [], play.world.on_map()
    for target in vessels:
        seers = [v for v in vessels if v.side != target.side and _sensor(play, v, target)]
        for observer in play.nearest_each([] if target.depth else seers, target.hex):
            sensor = _sensor(play, observer, target)
            play.turn.used(sensor)
            found.append(sightings.identified(play, observer, target, sensor, "8.3"))
            if target.is_boat:
                target.shown = "firm"
    return found


def listen(play: Round, seen: list[Observation]) -> list[Observation]:
    theatre, world = play.theatre, play.world
    found = []
    dived = [boat for boat in world.on_map(SUBMARINE) if boat.depth]
    for escort in world.on_map(SURFACE):
        if hydrophones := theatre.fit(escort).hydrophones:
            reach = formulas.hydrophone_range(hydrophones, escort.speed)
            found += sightings.heard(play, escort, dived, reach, hydrophones.improved, False)
    if found:
        play.turn.used("hydrophones")
    for boat in dived:
        viewpoint = play.turn.viewpoint(boat.id)
        plotted = [one.subject for one in seen if play.turn.viewpoint(one.by) == viewpoint]
        unseen = [ship for ship in world.on_map(SURFACE) if ship.id not in plotted]
        # Going deep among known ships is no news.
        quiet = any(contact.last.identified for contact in play.turn.contacts(boat.id))
        reach = theatre.book.value("listening", "submarine")
        found += sightings.heard(play, boat, unseen, reach, True, quiet)
    return found


def torpedo_tracks(play: Round) -> list[Observation]:
    """They give away their heading, power and number, but not who fired them (8.37)."""
    theatre, found = play.theatre, []
    for salvo in [] if theatre.scene.is_night(play.world.turn) else play.world.salvos:
        power = theatre.book.torpedoes[salvo.torpedo].power
        reach = theatre.book.value("seas", theatre.scene.sea, f"{power} torpedo")
        ships = [s for s in play.world.on_map(SURFACE) if hexes.distance(s.hex, salvo.hex) <= reach]
        for ship in play.nearest_each(ships, salvo.hex):
            sighting = Sighting(
                time_s=play.end_s,
                observer=ship.name,
                sensor="lookout",
                domain="torpedo",
                point=theatre.board.point(salvo.hex),
                course_deg=hexes.course_deg(salvo.heading),
                identity="hostile",
                description=f"{power} torpedo track",
                words=["torpedo"],
                detail=f"{salvo.count} running",
            )
            found.append(Observation(ship.id, salvo.name, sighting, rule="8.37"))
    return found
