"""Lookouts, radar and air search (3, Recon I and II)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from game.core.common.text import counted
from game.core.geo.grid import Cell
from game.core.knowledge.contacts import Domain, Identity, Sighting
from game.core.knowledge.events import Step, Workings
from game.core.knowledge.tracks import Observation
from game.rulesets.toaw import formulas
from game.rulesets.toaw.engine.context import StepContext
from game.rulesets.toaw.formulas import ratings
from game.rulesets.toaw.setup import Mission
from game.rulesets.toaw.state import Group, Piece, PieceKind, Search

_COURSE_STEP_DEG = 30


@dataclass(frozen=True)
class _Spotter:
    piece: Piece
    sensor: str
    hexes: float
    only: Sequence[str] | None = None
    """An airfield's planes keep watch on what they found between turns, and find nothing new."""


def searchers(ctx: StepContext, side: str, cell: Cell, time_s: int) -> list[Piece]:
    return [
        air
        for air in ctx.world.active(side)
        if air.kind == PieceKind.AIR
        and air.cell == cell
        and air.mission != Mission.REST
        and ratings.can_fly(ctx.book, air, ctx.light, time_s)
        and not ctx.turn.task(air.id)
    ]


def look(ctx: StepContext) -> None:
    """Everyone looks. Looking again when nothing has changed finds nothing more."""
    found: dict[tuple[str, str], Observation | None] = {}
    for spotter in _spotters(ctx):
        piece = spotter.piece
        viewpoint = ctx.turn.viewpoint(piece.id)
        for group in ctx.enemies(piece.side):
            if (viewpoint, group.id) not in found and _sees(ctx, spotter, group):
                rule = "Recon-II" if spotter.sensor == "air search" else "Recon-I"
                seen = _observation(ctx, piece, group, spotter.sensor, rule, int(spotter.hexes))
                found[viewpoint, group.id] = seen
                if seen:
                    ctx.turn.used(spotter.sensor)
    ctx.turn.observe(filter(None, found.values()))


def search_from_airfields(ctx: StepContext) -> None:
    """Between turns, in the light of the turn to come."""
    ctx.world.searches = []
    for base, hexes in _air_searches(ctx, PieceKind.SHORE, ctx.now_s):
        draw = ctx.turn.dice.fixed(ctx.now_s, "search", base.id)
        reach = formulas.chance_rounded(hexes, draw)
        found = [
            group.id
            for group in ctx.enemies(base.side)
            if ctx.hexes(base.cell, ctx.cell_of(group)) <= reach
            and _through_cloud(ctx, base, ctx.cell_of(group))
        ]
        ctx.world.searches.append(Search(base=base.id, hexes=reach, found=found))


def reveal(ctx: StepContext, to: Piece, pieces: Sequence[Piece], sensor: str, rule: str) -> None:
    """Show units that give themselves away, or that an attack finds."""
    seen = []
    for group in dict.fromkeys(piece.group for piece in pieces if piece.sails):
        if not ctx.detects(to, ctx.world.groups[group]):
            seen.append(_observation(ctx, to, ctx.world.groups[group], sensor, rule))
    for battery in (piece for piece in pieces if piece.kind == PieceKind.SHORE):
        sighting = _sighting(ctx, to, battery.cell, sensor, "coastal guns", ["battery"])
        ashore = sighting.model_copy(update={"domain": Domain.LAND})
        for_good = ctx.turn.scenario.limit_s
        seen.append(Observation(to.id, battery.id, ashore, battery.id, hold_s=for_good, rule=rule))
    ctx.turn.observe(filter(None, seen))


def see_destroyed(ctx: StepContext, by: Piece, group: Group) -> None:
    if contact := ctx.turn.track_of(by.id, group.id):
        last = contact.last.model_copy(update={"time_s": ctx.now_s, "destroyed": True})
        ctx.turn.observe([Observation(by.id, group.id, last, group.id)])


def report_intelligence(ctx: StepContext) -> None:
    """What each side is told at the start. The enemy may yet shift that far."""
    for side, forces in ctx.setup.sides.items():
        seen, radius = [], max(ctx.book.sailing.deploy_hexes, forces.report_error_hexes)
        for group in ctx.enemies(side):
            members = ctx.world.members(group)
            if any(piece.name in forces.reported for piece in members):
                what = ratings.as_seen(ctx.book, members)
                near = list(ctx.theatre.sea.reach(members[0].cell, forces.report_error_hexes))
                cell = near[int(ctx.turn.dice.fixed("report", side, group.id) * len(near))]
                sighting = _sighting(ctx, members[0], cell, "report", *what)
                told = sighting.model_copy(update={"observer": "intelligence", "radius": radius})
                relink_s = ctx.turn.scenario.limit_s
                seen.append(
                    Observation(side, group.id, told, group.id, relink_s=relink_s, quiet=True)
                )
        ctx.turn.observe(seen)


def _spotters(ctx: StepContext) -> Iterator[_Spotter]:
    theatre = ctx.theatre
    for piece in ctx.world.active():
        if ctx.turn.is_phantom(piece.id):
            continue
        if piece.kind == PieceKind.SHIPS or (
            piece.kind == PieceKind.SHORE and theatre.is_coast(piece.cell)
        ):
            radar = ratings.has_radar(ctx.book, ctx.world, piece)
            weather = ctx.weather(piece.cell)
            hexes = formulas.lookout_hexes(ctx.book, theatre.hex_km, ctx.light, weather, radar)
            yield _Spotter(piece, "radar" if radar else "lookout", hexes)
    for base, radius in _air_searches(ctx, PieceKind.SHIPS, ctx.turn.time_s):
        yield _Spotter(base, "air search", radius)
    for search in ctx.world.searches:
        yield _Spotter(ctx.world.pieces[search.base], "air search", search.hexes, search.found)


def _air_searches(ctx: StepContext, kind: PieceKind, time_s: int) -> Iterator[tuple[Piece, float]]:
    """One for each hex with searching planes on that kind of base."""
    done = []
    for air in ctx.world.active():
        if air.kind == PieceKind.AIR and (base := ctx.world.pieces[air.base]).kind == kind:
            where = ctx.turn.viewpoint(base.id), base.cell
            if where not in done:
                done.append(where)
                flying = searchers(ctx, base.side, base.cell, time_s)
                if hexes := ratings.search_hexes(ctx.book, flying, ctx.theatre.hex_km):
                    yield base, hexes


def _sees(ctx: StepContext, spotter: _Spotter, group: Group) -> bool:
    piece, cell = spotter.piece, ctx.cell_of(group)
    away = ctx.hexes(piece.cell, cell)
    if cell in ctx.theatre.ports or away >= spotter.hexes + 1:
        return False
    if spotter.only is not None:
        return group.id in spotter.only
    if spotter.sensor != "air search":
        return True
    draw = ctx.turn.dice.fixed(ctx.now_s, "search", piece.id, *piece.cell)
    return away <= formulas.chance_rounded(spotter.hexes, draw) and _through_cloud(ctx, piece, cell)


def _through_cloud(ctx: StepContext, base: Piece, cell: Cell) -> bool:
    chance = formulas.search_chance(ctx.book, ctx.weather(base.cell), ctx.weather(cell))
    return ctx.turn.dice.fixed(ctx.now_s, "cloud", base.id, *cell) < chance


def _observation(
    ctx: StepContext, by: Piece, group: Group, sensor: str, rule: str, hexes: int = 0
) -> Observation | None:
    """None if its commander has been told just this already."""
    cell, key = ctx.cell_of(group), (ctx.turn.viewpoint(by.id), group.id)
    description, words = ratings.as_seen(ctx.book, ctx.world.members(group))
    if ctx.filed.get(key) == (cell, description):
        return None
    ctx.filed[key] = cell, description
    sighting = _sighting(ctx, by, cell, sensor, description, words)
    if group.under_way and group.course_deg is not None:
        course_deg = round(group.course_deg / _COURSE_STEP_DEG) * _COURSE_STEP_DEG % 360
        sighting = sighting.model_copy(update={"course_deg": float(course_deg)})
    steps = [Step(label="Range", value=counted(ctx.hexes(by.cell, cell), "hex"))]
    if hexes and rule == "Recon-I":
        steps.append(Step(label=f"Reach of {sensor}", value=counted(hexes, "hex")))
    relink_s = 2 * ctx.theatre.turn_s
    return Observation(
        by.id,
        group.id,
        sighting,
        group.id,
        relink_s=relink_s,
        rule=rule,
        workings=Workings(steps=steps),
    )


def _sighting(
    ctx: StepContext, by: Piece, cell: Cell, sensor: str, description: str, words: list[str]
) -> Sighting:
    return Sighting(
        time_s=ctx.now_s,
        observer=by.name,
        sensor=sensor,
        domain=Domain.SURFACE,
        point=ctx.theatre.point(cell),
        identity=Identity.HOSTILE,
        description=description,
        identified=True,
        words=words,
    )
