"""Keeps each surface command's log of its search, from its own plot and its own ships alone."""

from collections.abc import Iterator

from game.core.knowledge.contacts import Domain, Sighting
from game.rulesets.upscope import formulas
from game.rulesets.upscope.book import hexes
from game.rulesets.upscope.engine.context import StepContext
from game.rulesets.upscope.setup import SURFACE
from game.rulesets.upscope.state import (
    Fix,
    Listen,
    LogEntry,
    Ping,
    Sweep,
    TorpedoTrack,
    Trace,
    Vessel,
)
from game.rulesets.upscope.tactics.bridge import depth_in

_RUN_SINCE = {"broach": 2, "sweep": 1}
"""The hexes that a boat may have run since she gave herself away in mid-turn."""


def record(ctx: StepContext, opening: bool) -> None:
    world, turn = ctx.world, ctx.turn
    for viewpoint in turn.viewpoints:
        ships = [ship for ship in world.on_map(SURFACE) if turn.viewpoint(ship.id) == viewpoint]
        if not ships:
            continue
        seen = [
            contact.last
            for contact in turn.contacts(viewpoint)
            if contact.last.time_s > turn.time_s - (opening or contact.last.sensor in _RUN_SINCE)
        ]
        traces = [t for t in world.traces if (t.viewpoint, t.turn) == (viewpoint, world.turn)]
        entry = LogEntry(
            turn=world.turn - opening,
            pings=tuple(_pings(ctx, ships)),
            listens=() if opening else tuple(_listens(ctx, ships, seen)),
            fixes=tuple(_fixes(ctx, seen, traces)),
            torpedoes=tuple(_torpedoes(ctx, seen, traces)),
            disturbed=tuple(t.hexes[0] for t in traces if t.style == "disturbed"),
            swept=tuple(
                (leg.hex, leg.start_s, leg.end_s)
                for ship in ships
                if ship.sweep == Sweep.STREAMED
                for leg in ctx.legs.get(ship.name, ())
            ),
            convoy=tuple(
                hexes.step(ship.hex, ship.facing, 2 * ship.speed)
                for ship in ships
                if ship.kind != "escort"
            ),
        )
        world.logs.setdefault(viewpoint, []).append(entry)


def _pings(ctx: StepContext, ships: list[Vessel]) -> Iterator[Ping]:
    for ship in ships:
        if ctx.sonar_values.get(ship.name, 0) >= ctx.theatre.water().total:
            reach = ctx.theatre.sonar_range(ship, ship.speed)
            yield Ping(ship.hex, ship.facing, ship.searched, reach)


def _listens(ctx: StepContext, ships: list[Vessel], seen: list[Sighting]) -> Iterator[Listen]:
    for ship in ships:
        hydrophones = ctx.theatre.fit(ship).hydrophones
        if hydrophones and (reach := formulas.hydrophone_range(hydrophones, ship.speed)) > 0:
            noises = [
                s.detail for s in seen if (s.observer, s.sensor) == (ship.name, "hydrophones")
            ]
            heard = tuple(
                (sector, band)
                for noise in noises
                for sector in hexes.SECTORS
                for band in hexes.BANDS
                if f"{sector} sector" in noise and (band in noise or not hydrophones.improved)
            )
            yield Listen(ship.hex, ship.facing, reach, heard)


def _fixes(ctx: StepContext, seen: list[Sighting], traces: list[Trace]) -> Iterator[Fix]:
    for one in seen:
        if one.domain == Domain.SUBMARINE and one.point:
            glimpsed = one.sensor in _RUN_SINCE
            yield Fix(
                hex=ctx.theatre.board.hex(one.point),
                facing=None if one.course_deg is None else hexes.facing_of(one.course_deg),
                within=_RUN_SINCE.get(one.sensor, 0),
                name=one.description * (one.identified and not one.detail.startswith("doubtful")),
                depth=None if glimpsed else depth_in(one.detail),
            )
    for place in dict.fromkeys(trace.hexes[0] for trace in traces if trace.style == "slick"):
        yield Fix(place, None, 1, "", None)


def _torpedoes(
    ctx: StepContext, seen: list[Sighting], traces: list[Trace]
) -> Iterator[TorpedoTrack]:
    for one in seen:
        if one.domain == Domain.TORPEDO and one.point and one.course_deg is not None:
            yield TorpedoTrack(ctx.theatre.board.hex(one.point), hexes.facing_of(one.course_deg))
    for trace in traces:
        if trace.style == "threat":
            first, *_, last = trace.hexes
            yield TorpedoTrack(last, round(hexes.sides_off(first, 0, last)) % 6)
