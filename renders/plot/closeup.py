"""Close-ups of forces that are only a blot at the scale of the main plot."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from game.core.geo.spaces import OpenSea
from renders.plot.background import canvas_on
from renders.plot.canvas import Canvas
from renders.plot.framing import fit
from renders.plot.lettering import Text
from renders.plot.margins import clear_for_scale_bar, draw_scale_bar
from renders.plot.panel import Drawn, draw_panel
from renders.plot.projection import Points, Window, as_points, inside, plane_units
from renders.plot.scene import Scene
from renders.plot.theme import GREY, PANEL, SYMBOL_RADIUS, Box, Pen

SIZE = Box(0, 0, 520, 430)
GAP = 14
_MOST = 2
_TOUCHING_PX = 1.7 * SYMBOL_RADIUS
_LEAST_GAIN = 2.5


@dataclass(frozen=True)
class Huddle:
    """Symbols that overlap, and a window in which they do not."""

    members: list[int]
    window: Window


@dataclass(frozen=True)
class CloseUp:
    letter: str
    huddle: Huddle
    around: Box
    """The huddle, on the main plot."""
    box: Box


def find_huddles(scene: Scene, window: Window) -> list[Huddle]:
    """The largest first."""
    pixels = window.pixels([symbol.point for symbol in scene.symbols])
    live = np.array([symbol.state == "held" for symbol in scene.symbols], bool)
    shown = np.flatnonzero(live & inside(window.box, pixels)).tolist()
    x, y = pixels.T
    apart_px = np.hypot(x - x[:, None], y - y[:, None])
    # In a large battle, two that happen to touch are not a force.
    fewest = max(2, min(5, len(shown) / 8))
    blots = [group for group in _linked(shown, apart_px < _TOUCHING_PX) if len(group) >= fewest]
    # Blots side by side share a close-up.
    groups = _linked([n for blot in blots for n in blot], apart_px < 3 * _TOUCHING_PX)
    huddles = filter(None, (_huddle(scene, window, group) for group in groups))
    return sorted(huddles, key=lambda huddle: -len(huddle.members))[:_MOST]


def _linked(members: list[int], linked: NDArray[np.bool_]) -> list[list[int]]:
    waiting, groups = set(members), []
    while waiting:
        group = [min(waiting)]
        waiting.remove(group[0])
        for member in group:
            near = [n for n in linked[member].nonzero()[0].tolist() if n in waiting]
            group += near
            waiting.difference_update(near)
        groups.append(group)
    return groups


def _huddle(scene: Scene, window: Window, members: list[int]) -> Huddle | None:
    symbols = [scene.symbols[n] for n in members]
    points = [symbol.point for symbol in symbols if not symbol.is_weapon]
    if len(set(points)) < 2:
        return None  # No scale can part things that are in one place.
    space = scene.space
    narrowest = 0.5 if isinstance(space, OpenSea) else 5 * plane_units(space)
    frame = fit(space, as_points([symbol.point for symbol in symbols]), narrowest, SIZE, (120, 100))
    close = Window.on(space, frame, SIZE)
    return Huddle(members, close) if close.scale >= _LEAST_GAIN * window.scale else None


def place_close_ups(
    scene: Scene, window: Window, huddles: list[Huddle], area: Box, wanted: Points, tolerance: float
) -> list[CloseUp]:
    """Each goes in a corner where it hides no symbol and little of `wanted`, or is left out."""
    pixels = window.pixels([symbol.point for symbol in scene.symbols])
    lefts = (area.right - GAP - SIZE.width, area.left + GAP)
    tops = (area.bottom - GAP - SIZE.height, area.top + 44)
    corners = [Box(x, y, x + SIZE.width, y + SIZE.height) for x in lefts for y in tops]
    corners[2] = Box(lefts[1], tops[0] - 70, lefts[1] + SIZE.width, area.bottom - GAP - 70)
    free = [box for box in corners if not inside(box.grown(50), pixels).any()]
    free = [box for box in free if inside(box, wanted).sum() <= tolerance]
    close_ups = []
    for letter, huddle in zip("AB", huddles, strict=False):
        if free:
            box = min(free, key=lambda box: (inside(box, wanted).sum(), -_room(box, pixels)))
            free = [other for other in free if not other.overlaps(box)]
            spots = pixels[huddle.members]
            around = Box(*spots.min(axis=0).tolist(), *spots.max(axis=0).tolist())
            close_ups.append(CloseUp(letter, huddle, around.grown(SYMBOL_RADIUS + 9), box))
    return close_ups


def _room(box: Box, pixels: Points) -> float:
    """How far the box is from the nearest symbol."""
    return float(np.hypot(*(pixels.clip(box[:2], box[2:]) - pixels).T).min())


def letter_box(close_up: CloseUp) -> Box:
    """Where its letter stands on the main plot."""
    left, top = close_up.around[:2]
    return Box(left - 24, top - 32, left, top)


def draw_close_up(canvas: Canvas, scene: Scene, close_up: CloseUp) -> Drawn:
    window = close_up.huddle.window
    inner, taken = canvas_on(scene.space, window, SIZE, canvas.scale)
    title = Text(f"Close-up {close_up.letter}", 26, bold=True, halo=None)
    tab = Box(0, 0, title.width + 24, title.height + 12)
    taken += [tab, clear_for_scale_bar(inner, window, scene.space)]
    drawn = draw_panel(inner, window, scene, taken)
    draw_scale_bar(inner, window, scene.space)
    inner.paint(tab, PANEL)
    inner.write(title, 12, 6)
    canvas.paste(inner, close_up.box.left, close_up.box.top)
    inner.discard()
    canvas.outline(close_up.box, Pen(GREY, 3))
    canvas.write(Text(close_up.letter, 26, bold=True), *letter_box(close_up)[:2], plated=True)
    return drawn
