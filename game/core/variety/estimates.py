"""Works out all that could be learnt by opening a scenario many times, and no more."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from math import ceil

from pydantic import ValidationError

from game.core.common.files import explained
from game.core.common.text import shorten, suggestion
from game.core.errors import Refusal
from game.core.geo.spaces import OpenSea, Space
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Domain
from game.core.knowledge.estimates import Estimate, Strength, Terms, Whereabouts
from game.core.scenario import Scenario
from game.core.variety.choices import known_side, with_layers
from game.core.variety.file import Start, Variety
from game.core.variety.roster import Entry, Roster
from game.core.variety.starts import Formation, formations

_Key = tuple[str, int | str]
"""A side, and the index of a start or else the name of a guide that has none."""
_Forces = dict[_Key, list[Formation]]


@dataclass(frozen=True)
class Intelligence:
    """Of every side, as the others may know it."""

    estimates: list[Estimate] = field(default_factory=list)
    terms: list[Terms] = field(default_factory=list)


def intelligence(scenario: Scenario, read: Callable[[Scenario], Roster]) -> Intelligence:
    """For a settled scenario. One with no `[variety]` keeps its author's secrets."""
    if (variety := scenario.variety) is None:
        return Intelligence()
    base, choices = read(scenario), []
    for choice in variety.choices:
        rosters = []
        for number, alternative in enumerate(choice.one_of, 1):
            where = f"variety.choices, “{choice.name}”, alternative {number}"
            try:
                rosters.append(read(with_layers(scenario, [alternative])))
                rosters[-1].entries()
            except ValidationError as error:
                raise Refusal(str(explained(error, where))) from None
            except Refusal as error:
                raise Refusal(f"{where}: {error}") from None
        choices.append(rosters)
    _check_starts(variety, [base, *(one for rosters in choices for one in rosters)])
    terms = [_terms(side, base, choices) for side in scenario.playable]
    return Intelligence(_estimates(variety, base, choices), terms)


def _check_starts(variety: Variety, rosters: Sequence[Roster]) -> None:
    entries = [entry for roster in rosters for entry in roster.entries()]
    for start in variety.starts:
        side = known_side(rosters[0].scenario, start.side)
        own = {entry.name: bool(entry.keys) for entry in entries if entry.side == side}
        for name in start.units:
            if name in variety.chosen.get(side, []) or own.get(name):
                continue
            cause = (
                f"“{name}” takes its place from another unit. Name that one."
                if name in own
                else f"{side} has no unit “{shorten(name)}”.{suggestion(name, own)}"
            )
            raise Refusal(f"variety.starts, {start.label}: {cause}")


def _terms(side: str, base: Roster, choices: Sequence[Sequence[Roster]]) -> Terms:
    usual = base.terms(side)
    certain, possible = list(usual), []
    for rosters in choices:
        each = [roster.terms(side) for roster in rosters]
        lines = list(dict.fromkeys(line for one in each for line in one))
        always = [line for line in lines if all(line in one for one in each)]
        certain = [line for line in certain if line in always or line not in usual]
        certain += [line for line in always if line not in usual]
        possible += [line for line in lines if line not in always]
    return Terms(side=side, certain=certain, possible=list(dict.fromkeys(possible)))


def _estimates(
    variety: Variety, base: Roster, choices: Sequence[Sequence[Roster]]
) -> list[Estimate]:
    usual = _forces(variety, base)
    others = [[_forces(variety, roster) for roster in rosters] for rosters in choices]
    every = [usual, *(forces for choice in others for forces in choice)]
    estimates = []
    for key in dict.fromkeys(key for forces in every for key in forces):
        side, which = key
        seen = [formation for forces in every for formation in forces.get(key, [])]
        start = variety.starts[which] if isinstance(which, int) else None
        is_zoned = start is None and bool(seen[0][0].zone)
        leaders = dict.fromkeys(e.name for f in seen for e in f if not e.follows)
        arrivals = [formation[0].arrives_s for formation in seen] or [0]
        spreads = [base.space.distance(f[0].point, e.point) + e.length for f in seen for e in f]
        paces = ([e.steams_kt for e in f if e.steams_kt is not None] for f in seen)
        speeds = [min(pace) for pace in paces if pace]
        counts = [[_counts(forces.get(key, [])) for forces in choice] for choice in others]
        estimates.append(
            Estimate(
                side=side,
                label=start.label if start else f"{which}{' and company' * (len(leaders) > 1)}",
                neutral=base.scenario.sides[side].neutral,
                strengths=_strengths(base, _counts(usual.get(key, [])), counts),
                chosen=start is not None and bool(variety.chosen.get(side)),
                areas=_start_areas(base, start) if start else _own_areas(base.space, seen),
                apart=start.apart if start else is_zoned and len(leaders) > 1,
                spread=0 if is_zoned else ceil(round(max(spreads, default=0), 1)),
                earliest_s=min(arrivals),
                latest_s=max(arrivals),
                steams_kt=max(speeds, default=None),
                bound_for=list(dict.fromkeys(p for f in seen for e in f for p in e.bound_for)),
            )
        )
    return estimates


def _forces(variety: Variety, roster: Roster) -> _Forces:
    told = [one for one in roster.entries() if one.name not in variety.chosen.get(one.side, [])]
    found = formations(told, variety.starts)
    forces: _Forces = {(start.side, n): found[n] for n, start in enumerate(variety.starts)}
    together: list[Formation] = []
    for formation in found[-1]:
        if near := next((f for f in together if _in_company(roster, f[0], formation[0])), None):
            near += formation
        else:
            together.append(list(formation))
    return forces | {(one[0].side, one[0].name): [one] for one in together}


def _in_company(roster: Roster, one: Entry, other: Entry) -> bool:
    def habits(entry: Entry) -> object:
        return entry.side, entry.domain, entry.scatter, entry.arrives_s, entry.zone_text

    near = one.zone or roster.space.distance(one.point, other.point) <= one.scatter
    return habits(one) == habits(other) and bool(near)


def _counts(force: Iterable[Formation]) -> Counter[tuple[str, Domain]]:
    counts: Counter[tuple[str, Domain]] = Counter()
    for entry in (entry for formation in force for entry in formation):
        counts.update({(name, entry.domain): count for name, count in entry.classes.items()})
    return counts


def _strengths(
    roster: Roster,
    usual: Counter[tuple[str, Domain]],
    choices: Sequence[Sequence[Counter[tuple[str, Domain]]]],
) -> list[Strength]:
    """Choices are independent, so their extremes add up."""
    strengths = []
    for kind in dict.fromkeys([*usual, *(kind for each in choices for c in each for kind in c)]):
        changes = [[counts[kind] - usual[kind] for counts in each] for each in choices]
        least, most = (usual[kind] + sum(map(extreme, changes)) for extreme in (min, max))
        if most > 0:
            name, domain = kind
            least, word = max(0, least), roster.seen_as(name)
            strengths.append(
                Strength(unit_class=name, domain=domain, least=least, most=most, word=word)
            )
    return strengths


def _start_areas(roster: Roster, start: Start) -> list[Whereabouts]:
    total = sum(area.weight for area in start.areas)
    try:
        return [
            Whereabouts(
                centre=_middle(roster.space, roster.point_of(area.at)),
                radius=area.radius,
                chance=round(area.weight / total, 3),
            )
            for area in start.areas
        ]
    except Refusal as error:
        raise Refusal(f"variety.starts, {start.label}: {error}") from None


def _own_areas(space: Space, seen: Sequence[Formation]) -> list[Whereabouts]:
    guides: dict[object, list[Entry]] = defaultdict(list)
    for guide, *_ in seen:
        guides[guide.zone_text or (guide.point, guide.scatter)].append(guide)
    areas = []
    for guide, *_ in guides.values():
        centre, radius = guide.point, guide.scatter
        if zone := guide.zone:
            centre = _middle(space, _mean(zone))
            radius = max(space.distance(centre, corner) for corner in zone)
        areas.append(
            Whereabouts(
                centre=_middle(space, centre) if radius else centre,
                radius=radius,
                chance=round(1 / len(guides), 3),
                outline=list(zone),
                text=guide.zone_text,
            )
        )
    return areas


def _mean(points: Sequence[Point]) -> Point:
    return sum(x for x, _ in points) / len(points), sum(y for _, y in points) / len(points)


def _middle(space: Space, point: Point) -> Point:
    return point if isinstance(space, OpenSea) else space.point(space.cell(point))
