"""Lookouts, radar and air search (3, Recon I and II)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from game.core.contacts import Sighting
from game.core.events import Step, Workings
from game.core.geo.grid import Cell
from game.core.text import counted
from game.core.tracks import Observation
from game.rulesets.toaw import formulas, ratings
from game.rulesets.toaw.play.round import Round
from game.rulesets.toaw.world import Group, Piece, Search

_COURSE_STEP_DEG = 30


@dataclass(frozen=True)
class _Spotter:
    piece: Piece
    sensor: str
    hexes: float
    only: Sequence[str] | None = None
    """An airfield's planes keep watch on what they found between turns, and find nothing new."""


def searchers(now: Round, side: str, cell: Cell, time_s: int) -> list[Piece]:
    return [
        air
        for air in now.world.active(side)
        if air.kind == "air"
        and air.cell == cell
        and air.mission != "rest"
        and ratings.can_fly(now.book, air, now.light, time_s)
        and not now.turn.task(air.id)
    ]


def look(now: Round) -> None:
    """Everyone looks. Looking again when nothing has changed finds nothing more."""
    found: dict[tuple[str, str], Observation | None] = {}
    for spotter in _spotters(now):
        piece = spotter.piece
        viewpoint = now.turn.viewpoint(piece.id)
        for group in now.enemies(piece.side):
            if (viewpoint, group.id) not in found and _sees(now, spotter, group):
                rule = "Recon-II" if spotter.sensor == "air search" else "Recon-I"
                seen = _observation(now, piece, group, spotter.sensor, rule, int(spotter.hexes))
                found[viewpoint, group.id] = seen
                if seen:
                    now.turn.used(spotter.sensor)
    now.turn.observe(filter(None, found.values()))


def search_from_airfields(now: Round) -> None:
    """Between turns, in the light of the turn to come."""
    now.world.searches = []
    for base, hexes in _air_searches(now, "shore", now.end_s):
        draw = now.turn.dice.fixed(now.end_s, "search", base.id)
        reach = formulas.chance_rounded(hexes, draw)
        found = [
            group.id
            for group in now.enemies(base.side)
            if now.hexes(base.cell, now.cell_of(group)) <= reach
            and _through_cloud(now, base, now.cell_of(group))
        ]
        now.world.searches.append(Search(base=base.id, hexes=reach, found=found))


def reveal(now: Round, to: Piece, pieces: Sequence[Piece], sensor: str, rule: str) -> None:
    """Show units that give themselves away, or that an attack finds."""
    seen = []
    for group in dict.fromkeys(piece.group for piece in pieces if piece.sails):
        if not now.detects(to, now.world.groups[group]):
            seen.append(_observation(now, to, now.world.groups[group], sensor, rule))
    for battery in (piece for piece in pieces if piece.kind == "shore"):
        sighting = _sighting(now, to, battery.cell, sensor, "coastal guns", ["battery"])
        ashore = sighting.model_copy(update={"domain": "land"})
        for_good = now.turn.engine.scenario.limit_s
        seen.append(Observation(to.id, battery.id, ashore, battery.id, hold_s=for_good, rule=rule))
    now.turn.observe(filter(None, seen))


def see_destroyed(now: Round, by: Piece, group: Group) -> None:
    if contact := now.turn.track_of(by.id, group.id):
        last = contact.last.model_copy(update={"time_s": now.end_s, "destroyed": True})
        now.turn.observe([Observation(by.id, group.id, last, group.id)])


def report_intelligence(now: Round) -> None:
    """What each side is told at the start. The enemy may yet shift that far."""
    radius = now.book.value("sailing", "deploy_hexes")
    for side, forces in now.setup.sides.items():
        seen = []
        for group in now.enemies(side):
            members = now.world.members(group)
            if any(piece.name in forces.reported for piece in members):
                what = ratings.as_seen(now.book, members)
                sighting = _sighting(now, members[0], members[0].cell, "report", *what)
                told = sighting.model_copy(update={"observer": "intelligence", "radius": radius})
                relink_s = now.turn.engine.scenario.limit_s
                seen.append(
                    Observation(side, group.id, told, group.id, relink_s=relink_s, quiet=True)
                )
        now.turn.observe(seen)


def _spotters(now: Round) -> Iterator[_Spotter]:
    theatre = now.theatre
    for piece in now.world.active():
        if piece.kind == "ships" or (piece.kind == "shore" and theatre.is_coast(piece.cell)):
            radar = ratings.has_radar(now.book, now.world, piece)
            weather = now.weather(piece.cell)
            hexes = formulas.lookout_hexes(now.book, theatre.hex_km, now.light, weather, radar)
            yield _Spotter(piece, "radar" if radar else "lookout", hexes)
    for base, radius in _air_searches(now, "ships", now.turn.time_s):
        yield _Spotter(base, "air search", radius)
    for search in now.world.searches:
        yield _Spotter(now.world.pieces[search.base], "air search", search.hexes, search.found)


def _air_searches(now: Round, kind: str, time_s: int) -> Iterator[tuple[Piece, float]]:
    """One for each hex with searching planes on that kind of base."""
    done = []
    for air in now.world.active():
        if air.kind == "air" and (base := now.world.pieces[air.base]).kind == kind:
            where = now.turn.viewpoint(base.id), base.cell
            if where not in done:
                done.append(where)
                flying = searchers(now, base.side, base.cell, time_s)
                if hexes := ratings.search_hexes(now.book, flying, now.theatre.hex_km):
                    yield base, hexes


def _sees(now: Round, spotter: _Spotter, group: Group) -> bool:
    piece, cell = spotter.piece, now.cell_of(group)
    away = now.hexes(piece.cell, cell)
    if cell in now.theatre.ports or away >= spotter.hexes + 1:
        return False
    if spotter.only is not None:
        return group.id in spotter.only
    if spotter.sensor != "air search":
        return True
    draw = now.turn.dice.fixed(now.end_s, "search", piece.id, *piece.cell)
    return away <= formulas.chance_rounded(spotter.hexes, draw) and _through_cloud(now, piece, cell)


def _through_cloud(now: Round, base: Piece, cell: Cell) -> bool:
    chance = formulas.search_chance(now.book, now.weather(base.cell), now.weather(cell))
    return now.turn.dice.fixed(now.end_s, "cloud", base.id, *cell) < chance


def _observation(
    now: Round, by: Piece, group: Group, sensor: str, rule: str, hexes: int = 0
) -> Observation | None:
    """None if its commander has been told just this already."""
    cell, key = now.cell_of(group), (now.turn.viewpoint(by.id), group.id)
    description, words = ratings.as_seen(now.book, now.world.members(group))
    if now.filed.get(key) == (cell, description):
        return None
    now.filed[key] = cell, description
    sighting = _sighting(now, by, cell, sensor, description, words)
    if group.under_way and group.course_deg is not None:
        course_deg = round(group.course_deg / _COURSE_STEP_DEG) * _COURSE_STEP_DEG % 360
        sighting = sighting.model_copy(update={"course_deg": float(course_deg)})
    steps = [Step(label="Range", value=counted(now.hexes(by.cell, cell), "hex"))]
    if hexes and rule == "Recon-I":
        steps.append(Step(label=f"Reach of {sensor}", value=counted(hexes, "hex")))
    relink_s = 2 * now.theatre.turn_s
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
    now: Round, by: Piece, cell: Cell, sensor: str, description: str, words: list[str]
) -> Sighting:
    return Sighting(
        time_s=now.end_s,
        observer=by.name,
        sensor=sensor,
        domain="surface",
        point=now.theatre.point(cell),
        identity="hostile",
        description=description,
        identified=True,
        words=words,
    )
