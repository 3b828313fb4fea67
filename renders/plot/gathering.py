"""Thinning a scene for one scale: a group that would be a blot becomes one symbol with a count."""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace
from math import dist

import numpy as np

from game.core.common.text import shorten
from game.core.knowledge.grouping import degrees_apart
from game.core.knowledge.shapes import Line, Marker
from renders.plot.focus import points_of
from renders.plot.model import Layer
from renders.plot.projection import Points, Window, inside
from renders.plot.rings import telling_overlays
from renders.plot.scene import Overlay, Ray, Scene, Symbol, SymbolState
from renders.plot.theme import SYMBOL_RADIUS
from renders.wording import degrees

_TOUCHING_PX = 1.7 * SYMBOL_RADIUS
_CROWDED_PX = 2.6 * SYMBOL_RADIUS
"""Members of a group that are nearer than this leave no room for their names."""
_COMPACT_PX = 150
_SAME_BEARING_DEG = 3
_MOST_RAYS = 8
_MOST_AREAS = 3
"""With more, those of aircraft go: they are the largest, and soonest out of date."""
_CLEAR_PX = {"search": _CROWDED_PX, "route": 2 * _CROWDED_PX}
"""Buoys and stations nearer than this to a symbol, or to each other, are left out."""
_LONGEST_LIST = 22


def gathered(scene: Scene, window: Window, layers: Collection[Layer]) -> Scene:
    symbols = [
        one for one in scene.symbols if one.state != SymbolState.DESTROYED or Layer.DEAD in layers
    ]
    absorbed: set[str] = set()
    if Layer.GROUPS in layers:
        pixels, clusters = window.pixels(points_of(symbols)), []
        for members in _alike(symbols):
            for cluster in _clusters(members, pixels, window, symbols[members[0]]):
                if len(cluster) == 1:
                    clusters.append((cluster[0], symbols[cluster[0]]))
                    continue
                lead = _lead([symbols[n] for n in cluster], pixels[cluster])
                absorbed |= {symbols[n].name for n in cluster} - {lead.name}
                whole = _as_one(lead, [symbols[n] for n in cluster], len(members))
                clusters.append((cluster[0], whole))
        symbols = [one for _, one in sorted(clusters, key=lambda one: one[0])]
        symbols = _with_group_names(_counting_bearings(symbols, scene.rays))
    if Layer.TRAILS not in layers:
        symbols = [replace(one, trail=()) for one in symbols]
    overlays = [one for one in scene.overlays if not (one.owner in absorbed and _is_personal(one))]
    if sum(one.shape.style == "uncertain" and bool(one.owner) for one in overlays) > _MOST_AREAS:
        flying = {one.name for one in scene.symbols if one.flies and not one.is_unit}
        overlays = [one for one in overlays if one.owner not in flying]
    overlays = telling_overlays(scene, overlays, window, layers)
    overlays = _without_crowded_markers(overlays, symbols, window)
    fixed = {one.group for one in symbols if one.state == SymbolState.HELD and not one.is_unit} - {
        ""
    }
    rays = [ray for ray in scene.rays if ray.group not in fixed and Layer.BEARINGS in layers]
    rays = _bundled(rays, Counter(one.group for one in symbols for _ in one.members))
    return replace(scene, symbols=symbols, overlays=overlays, rays=rays)


def _without_crowded_markers(
    overlays: list[Overlay], symbols: list[Symbol], window: Window
) -> list[Overlay]:
    markers = {
        n: overlay.shape
        for n, overlay in enumerate(overlays)
        if isinstance(overlay.shape, Marker)
        and overlay.shape.style in _CLEAR_PX
        and not overlay.framed
    }
    if not markers:
        return overlays
    spots = window.pixels([marker.point for marker in markers.values()]).tolist()
    taken, crowded = window.pixels(points_of(symbols)).tolist(), set()
    for (n, marker), at in zip(markers.items(), spots, strict=True):
        if window.box.holds(*at) and all(dist(at, one) >= _CLEAR_PX[marker.style] for one in taken):
            taken.append(at)
        else:
            crowded.add(n)
    return [overlay for n, overlay in enumerate(overlays) if n not in crowded]


def _is_personal(overlay: Overlay) -> bool:
    """The lead's will do for the whole group."""
    if overlay.hollow:  # A furthest-on circle, of which a group has only one.
        return False
    return overlay.shape.style in ("uncertain", "route") or isinstance(overlay.shape, Line)


def _alike(symbols: Sequence[Symbol]) -> list[list[int]]:
    """Those that may share a symbol."""
    found: dict[Hashable, list[int]] = {}
    for n, one in enumerate(symbols):
        key: Hashable = (one.is_unit, one.flag, one.domain, one.state)
        if one.group and one.state != SymbolState.DESTROYED:
            key = (one.group, one.flag if one.is_unit else None)
        found.setdefault(key, []).append(n)
    return list(found.values())


def _clusters(members: list[int], pixels: Points, window: Window, like: Symbol) -> list[list[int]]:
    if len(members) == 1:
        return [members]
    spots = pixels[members]
    gaps = np.hypot(*(spots[:, None] - spots).T)
    named = bool(like.group)
    # Aircraft and missiles that go together are strung out further than ships.
    is_stream = named or (like.is_unit and like.is_weapon)
    linked = gaps < (_CROWDED_PX * (2 if like.flies else 1) if is_stream else _TOUCHING_PX)
    is_crowded = linked.sum() > len(members)
    if not (named or is_crowded):
        return [[member] for member in members]
    if named and is_crowded and gaps.max() < 2 * _COMPACT_PX:
        return [members]
    if named:  # What is off the plot shares one arrow.
        outside = ~inside(window.box, spots)
        linked |= outside & outside[:, None]
    waiting, clusters, links = list(range(len(members))), [], linked.tolist()
    while waiting:
        cluster = [waiting.pop(0)]
        for member in cluster:
            near = [n for n in waiting if links[member][n]]
            cluster += near
            waiting = [n for n in waiting if n not in near]
        clusters.append([members[n] for n in sorted(cluster)])
    return clusters


def _lead(symbols: list[Symbol], pixels: Points) -> Symbol:
    """A formation's guide; of contacts, the best known that is nearest their middle."""
    if symbols[0].is_unit:
        return next((one for one in symbols if one.is_guide), symbols[0])
    off_middle = np.hypot(*(pixels - pixels.mean(axis=0)).T).round().tolist()
    ranks = [
        (one.age_s, one.course_deg is None, off)
        for one, off in zip(symbols, off_middle, strict=True)
    ]
    return symbols[ranks.index(min(ranks))]


def _as_one(lead: Symbol, symbols: list[Symbol], group_size: int) -> Symbol:
    members = tuple(member for one in symbols for member in one.members)
    # Two ships that touch are not the convoy.
    is_pair = len(symbols) == 2 < group_size and not (lead.flies or lead.is_unit)
    name = (
        f"{shorten(lead.group, _LONGEST_LIST)} ×{len(symbols)}"
        if lead.group and not is_pair
        else _listed([s.name for s in symbols], lead.name)
    )
    agreed = lead.state != SymbolState.HELD or all(one.detail == lead.detail for one in symbols)
    detail, is_merchant = lead.detail * agreed, all(one.is_merchant for one in symbols)
    if lead.is_unit and lead.group and len(", ".join(members)) <= _LONGEST_LIST:
        detail = ", ".join(members)  # A small force is known by its ships.
    return replace(lead, name=name, members=members, detail=detail, is_merchant=is_merchant)


def _listed(names: list[str], lead: str) -> str:
    everyone = ", ".join(names)
    return everyone if len(everyone) <= _LONGEST_LIST else f"{lead} +{len(names) - 1}"


def _with_group_names(symbols: list[Symbol]) -> list[Symbol]:
    """A group that has opened is still named, by its first member."""
    named = {one.group for one in symbols if "×" in one.name and one.members[1:]} | {""}
    shown = []
    for one in symbols:
        if one.group not in named and one.state != SymbolState.DESTROYED:
            named.add(one.group)
            if not one.group.startswith(one.name.rstrip(" 0123456789") if one.is_unit else "\0"):
                one = replace(one, name=f"{one.name} ({one.group})")
        shown.append(one)
    return shown


def _counting_bearings(symbols: list[Symbol], rays: Sequence[Ray]) -> list[Symbol]:
    """A raid's largest symbol also stands for its members that are only bearings."""
    plotted, shown = {track for one in symbols for track in one.members}, list(symbols)
    for group in {ray.group for ray in rays} - {""}:
        heard = {
            t: None for ray in rays if ray.group == group for t in ray.members if t not in plotted
        }
        parts = [n for n, one in enumerate(symbols) if one.group == group and one.flies]
        if heard and parts:
            n = max(parts, key=lambda n: len(symbols[n].members))
            members = (*symbols[n].members, *heard)
            shown[n] = replace(symbols[n], name=f"{group} ×{len(members)}", members=members)
    return shown


def _bundled(rays: Sequence[Ray], plotted: Counter[str]) -> list[Ray]:
    """One line for a raid, or for tracks on one bearing. In a crowd, cross-bearings go."""
    if len(rays) > _MOST_RAYS:
        rays = [ray for ray in rays if ray.label]
    if len(rays) > _MOST_RAYS:
        rays = list({ray.members: ray for ray in reversed(rays)}.values())[::-1]
    bundles: list[list[Ray]] = []
    for ray in rays:
        bundle = next((one for one in bundles if _is_beside(one[0], ray)), None)
        if bundle is None:
            bundles.append([ray])
        else:
            bundle.append(ray)
    shown = []
    for bundle in bundles:
        middle = bundle[len(bundle) // 2]
        members = tuple(dict.fromkeys(track for ray in bundle for track in ray.members))
        if len(members) > 1 and middle.label:
            name = (
                f"{middle.group} ×{len(members)}"
                if middle.group
                else _listed([*members], members[0])
            )
            if middle.group and len(members) <= plotted[middle.group]:  # Its symbol has the count.
                name = f"{middle.group} {degrees(middle.bearing.bearing_deg)}"
            middle = replace(middle, label=name, members=members)
        shown.append(middle)
    stale = [ray for ray in shown if ray.stale and not ray.group]
    spare = max(0, len(shown) - _MOST_RAYS)
    return [ray for ray in shown if ray not in stale[:spare]]


def _is_beside(one: Ray, other: Ray) -> bool:
    if (one.group, one.stale, bool(one.label)) != (other.group, other.stale, bool(other.label)):
        return False
    if one.group:
        return True
    off_deg = degrees_apart(one.bearing.bearing_deg, other.bearing.bearing_deg)
    same_start = one.bearing.origin == other.bearing.origin and one.colour == other.colour
    return same_start and off_deg <= _SAME_BEARING_DEG * (1 + (one.members == other.members))
