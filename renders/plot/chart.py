"""The map alone, drawn to fill a screen of any shape. Its callers work in CSS pixels."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from game.core.geo.spaces import OpenSea, Space
from game.core.geo.sphere import Point
from game.core.knowledge.shapes import Shape
from game.core.view import View
from renders.plot.alt import alt_text
from renders.plot.background import draw_background
from renders.plot.canvas import Canvas
from renders.plot.framing import bounded, fit, frame_scenes
from renders.plot.gathering import gathered
from renders.plot.legend import legend_alone
from renders.plot.margins import clear_for_scale_bar, draw_scale_bar
from renders.plot.model import Frame, Layer, Pixel, Placed
from renders.plot.panel import draw_panel
from renders.plot.png import encode
from renders.plot.projection import ProjectionKind, Window, as_points, plane_units
from renders.plot.scene import scene_of
from renders.plot.theme import Box
from renders.wording import viewpoint_name

_PLOT_PX = 2.4
"""To a CSS pixel. It makes a unit's name 14 CSS pixels high."""
_SCALES = (0.25, 0.5, 0.75, 1.0)
"""Labels are placed by a grid of 4 plot pixels, which must be a whole number of the picture's."""
_MOST_PIXELS = 4_000_000
_MARGIN = 0.12
_LEGEND_WIDTH = 300
_TOOLS = (54, 292)
"""The page's buttons cover up to so much of the top right corner."""


@dataclass(frozen=True)
class Screen:
    width: int
    height: int
    density: float = 1.0
    """Device pixels to a CSS pixel."""

    @property
    def box(self) -> Box:
        return Box(0, 0, self.width, self.height)


@dataclass(frozen=True)
class Chart:
    png: bytes = field(repr=False)
    legend_png: bytes = field(repr=False)
    alt: str
    window: Window
    symbols: list[Placed]


def window_on(space: Space, frame: Frame, screen: Screen) -> Window:
    return Window.on(space, bounded(space, frame), screen.box)


def usual_frame(view: View, screen: Screen, extra: Sequence[Shape] = ()) -> Frame:
    """It holds all that a report's plot would or, in a set-up turn, the side's own areas."""
    box = screen.box.scaled(_PLOT_PX)
    margin_px = _MARGIN * box.width, _MARGIN * box.height
    if view.force_list and (areas := view.force_list.areas):
        edges = [
            view.space.offset(a.centre, way, a.radius) for a in areas for way in range(0, 360, 90)
        ]
        return fit(
            view.space, as_points(edges), 8 * plane_units(view.space), box, margin_px, _TOOLS[0]
        )
    return frame_scenes([scene_of(view, extra)], _TOOLS[0], box, margin_px)


def moved(space: Space, frame: Frame, screen: Screen, middle: Pixel, zoom: float) -> Frame:
    """With that pixel in the middle. Mercator's scale is kept, or the chart would jump."""
    window = window_on(space, frame, screen)
    frame = bounded(space, Frame(window.point(middle), frame.width))
    if window.projection.kind == ProjectionKind.MERCATOR:
        there = replace(window.projection, origin=frame.centre)
        zoom *= window.projection.parallel_radius() / there.parallel_radius()
    return bounded(space, replace(frame, width=frame.width / zoom))


def draw_chart(
    view: View,
    screen: Screen,
    frame: Frame,
    layers: Collection[Layer],
    extra: Sequence[Shape] = (),
    *,
    depths: bool = True,
) -> Chart:
    space, box = view.space, Box(*(4 * round(edge * _PLOT_PX / 4) for edge in screen.box))
    if isinstance(space, OpenSea) and not depths:
        space = space.model_copy(update={"contours_m": ()})
    frame, scene = bounded(space, frame), replace(scene_of(view, extra), space=space)
    affordable = [one for one in _SCALES if box.width * box.height * one**2 <= _MOST_PIXELS]
    sharp = (one for one in affordable if one * _PLOT_PX >= screen.density)
    scale = next(sharp, max(affordable, default=_SCALES[0]))
    window, canvas = Window.on(space, frame, box), Canvas(box.width, box.height, scale)
    shown = gathered(scene, window, layers)
    taken = draw_background(canvas, space, window, box)
    taken.append(clear_for_scale_bar(canvas, window, space))
    tools = Box(screen.width - _TOOLS[0], 0, screen.width, min(_TOOLS[1], 0.6 * screen.height))
    taken.append(tools.scaled(_PLOT_PX))
    panel = draw_panel(canvas, window, shown, taken, pointers_in=box)
    draw_scale_bar(canvas, window, space)
    legend = legend_alone(shown, panel, _LEGEND_WIDTH * _PLOT_PX, scale)
    heading = viewpoint_name(view), view.title, f"Turn {view.turn}"
    return Chart(
        encode(canvas.pixels),
        encode(legend.pixels),
        alt_text(view, frame, heading),
        window_on(space, frame, screen),
        [
            replace(one, pixel=_css(one.pixel), label=one.label and one.label.scaled(1 / _PLOT_PX))
            for one in panel.placed
        ],
    )


def _css(pixel: Point) -> Pixel:
    return pixel[0] / _PLOT_PX, pixel[1] / _PLOT_PX
