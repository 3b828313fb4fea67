"""Text as pictures, put together from cached letters. Nothing in a string is ever markup."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from threading import Lock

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


def margin(size: int) -> int:
    """How far a picture of text reaches beyond the text's box."""
    return size // 4 + 2


@lru_cache(maxsize=512)
def picture_of(text: Text, scale: float) -> Pixels:
    """RGBA, with the bottom row first as Agg wants it."""
    size, letters = round(text.size * scale), _letters(text.words) or " "
    ink = _mask(letters, size, text.bold, 0)
    outline = _mask(letters, size, text.bold, max(1, size // 9)) if text.halo else ink
    words = _ramp(text.colour, text.halo or text.colour).take(ink)
    picture: Pixels = words.view(np.uint8).reshape(*ink.shape, 4)
    picture[:, :, 3] = outline
    return picture


@lru_cache(maxsize=64)
def stencil_of(char: str, size: int) -> Stencil:
    """A plain letter, from the top left of its box."""
    return Stencil.of(_glyph(char, size, False, 0).T, margin(size))


def _mask(letters: str, size: int, bold: bool, stroke: int) -> Pixels:
    glyphs = [_glyph(char, size, bold, stroke) for char in letters]
    width = round(_width(letters, size, bold)) + 2 * margin(size) + 2
    columns, pen = np.zeros((width, glyphs[0].shape[1]), np.uint8), 0.0
    for char, glyph in zip(letters, glyphs, strict=True):
        part = columns[round(pen) : round(pen) + len(glyph)]
        np.maximum(part, glyph[: len(part)], out=part)
        pen += _advance(char, size, bold)
    return columns.T[::-1]


@lru_cache(maxsize=64)
def _ramp(colour: Colour, halo: Colour) -> NDArray[np.uint32]:
    return np.linspace((*halo, 0), (*colour, 0), 256).round().astype(np.uint8).view(np.uint32)[:, 0]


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
def _glyph(char: str, size: int, bold: bool, stroke: int) -> Pixels:
    """A letter's mask column by column, so that it is one stretch of a word's."""
    edge = margin(size)
    width = int(_advance(char, size, bold)) + 2 * edge + 1
    mask = Image.new("L", (width, round(size * 1.18) + 2 * edge))
    baseline = (edge, edge + round(size * 0.94))
    with _FREETYPE:
        ImageDraw.Draw(mask).text(baseline, char, 255, _font(size, bold), "ls", stroke_width=stroke)
    return np.ascontiguousarray(np.asarray(mask).T)


@lru_cache(maxsize=64)
def _font(size: int, bold: bool) -> ImageFont.FreeTypeFont:
    file = _FONTS / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf")
    return ImageFont.truetype(file, size, layout_engine=ImageFont.Layout.BASIC)
