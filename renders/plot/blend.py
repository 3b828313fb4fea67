"""Laying a colour over many opaque pixels. Agg divides for each one, and takes ten times as long.

A pixel here is one 32-bit word. It is scaled as two halves, which numpy does many at a time.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from renders.plot.projection import Points
from renders.plot.theme import Colour

Words = NDArray[np.uint32]

_DEEPEST = 3
_BAND_ROWS = 32  # Few enough to stay in the processor's cache.


@dataclass(frozen=True)
class Stencil:
    """The pixels that a small drawing covers, from its own origin."""

    xs: NDArray[np.intp]
    ys: NDArray[np.intp]
    shares: Words
    """How much of each is covered, in 256ths."""

    @classmethod
    def of(cls, mask: NDArray[np.uint8], origin: tuple[int, int]) -> "Stencil":
        ys, xs = np.nonzero(mask)
        shares = mask[ys, xs].astype(np.uint32)
        return cls(xs - origin[0], ys - origin[1], shares + (shares >> 7))


def mixed(under: Words, colour: Colour, share: int | Words) -> Words:
    """`share` is in 256ths: one for all the pixels, or one for each column."""
    kept = 256 - share if isinstance(share, int) else (256 - share).astype(np.uint16).repeat(2)
    words = _faded(under, kept)
    words += _added(colour, share)
    return words


def _faded(words: Words, kept: int | NDArray[np.uint16]) -> Words:
    pairs = words.view("<u2")
    low, high = pairs & 0xFF, pairs >> 8
    low *= kept
    low >>= 8
    high *= kept
    high &= 0xFF00
    low |= high
    faded: Words = low.view("<u4")
    return faded


def _added(colour: Colour, share: int | Words) -> Words:
    # This is rounded up and the rest down, so a colour laid on itself stays the same.
    parts = ((part * share + 255) >> 8 << 8 * n for n, part in enumerate((*colour, 255)))
    return np.asarray(sum(parts), np.uint32)


def tint(words: Words, starts: Points, ends: Points, colour: Colour, alpha: float) -> None:
    """Tint the inside of outlines, given as sides that wind one way. The edge is not smoothed.

    Overlaps deepen the tint, but not far: dozens of them would be solid colour.
    """
    height, width = words.shape
    spans = _spans(starts, ends, width, height)
    shares = np.rint(256 - 256 * (1 - alpha) ** np.arange(_DEEPEST + 1)).astype(np.uint32)
    by_depth = np.stack([(256 - shares) * np.uint32(0x10001), _added(colour, shares)])
    bands = spans[0].searchsorted(np.arange(0, height + _BAND_ROWS, _BAND_ROWS))
    for first, last in pairwise(np.unique(bands).tolist()):
        rows, lefts, rights, depths = spans[:, first:last]
        box = words[rows[0] : rows[-1] + 1, lefts.min() : rights.max()]
        offsets = (rows - rows[0]) * box.shape[1] - lefts.min()
        # Untinted runs alternate with the spans, from the box's first pixel to its last.
        turns = np.zeros(2 * len(rows) + 2, np.intp)
        turns[1:-1:2], turns[2:-1:2], turns[-1] = lefts + offsets, rights + offsets, box.size
        runs, lengths = np.zeros(len(turns) - 1, np.intp), turns[1:] - turns[:-1]
        runs[1::2] = depths
        kept, added = (part[runs].repeat(lengths).reshape(box.shape) for part in by_depth)
        np.add(_faded(box, kept.view("<u2")), added, out=box)


def _spans(starts: Points, ends: Points, width: int, height: int) -> NDArray[np.intp]:
    """The row, first column, end and depth of each run of pixels that the sides wind round."""
    first, last = (np.ceil(p[:, 1].clip(0, height) - 0.5).astype(np.intp) for p in (starts, ends))
    counts = np.abs(last - first)
    sides = np.repeat(np.arange(len(counts)), counts)
    rows = np.arange(len(sides)) + (np.minimum(first, last) + counts - np.cumsum(counts))[sides]
    (x, y), (across, down) = starts.T[:, sides], (ends - starts).T[:, sides]
    columns = np.rint((x + (rows + 0.5 - y) * across / down).clip(0, width)).astype(np.intp)
    order = np.argsort(rows * (width + 1) + columns)
    rows, columns = rows[order], columns[order]
    depths = np.minimum(np.abs(np.where(down[order] > 0, 1, -1).cumsum()), _DEEPEST)
    at = np.flatnonzero((depths[:-1] > 0) & (columns[1:] > columns[:-1]))
    return np.stack([rows[at], columns[at], columns[at + 1], depths[at]])


def spray(words: Words, stencil: Stencil, spots: NDArray[np.intp], colour: Colour) -> None:
    """Paint through the stencil at every spot. Where two copies overlap, only the later counts."""
    if not (len(stencil.shares) and len(spots)):
        return
    (height, width), flat = words.shape, words.reshape(-1)
    x, y = spots.T
    whole = (x >= -stencil.xs.min()) & (x < width - stencil.xs.max())
    whole &= (y >= -stencil.ys.min()) & (y < height - stencil.ys.max())
    places = (y * width + x)[whole, None] + (stencil.ys * width + stencil.xs)
    flat[places] = mixed(flat.take(places), colour, stencil.shares)
    if not whole.all():
        xs, ys = x[~whole, None] + stencil.xs, y[~whole, None] + stencil.ys
        shown = (xs >= 0) & (xs < width) & (ys >= 0) & (ys < height)
        places = ys * width + xs
        flat[places[shown]] = mixed(flat.take(places, mode="clip"), colour, stencil.shares)[shown]
