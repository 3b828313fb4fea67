"""Placing labels one by one, each in the best spot still free. No two ever overlap."""

from dataclasses import dataclass
from functools import lru_cache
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
_STEPS_OUT = np.array([0.0, 24.0, 52.0, 88.0, 132.0])
_PADDING = 2
_INK_CELL = 4
_INK_CONTRAST = 44
_SPARE = np.array([[-2], [-2], [1], [1]])


@dataclass(frozen=True)
class Label:
    lines: list[Text]
    """Only the first is kept where there is no room for all."""
    spots: Points
    """Where it may be attached, best first."""
    gap: float
    tethered: bool = False
    """It may stand off on the end of a line."""


class Placer:
    """Labels keep out of the `taken` boxes, and prefer to leave what is drawn in the clear."""

    def __init__(self, canvas: Canvas, area: Box, taken: list[Box], plated: bool) -> None:
        self.canvas = canvas
        self.plated = plated
        self.placed: list[Box] = []
        self._ink = _ink_sums(canvas)
        left, top, right, bottom = area.grown(-9)
        far = 1e9
        outside = [
            (-far, -far, left, far),
            (-far, -far, far, top),
            (right, -far, far, far),
            (-far, bottom, far, far),
        ]
        self._taken = np.array([*outside, *taken], float).T

    def place(self, label: Label) -> bool:
        """Write the label, or say that there is no room for it."""
        steps = len(_STEPS_OUT) if label.tethered else 1
        if len(label.lines) > 1 and self._try(label, label.lines, min(steps, 3)):
            return True
        return self._try(label, label.lines[:1], steps)

    def _try(self, label: Label, lines: list[Text], steps: int) -> bool:
        width, height = max(line.width for line in lines), sum(line.height for line in lines)
        ends, sides, costs = _choices(len(label.spots), steps, label.gap)
        starts = label.spots.repeat(steps * len(_SIDES), axis=0)
        corners = starts + ends + (sides - 1) * (width / 2, height / 2)
        boxes = np.concatenate([corners, corners + np.array([width, height])], axis=1).T
        (free,) = self._are_free(boxes).nonzero()
        if not len(free):
            return False
        best = free[(costs[free] + self._ink_under(boxes[:, free])).argmin()]
        box = Box(*boxes[:, best].tolist())
        if (reach := hypot(*ends[best].tolist())) > label.gap + 1:
            tether = starts[best] + ends[best] * [[(label.gap - 10) / reach], [1]]
            self.canvas.line(tether, Pen(lines[0].colour, 2, alpha=0.7))
        across, y = (1 - float(sides[best, 0])) / 2, box.top
        for line in lines:
            x = box.left + across * width
            y = self.canvas.write(line, x, y, across, plated=self.plated).bottom
        self.placed.append(box)
        self._taken = np.concatenate([self._taken, np.array(box.grown(_PADDING))[:, None]], axis=1)
        return True

    def _are_free(self, boxes: Points) -> NDArray[np.bool_]:
        left, top, right, bottom = boxes[:, :, None]
        taken = self._taken
        hits = (left < taken[2]) & (right > taken[0]) & (top < taken[3]) & (bottom > taken[1])
        return np.asarray(~hits.any(axis=1))

    def _ink_under(self, boxes: Points) -> Points:
        # With a little to spare, as a label that touches another symbol seems to name it.
        cells = (boxes * (1 / _INK_CELL)).astype(int) + _SPARE
        left, top, right, bottom = cells
        ink = self._ink
        under = ink[bottom, right] - ink[top, right] - ink[bottom, left] + ink[top, left]
        return np.asarray(0.35 * under)


@lru_cache(maxsize=128)
def _choices(spots: int, steps: int, gap: float) -> tuple[Points, Points, Points]:
    """For every spot, step out and side: the way from the spot, the side, and how bad it is."""
    spot, step, side = np.indices((spots, steps, len(_SIDES))).reshape(3, -1)
    ends = (gap + _STEPS_OUT[step])[:, None] * _DIRECTIONS[side]
    return ends, _SIDES[side], 0.3 * spot + 9 * step + 0.25 * side


def _ink_sums(canvas: Canvas) -> NDArray[np.int32]:
    """Running sums of the places where a sample of the picture changes sharply."""
    stride = round(_INK_CELL * canvas.scale)
    green = canvas.pixels[::stride, ::stride, 1].astype(np.int16)
    change = np.abs(green[1:, 1:] - green[:-1, 1:]) + np.abs(green[1:, 1:] - green[1:, :-1])
    across = np.cumsum(change > _INK_CONTRAST, axis=1, dtype=np.int32)
    return np.asarray(across.cumsum(axis=0, dtype=np.int32))
