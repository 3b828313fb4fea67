"""Matplotlib's Agg renderer, used without a figure. Pixels count from the top left."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike

from renders.plot.lettering import Pixels, Text, margin, picture_of
from renders.plot.theme import SEA, Box, Colour, Pen

Drawing = Callable[["Canvas", tuple[float, float]], None]

_STAMP_REACH = 32


def path_of(lines: Sequence[ArrayLike], closed: bool = False) -> Path:
    """Several lines as one path."""
    parts = [np.asarray(line, float).reshape(-1, 2) for line in lines]
    parts = [np.concatenate([part, part[:1]]) if closed else part for part in parts if len(part)]
    if not parts:
        return Path(np.empty((0, 2)))
    ends = np.cumsum([len(part) for part in parts])
    codes = np.full(ends[-1], Path.LINETO)
    if closed:
        codes[ends - 1] = Path.CLOSEPOLY
    codes[0] = codes[ends[:-1]] = Path.MOVETO
    return Path(np.concatenate(parts), codes)


class Canvas:
    """Callers work in full-size pixels; `scale` shrinks all that they draw."""

    def __init__(self, width: float, height: float, scale: float = 1.0) -> None:
        self.scale = scale
        self._height = round(height * scale)
        self._agg: Any = RendererAgg(round(width * scale), self._height, 72)  # type: ignore[no-untyped-call]
        self._plain = GraphicsContextBase()
        self._plain.set_linewidth(0)
        self._plain.set_snap(False)
        self._pens: dict[tuple[Pen, bool], GraphicsContextBase] = {}
        self._upright = self._moved(0, 0)
        self.pixels: Pixels = np.asarray(self._agg.buffer_rgba())  # type: ignore[no-untyped-call]

    def stroke(self, path: Path, pen: Pen, at: tuple[float, float] | None = None) -> None:
        # Round ends and corners are slow, and are missed only on a short solid line.
        rounded = not pen.dashes and len(path) < 400
        if (context := self._pens.get((pen, rounded))) is None:
            context = self._pens[pen, rounded] = GraphicsContextBase()
            context.set_foreground(_rgba(pen.colour, pen.alpha), isRGBA=True)
            context.set_linewidth(pen.width * self.scale)
            context.set_capstyle("round" if rounded else "butt")
            context.set_joinstyle("round" if rounded else "bevel")
            context.set_snap(False)
            if pen.dashes:
                context.set_dashes(0, [dash * self.scale for dash in pen.dashes])
        self._agg.draw_path(context, path, self._moved(*at) if at else self._upright)

    def fill(
        self, path: Path, colour: Colour, alpha: float = 1.0, at: tuple[float, float] | None = None
    ) -> None:
        transform = self._moved(*at) if at else self._upright
        self._agg.draw_path(self._plain, path, transform, _rgba(colour, alpha))

    def line(self, points: ArrayLike, pen: Pen) -> None:
        self.stroke(Path(np.asarray(points, float)), pen)

    def outline(self, box: Box, pen: Pen) -> None:
        self.stroke(path_of([box.corners], closed=True), pen)

    def paint(self, box: Box, colour: Colour) -> None:
        left, top, right, bottom = (max(0, round(edge * self.scale)) for edge in box)
        packed = np.array([*colour, 255], np.uint8).view(np.uint32)
        self.pixels.view(np.uint32)[top:bottom, left:right] = packed

    def paste(self, other: "Canvas", left: float, top: float) -> None:
        x, y = round(left * self.scale), round(top * self.scale)
        height, width, _ = other.pixels.shape
        self.pixels[y : y + height, x : x + width] = other.pixels

    def stamp(self, drawing: Drawing, at: tuple[float, float]) -> None:
        """A small drawing that recurs, such as a symbol. Equal drawings are made only once."""
        picture = _stamp(drawing, self.scale)
        x, y = round(at[0] * self.scale), self._height - round(at[1] * self.scale)
        self._agg.draw_image(self._plain, x - len(picture) // 2, y - len(picture) // 2, picture)

    def write(
        self,
        text: Text,
        x: float,
        y: float,
        across: float = 0,
        down: float = 0,
        plated: bool = False,
    ) -> Box:
        """`across` and `down` say which part of the text is at (x, y): 0.5 is its middle.

        A plate hides the cell numbers that would show between the letters.
        """
        left, top = x - across * text.width, y - down * text.height
        box = Box(left, top, left + text.width, top + text.height)
        if plated:
            self.fill(path_of([box.grown(1).corners], closed=True), SEA, 0.8)
        picture, edge = picture_of(text, self.scale), margin(round(text.size * self.scale))
        bottom = self._height - (round(top * self.scale) - edge + len(picture))
        self._agg.draw_image(self._plain, round(left * self.scale) - edge, bottom, picture)
        return box

    def _moved(self, x: float, y: float) -> Affine2D:
        scale = self.scale
        return Affine2D.from_values(scale, 0, 0, -scale, x * scale, self._height - y * scale)


@lru_cache(maxsize=512)
def _stamp(drawing: Drawing, scale: float) -> Pixels:
    canvas = Canvas(2 * _STAMP_REACH, 2 * _STAMP_REACH, scale)
    drawing(canvas, (_STAMP_REACH, _STAMP_REACH))
    return canvas.pixels[::-1].copy()


def _rgba(colour: Colour, alpha: float) -> tuple[float, float, float, float]:
    return colour[0] / 255, colour[1] / 255, colour[2] / 255, alpha
