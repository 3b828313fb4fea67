"""Placing labels one by one, each in the best spot still free. No two ever overlap."""

from dataclasses import dataclass

import numpy as np

from renders.plot.canvas import Canvas
from renders.plot.lettering import Text
from renders.plot.projection import Points
from renders.plot.theme import Box, Pen

# Right and left read best, then the corners, then above and below.
_SIDES = np.array([(1, 0), (-1, 0), (1, -1), (1, 1), (-1, -1), (-1, 1), (0, -1), (0, 1)], float)
_DIRECTIONS = _SIDES / np.hypot(*_SIDES.T)[:, None]
_STEPS_OUT = (0.0, 30.0, 64.0, 104.0, 150.0)
_CELL = 8
_PADDING = 3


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
    def __init__(self, canvas: Canvas, area: Box, taken: list[Box]) -> None:
        self.canvas = canvas
        self.area = area.grown(-6)
        self.placed: list[Box] = []
        self._taken = np.array(taken, float).reshape(-1, 4)
        self._inked = np.zeros((int(area.bottom) // _CELL + 2, int(area.right) // _CELL + 2))
        self._sums: Points | None = None

    def avoid(self, line: Points) -> None:
        """Prefer spots that leave this line in the clear."""
        along = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(line, axis=0).T))])
        steps = np.linspace(0, along[-1], min(400, int(along[-1] / _CELL) + 2))
        x, y = ((np.interp(steps, along, axis) // _CELL).astype(int) + 1 for axis in line.T)
        seen = (x > 0) & (y > 0) & (x < self._inked.shape[1]) & (y < self._inked.shape[0])
        self._inked[y[seen], x[seen]] = 1
        self._sums = None

    def place(self, label: Label) -> bool:
        """Write the label, or say that there is no room for it."""
        steps = _STEPS_OUT if label.tethered else _STEPS_OUT[:1]
        attempts = [(label.lines, steps[:3])] if len(label.lines) > 1 else []
        return any(self._try(label, *attempt) for attempt in [*attempts, (label.lines[:1], steps)])

    def _try(self, label: Label, lines: list[Text], steps: tuple[float, ...]) -> bool:
        size = np.array([max(line.width for line in lines), sum(line.height for line in lines)])
        reach = label.gap + np.array(steps)
        # Every spot, at every step out, on every side.
        ends = label.spots[:, None, None] + reach[:, None, None] * _DIRECTIONS
        corners = (ends + (_SIDES - 1) / 2 * size).reshape(-1, 2)
        boxes = np.hstack([corners, corners + size])
        free = np.flatnonzero(self._are_free(boxes))
        if not len(free):
            return False
        spot, step, side = np.unravel_index(free, ends.shape[:3])
        best = np.argmin(0.5 * spot + 7 * step + 0.2 * side + self._ink_under(boxes[free]))
        box = Box(*boxes[free[best]].tolist())
        if step[best]:
            start = label.spots[spot[best]] + (label.gap - 4) * _DIRECTIONS[side[best]]
            end = ends[spot[best], step[best], side[best]]
            self.canvas.line([start, end], Pen(lines[0].colour, 1.5, alpha=0.6))
        across, top = (1 - _SIDES[side[best], 0]) / 2, box.top
        for line in lines:
            top = self.canvas.write(line, box.left + across * box.width, top, across).bottom
        self.placed.append(box)
        self._taken = np.vstack([self._taken, box.grown(_PADDING)])
        return True

    def _are_free(self, boxes: Points) -> Points:
        left, top, right, bottom = boxes.T[:, :, None]
        taken = self._taken.T
        hits = (left < taken[2]) & (right > taken[0]) & (top < taken[3]) & (bottom > taken[1])
        within = (boxes[:, :2] >= self.area[:2]) & (boxes[:, 2:] <= self.area[2:])
        return np.asarray(within.all(axis=1) & ~hits.any(axis=1))

    def _ink_under(self, boxes: Points) -> Points:
        if self._sums is None:
            self._sums = self._inked.cumsum(axis=0).cumsum(axis=1)
        left, top, right, bottom = (boxes // _CELL).astype(int).T + np.array([[0], [0], [1], [1]])
        sums = self._sums
        return np.asarray(
            sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
        )
