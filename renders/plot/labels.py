"""Placing labels one by one, each in the best spot still free. No two ever overlap."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import hypot

import numpy as np
from numpy.typing import NDArray

from renders.plot.canvas import Canvas
from renders.plot.lettering import Text
from renders.plot.projection import Points
from renders.plot.theme import Box, Pen

# Right and left read best, then the corners, then above and below.
_SIDES = np.array([(1, 0), (-1, 0), (1, -1), (1, 1), (-1, -1), (-1, 1), (0, -1), (0, 1)], float)
_DIRECTIONS = _SIDES / np.hypot(*_SIDES.T)[:, None]
_STEPS_OUT = np.array([0.0, 24.0, 52.0, 92.0, 140.0, 190.0])
_PADDING = 2
_LOT = 1000
_INK_CELL = 4
_INK_CONTRAST = 44
_SPARE = np.array([-2, -2, 1, 1])
_LINES, _COST = 9, 10
_CUT_SHORT_COST = 30
_STRANGER_COST = 14
_CLEARLY_PX = 36


@dataclass(frozen=True)
class Label:
    lines: list[Text]
    """The last are dropped where there is no room for all."""
    spots: Points
    """Where it may be attached, best first."""
    gap: float
    tethered: bool = False
    """It may stand off on the end of a line."""
    whole: bool = False
    """Its second line is worth covering more for."""


def place_labels(
    canvas: Canvas, area: Box, taken: list[Box], labels: list[Label], plated: bool
) -> list[Box | None]:
    """Write the labels in order, and say where each went: None if there was no room.

    They keep inside `area` and out of the `taken` boxes, and prefer to leave lines in the clear.
    """
    if not labels:
        return []
    # Every way of placing every label is judged at once; only their clashes are left for later.
    table, owners = _ways(labels)
    free = np.concatenate(
        [_are_free(table[lot, :4], area.grown(-9), taken) for lot in _lots(table)]
    )
    table, owners = table[free], owners[free]
    costs = table[:, _COST] + _ink_under(canvas, table[:, :4]) + _strangers(labels, table, owners)
    table = table[np.lexsort((costs, owners))]
    bounds = np.searchsorted(owners, np.arange(len(labels) + 1)).tolist()

    placed: list[Box | None] = []
    kept_clear: list[Box] = []
    for label, (first, last) in zip(labels, pairwise(bounds), strict=True):
        way = _first_clear(table[first:last], kept_clear)
        placed.append(_write(canvas, label, way, plated) if way else None)
        if box := placed[-1]:
            kept_clear.append(box.grown(_PADDING))
    return placed


def _ways(labels: list[Label]) -> tuple[Points, NDArray[np.intp]]:
    """A row for each: its box, its spot, the way from there, its alignment, lines and cost.

    Also, whose each row is.
    """
    patterns, forms, spots = [], [], 0
    for owner, label in enumerate(labels):
        for count in range(len(label.lines), 0, -1):
            lines, cost = label.lines[:count], _CUT_SHORT_COST * (len(label.lines) - count)
            cost *= 4 if label.whole else 1
            size = max(line.width for line in lines), sum(line.height for line in lines)
            forms.append((owner, spots, *size, label.gap, count, cost))
            patterns.append(_pattern(len(label.spots), len(_STEPS_OUT) if label.tethered else 1))
        spots += len(label.spots)
    spot, out, east, south, across, down, cost = np.concatenate(patterns, axis=1)
    each = np.repeat(np.array(forms, float).T, [p.shape[1] for p in patterns], axis=1)
    owners, first_spot, width, height, gap, count, cut_short = each
    x, y = np.concatenate([label.spots for label in labels]).T[:, (first_spot + spot).astype(int)]
    east, south = (gap + out) * east, (gap + out) * south
    left, top = east - across * width, south - down * height
    box = left + x, top + y, left + width + x, top + height + y
    table = np.array([*box, x, y, east, south, across, count, cost + cut_short])
    return table.T, owners.astype(np.intp)


def _lots(table: Points) -> list[slice]:
    """Every way against every symbol at once would take hundreds of megabytes in a big battle."""
    return [slice(first, first + _LOT) for first in range(0, len(table), _LOT)]


def _are_free(boxes: Points, area: Box, taken: list[Box]) -> NDArray[np.bool_]:
    left, top, right, bottom = np.ascontiguousarray(boxes.T, np.float32)
    other = np.array(taken, np.float32).reshape(-1, 4).T[:, :, None]
    hits = (left < other[2]) & (right > other[0]) & (top < other[3]) & (bottom > other[1])
    within = (left >= area.left) & (right <= area.right) & (top >= area.top)
    return np.asarray(within & (bottom <= area.bottom) & ~hits.any(axis=0))


def _strangers(labels: list[Label], table: Points, owners: NDArray[np.intp]) -> Points:
    """The cost of not standing clearly nearer to one's own symbol than to any other."""
    named = np.array([label.tethered for label in labels])
    if not named.any():
        return np.zeros(len(table))
    x, y = np.array([label.spots[0] for label in labels], np.float32).T[:, :, None]
    own, nearest = np.empty((2, len(table)), np.float32)
    for lot in _lots(table):
        left, top, right, bottom = np.ascontiguousarray(table[lot, :4].T, np.float32)
        apart = (np.minimum(np.maximum(x, left), right) - x) ** 2
        apart += (np.minimum(np.maximum(y, top), bottom) - y) ** 2
        own[lot] = np.sqrt(apart[owners[lot], ways := np.arange(len(left))])
        apart[owners[lot], ways] = np.inf
        nearest[lot] = np.sqrt(apart[named].min(axis=0))
    doubt = ((own + _CLEARLY_PX - nearest) / _CLEARLY_PX).clip(0, 1.5)
    return np.asarray(_STRANGER_COST * doubt * named[owners])


def _first_clear(ways: Points, others: list[Box]) -> list[float] | None:
    for row in ways:
        way: list[float] = row.tolist()
        left, top, right, bottom = way[:4]
        for other in reversed(others):
            if top < other[3] and other[1] < bottom and left < other[2] and other[0] < right:
                break
        else:
            return way
    return None


def _write(canvas: Canvas, label: Label, way: list[float], plated: bool) -> Box:
    box, (x, y, east, south, across) = Box(*way[:4]), way[4:_LINES]
    if (reach := hypot(east, south)) > label.gap + 1:
        shares = ((label.gap - 10) / reach, 1)
        tether = [(x + share * east, y + share * south) for share in shares]
        canvas.line(tether, Pen(label.lines[0].colour, 2, alpha=0.7))
    top = box.top
    for line in label.lines[: int(way[_LINES])]:
        top = canvas.write(line, box.left + across * box.width, top, across, plated=plated).bottom
    return box


@lru_cache(maxsize=256)
def _pattern(spots: int, steps: int) -> Points:
    """A column for each way: its spot, step out, direction, alignment both ways, and cost."""
    spot, step, side = np.indices((spots, steps, len(_SIDES))).reshape(3, -1)
    cost = 0.3 * spot + 9 * step + 0.25 * side + 2.5 * (side > 1)
    return np.array([spot, _STEPS_OUT[step], *_DIRECTIONS[side].T, *(1 - _SIDES[side].T) / 2, cost])


def _ink_under(canvas: Canvas, boxes: Points) -> Points:
    """The cost of what each box would hide: where a sample of the picture changes sharply."""
    if not len(boxes):
        return np.zeros(0)
    # With a little to spare, as a label that touches another symbol seems to name it.
    left, top, right, bottom = ((boxes / _INK_CELL).astype(int) + _SPARE).T
    x, y, stride = left.min(), top.min(), round(_INK_CELL * canvas.scale)
    sample = canvas.pixels[::stride, ::stride, 1]
    green = sample[y : bottom.max() + 2, x : right.max() + 2].astype(np.int16)
    change = np.abs(green[1:, 1:] - green[:-1, 1:]) + np.abs(green[1:, 1:] - green[1:, :-1])
    height, width = change.shape
    sums = np.zeros((height, width + -width % 4), np.uint16)
    sums[:, :width] = change > _INK_CONTRAST
    # Four columns are summed at a time. Along rows the sums may wrap, as no box holds that much.
    sums = sums.view(np.uint64).cumsum(axis=0).view(np.uint16).cumsum(axis=1, dtype=np.uint16)
    left, top, right, bottom = left - x, top - y, right - x, bottom - y
    under = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
    return np.asarray(0.22 * under)
