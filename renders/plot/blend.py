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

_BAND_ROWS = 48  # Few enough to stay in the processor's cache.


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
    pairs = under.view("<u2")
    kept = 256 - share if isinstance(share, int) else (256 - share).astype(np.uint16).repeat(2)
    low, high = pairs & 0xFF, pairs >> 8
    low *= kept
    low >>= 8
    high *= kept
    high &= 0xFF00
    low |= high
    words: Words = low.view("<u4")
    # One part is rounded down and the other up, so a colour laid on itself stays the same.
    words += sum((part * share + 255) >> 8 << 8 * n for n, part in enumerate((*colour, 255)))
    return words


def tint(
    words: Words, outlines: Points, joined: NDArray[np.bool_], colour: Colour, share: int
) -> None:
    """Tint the inside of closed outlines, without smoothing the edge.

    `joined` says which of the points are joined to the next.
    """
    height, width = words.shape
    spans = _spans(outlines[:-1][joined], outlines[1:][joined], width, height)
    rows = spans[0]
    for first, last in pairwise(np.searchsorted(rows, range(0, height + _BAND_ROWS, _BAND_ROWS))):
        if first < last:
            _tint_spans(words, spans[:, first:last], colour, share)


def _tint_spans(words: Words, spans: NDArray[np.intp], colour: Colour, share: int) -> None:
    rows, starts, ends = spans
    top, left = rows[0], starts.min()
    box = words[top : rows[-1] + 1, left : ends.max()]
    turns = np.empty(2 * len(rows) + 2, np.intp)
    offsets = (rows - top) * box.shape[1] - left
    turns[0], turns[1:-1:2], turns[2:-1:2], turns[-1] = (
        0,
        starts + offsets,
        ends + offsets,
        box.size,
    )
    within = (np.arange(len(turns) - 1) % 2 == 1).repeat(turns[1:] - turns[:-1])
    np.copyto(box, mixed(box, colour, share), where=within.reshape(box.shape))


def _spans(starts: Points, ends: Points, width: int, height: int) -> NDArray[np.intp]:
    """The row, first column and end of each run of pixels that the sides wind round."""
    first, last = (np.ceil(p[:, 1].clip(0, height) - 0.5).astype(np.intp) for p in (starts, ends))
    counts = np.abs(last - first)
    sides = np.repeat(np.arange(len(counts)), counts)
    rows = np.arange(len(sides)) + (np.minimum(first, last) + counts - np.cumsum(counts))[sides]
    (x, y), (across, down) = starts.T[:, sides], (ends - starts).T[:, sides]
    columns = np.rint((x + (rows + 0.5 - y) * across / down).clip(0, width)).astype(np.intp)
    order = np.argsort(rows * (width + 1) + columns, kind="stable")
    rows, columns = rows[order], columns[order]
    wound = np.cumsum(np.sign(down[order]))[:-1] != 0
    at = np.flatnonzero(wound & (columns[1:] > columns[:-1]))
    return np.stack([rows[at], columns[at], columns[at + 1]])


def spray(words: Words, stencil: Stencil, spots: NDArray[np.intp], colour: Colour) -> None:
    """Paint through the stencil at every spot. Where two copies overlap, only the later counts."""
    if not len(stencil.shares):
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
