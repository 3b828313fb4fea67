"""Putting a whole plot together."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Domain
from game.core.knowledge.shapes import Gauge, Line
from renders.plot import closeup
from renders.plot.background import canvas_on
from renders.plot.canvas import Canvas
from renders.plot.focus import points_of
from renders.plot.framing import bounded, frame_scenes
from renders.plot.gathering import gathered
from renders.plot.legend import draw_legend
from renders.plot.margins import (
    clear_for_scale_bar,
    draw_gauges,
    draw_heading,
    draw_scale_bar,
    gauges_width,
)
from renders.plot.model import ALL_LAYERS, Frame, Layer, Placed
from renders.plot.panel import Drawn, draw_panel
from renders.plot.projection import Points, Window, as_points, inside
from renders.plot.scene import Scene, SymbolState
from renders.plot.shapes import extent_of, ray_lines
from renders.plot.theme import HEIGHT, MAP, WHITE, WIDTH, Box, Pen


@dataclass(frozen=True)
class Composition:
    canvas: Canvas
    frame: Frame
    panels: list[Drawn]
    """The main map, then any close-up."""
    windows: list[Window]
    """Theirs, in the pixels of the picture as it is saved."""

    @property
    def symbols(self) -> list[Placed]:
        scale, found = self.canvas.scale, []
        for panel, window in zip(self.panels, self.windows, strict=True):
            x, y = (0.0, 0.0) if panel is self.panels[0] else window.box[:2]
            for one in panel.placed:
                pixel = one.pixel[0] * scale + x, one.pixel[1] * scale + y
                label = one.label and one.label.scaled(scale).moved(x, y)
                found.append(replace(one, pixel=pixel, label=label))
        return found


def compose(
    scene: Scene,
    gauges: list[Gauge],
    heading: tuple[str, str, str],
    *,
    zoom: float = 1.0,
    centre: Point | None = None,
    pan: tuple[float, float] = (0, 0),
    frame: Frame | None = None,
    layers: Collection[Layer] = ALL_LAYERS,
    small: bool = False,
) -> Composition:
    space, covered_px = scene.space, gauges_width(gauges)
    area = MAP._replace(right=MAP.right - covered_px)
    can_move = frame is None and centre is None and zoom == 1 and not any(pan) and not covered_px
    if frame is None and centre is None and zoom > 1:
        centre = _heart(scene)
    frame = frame or frame_scenes([scene], covered_px)
    frame = bounded(space, Frame(centre or frame.centre, frame.width / zoom))
    window = Window.on(space, frame, MAP)
    if any(pan):
        x, y = MAP.middle
        middle = window.point((x + pan[0] * MAP.width, y - pan[1] * MAP.height))
        frame = bounded(space, replace(frame, centre=middle))
        window = Window.on(space, frame, MAP)

    shown = gathered(scene, window, layers)
    action = closeup.find_action(scene, window) if Layer.CLOSE_UP in layers and not small else None
    corner = _corner(shown, window, area) if action else None
    if action and action.afloat and not corner and can_move:
        # No corner is empty, so the map moves over if that makes room.
        wider = frame_scenes([scene], closeup.SIZE.width)
        moved = Window.on(space, wider, MAP)
        thinned = gathered(scene, moved, layers)
        if corner := _corner(thinned, moved, area):
            frame, window, shown, action = wider, moved, thinned, closeup.find_action(scene, moved)

    scale = 0.5 if small else 1.0
    canvas, taken = canvas_on(space, window, Box(0, 0, WIDTH, HEIGHT), scale)
    taken += [clear_for_scale_bar(canvas, window, space), MAP._replace(left=area.right)]
    if action and corner:
        taken.append(corner.grown(4))
        canvas.outline(action.around, Pen(WHITE, 2, alpha=0.8))
    panels = [draw_panel(canvas, window, shown, taken, pointers_in=area, covered=corner)]
    windows = [replace(window, scale=window.scale * scale, box=MAP.scaled(scale))]
    draw_scale_bar(canvas, window, space)
    if action and corner:
        panels.append(closeup.draw_close_up(canvas, scene, action.window, corner, layers))
        windows.append(replace(action.window, box=corner))
    draw_gauges(canvas, gauges)
    draw_heading(canvas, *heading)
    draw_legend(canvas, shown, panels)
    return Composition(canvas, frame, panels, windows)


def _heart(scene: Scene) -> Point | None:
    """Where to zoom in when no centre is given: the middle of the frame is often empty sea."""
    units = (
        symbol for symbol in scene.symbols if symbol.is_unit and symbol.state == SymbolState.HELD
    )
    return next((unit.point for unit in units), None)


def _corner(scene: Scene, window: Window, area: Box) -> Box | None:
    """What is off the plot has its arrow at the edge, which must stay in sight too."""
    symbols = [one for one in scene.symbols if one.state != SymbolState.DESTROYED]
    live = window.pixels(points_of(symbols))
    live = live[inside(area, live) | [one.domain != Domain.LAND for one in symbols]]
    stretch = (np.abs(live - area.middle) / (area.width / 2, area.height / 2)).max(axis=1)
    spots = area.middle + (live - area.middle) / np.maximum(stretch, 1)[:, None]
    return closeup.free_corner(area, spots, _lines(scene, window))


def _lines(scene: Scene, window: Window) -> Points:
    """Pixels along what a close-up must not cover."""
    parts = [as_points([])]
    for overlay in scene.overlays:
        if overlay.framed or overlay.shape.style in ("mark", "objective", "route", "threat"):
            line = window.pixels(extent_of(scene.space, overlay.shape))
            if isinstance(overlay.shape, Line) and len(line) > 1:
                line = np.linspace(line[:-1], line[1:], 12).reshape(-1, 2)
            parts.append(line)
    held = [ray for ray in scene.rays if not ray.stale]
    parts.append(window.pixels(ray_lines(window, held, MAP.width / 3 / window.scale, 12)))
    return np.concatenate(parts)
