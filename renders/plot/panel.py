"""One map with everything on it: the main plot, or a close-up."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from math import cos, dist, radians, sin

import numpy as np

from game.core.geo.spaces import OpenSea
from game.core.knowledge.contacts import Domain
from game.core.knowledge.shapes import Marker, Style
from renders.plot.canvas import Canvas, path_of
from renders.plot.cell_numbers import draw_cell_numbers
from renders.plot.focus import enemies_of, points_of
from renders.plot.labels import Label, place_labels
from renders.plot.lettering import Text
from renders.plot.model import Pixel, Placed
from renders.plot.projection import Points, Window, as_points, inside
from renders.plot.scene import Scene, Symbol, SymbolState
from renders.plot.shapes import (
    Tints,
    draw_arrowhead,
    draw_overlay,
    draw_rays,
    draw_tints,
    marker_boxes,
)
from renders.plot.symbols import draw_symbol, leader
from renders.plot.theme import PENS, SEA, SYMBOL_RADIUS, Box, Colour, Pen, box_at

_ROOMY = 16
"""With more symbols than this, labels are smaller and lose their second line."""
_MOST_POINTERS = 6
"""Beyond those of groups."""
_MOST_DEAD_NAMED = 4
_STALE = 3
_FEW, _SPARSE, _PACKED = 6, 8, 40
_LONGEST_DETAIL = 18
_LONGEST_FLIGHT_TRAIL_PX = 160
_ASIDE = [
    (step * cos(turn), step * sin(turn))
    for step in (1, 1.7, 2.4)
    for turn in map(radians, (135, 45, 225, 315, 180, 0, 90, 270))
]
_RINGS = ("sensor", "weapon", "fuel", "uncertain")
_LAYERS = {style: layer for layer, style in enumerate(PENS)}


@dataclass
class Drawn:
    """What a panel turned out to show, for the legend."""

    symbols: list[Symbol] = field(default_factory=list)
    styles: set[Style] = field(default_factory=set)
    labels: list[Box] = field(default_factory=list)
    unlabelled: int = 0
    """Of what is live."""
    placed: list[Placed] = field(default_factory=list)
    cell_numbers: list[Box] = field(default_factory=list)


def draw_panel(
    canvas: Canvas,
    window: Window,
    scene: Scene,
    taken: list[Box],
    pointers_in: Box | None = None,
    covered: Box | None = None,
) -> Drawn:
    """With `pointers_in`, arrows round that box point to what lies outside it, unless `covered`."""
    drawn, symbols = Drawn(), scene.symbols
    pixels = window.pixels(points_of(symbols))
    is_shown = inside(pointers_in or window.box, pixels)
    ranked = sorted(range(len(symbols)), key=lambda n: _rank(symbols[n]))
    shown = [n for n in ranked if is_shown[n]]
    live = [n for n in shown if symbols[n].state != SymbolState.DESTROYED]
    # In a crowd, symbols and their leaders shrink to leave some sea between them.
    roomy = len(live) <= _ROOMY
    shrink = 1.0 if roomy else 0.8
    radius = SYMBOL_RADIUS * shrink
    spots = _parted(symbols, live, [(x, y) for x, y in pixels.tolist()], 2.2 * radius)

    shape_labels = _draw_overlays(canvas, window, scene, drawn)
    _draw_trails(canvas, window, scene, drawn)
    rays = draw_rays(canvas, window, scene.space, scene.rays)
    _draw_leaders(canvas, window, [(symbols[n], spots[n]) for n in live], shrink)
    for n in reversed(shown):
        draw_symbol(canvas, symbols[n], spots[n], radius)
    drawn.symbols = [symbols[n] for n in shown]

    taken = taken + [box_at(*spots[n], radius + 1) for n in live]
    taken += marker_boxes(window, scene.overlays)
    dead = [
        n
        for n in shown
        if n not in live and (len(live) <= _SPARSE or _is_fresh_wreck(scene, symbols[n]))
    ]
    sides = Counter(symbols[n].is_unit for n in live)
    named = [
        (_urgency(one), _placed(one, spots[n]), _label(one, spots[n], radius, sides))
        for n in (*live, *dead[:_MOST_DEAD_NAMED])
        if (one := symbols[n])
    ]
    for ray, label in rays:
        x, y = label.spots[0].tolist()
        urgency = 0 if ray.group else 3 if ray.stale else 1
        named.append((urgency, Placed(ray.members, ray.group, False, (x, y), None), label))
    if pointers_in:
        outside = [n for n in ranked if not is_shown[n]]
        for n in _pointed_to([symbols[n] for n in outside], outside):
            tip, label = _point_to(canvas, pointers_in, symbols[n], pixels[n])
            if not (covered and covered.grown(20).holds(*tip)):
                named.append((0 if symbols[n].group else 5, _placed(symbols[n], tip), label))
    named.sort(key=lambda one: one[0])
    plated = not isinstance(scene.space, OpenSea)
    labels = [*(label for *_, label in named), *shape_labels]
    boxes = place_labels(canvas, window.box, taken, labels, plated)
    drawn.labels = list(filter(None, boxes))
    for (urgency, placed, _), box in zip(named, boxes, strict=False):
        drawn.placed.append(Placed(placed.members, placed.group, placed.is_unit, placed.pixel, box))
        drawn.unlabelled += box is None and urgency < _STALE
    unnamed = [n for n in shown if n not in live and n not in dead[:_MOST_DEAD_NAMED]]
    drawn.placed += [_placed(symbols[n], spots[n]) for n in unnamed]
    if not isinstance(scene.space, OpenSea):
        action = [one.point for one in enemies_of(scene) if any(one is s for s in drawn.symbols)]
        taken += [*drawn.labels, *(box_at(*spots[n], radius) for n in shown)]
        drawn.cell_numbers = draw_cell_numbers(
            canvas, window, scene.space, list(dict.fromkeys(action)), taken
        )
    return drawn


def _is_fresh_wreck(scene: Scene, symbol: Symbol) -> bool:
    return not symbol.flies and symbol.age_s < scene.span_s


def _urgency(symbol: Symbol) -> int:
    """Labels are placed in this order, so the stale and the dead are the first to go without."""
    if symbol.state == SymbolState.DESTROYED:
        return 6
    if symbol.group and (len(symbol.members) > 1 or symbol.group in symbol.name):
        return 0
    return _STALE if symbol.state == SymbolState.STALE else 2 if symbol.is_weapon else 1


def _rank(symbol: Symbol) -> tuple[int, bool, bool]:
    """The most important symbols are drawn on top."""
    return _urgency(symbol), symbol.is_unit, symbol.flies


def _placed(symbol: Symbol, at: Pixel) -> Placed:
    return Placed(symbol.members, symbol.group, symbol.is_unit, at, None)


def _parted(symbols: list[Symbol], live: list[int], spots: list[Pixel], gap: float) -> list[Pixel]:
    """A symbol that would cover another stands aside. Enemies keep their places."""
    settled: list[Pixel] = []
    for n in sorted(live, key=lambda n: (symbols[n].is_weapon, symbols[n].is_unit)):
        x, y = spots[n]
        near = [other for other in settled if dist(spots[n], other) < 4 * gap]
        if any(dist(spots[n], other) < 0.8 * gap for other in near):
            ways = ((x + east * gap * 1.05, y + south * gap * 1.05) for east, south in _ASIDE)
            clear = (way for way in ways if all(dist(way, other) >= 0.8 * gap for other in near))
            spots[n] = next(clear, (x, y))
        settled.append(spots[n])
    return spots


def _draw_leaders(
    canvas: Canvas, window: Window, symbols: list[tuple[Symbol, Pixel]], shrink: float
) -> None:
    """The line ahead, and for one that stands aside a line back to its true place."""
    lines: dict[Pen, list[Points]] = {}
    true = window.pixels([symbol.point for symbol, _ in symbols]).tolist()
    for (symbol, at), place in zip(symbols, true, strict=True):
        colour = symbol.flag.colour
        if dist(at, place) > 1:
            lines.setdefault(Pen(colour, 2.5), []).append(as_points([at, place]))
        if symbol.course_deg is not None:
            heading_deg = window.heading(symbol.point, symbol.course_deg)
            pen = Pen(colour, 4 * shrink, alpha=1 if symbol.state == SymbolState.HELD else 0.5)
            lines.setdefault(pen, []).append(leader(symbol, at, heading_deg, shrink**2))
    for pen, some in lines.items():
        canvas.stroke(path_of(some), pen)


def _draw_overlays(canvas: Canvas, window: Window, scene: Scene, drawn: Drawn) -> list[Label]:
    counts = Counter(overlay.shape.style for overlay in scene.overlays)
    labels: list[Label] = []
    times_named: Counter[str] = Counter()
    overlays = sorted(scene.overlays, key=lambda overlay: _LAYERS[overlay.shape.style])
    for style, layer in groupby(overlays, lambda overlay: overlay.shape.style):
        # A fleet's rings would bury the fleet.
        fade = 0.55 if style in _RINGS and counts[style] > 6 else 1
        tints: Tints = {}
        for overlay in layer:
            shape = overlay.shape
            shows, label = draw_overlay(canvas, window, scene.space, overlay, fade, tints)
            if shows:
                drawn.styles.add(style)
            if label and (isinstance(shape, Marker) or not times_named[shape.label]):
                times_named[shape.label] += 1
                labels.append(label)
        draw_tints(canvas, tints)
    return labels[::-1]


def _draw_trails(canvas: Canvas, window: Window, scene: Scene, drawn: Drawn) -> None:
    moved = [one for one in scene.symbols if any(point != one.point for point in one.trail)]
    trails: dict[Colour, list[Points]] = {}
    lines = window.traces([[*symbol.trail, symbol.point] for symbol in moved])
    for symbol, line in zip(moved, lines, strict=True):
        if symbol.flies:  # The whole of every flight would cover the plot with wool.
            line = _last_stretch(line, _LONGEST_FLIGHT_TRAIL_PX)
        trails.setdefault(symbol.flag.colour, []).append(line)
    for colour, some in trails.items():
        canvas.stroke(path_of(some), Pen(colour, 3, alpha=0.38))
        drawn.styles.add("wake")


def _last_stretch(line: Points, length_px: float) -> Points:
    back, left_px = [line[-1].tolist()], length_px
    for x, y in line[-2::-1].tolist():
        (last_x, last_y), step_px = back[-1], dist(back[-1], (x, y))
        if step_px >= left_px:
            share = left_px / step_px
            return as_points(
                [*back, (last_x + share * (x - last_x), last_y + share * (y - last_y))]
            )
        back.append([x, y])
        left_px -= step_px
    return as_points(back)


def _label(symbol: Symbol, at: Pixel, radius: float, sides: Counter[bool]) -> Label:
    """`sides` counts the live symbols in the panel, by whether they are units."""
    crowd = sides.total()
    colour, roomy = symbol.flag.colour, crowd <= _ROOMY
    if symbol.state != SymbolState.HELD:
        red, green, blue = ((2 * ink + sea) // 3 for ink, sea in zip(colour, SEA, strict=True))
        colour = (
            (red, green, blue)
            if symbol.state == SymbolState.DESTROYED or sides[False] > _FEW
            else colour
        )
    minor = symbol.state == SymbolState.DESTROYED or (symbol.is_weapon and not symbol.group)
    major = roomy or _urgency(symbol) == 0
    lines = [
        Text(
            symbol.name,
            34 if major and not minor else 28 if crowd <= _PACKED else 24,
            colour,
            not minor,
        ).within(560)
    ]
    details = () if minor else _details(symbol, crowd, sides[symbol.is_unit])
    lines += [Text(detail, 30, colour).within(380) for detail in details if detail]
    return Label(lines, as_points(at), 1.45 * radius + 3, tethered=True, whole=symbol.is_enemy)


def _details(symbol: Symbol, crowd: int, fellows: int) -> list[str]:
    """On a grid, orders turn on the cell's number; at sea, on what the enemy is and how it goes."""
    if symbol.is_unit:
        steered = not (symbol.flies or symbol.is_merchant or symbol.domain == Domain.LAND)
        room = fellows <= _FEW if symbol.cell else crowd <= _SPARSE
        return [(symbol.cell or symbol.detail) * (steered and room)]
    is_named = fellows <= _FEW or len(symbol.members) > 1
    brief = is_named and crowd <= _ROOMY and len(symbol.detail) <= _LONGEST_DETAIL
    is_held = symbol.state == SymbolState.HELD
    kind = symbol.kind * (is_held and crowd <= _PACKED / 2 and len(symbol.members) == 1)
    if not is_named:  # In a convoy the edges give a ship's cell, and nothing else gives her kind.
        return [kind or symbol.cell * is_held]
    what = symbol.detail * (brief and not symbol.is_weapon) or kind
    if len(symbol.cell + what) < _LONGEST_DETAIL:
        return [" · ".join(filter(None, [symbol.cell, what]))]
    return [symbol.cell, what]


def _pointed_to(symbols: Sequence[Symbol], numbers: list[int]) -> list[int]:
    """Every group gets an arrow, and so do the few others that matter most."""
    live = [
        (n, one)
        for n, one in zip(numbers, symbols, strict=True)
        if one.state != SymbolState.DESTROYED
    ]
    others = [(n, one) for n, one in live if not one.group and not one.is_weapon]
    others.sort(key=lambda pair: (pair[1].domain == Domain.LAND, pair[1].is_merchant))
    return [n for n, one in live if one.group] + [n for n, _ in others[:_MOST_POINTERS]]


def _point_to(canvas: Canvas, box: Box, symbol: Symbol, pixel: Points) -> tuple[Pixel, Label]:
    away = pixel - box.middle
    stretch = np.abs(away) / (box.width / 2 - 8, box.height / 2 - 8)
    tip = box.middle + away / stretch.max()
    draw_arrowhead(canvas, tip, away, Pen(symbol.flag.colour))
    text = Text(symbol.name, 28, symbol.flag.colour).within(340)
    x, y = (tip - 14 * away / np.hypot(*away)).tolist()
    return (x, y), Label([text], as_points((x, y)), gap=18, tethered=True)
