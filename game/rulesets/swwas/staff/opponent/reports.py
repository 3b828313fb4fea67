"""What a sighting report is taken to mean, once it is checked against the briefing (7.3).

All figures here are house values.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from game.core.knowledge.contacts import Contact, Domain, Sighting
from game.core.knowledge.estimates import Estimate
from game.core.view import View
from game.rulesets.swwas.book import Book
from game.rulesets.swwas.book.ratings import KINDS, TYPE_NAMES
from game.rulesets.swwas.formulas.theatre import KNOTS_A_ZONE, Theatre, moves_by

Ships = Mapping[str, float]
"""How many of each type."""

GUN_POWER = {"BB": 16, "BC": 13, "CD": 4, "CA": 3, "CL": 2.3, "DD": 0.8, "TB": 0.5, "DE": 0.3}
"""What a ship of each type counts for in a surface action."""
_USUAL: Ships = {"BB": 1, "CV": 1, "CA": 2, "CL": 2, "DD": 4, "TR": 6}
"""For a scenario whose briefing gives no estimate."""
_MISTAKEN = 1 / 3
"""Of the ships in an invented report."""
_LARGE_FORCE = 10


def gun_power(ships: Ships) -> float:
    return sum(GUN_POWER.get(kind, 0) * number for kind, number in ships.items())


@dataclass(frozen=True)
class Briefed:
    """A force of ships in the briefing's estimate."""

    estimate: Estimate
    usual: Ships
    most: Ships
    speed: float
    nation: str

    def could_be(self, theatre: Theatre, seen: Sighting) -> bool:
        """By where and when it starts, and its speed."""
        assert seen.point
        estimate, distance = self.estimate, theatre.space.distance
        run = self.speed * (moves_by(seen.time_s) - moves_by(estimate.earliest_s))
        away = min(distance(area.centre, seen.point) - area.radius for area in estimate.areas)
        return seen.time_s >= estimate.earliest_s and away <= run + estimate.spread + 1


def briefed_forces(book: Book, view: View) -> Iterator[Briefed]:
    for estimate in view.estimates:
        usual, most, speeds = dict[str, float](), dict[str, float](), list[float]()
        nations = Counter[str]()
        share = estimate.share if estimate.points else 0.4
        for one in estimate.strengths:
            if one.domain == Domain.SURFACE and (ship := book.ships.get(one.unit_class)):
                kind, number = ship.spec.type, one.least + (one.most - one.least) * share
                # Forces that the briefing lumps together are met one at a time.
                usual[kind] = usual.get(kind, 0) + number / (1 + estimate.apart)
                most[kind] = most.get(kind, 0) + one.most
                speeds += [ship.speed] * bool(one.least)
                nations[ship.spec.nation] += ship.spec.nation != "any"
        if most and estimate.areas:
            speed = (estimate.steams_kt or 0) / KNOTS_A_ZONE or min(speeds, default=4)
            yield Briefed(estimate, usual, most, speed, nations.most_common(1)[0][0])


def make_up(book: Book, contact: Contact, possible: Collection[Briefed]) -> tuple[Ships, bool]:
    """Its likeliest ships, and whether the report leaves little doubt of their types.

    A full report is believed unless he has no such ships there. The briefing fills any gaps.
    """
    seen, text = contact.last, contact.last.description
    named = {
        kind: 1 if found[1] == "lone" else int(found[1]) if found[1].isdecimal() else 0
        for kind, name in TYPE_NAMES.items()
        if (found := re.search(rf"(\d+|lone|:|,|and) {name}s?\b(?! carrier)", text))
    }
    most = {kind: sum(one.most.get(kind, 0) for one in possible) for kind in TYPE_NAMES}
    is_full = seen.certainty >= 3 and bool(named)
    is_sure = seen.certainty >= 2 and not (possible and any(n > most[k] for k, n in named.items()))
    likeliest = max(possible, key=lambda one: _likeness(one, seen, named), default=None)
    if is_full and is_sure:
        ships = dict[str, float](named)
    elif is_full and likeliest and sum(named.values()) >= _LARGE_FORCE:
        ships = _less_mistakes(book, named, most, likeliest.nation)
    else:
        ships = _filled_out(seen, named, likeliest.usual if likeliest else {}, possible)
        _strike_off(ships, contact.damage.sunk, 1)
    _strike_off(ships, contact.damage.crippled, 0.5)
    return ships, is_sure


def _less_mistakes(book: Book, named: Ships, most: Ships, nation: str) -> dict[str, float]:
    """A ship that is mistaken is called any other of her navy's."""
    navy = Counter(s.spec.type for s in book.ships.values() if s.spec.nation in (nation, "any"))
    each = _MISTAKEN * sum(named.values()) / navy.total()
    true = {k: (named.get(k, 0) - each * n) / (1 - _MISTAKEN) for k, n in navy.items()}
    return {kind: min(most[kind], number) for kind, number in true.items() if number >= 1}


def _filled_out(
    seen: Sighting, named: Ships, usual: Ships, possible: Collection[Briefed]
) -> dict[str, float]:
    usual = usual or {k: n for k, n in _USUAL.items() if k in GUN_POWER or _says(seen, k)}
    if seen.certainty == 2:
        ships = {
            kind: usual.get(kind) or max((one.usual.get(kind, 0) for one in possible), default=1)
            for kind in named
        }
        return {kind: max(1, number) for kind, number in ships.items()}
    ships = {kind: number for kind, number in usual.items() if not _denies(seen, kind)}
    size, total = _size(seen), sum(ships.values())
    return {k: n * size / total for k, n in ships.items()} if 0 < size < total / 2 else ships


def _says(seen: Sighting, kind: str) -> bool:
    return any(kind in KINDS.get(word, ()) for word in seen.words)


def _denies(seen: Sighting, kind: str) -> bool:
    return any(kind in types and f"no {word}" in seen.description for word, types in KINDS.items())


def _size(seen: Sighting) -> int:
    """Where it is exact."""
    found = re.search(r"of (\d+) ships?", seen.description)
    return int(found[1]) if found else 0


def _likeness(force: Briefed, seen: Sighting, named: Ships) -> float:
    """A tie goes to the stronger, since a cautious guess costs less."""
    sure = [kind for kind, number in force.usual.items() if number >= 1]
    shared = sum(1 if kind in force.most else -1 for kind in named)
    shared += sum(_says(seen, kind) for kind in force.most)
    shared -= 3 * sum(_denies(seen, kind) for kind in sure)
    shared -= sum(kind not in named for kind in sure) * (seen.certainty >= 2)
    size, usual = _size(seen), sum(force.usual.values())
    gap = abs(size - usual) / max(size, usual) if size else 0
    return shared - 4 * gap + gun_power(force.usual) / 100


def _strike_off(ships: dict[str, float], names: list[str], share: float) -> None:
    for name in names:
        if kind := next((k for k in ships if TYPE_NAMES[k] == name and ships[k] > 0), None):
            ships[kind] = max(0, ships[kind] - share)
