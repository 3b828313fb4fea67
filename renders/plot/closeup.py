"""A close-up of the action, where friend and foe are only a blot at the scale of the main plot."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from game.core.geo.spaces import OpenSea
from game.core.knowledge.contacts import Domain
from renders.plot.background import canvas_on
from renders.plot.canvas import Canvas
from renders.plot.focus import points_of
from renders.plot.framing import fit
from renders.plot.gathering import gathered
from renders.plot.lettering import Text
from renders.plot.margins import clear_for_scale_bar, draw_scale_bar
from renders.plot.model import Layer
from renders.plot.panel import Drawn, draw_panel
from renders.plot.projection import Points, Window, inside, plane_units
from renders.plot.scene import Scene, SymbolState
from renders.plot.theme import GREY, PANEL, SYMBOL_RADIUS, Box, Pen

SIZE = Box(0, 0, 560, 470)
GAP = 14
_IN_ACTION_PX = 2.5 * SYMBOL_RADIUS
_CLEARANCE_PX = 70
_LEAST_GAIN = 2.5


@dataclass(frozen=True)
class Action:
    around: Box
    """On the main plot."""
    window: Window
    afloat: bool
    """A ship or submarine is in it, which is worth moving the main plot for."""


def find_action(scene: Scene, window: Window) -> Action | None:
    """Where an enemy is on top of an own unit, a ship if possible."""
    live = [
        one for one in scene.symbols if one.state == SymbolState.HELD and one.domain != Domain.LAND
    ]
    pixels = window.pixels(points_of(live))
    shown = inside(window.box, pixels)
    own = [n for n, one in enumerate(live) if one.is_unit and not one.is_weapon and shown[n]]
    flag = live[own[0]].flag if own else None
    foes = [n for n, one in enumerate(live) if one.is_enemy or (one.is_unit and one.flag != flag)]
    own = [n for n in own if n not in foes]
    if not own or not foes:
        return None
    gaps = np.hypot(*(pixels[own][:, None] - pixels[foes]).transpose(2, 0, 1)).min(axis=1)
    close = [
        (live[n].flies, gap, n)
        for n, gap in zip(own, gaps, strict=True)
        if gap < (SYMBOL_RADIUS if live[n].flies else _IN_ACTION_PX)
    ]
    if not close:
        return None
    near = np.flatnonzero(np.hypot(*(pixels - pixels[min(close)[2]]).T) < 1.3 * _IN_ACTION_PX)
    points = points_of([live[n] for n in near.tolist()])
    if not np.ptp(points, axis=0).any():
        return None  # No scale can part things that are in one place.
    space = scene.space
    narrowest = 0.5 if isinstance(space, OpenSea) else 5 * plane_units(space)
    inner = Window.on(space, fit(space, points, narrowest, SIZE, (130, 110)), SIZE)
    if inner.scale < _LEAST_GAIN * window.scale:
        return None
    around = Box(*pixels[near].min(axis=0).tolist(), *pixels[near].max(axis=0).tolist())
    return Action(around.grown(SYMBOL_RADIUS + 9), inner, not min(close)[0])


def free_corner(area: Box, symbols: Points, lines: Points) -> Box | None:
    """One that hides no symbol and none of these lines, and is furthest from the symbols."""
    lefts = (area.right - GAP - SIZE.width, area.left + GAP)
    tops = (area.bottom - GAP - SIZE.height, area.top + 48)
    corners = [Box(x, y, x + SIZE.width, y + SIZE.height) for x in lefts for y in tops]
    corners[2] = Box(lefts[1], tops[0] - 70, lefts[1] + SIZE.width, area.bottom - GAP - 70)
    free = [
        box
        for box in corners
        if not inside(box.grown(_CLEARANCE_PX), symbols).any() and not inside(box, lines).any()
    ]
    return max(free, key=lambda box: _room(box, symbols), default=None)


def _room(box: Box, pixels: Points) -> float:
    """How far the box is from the nearest symbol."""
    return float(np.hypot(*(pixels.clip(box[:2], box[2:]) - pixels).T).min())


def draw_close_up(
    canvas: Canvas, scene: Scene, window: Window, box: Box, layers: Collection[Layer]
) -> Drawn:
    inner, taken = canvas_on(scene.space, window, SIZE, canvas.scale)
    title = Text("Close-up", 28, bold=True, halo=None)
    tab = Box(0, 0, title.width + 24, title.height + 12)
    taken += [tab, clear_for_scale_bar(inner, window, scene.space)]
    drawn = draw_panel(inner, window, gathered(scene, window, layers), taken)
    draw_scale_bar(inner, window, scene.space)
    inner.paint(tab, PANEL)
    inner.write(title, 12, 6)
    canvas.paste(inner, box.left, box.top)
    inner.discard()
    canvas.outline(box, Pen(GREY, 3))
    return drawn
