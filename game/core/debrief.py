"""A finished game with the fog lifted: its losses, and the moments on which it turned."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations, pairwise
from statistics import median

from game.core.geo.spaces import say_distance
from game.core.knowledge.contacts import WEAPONS, Contact, Domain, Identity, UnitState
from game.core.knowledge.events import EventKind
from game.core.match import TurnResult
from game.core.view import Unit, View, side_of

MOST_LOSSES = 6
MOST_LUCK = 3
MOST_PHANTOMS = 2
LONG_ODDS_PCT = 25
NEAR = 1.5
"""A miss is near within this many times the usual range of a first fix in the same game."""


class MomentKind(StrEnum):
    FIRST_DETECTION = "First detection"
    NEAR_MISS = "Near miss"
    FALSE_CONTACT = "False contact"
    DECISIVE_BLOW = "Decisive blow"
    LONG_ODDS = "Long odds"


@dataclass(frozen=True)
class Moment:
    turn: int
    time_s: int
    kind: MomentKind
    text: str


@dataclass(frozen=True)
class Debrief:
    name: str
    seed: str
    commitment: str
    turns: list[list[View]]
    """For each turn, what each side believed, and last the truth."""
    losses: dict[str, list[str]]
    """By side's name."""
    moments: list[Moment]

    @property
    def end(self) -> View:
        return self.turns[-1][-1]


def debrief_of(name: str, seed: str, commitment: str, results: Sequence[TurnResult]) -> Debrief:
    truth = results[-1].truth
    sides = [side for side in truth.sides if side in results[0].views]
    moments = [
        *_detections(results, sides),
        *_near_miss(results, sides),
        *_blows(results),
        *_luck(results),
    ]
    losses = {
        side_name: [_harm(unit) for unit in truth.units if unit.side == side and _harm(unit)]
        for side, side_name in truth.sides.items()
    }
    return Debrief(
        name,
        seed,
        commitment,
        [[*(result.views[side] for side in sides), result.truth] for result in results],
        {
            name: harm
            for (side, name) in truth.sides.items()
            if (harm := losses[name]) or side in sides
        },
        sorted(moments, key=lambda moment: (moment.turn, moment.time_s)),
    )


def _is_lost(unit: Unit) -> bool:
    """A ship may still be sinking when the battle ends."""
    return unit.state == UnitState.LOST or unit.damage_pct >= 100


def _harm(unit: Unit) -> str:
    if unit.phantom:
        return ""
    if not unit.takes_orders and unit.domain in WEAPONS:
        return ""
    if _is_lost(unit):
        return f"{unit.name} ({unit.description}) lost"
    return f"{unit.name} {unit.damage_pct:.0f}% damaged" if unit.damage_pct >= 1 else ""


def _tracks(result: TurnResult, side: str) -> Iterator[tuple[Contact, str]]:
    """A side's contacts, each with what it really was."""
    for viewpoint, known in result.state.posts.items():
        if side_of(viewpoint) == side:
            for contact in known.tracks.contacts:
                yield contact, known.tracks.ties[contact.track].subject


def _detections(results: Sequence[TurnResult], sides: list[str]) -> Iterator[Moment]:
    for side in sides:
        who, found = results[0].truth.sides[side], False
        phantoms: set[str] = set()
        for result in results:
            units = {unit.id: unit for unit in result.truth.units}
            for contact, subject in sorted(_tracks(result, side), key=lambda pair: pair[0].first_s):
                turn, seen = result.state.turn, contact.last
                is_false = not subject or (subject in units and units[subject].phantom)
                is_false = (
                    is_false and seen.identity != Identity.NEUTRAL and seen.sensor != "report"
                )
                if is_false and contact.track not in phantoms and len(phantoms) < MOST_PHANTOMS:
                    phantoms.add(contact.track)
                    text = f"{who} plots {contact.track}, and there is nothing there."
                    yield Moment(turn, contact.first_s, MomentKind.FALSE_CONTACT, text)
                elif not found and side_of(subject) in sides and side_of(subject) != side:
                    found = True
                    first = (e for e in result.views[side].events if e.track == contact.track)
                    by = next((event.unit for event in first), "") or seen.observer
                    what = units[subject].name if subject in units else "the enemy"
                    text = f"{who} finds {what}, as {contact.track} ({by})."
                    yield Moment(turn, contact.first_s, MomentKind.FIRST_DETECTION, text)


def _near_miss(results: Sequence[TurnResult], sides: list[str]) -> Iterator[Moment]:
    """The closest that two enemies were at a turn's end, with neither side aware of the other."""
    space, misses = results[0].truth.space, []
    first_fixes: dict[tuple[str, str], float] = {}
    for result in results:
        active = [u for u in result.truth.units if u.state == UnitState.ACTIVE and u.takes_orders]
        unseen: dict[str, list[Unit]] = {}
        for side in sides:
            tracks = [(c, subject) for c, subject in _tracks(result, side) if c.held]
            own = [unit.point for unit in active if unit.side == side and unit.point]
            for contact, subject in tracks:
                if contact.last.point and own and (side, subject) not in first_fixes:
                    first_fixes[side, subject] = min(
                        space.distance(p, contact.last.point) for p in own
                    )
            aware = {side_of(subject) for _, subject in tracks}
            unseen[side] = [unit for unit in active if unit.side not in (side, *aware)]
        for one, other in combinations(sides, 2):
            misses += [
                (space.distance(a.point, b.point), result.state.turn, a.name, b.name)
                for a in unseen[other]
                for b in unseen[one]
                if (a.side, b.side) == (one, other) and a.point and b.point
            ]
    if misses:
        distance, turn, a_name, b_name = min(misses)
        if not first_fixes or distance <= NEAR * median(first_fixes.values()):
            apart = say_distance(space, distance)
            text = f"{a_name} and {b_name} are {apart} apart, and neither side knows."
            time_s = next(r.state.time_s for r in results if r.state.turn == turn)
            yield Moment(turn, time_s, MomentKind.NEAR_MISS, text)


def _blows(results: Sequence[TurnResult]) -> list[Moment]:
    blows = []
    for before, result in pairwise(results):
        whole = {unit.id for unit in before.truth.units if not _is_lost(unit)}
        for unit in result.truth.units:
            if not _is_lost(unit) or unit.id not in whole or not _harm(unit):
                continue
            hits = [
                entry.event
                for entry in result.log
                if entry.event.kind == EventKind.DAMAGE
                and entry.event.unit == unit.name
                and unit.side in map(side_of, entry.audience)
            ]
            told = " ".join(dict.fromkeys(event.text for event in (*hits[:1], *hits[-1:])))
            text = f"{result.truth.sides[unit.side]} loses {unit.name}. {told}".strip()
            time_s = hits[-1].time_s if hits else result.state.time_s
            moment = Moment(result.state.turn, time_s, MomentKind.DECISIVE_BLOW, text)
            blows.append((unit.domain == Domain.AIR or unit.parent != "", moment))
    return [moment for _, moment in sorted(blows, key=lambda blow: blow[0])[:MOST_LOSSES]]


def _luck(results: Sequence[TurnResult]) -> list[Moment]:
    """Searches are left out: failed ones are not recorded, so every success would look lucky."""
    found = {}
    for result in results:
        for entry in result.log:
            event, rolled = entry.event, entry.full_workings or entry.event.workings
            search = event.kind in (EventKind.CONTACT, EventKind.REGAINED, EventKind.IDENTIFIED)
            if search or rolled is None or rolled.chance_pct is None or rolled.success is None:
                continue
            chance_pct = rolled.chance_pct if rolled.success else 100 - rolled.chance_pct
            if 0 < chance_pct <= LONG_ODDS_PCT:
                whose = [result.truth.sides[side_of(one)] + ": " for one in entry.audience[:1]]
                text = f"{''.join(whose)}{event.text} That had a {chance_pct:.0f}% chance."
                moment = Moment(result.state.turn, event.time_s, MomentKind.LONG_ODDS, text)
                found[event.time_s, rolled.roll, chance_pct] = moment
    return [found[key] for key in sorted(found, key=lambda key: key[2])[:MOST_LUCK]]
