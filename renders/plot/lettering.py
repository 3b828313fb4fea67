"""Text as pictures, put together from cached letters. Nothing in a string is ever markup."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import matplotlib
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from renders.markup import one_line
from renders.plot.blend import Stencil
from renders.plot.theme import SEA, WHITE, Colour

Pixels = NDArray[np.uint8]

_FONTS = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
_FREETYPE = Lock()  # A face may be used by one thread at a time.
_LONGEST = 160


@dataclass(frozen=True)
class Text:
    words: str
    size: int = 26
    colour: Colour = WHITE
    bold: bool = False
    halo: Colour | None = SEA
    """An outline that keeps the letters readable over lines and land."""

    @property
    def width(self) -> float:
        return _width(self.words, self.size, self.bold)

    @property
    def height(self) -> int:
        return round(self.size * 1.18)

    def within(self, width: float) -> "Text":
        """Cut short with an ellipsis, if it is wider."""
        if self.width <= width:
            return self
        words = _letters(self.words)
        while words and _width(words + "…", self.size, self.bold) > width:
            words = words[:-1]
        return Text(words.rstrip() + "…", self.size, self.colour, self.bold, self.halo)


class Sprite(NamedTuple):
    pixels: Pixels
    """RGBA, with the bottom row first as Agg wants it."""
    left: int
    bottom: int
    """Its edges, from the point that it is drawn at."""


class _Glyph(NamedTuple):
    advance: float
    shades: Pixels
    """Column by column, so that it is one stretch of a word's. See `_ramp`."""
    left: int
    rows: slice
    """The rows that hold anything."""


def inked(mask: Pixels) -> tuple[slice, slice]:
    """The rows and columns that hold anything, or else the middle one."""
    rows, columns = (
        np.flatnonzero(mask.any(axis=1 - axis)).tolist() or [mask.shape[axis] // 2]
        for axis in (0, 1)
    )
    return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)


def _margin(size: int) -> int:
    """How far a letter may reach beyond its box."""
    return size // 4 + 2


@lru_cache(maxsize=256)
def picture_of(text: Text, scale: float) -> Sprite:
    """To be drawn at the top left of the text's box."""
    size, haloed = round(text.size * scale), text.halo is not None
    glyphs = [_glyph(char, size, text.bold, haloed) for char in _letters(text.words) or " "]
    pens = accumulate((glyph.advance for glyph in glyphs), initial=0.0)
    starts = [round(pen) + glyph.left for pen, glyph in zip(pens, glyphs, strict=False)]
    width = max(start + len(glyph.shades) for start, glyph in zip(starts, glyphs, strict=True))
    shades = np.zeros((width, glyphs[0].shades.shape[1]), np.uint8)
    for start, glyph in zip(starts, glyphs, strict=True):
        part = shades[start : start + len(glyph.shades)]
        np.maximum(part, glyph.shades, out=part)
    left, top = min(starts), min(glyph.rows.start for glyph in glyphs)
    bottom = max(glyph.rows.stop for glyph in glyphs)
    words = _ramp(text.colour, text.halo).take(shades[left:, top:bottom].T[::-1])
    pixels = words.view(np.uint8).reshape(*words.shape, 4)
    return Sprite(pixels, left - _margin(size), bottom - _margin(size))


@lru_cache(maxsize=64)
def stencil_of(char: str, size: int) -> Stencil:
    """A plain letter, from the top left of its box."""
    glyph = _glyph(char, size, False, False)
    return Stencil.of(glyph.shades.T, (_margin(size) - glyph.left, _margin(size)))


@lru_cache(maxsize=64)
def _ramp(colour: Colour, halo: Colour | None) -> NDArray[np.uint32]:
    """The colour of each shade. A halo fades in over the lower half, and turns to ink above."""
    ramp = np.linspace((*colour, 0), (*colour, 255), 256)
    if halo:
        ramp[:128] = np.linspace((*halo, 0), (*halo, 255), 128)
        ramp[128:] = np.linspace((*halo, 255), (*colour, 255), 128)
    return ramp.round().astype(np.uint8).view(np.uint32)[:, 0]


def _letters(words: str) -> str:
    return unicodedata.normalize("NFC", one_line(words))[:_LONGEST]


@lru_cache(maxsize=4096)
def _width(words: str, size: int, bold: bool) -> float:
    return sum(_advance(char, size, bold) for char in _letters(words))


@lru_cache(maxsize=4096)
def _advance(char: str, size: int, bold: bool) -> float:
    with _FREETYPE:
        return _font(size, bold).getlength(char)


@lru_cache(maxsize=4096)
def _glyph(char: str, size: int, bold: bool, haloed: bool) -> _Glyph:
    shades = _mask(char, size, bold, 0)
    if haloed:
        outline = _mask(char, size, bold, max(1, size // 9))
        shades = np.where(shades, shades // 2 + 128, outline // 2)
    rows, columns = inked(shades)
    return _Glyph(_advance(char, size, bold), shades[:, columns].T.copy(), columns.start, rows)


def _mask(char: str, size: int, bold: bool, stroke: int) -> Pixels:
    edge = _margin(size)
    width = int(_advance(char, size, bold)) + 2 * edge + 1
    mask = Image.new("L", (width, round(size * 1.18) + 2 * edge))
    baseline = (edge, edge + round(size * 0.94))
    with _FREETYPE:
        ImageDraw.Draw(mask).text(baseline, char, 255, _font(size, bold), "ls", stroke_width=stroke)
    return np.asarray(mask)


@lru_cache(maxsize=64)
def _font(size: int, bold: bool) -> ImageFont.FreeTypeFont:
    file = _FONTS / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf")
    return ImageFont.truetype(file, size, layout_engine=ImageFont.Layout.BASIC)
