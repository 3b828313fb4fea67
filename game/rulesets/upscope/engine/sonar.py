"""Escorts' sonar, and false contacts (8.24, 8.25).

A doubtful echo is filed by one function whether or not a boat is behind it, and is tied to last
turn's by its position alone. So nothing on the escort's plot tells true from false.
"""

from dataclasses import dataclass

from game.core.knowledge.contacts import Domain, Sighting
from game.core.knowledge.events import EventKind, Workings
from game.core.knowledge.tracks import Observation
from game.rulesets.upscope import formulas
from game.rulesets.upscope.book import HELMS, STEADY, hexes
from game.rulesets.upscope.book.hexes import Hex
from game.rulesets.upscope.engine import sightings
from game.rulesets.upscope.engine.context import StepContext
from game.rulesets.upscope.formulas.paths import SUBMERGED, legal_paths, walk
from game.rulesets.upscope.setup import SUBMARINE, SURFACE
from game.rulesets.upscope.state import Echo, Shown, Vessel
from game.rulesets.upscope.tactics.bridge import depth_words

_FALSE_FROM_EVASION = 3
_A_TURNS_RUN = 2


@dataclass(frozen=True)
class _Search:
    escort: Vessel
    side: str
    reach: int
    value: int
    believed: formulas.Sum
    """The value as the escort would reckon it, leaving out surfaced boats that it cannot see."""
    finds_depth: bool


@dataclass(frozen=True)
class _Return:
    search: _Search
    source: Vessel | Echo
    shown: Shown


def move_echoes(ctx: StepContext) -> None:
    for echo in ctx.world.echoes:
        legal = [(helm, v) for helm in HELMS for v in (1, 2) if legal_paths(helm, v, SUBMERGED)]
        helm, speed = echo.helm, echo.speed
        if speed is None:
            # Boats mostly hold their course, so a false contact must too.
            likely = legal + [(STEADY, 2)] * len(legal)
            helm, speed = ctx.turn.dice.choice(likely, ctx.world.turn, "echo", echo.name)
        last = walk(echo.hex, echo.facing, legal_paths(helm, speed, SUBMERGED)[0])[-1]
        echo.hex, echo.facing, echo.helm, echo.speed = last.hex, last.facing, STEADY, None


def search(ctx: StepContext, was_firm: list[str], seen: list[Observation]) -> list[Observation]:
    world, searches = ctx.world, _searches(ctx)
    returns: list[_Return] = []
    for boat in world.on_map(SUBMARINE):
        if boat.depth and (heard := _returns(ctx, searches, boat, boat.speed)):
            returns += heard
            boat.shown = (
                Shown.FIRM if any(one.shown == Shown.FIRM for one in heard) else Shown.DOUBTFUL
            )
    for echo in list(world.echoes):
        heard = _returns(ctx, searches, echo, 1) if ctx.theatre.board.holds(echo.hex) else []
        if exposed := next((one for one in heard if one.shown == Shown.FIRM), None):
            text = f"The echo at {hexes.number(echo.hex)} proves false."
            ctx.tell_at(exposed.search.escort, EventKind.NOTE, text, "8.25", None, echo.hex)
        if heard and not exposed:
            returns += heard
        else:
            world.echoes.remove(echo)
    for one in searches if world.false_contacts else ():
        if planted := _plant(ctx, searches, one):
            returns += _returns(ctx, searches, planted, 1)
    return _filed(ctx, returns, was_firm, seen)


def _searches(ctx: StepContext) -> list[_Search]:
    theatre, searches = ctx.theatre, []
    for escort in ctx.world.on_map(SURFACE):
        side, reach = ctx.sides_searched.get(escort.name), theatre.sonar_range(escort, escort.speed)
        escort.searched = ""
        if not reach or side not in ("port", "starboard"):
            continue
        escort.searched = side
        clutter = [
            other
            for other in ctx.world.on_map()
            if other is not escort
            and not other.depth
            and hexes.in_zone(escort.hex, escort.facing, side, reach, other.hex)
        ]
        known = sum(not other.is_boat or bool(other.shown) for other in clutter)
        disturbed, sonar = ctx.is_disturbed(escort.hex), theatre.fit(escort).sonar
        value = theatre.sonar_value(escort, escort.speed, len(clutter), disturbed).total
        believed = theatre.sonar_value(escort, escort.speed, known, disturbed)
        ctx.sonar_values[escort.name] = believed.total
        searches.append(
            _Search(escort, side, reach, value, believed, bool(sonar and sonar.finds_depth))
        )
        ctx.turn.used("sonar")
    return searches


def _result(ctx: StepContext, one: _Search, place: Hex, speed: int, depth: int) -> Shown:
    escort = one.escort
    if not hexes.in_zone(escort.hex, escort.facing, one.side, one.reach, place):
        return Shown.NONE
    water = ctx.theatre.water(ctx.is_disturbed(place)).total
    away = hexes.distance(escort.hex, place)
    return formulas.sonar_result(one.value, formulas.boat_evasion(water, speed, depth, away))


def _returns(
    ctx: StepContext, searches: list[_Search], source: Vessel | Echo, speed: int
) -> list[_Return]:
    """The best that each captain's escorts make of it."""
    found = [
        _Return(one, source, shown)
        for one in searches
        if (shown := _result(ctx, one, source.hex, speed, source.depth))
    ]
    found.sort(key=lambda one: (one.shown != Shown.FIRM, not one.search.finds_depth))
    best: dict[str, _Return] = {}
    for one in found:
        best.setdefault(ctx.turn.viewpoint(one.search.escort.id), one)
    return list(best.values())


def _plant(ctx: StepContext, searches: list[_Search], one: _Search) -> Echo | None:
    world, escort, theatre = ctx.world, one.escort, ctx.theatre
    zone = hexes.search_zone(escort.hex, escort.facing, one.side, one.reach)
    zone = [place for place in zone if theatre.board.holds(place)]
    troubled = any(map(ctx.is_disturbed, zone))
    if theatre.water(troubled).total < _FALSE_FROM_EVASION or one.value < theatre.water().total:
        return None
    taken = [echo.hex for echo in world.echoes]
    legal = [
        place
        for place in zone
        if place not in taken
        and _result(ctx, one, place, 1, 1) == Shown.DOUBTFUL
        and all(_result(ctx, other, place, 1, 1) != Shown.FIRM for other in searches)
    ]
    if not legal:
        return None
    dice, key = ctx.turn.dice, (world.turn, "false", escort.name)
    place = next((p for p in world.false_hexes if p in legal), None) or dice.choice(legal, *key)
    deepest = min(3, theatre.scene.deepest, 2 * hexes.distance(escort.hex, place) - 1)
    world.echoes_made += 1
    echo = Echo(
        name=f"Echo {world.echoes_made}",
        hex=place,
        facing=dice.d6(*key, "facing") - 1,
        depth=dice.roll(deepest, *key, "depth"),
    )
    world.echoes.append(echo)
    ctx.turn.used("false contact")
    for boat in [v for v in world.vessels if v.is_boat and v.in_play][:1]:
        text = f"The enemy's sonar shows a false contact, {echo.name}, at {hexes.number(place)}."
        ctx.tell_at(boat, EventKind.NOTE, text, "8.25", None, place)
    return echo


def _filed(
    ctx: StepContext, returns: list[_Return], was_firm: list[str], seen: list[Observation]
) -> list[Observation]:
    observations = []
    # Two things in one hex make one echo, or its absence would count them.
    returns = sorted(returns, key=lambda r: (r.shown != Shown.FIRM, r.source.hex, r.source.facing))
    distinct: dict[tuple[str, Hex, str], _Return] = {}
    for one in returns:
        name = one.source.name if one.shown == Shown.FIRM else ""
        distinct.setdefault((ctx.turn.viewpoint(one.search.escort.id), one.source.hex, name), one)
    named = [one.subject for one in seen]
    named += [
        r.source.id for r in returns if r.shown == Shown.FIRM and isinstance(r.source, Vessel)
    ]
    for (viewpoint, place, _), one in distinct.items():
        escort, source, finds_depth = one.search.escort, one.source, one.search.finds_depth
        rivals = [other for (v, other, _) in distinct if v == viewpoint]
        links = (
            sightings.echo_link(ctx.now_s, place),
            *_earlier(ctx, escort, place, rivals, named),
        )
        water = ctx.theatre.water(ctx.is_disturbed(place))
        steps = [*one.search.believed.steps("Sonar value"), *water.steps("Evasion value")]
        workings = Workings(steps=steps)
        if one.shown == Shown.FIRM and isinstance(source, Vessel):
            observation = sightings.identified(
                ctx,
                escort,
                source,
                "sonar",
                "8.24",
                knows_speed=source.name in was_firm,
                knows_depth=finds_depth,
                also=links,
                workings=workings,
            )
        else:
            sighting = Sighting(
                time_s=ctx.now_s,
                observer=escort.name,
                sensor="sonar",
                domain=Domain.SUBMARINE,
                point=ctx.theatre.board.point(place),
                course_deg=hexes.course_deg(source.facing),
                description="echo",
                words=["submarine"],
                detail="doubtful" + f", {depth_words(source.depth)}" * finds_depth,
            )
            subject = source.id if isinstance(source, Vessel) else ""
            observation = Observation(
                escort.id, links[0], sighting, subject, links[1:], rule="8.24", workings=workings
            )
        observations.append(observation)
    return observations


def _earlier(
    ctx: StepContext, escort: Vessel, place: Hex, rivals: list[Hex], named: list[str]
) -> list[str]:
    """The links of last turn's contact, if this echo alone could be it, and it alone this."""
    board, turn = ctx.theatre.board, ctx.turn
    before = [
        contact
        for contact in turn.contacts(escort.id)
        if contact.held
        and contact.last.domain == Domain.SUBMARINE
        and contact.last.point
        and hexes.distance(board.hex(contact.last.point), place) <= _A_TURNS_RUN
    ]
    if len(before) != 1 or not before[0].last.point or before[0].last.destroyed:
        return []
    contact, start = before[0], board.hex(before[0].last.point)
    if sum(hexes.distance(start, other) <= _A_TURNS_RUN for other in rivals) > 1:
        return []
    # A boat that is known by name this turn keeps its own track.
    ids = [v.id for v in ctx.world.vessels if contact.last.description.startswith(f"{v.name} (")]
    if ids:
        firm_here = any(
            v.shown == Shown.FIRM and v.hex == place for v in ctx.world.on_map(SUBMARINE)
        )
        return [] if ids[0] in named or firm_here else ids[:1]
    return [sightings.echo_link(contact.last.time_s, start)]
