"""A palette PNG: a third of the size of a full-colour one, and far quicker to write."""

import zlib
from functools import cache
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from renders.plot.lettering import Pixels
from renders.plot.theme import GRID, INKS, LAND, PANEL, SEA

_FLAT_RUN = 12


def encode(pixels: Pixels) -> bytes:
    """Smoothed edges take the nearest of a fixed set of blends; flat areas keep their colour."""
    height, width, _ = pixels.shape
    packed = pixels.view("<u4").ravel()
    # A plot is mostly long runs of one colour, so each run is looked up only once.
    starts = np.concatenate([[0], np.flatnonzero(packed[1:] != packed[:-1]) + 1])
    colours, lengths = packed[starts], np.diff(starts, append=packed.size)

    blends, nearest = _blends()
    flat, counts = np.unique(colours[lengths >= _FLAT_RUN], return_counts=True)
    flat = flat[np.argsort(-counts, kind="stable")[: 256 - len(blends)]]
    keys, first = np.unique(_key(flat), return_index=True)
    table = nearest.copy()
    table[keys] = len(blends) + first

    indices = np.repeat(table[_key(colours)], lengths)
    image = Image.frombuffer("P", (width, height), indices, "raw", "P", 0, 1)
    image.putpalette(blends.tobytes() + flat.view(np.uint8).reshape(-1, 4)[:, :3].tobytes())
    file = BytesIO()
    # Run-length matching alone takes two-fifths less time, for a file a quarter larger.
    image.save(file, "PNG", compress_level=3, compress_type=zlib.Z_RLE)
    return file.getvalue()


def _key(colours: NDArray[np.uint32]) -> NDArray[np.integer[Any]]:
    """The top six bits of red, green and blue."""
    return (colours >> 2 & 0x3F) | (colours >> 4 & 0xFC0) | (colours >> 6 & 0x3F000)


@cache
def _blends() -> tuple[Pixels, Pixels]:
    """Each ink faded into sea and land, and the nearest of those to every key."""
    ramps = [np.linspace(SEA, ink, 14)[1:] for ink in INKS]
    ramps += [np.linspace(LAND, ink, 9)[1:-1] for ink in INKS]
    ramps += [np.linspace(SEA, other, 6) for other in (GRID, LAND, PANEL)]
    ramps += [np.linspace(PANEL, ink, 8)[1:3] for ink in INKS]
    blends = np.concatenate(ramps).round().astype(np.uint8)
    palette = Image.new("P", (1, 1))
    palette.putpalette(blends.tobytes())
    every = (np.indices((64, 64, 64), np.uint8)[::-1] * 4).reshape(3, 512, 512).transpose(1, 2, 0)
    nearest = Image.fromarray(every).quantize(palette=palette, dither=Image.Dither.NONE)
    return blends, np.asarray(nearest).ravel()
