"""Matplotlib's Agg renderer, used without a figure. Pixels count from the top left."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import lru_cache
from math import ceil
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike

from renders.plot import blend
from renders.plot.lettering import Pixels, Sprite, Text, inked, picture_of, stencil_of
from renders.plot.projection import Points, as_points
from renders.plot.theme import SEA, Box, Colour, Pen

Drawing = Callable[["Canvas", tuple[float, float]], None]

_STAMP_REACH = 40
_SMALLEST_TINT_PX = 100


def path_of(lines: Sequence[ArrayLike], closed: bool = False) -> Path:
    """Several lines as one path."""
    parts = [part for line in lines if len(part := as_points(line))]
    if closed:
        parts = [np.concatenate([part, part[:1]]) for part in parts]
    if not parts:
        return Path(np.empty((0, 2)))
    ends = np.cumsum([len(part) for part in parts])
    codes = np.full(ends[-1], Path.LINETO, Path.code_type)
    if closed:
        codes[ends - 1] = Path.CLOSEPOLY
    codes[0] = codes[ends[:-1]] = Path.MOVETO
    return Path(np.concatenate(parts), codes)


def paths_of(lines: Points, closed: bool = False) -> Path:
    """Many lines of as many points each, as one path."""
    if closed:
        lines = np.concatenate([lines, lines[:, :1]], axis=1)
    codes = np.full(lines.shape[:2], Path.LINETO, Path.code_type)
    codes[:, 0], codes[:, -1] = Path.MOVETO, Path.CLOSEPOLY if closed else Path.LINETO
    return Path(lines.reshape(-1, 2), codes.ravel())


class Canvas:
    """Callers work in full-size pixels; `scale` shrinks all that they draw."""

    def __init__(self, width: float, height: float, scale: float = 1.0) -> None:
        self.scale = scale
        self._height = round(height * scale)
        self._agg: Any = RendererAgg(round(width * scale), self._height, 72)  # type: ignore[no-untyped-call]
        self._plain = _context(Pen(SEA, 0), False, 1.0)
        self._upright = self._moved(0, 0)
        self.pixels: Pixels = np.asarray(self._agg.buffer_rgba())  # type: ignore[no-untyped-call]
        self._words = self.pixels.view("<u4")[:, :, 0]

    @classmethod
    def to_cover(cls, width: float, height: float, scale: float) -> "Canvas":
        """A canvas for one who will cover every pixel. Reusing one saves clearing it."""
        try:
            return _spares(round(width * scale), round(height * scale), scale).pop()
        except IndexError:
            return cls(width, height, scale)

    def discard(self) -> None:
        """Say that it will not be touched again."""
        height, width = self._words.shape
        _spares(width, height, self.scale).append(self)

    def stroke(self, path: Path, pen: Pen, at: tuple[float, float] | None = None) -> None:
        if not len(path):
            return
        # Round ends and corners are slow, and are missed only on a short solid line.
        rounded = not pen.dashes and len(path) < 400
        context = _context(pen, rounded, self.scale)
        self._agg.draw_path(context, path, self._moved(*at) if at else self._upright)

    def fill(
        self, path: Path, colour: Colour, alpha: float = 1.0, at: tuple[float, float] | None = None
    ) -> None:
        transform = self._moved(*at) if at else self._upright
        self._agg.draw_path(self._plain, path, transform, _rgba(colour, alpha))

    def tint(self, path: Path, colour: Colour, alpha: float) -> None:
        """Fill closed outlines on an opaque canvas. A large one keeps a rough edge."""
        points = np.asarray(path.vertices) * self.scale
        if not len(points) or np.ptp(points, axis=0).min() < _SMALLEST_TINT_PX:
            self.fill(path, colour, alpha)
        else:
            joined = np.asarray(path.codes)[1:] != Path.MOVETO
            blend.tint(self._words, points[:-1][joined], points[1:][joined], colour, alpha)

    def repeat(self, line: Points, pen: Pen, spots: Points) -> None:
        """One short line at many spots of an opaque canvas, each to the nearest half pixel."""
        spots = spots[spots[:, 1].argsort(kind="stable")]  # In the order of the pixels in memory.
        whole, halves = np.divmod(np.rint(2 * self.scale * spots).astype(np.intp), 2)
        stencils = _stencils(tuple(line.ravel().tolist()), pen, self.scale)
        for half, stencil in enumerate(stencils):
            blend.spray(self._words, stencil, whole[halves @ (2, 1) == half], pen.colour)

    def number(self, numbers: list[str], spots: Points, size: int, colour: Colour) -> None:
        """Many numbers of one length on an opaque canvas, each hanging by its middle."""
        digits = np.array([list(number) for number in numbers])
        pitch, size = Text("0", round(size * self.scale)).width, round(size * self.scale)
        corners = np.rint(spots * self.scale - (pitch * digits.shape[1] / 2, 0))
        steps = np.rint(np.outer(range(digits.shape[1]), (pitch, 0)))
        places = (corners[:, None] + steps).astype(np.intp)
        for digit in "0123456789":
            blend.spray(self._words, stencil_of(digit, size), places[digits == digit], colour)

    def line(self, points: ArrayLike, pen: Pen) -> None:
        self.stroke(Path(np.asarray(points, float)), pen)

    def outline(self, box: Box, pen: Pen) -> None:
        self.stroke(path_of([box.corners], closed=True), pen)

    def paint(self, box: Box, colour: Colour) -> None:
        self._within(box)[:] = int.from_bytes(bytes([*colour, 255]), "little")

    def paste(self, other: "Canvas", left: float, top: float) -> None:
        x, y = round(left * self.scale), round(top * self.scale)
        height, width, _ = other.pixels.shape
        self.pixels[y : y + height, x : x + width] = other.pixels

    def stamp(self, drawing: Drawing, at: tuple[float, float]) -> None:
        """A small drawing that recurs, such as a symbol. Equal drawings are made only once."""
        self._lay(_stamp(drawing, self.scale), *at)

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
            plate = self._within(box.grown(1))
            plate[:] = blend.mixed(plate, SEA, 205)
        self._lay(picture_of(text, self.scale), left, top)
        return box

    def _lay(self, sprite: Sprite, x: float, y: float) -> None:
        left, bottom = round(x * self.scale) + sprite.left, round(y * self.scale) + sprite.bottom
        self._agg.draw_image(self._plain, left, self._height - bottom, sprite.pixels)

    def _within(self, box: Box) -> blend.Words:
        left, top, right, bottom = (max(0, round(edge * self.scale)) for edge in box)
        return self._words[top:bottom, left:right]

    def _moved(self, x: float, y: float) -> Affine2D:
        scale = self.scale
        return Affine2D.from_values(scale, 0, 0, -scale, x * scale, self._height - y * scale)


@lru_cache(maxsize=3)
def _spares(width: int, height: int, scale: float) -> deque[Canvas]:
    return deque(maxlen=1)


@lru_cache(maxsize=512)
def _context(pen: Pen, rounded: bool, scale: float) -> GraphicsContextBase:
    context = GraphicsContextBase()
    context.set_foreground(_rgba(pen.colour, pen.alpha), isRGBA=True)
    context.set_linewidth(pen.width * scale)
    context.set_capstyle("round" if rounded else "butt")
    context.set_joinstyle("round" if rounded else "bevel")
    context.set_snap(False)
    context.set_hatch_color((0, 0, 0, 0))  # Agg asks for it each time, and the default is slow.
    if pen.dashes:
        context.set_dashes(0, [dash * scale for dash in pen.dashes])
    return context


@lru_cache(maxsize=512)
def _stamp(drawing: Drawing, scale: float) -> Sprite:
    canvas = Canvas(2 * _STAMP_REACH, 2 * _STAMP_REACH, scale)
    drawing(canvas, (_STAMP_REACH, _STAMP_REACH))
    rows, columns = inked(canvas.pixels[:, :, 3])
    middle = len(canvas.pixels) // 2
    pixels = canvas.pixels[rows, columns][::-1].copy()
    return Sprite(pixels, columns.start - middle, rows.stop - middle)


@lru_cache(maxsize=64)
def _stencils(line: tuple[float, ...], pen: Pen, scale: float) -> list[blend.Stencil]:
    """The line where it is, and moved by half a pixel down, across and both."""
    points, stencils = as_points(line), []
    reach = ceil((np.abs(points).max() + pen.width) * scale) + 1
    scrap = Canvas(2 * reach / scale, 2 * reach / scale, scale)
    for half in ((0, 0), (0, 1), (1, 0), (1, 1)):
        scrap._agg.clear()
        moved = Path(points + (reach + np.array(half) / 2) / scale)
        scrap._agg.draw_path(_context(pen, False, scale), moved, scrap._upright)
        stencils.append(blend.Stencil.of(scrap.pixels[:, :, 3], (reach, reach)))
    return stencils


def _rgba(colour: Colour, alpha: float) -> tuple[float, float, float, float]:
    return colour[0] / 255, colour[1] / 255, colour[2] / 255, alpha
