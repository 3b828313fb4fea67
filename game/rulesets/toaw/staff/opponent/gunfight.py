"""What a round of gunfire at each range is worth to each side, in victory points."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from game.rulesets.toaw import formulas
from game.rulesets.toaw.book import Book, ShipClass
from game.rulesets.toaw.facts import SideFacts
from game.rulesets.toaw.staff.odds import expected_damage

Ships = Sequence[tuple[ShipClass, float]]
"""Each class, and how many ships' worth of it is left."""
_SKILL = 80
_SPIRIT = 0.85
_USUAL_SCALAR = 10
"""How readily his magazines explode is not known."""


@dataclass(frozen=True)
class Exchange:
    hexes: int
    gained: float
    lost: float


def worth(book: Book, ships: Ships) -> float:
    return sum(book.flags[ship.flag].priority * number for ship, number in ships)


def exchanges(book: Book, known: SideFacts, ours: Ships, theirs: Ships) -> list[Exchange]:
    """At every range at which we can fire. Neither side can lose more than it has."""
    reach = max((formulas.reach_hexes(ship.range_km, known.hex_km) for ship, _ in ours), default=0)
    return [
        Exchange(
            hexes,
            min(_points(book, known, ours, theirs, hexes, _USUAL_SCALAR), worth(book, theirs)),
            min(
                _points(book, known, theirs, ours, hexes, known.critical_scalar), worth(book, ours)
            ),
        )
        for hexes in range(1, reach + 1)
    ]


def _points(
    book: Book, known: SideFacts, firing: Ships, targets: Ships, hexes: int, scalar: float
) -> float:
    """Shells are shared among the ships in a hex by what each is worth."""
    range_km = (hexes - 1) * known.hex_km or known.hex_km / 4
    points, total = 0.0, worth(book, targets)
    for gun, number in firing:
        if not gun.anti_naval or hexes > formulas.reach_hexes(gun.range_km, known.hex_km):
            continue
        shot = formulas.gun_shot(book, gun, _SKILL, range_km, 1)
        shots = formulas.shots(book, gun, number, _SPIRIT, known.divider)
        for target, afloat in targets:
            value = book.flags[target.flag].priority
            hull = replace(formulas.ship_hull(book, target), critical_scalar=scalar)
            share = shots * value * afloat / total
            points += value / 100 * expected_damage(book, shot, hull, share, hull.superficial_limit)
    return points
