"""Real ports and capes near the battle, for a line that names one.

They are looked for only in a line that cannot be read without them, so they never take a name
or its short form from a unit, a mark or the scenario's own places.
"""

from collections.abc import Callable, Collection
from functools import cache, lru_cache

from rapidfuzz import fuzz, process

from game.core.common.text import squash
from game.core.errors import Refusal
from game.core.geo.gazetteer import Kind, Site, offing, sites
from game.core.geo.spaces import HexMap, ZoneMap
from game.core.geo.sphere import Point, distance_nm
from game.core.knowledge.contacts import Domain
from game.core.orders.doubts import Misread
from game.core.orders.scan import Scan
from game.core.view import View

REACH_NM = 600
_GENERIC = frozenset(["cape", "cap", "cabo", "ras", "punta", "point", "head", "port", "island"])
_SHORTEST = 4
_SHORTEST_MISSPELT = 6


def named_in(
    line: str, view: View, refusal: str, is_plain: Callable[[str], object]
) -> dict[str, Point]:
    """The water off each that the line names, or nearly. One plain word never names a place."""
    if isinstance(view.space, HexMap):
        return {}
    taken = [*view.space.places, *view.desk.marks, *view.desk.groups]
    # A ship that cannot go to the air base at Bushehr is meant to go to the port.
    ashore = [
        one.name for one in view.units if one.domain == Domain.LAND and f"({one.name})" in refusal
    ]
    taken += [one.name for one in view.units if one.name not in ashore]
    taken += [one.name for one in view.contacts]
    scan, known, found = Scan(line, view), {squash(name) for name in taken}, {}
    for at in range(len(scan)):
        for end, typed in scan.runs(at):
            if typed in known or (end == at + 1 and is_plain(typed)):
                continue
            strange = not is_plain(scan.text(end - 1)) and scan.kind(end - 1) == "word"
            near = [
                (range_nm, name, site.point)
                for name, site in _index().get(typed) or (_nearly(typed) if strange else [])
                if squash(name) not in known and (range_nm := _range_nm(view, site)) <= REACH_NM
            ]
            # Of namesakes, the nearest is meant.
            for _, name, point in sorted(near):
                if name not in found and (water := offing(point)):
                    found[name] = water
            if near:
                break
    return found


def with_places(view: View, places: dict[str, Point]) -> View:
    space = view.space.model_copy(update={"places": view.space.places | places})
    # Always a new list: the interpreter keeps a view's names while it sees the same one.
    units = [one for one in view.units if one.name not in places]
    return view.model_copy(update={"space": space, "units": units})


def concerns(error: Refusal, places: Collection[str]) -> bool:
    """Whether knowing the places made for a better refusal than that their names are unknown."""
    if isinstance(error, Misread) and error.scan and (near := error.scan.misspelt()):
        return near[2] in places
    unknown = isinstance(error, Misread) and error.scan and not error.scan.miss.reason
    return not unknown and (isinstance(error, Misread) or any(one in str(error) for one in places))


def _range_nm(view: View, site: Site) -> float:
    """From the side's own units and the scenario's places. All of a grid counts as near."""
    space = view.space
    points = [*(unit.point for unit in view.units if unit.point), *space.places.values()]
    range_nm = min((distance_nm(point, site.point) for point in points), default=float("inf"))
    if isinstance(space, ZoneMap) and space.grid.holds(space.cell(site.point)):
        return REACH_NM * range_nm / (range_nm + REACH_NM) if points else 0
    return range_nm


def _nearly(typed: str) -> list[tuple[str, Site]]:
    if len(typed) < _SHORTEST_MISSPELT:
        return []
    keys = process.extract(typed, _spelt_with(typed[0]), scorer=fuzz.ratio, score_cutoff=83)
    return [one for key, *_ in keys for one in _index()[key]]


@lru_cache(maxsize=64)
def _spelt_with(letter: str) -> list[str]:
    """A name is seldom misspelt in its first letter, unless that has the sound of another."""
    alike = next((one for one in ("ckq", "jgy", "sz", "vw", "aeiou") if letter in one), letter)
    return [key for key in _index() if key[:1] in alike]


@cache
def _index() -> dict[str, list[tuple[str, Site]]]:
    """By each name, and by what is left of it without `Cape`, `Head` and the like."""
    index: dict[str, list[tuple[str, Site]]] = {}
    for site in (*sites(Kind.PORT), *sites(Kind.CAPE)):
        for name in (site.name, *site.aliases):
            short = squash("".join(w for w in name.split() if w.lower() not in _GENERIC))
            for key in dict.fromkeys((squash(name), *[short] * (len(short) >= _SHORTEST))):
                index.setdefault(key, []).append((name, site))
    return index
