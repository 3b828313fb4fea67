"""How one vessel appears on another's plot."""

from collections.abc import Iterable

from game.core.knowledge.contacts import Bearing, Domain, Identity, Sighting, UnitState
from game.core.knowledge.events import Workings
from game.core.knowledge.tracks import Observation
from game.rulesets.upscope.book import STEADY, hexes
from game.rulesets.upscope.book.hexes import Hex
from game.rulesets.upscope.engine.context import StepContext
from game.rulesets.upscope.state import Vessel
from game.rulesets.upscope.tactics.bridge import depth_words

_WHOLE_GAME_S = 86_400


def identified(
    ctx: StepContext,
    observer: Vessel,
    target: Vessel,
    sensor: str,
    rule: str,
    *,
    time_s: int | None = None,
    knows_speed: bool = True,
    knows_depth: bool = True,
    pinging: bool = False,
    also: tuple[str, ...] = (),
    workings: Workings | None = None,
) -> Observation:
    """A face-up counter: its hex, facing, class and name."""
    theatre = ctx.theatre
    modern, move = theatre.scene.modern, ctx.moves.get(target.name)
    details = [f"speed {target.speed}"] * (knows_speed and not target.flies)
    details += ["searching actively"] * pinging
    if not modern:
        details += [f"after {move.helm}"] if move and move.helm != STEADY and knows_speed else []
        details += [depth_words(target.depth)] * (knows_depth and target.is_boat)
    sighting = Sighting(
        time_s=ctx.now_s if time_s is None else time_s,
        observer=observer.name,
        sensor=sensor,
        domain=Domain.SUBMARINE
        if target.is_boat
        else Domain.AIR
        if target.flies
        else Domain.SURFACE,
        point=theatre.board.point(target.hex),
        course_deg=None if modern else hexes.course_deg(target.facing),
        speed_kt=theatre.knots(target.speed) if knows_speed and not target.flies else None,
        identity=Identity.HOSTILE,
        description=f"{target.name} ({target.class_name})",
        certainty=2,
        identified=True,
        words=[target.kind, target.class_name],
        detail=", ".join(details),
        destroyed=target.state == UnitState.LOST,
    )
    return Observation(
        observer.id,
        target.id,
        sighting,
        target.id,
        also=also,
        relink_s=_WHOLE_GAME_S,
        rule=rule,
        workings=workings,
    )


def heard(
    ctx: StepContext,
    listener: Vessel,
    sources: Iterable[Vessel],
    reach: int,
    ranged: bool,
    quiet: bool,
) -> list[Observation]:
    """One bearing for each sector with propellers in it, however many there are (8.26)."""
    sectors: dict[str, list[Vessel]] = {}
    for source in sorted(sources, key=lambda one: hexes.distance(listener.hex, one.hex)):
        if source.speed and hexes.distance(listener.hex, source.hex) <= reach:
            sector = hexes.sector(listener.hex, listener.facing, source.hex)
            sectors.setdefault(sector, []).append(source)
    found = []
    for number, (sector, noisy) in enumerate(sorted(sectors.items())):
        bands = dict.fromkeys(hexes.band(hexes.distance(listener.hex, one.hex)) for one in noisy)
        line = Bearing(
            origin=ctx.theatre.board.point(listener.hex),
            bearing_deg=(hexes.course_deg(listener.facing) + hexes.SECTORS[sector]) % 360,
            reach=reach,
        )
        sighting = Sighting(
            time_s=ctx.now_s,
            observer=listener.name,
            sensor="hydrophones",
            domain=Domain.SURFACE if listener.is_boat else Domain.SUBMARINE,
            bearings=[line],
            identity=Identity.HOSTILE,
            description="propeller noise",
            detail=f"{sector} sector" + "".join(f", {band} range" for band in bands) * ranged,
        )
        link = f"heard {listener.id} {number}"
        found.append(
            Observation(listener.id, link, sighting, noisy[0].id, quiet=quiet, rule="8.26")
        )
    return found


def glimpsed(
    ctx: StepContext, observer: Vessel, place: Hex, sensor: str, second: int, boat: Vessel
) -> Observation:
    """A hex that a boat has given away, and nothing more."""
    sighting = Sighting(
        time_s=ctx.turn.time_s + second,
        observer=observer.name,
        sensor=sensor,
        domain=Domain.SUBMARINE,
        point=ctx.theatre.board.point(place),
        identity=Identity.HOSTILE,
        description="submarine",
        certainty=1,
        words=["submarine"],
        detail="depth 1" * (sensor == "broach"),
    )
    link = echo_link(sighting.time_s, place)
    return Observation(observer.id, link, sighting, boat.id, rule="7.27" * (sensor == "broach"))


def echo_link(time_s: int, place: Hex) -> str:
    """The evidence of a nameless contact is only when and where it was."""
    return f"echo {time_s} {place}"
