"""Naval tactical (NTDS) symbols.

The outline says whose it is. Its upper half alone is in the air, its lower half under water.
"""

from dataclasses import dataclass
from math import cos, radians, sin, sqrt

import numpy as np
from matplotlib.path import Path

from game.core.knowledge.contacts import Domain
from renders.plot.canvas import Canvas, path_of
from renders.plot.lettering import Text
from renders.plot.projection import Points, as_points
from renders.plot.scene import Flag, Outline, Symbol, SymbolState
from renders.plot.theme import SEA, SYMBOL_RADIUS, Pen

_ANGLES = np.linspace(np.pi, 0, 17)
_ARCH = np.column_stack([np.cos(_ANGLES), -np.sin(_ANGLES)])
_SQUARE = [(-0.9, 0), (-0.9, -0.9), (0.9, -0.9), (0.9, 0)]
_ARM = 0.45
_UPPER_HALVES: dict[Outline, Points] = {
    "circle": _ARCH,
    "diamond": as_points([(-1.2, 0), (0, -1.2), (1.2, 0)]),
    "square": as_points(_SQUARE),
    "cross": as_points(
        [
            *[(-1.05, 0), (-1.05, -_ARM), (-_ARM, -_ARM), (-_ARM, -1.05)],
            *[(_ARM, -1.05), (_ARM, -_ARM), (1.05, -_ARM), (1.05, 0)],
        ]
    ),
}


def draw_symbol(
    canvas: Canvas, symbol: Symbol, at: tuple[float, float], radius: float = SYMBOL_RADIUS
) -> None:
    radius *= 0.8 if symbol.is_weapon else 1
    radius *= 0.7 if symbol.state == SymbolState.DESTROYED else 1
    look = _Look(symbol.flag, symbol.domain, symbol.state, symbol.is_weapon, radius)
    if len(symbol.members) > 1 and symbol.state != SymbolState.DESTROYED:
        canvas.stamp(look, (at[0] + 0.4 * radius, at[1] - 0.4 * radius))
    canvas.stamp(look, at)


@dataclass(frozen=True)
class _Look:
    flag: Flag
    domain: Domain
    state: SymbolState
    solid: bool
    radius: float

    def __call__(self, canvas: Canvas, at: tuple[float, float]) -> None:
        colour, radius, weight = self.flag.colour, self.radius, self.radius / SYMBOL_RADIUS
        outline = _outline(self.flag.outline, self.domain, radius)
        canvas.fill(outline, SEA, 0.8, at)
        if self.state == SymbolState.DESTROYED:
            canvas.stroke(outline, Pen(colour, 3 * weight, alpha=0.3), at)
            canvas.stroke(_saltire(1.15 * radius), Pen(colour, 4 * weight, alpha=0.6), at)
            return
        if self.state == SymbolState.HELD:
            canvas.fill(outline, colour, 0.9 if self.solid else 0.22, at)
            canvas.stroke(outline, Pen(colour, 4.5 * weight), at)
        else:
            canvas.stroke(outline, Pen(colour, 3.5 * weight, (7 * weight, 4.5 * weight), 0.7), at)
        if self.domain == Domain.UNKNOWN:
            canvas.write(Text("?", round(1.3 * radius), colour, True, None), *at, 0.5, 0.5)
        else:
            canvas.fill(_centre(self.domain == Domain.LAND, radius), colour, 1, at)


def leader(symbol: Symbol, at: tuple[float, float], heading_deg: float, shrink: float) -> Points:
    """The line ahead. It grows with the root of the speed, so that ships and jets share a plot."""
    speed_kt = 4.0 if symbol.speed_kt is None else max(0.0, symbol.speed_kt)
    length = SYMBOL_RADIUS + shrink * min(105.0, 10 + 8 * sqrt(speed_kt))
    east, north = sin(radians(heading_deg)), cos(radians(heading_deg))
    return as_points([at, (at[0] + length * east, at[1] - length * north)])


def _outline(outline: Outline, domain: Domain, radius: float) -> Path:
    upper = _UPPER_HALVES[outline] * radius
    if domain in (Domain.AIR, Domain.MISSILE, Domain.SUBMARINE, Domain.TORPEDO):
        # Stretched, and moved to straddle the position, so that a half weighs as much as a whole.
        half = upper * (1.05, 1.4) + (0, 0.45 * radius)
        return path_of([half if domain in (Domain.AIR, Domain.MISSILE) else -half])
    return path_of([np.vstack([upper, -upper[1:-1]])], closed=True)


def _centre(ashore: bool, radius: float) -> Path:
    if ashore:
        return path_of([as_points([(0, -0.6), (0.55, 0.4), (-0.55, 0.4)]) * radius], closed=True)
    return path_of([np.vstack([_ARCH, -_ARCH]) * 0.22 * radius], closed=True)


def _saltire(reach: float) -> Path:
    return path_of([[(-reach, -reach), (reach, reach)], [(-reach, reach), (reach, -reach)]])
