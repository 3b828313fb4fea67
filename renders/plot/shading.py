"""“Where could he be?”: a view's belief as shapes, to be drawn as a plot's `extra`."""

from collections.abc import Iterator

import numpy as np
import shapely
from contourpy import FillType, contour_generator

from game.core.belief import Belief, Cloud, belief_of
from game.core.belief.chart import Chart, Figures, Places, squares
from game.core.geo import land
from game.core.geo.sphere import Point
from game.core.knowledge.shapes import Area, Marker, Shape
from game.core.view import View

SHARES = (0.9, 0.5)
"""Of each enemy's chances, within the faint shading and the bright."""
KEY = "He is in the bright shading about 1 time in 2, and outside the faint about 1 in 10."
NOTHING = "Nothing to shade: no enemy ship or submarine that you know of is unlocated."
_SQUARES = 96
_BLUR = 0.3
"""As a share of the spread of a cloud's samples."""
_MOST_NAMED = 5


def whereabouts(view: View) -> list[Shape]:
    belief = belief_of(view)
    chart = belief.chart
    shapes: list[Shape] = []
    for whole in bands(belief):
        shapes += [
            Area(
                style="likely",
                points=_points(chart, part.exterior),
                holes=[_points(chart, hole) for hole in part.interiors],
            )
            for part in shapely.get_parts(whole)
            if isinstance(part, shapely.Polygon)
        ]
    for cloud in belief.clouds[:_MOST_NAMED]:
        grid, density = _density(chart, cloud)
        peak = chart.point(grid.flat[density.argmax()])
        shapes.append(Marker(style="likely", point=peak, label=f"{cloud.label}?"))
    return shapes


def bands(belief: Belief) -> list[shapely.Geometry]:
    """For each of `SHARES`, on the belief's chart."""
    densities = [_density(belief.chart, cloud) for cloud in belief.clouds]
    return [
        shapely.union_all([part for one in densities for part in _band(*one, share)])
        for share in SHARES
    ]


def key_for(shapes: list[Shape]) -> str:
    return KEY if shapes else NOTHING


def _density(chart: Chart, cloud: Cloud) -> tuple[Places, Figures]:
    places, weights = cloud.samples.places, cloud.samples.weights
    middle = complex(weights @ places)
    spread = float(np.sqrt(weights @ np.abs(places - middle) ** 2))
    # The samples of two areas far apart are close to their neighbours, for all their spread.
    gaps = np.sort(np.abs(places[::10, None] - places), axis=1)[:, 40]
    blur = max(min(_BLUR * spread, 0.6 * float(np.median(gaps))), 0.1)
    reach = float(np.abs(places - middle).max()) + 3 * blur
    side = 2 * reach / _SQUARES
    grid, blur = squares(_SQUARES, side) + middle, max(blur, side)
    east = np.exp(-0.5 * ((grid[0].real[:, None] - places.real) / blur) ** 2)
    north = np.exp(-0.5 * ((grid[:, 0].imag[:, None] - places.imag) / blur) ** 2)
    density = (north * weights) @ east.T
    if not cloud.origin.fastest_kt:
        return grid, density  # He is moored, perhaps where the chart shows land.
    afloat = chart.is_water(grid)
    if chart.on_earth:
        afloat &= ~land.are_land(chart.points(grid.ravel())).reshape(grid.shape)
    return grid, density * afloat if (density * afloat).any() else density


def _band(grid: Places, density: Figures, share: float) -> Iterator[shapely.Geometry]:
    """The least water that holds this share."""
    ranked = np.sort(density.ravel())[::-1]
    level = float(ranked[np.searchsorted(ranked.cumsum(), share * ranked.sum())])
    contours = contour_generator(grid.real, grid.imag, density, fill_type=FillType.OuterOffset)
    outlines, starts = contours.filled(level, np.inf)[:2]
    for points, offsets in zip(outlines, starts, strict=True):
        outer, *holes = np.split(np.asarray(points), np.asarray(offsets)[1:-1])
        yield shapely.Polygon(outer, holes).buffer(0)


def _points(chart: Chart, ring: shapely.LinearRing) -> list[Point]:
    places = (shapely.get_coordinates(ring) @ (1, 1j)).astype(complex)
    return [(x, y) for x, y in chart.points(places).round(4).tolist()]
