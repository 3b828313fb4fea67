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
    size = round(text.size * scale)
    glyphs = [_glyph(char, size, text.bold) for char in _letters(text.words) or " "]
    starts = np.rint(np.cumsum([0.0] + [advance for advance, _ in glyphs])).astype(int).tolist()
    masks = np.zeros((2, glyphs[0][1].shape[1], starts[-1] + 2 * margin(size) + 2), np.uint8)
    for start, (_, glyph) in zip(starts, glyphs, strict=False):
        part = masks[:, :, start : start + glyph.shape[2]]
        np.maximum(part, glyph[:, :, : part.shape[2]], out=part)
    ink, outline = masks[:, ::-1]
    picture: Pixels = _ramp(text.colour, text.halo or text.colour).take(ink, axis=0)
    picture[:, :, 3] = outline if text.halo else ink
    return picture


@lru_cache(maxsize=64)
def _ramp(colour: Colour, halo: Colour) -> Pixels:
    return np.linspace((*halo, 0), (*colour, 0), 256).round().astype(np.uint8)


def _letters(words: str) -> str:
    return unicodedata.normalize("NFC", one_line(words))[:_LONGEST]


@lru_cache(maxsize=4096)
def _width(words: str, size: int, bold: bool) -> float:
    return sum(_glyph(char, size, bold)[0] for char in _letters(words))


@lru_cache(maxsize=4096)
def _glyph(char: str, size: int, bold: bool) -> tuple[float, Pixels]:
    """A letter's advance, and the masks of its ink and its outline."""
    edge = margin(size)
    with _FREETYPE:
        font = _font(size, bold)
        advance = font.getlength(char)
        masks = []
        for stroke in (0, max(1, size // 9)):
            mask = Image.new("L", (int(advance) + 2 * edge + 1, round(size * 1.18) + 2 * edge))
            baseline = (edge, edge + round(size * 0.94))
            ImageDraw.Draw(mask).text(baseline, char, 255, font, "ls", stroke_width=stroke)
            masks.append(np.asarray(mask))
    return advance, np.stack(masks)


@lru_cache(maxsize=64)
def _font(size: int, bold: bool) -> ImageFont.FreeTypeFont:
    file = _FONTS / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf")
    return ImageFont.truetype(file, size, layout_engine=ImageFont.Layout.BASIC)
