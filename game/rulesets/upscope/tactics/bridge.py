"""What a captain knows when plotting a turn, and the plot that comes of it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

from game.core.common.model import Frozen
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Contact, Domain
from game.core.orders.model import Command, Position
from game.core.tactics.standing import USUAL, Tactics
from game.rulesets.upscope.book import STEADY, VesselClass, hexes
from game.rulesets.upscope.book.hexes import Hex
from game.rulesets.upscope.formulas.paths import Leg, walk
from game.rulesets.upscope.formulas.theatre import Theatre
from game.rulesets.upscope.state import Drop, Vessel

_BAND_MIDDLES = {"short": 3, "medium": 8, "long": 13}


class Move(Frozen):
    helm: str = STEADY
    speed: int = 0
    path: str = ""
    route: list[Hex] = []
    """In the contemporary game, instead of a path."""
    drops: list[Drop] = []
    quarry: str = ""
    """The track that a hunt attacks, once the markers are shown."""
    waypoints_passed: int = 0
    done: str = ""
    failed: str = ""
    """Why the task cannot go on."""

    def legs(self, vessel: Vessel) -> list[Leg]:
        return walk(vessel.hex, vessel.facing, self.path)

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


@dataclass(frozen=True)
class Enemy:
    """A contact, in the game's own terms."""

    track: str
    hex: Hex
    age: int
    """In turns."""
    held: bool
    fixed: bool
    """Otherwise its hex is a guess from a bearing."""
    is_boat: bool
    sunk: bool = False
    spec: VesselClass | None = None
    facing: int | None = None
    speed: int | None = None
    depth: int | None = None
    shows: tuple[str, int] | None = None
    """This turn's manoeuvre and speed, once the markers are turned up (5.14)."""
    preference: int = 0
    """Its place among the kinds of target that the captain prefers."""

    @property
    def on_surface(self) -> bool:
        return self.held and self.fixed and (self.depth == 0 or not self.is_boat)


@dataclass(frozen=True)
class Bridge:
    theatre: Theatre
    turn: int
    vessel: Vessel
    enemies: Sequence[Enemy]
    locate: Callable[[Position], Point | None]
    task: Command | None = None
    repeats: bool = False
    """The task has its own `for` or `until`, so it does not end by itself."""
    waypoints_passed: int = 0
    survivors: Sequence[Hex] = ()
    alarm: bool = False
    rank: int = 0
    """Its place in its side's list, which spreads a search."""
    tactics: Tactics = USUAL

    def enemy(self, track: str) -> Enemy | None:
        return next((enemy for enemy in self.enemies if enemy.track == track), None)

    def hex_of(self, position: Position) -> Hex | None:
        point = self.locate(position)
        return None if point is None else self.theatre.board.hex(point)

    def range_to(self, enemy: Enemy) -> int:
        return hexes.distance(self.vessel.hex, enemy.hex)


def depth_words(depth: int) -> str:
    """For a sighting's detail, from which `depth_in` reads it back."""
    return f"depth {depth}" if depth else "surfaced"


def depth_in(detail: str) -> int | None:
    depth = re.search(r"depth (\d+)|surfaced", detail)
    return int(depth[1] or 0) if depth else None


def enemies_of(
    theatre: Theatre, contacts: Sequence[Contact], time_s: int, tactics: Tactics = USUAL
) -> list[Enemy]:
    enemies = []
    for contact in contacts:
        seen, point = contact.last, contact.last.point
        if point is None and seen.bearings:
            line = seen.bearings[0]
            bands = (n for name, n in _BAND_MIDDLES.items() if f"{name} range" in seen.detail)
            away = next(bands, (line.reach or 8) / 2)
            point = theatre.board.space.offset(line.origin, line.bearing_deg, away)
        if point is None or seen.domain == Domain.TORPEDO:
            continue
        specs = theatre.book.classes
        enemies.append(
            Enemy(
                track=contact.track,
                hex=theatre.board.hex(point),
                age=(time_s - seen.time_s) // theatre.turn_s,
                held=contact.held and not seen.destroyed,
                fixed=seen.point is not None,
                is_boat=seen.domain != Domain.SURFACE,
                sunk=seen.destroyed,
                spec=next((specs[word] for word in seen.words if word in specs), None),
                facing=None if seen.course_deg is None else hexes.facing_of(seen.course_deg),
                speed=seen.speed_kt if seen.speed_kt is None else theatre.points(seen.speed_kt),
                depth=depth_in(seen.detail),
                preference=tactics.rank(contact),
            )
        )
    return enemies
