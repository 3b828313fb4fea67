"""Build game/core/geo/coastlines.npz from Natural Earth's 1:10m land.

    npm pack world-atlas@2.0.2 && tar xf world-atlas-2.0.2.tgz
    python tools/build_coastlines.py package/land-10m.json

Stored games replay against this data, so a change to it is a change to the rules.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from shapely import affinity

from game.core.geo.land import COASTLINES, STEPS_PER_DEGREE


def read_polygons(topology: dict[str, Any]) -> list[shapely.Geometry]:
    """Decode TopoJSON land into valid shapes, whose longitudes may run past 180."""
    scale, shift = topology["transform"]["scale"], topology["transform"]["translate"]
    arcs = [np.cumsum(arc, axis=0) * scale + shift for arc in topology["arcs"]]

    def ring(numbers: list[int]) -> shapely.Geometry:
        points = np.vstack([arcs[n] if n >= 0 else arcs[~n][::-1] for n in numbers])
        points[:, 0] = np.unwrap(points[:, 0], period=360)
        first, last = points[0, 0], points[-1, 0]
        if abs(first - last) > 180:  # Antarctica circles the pole and is closed through it.
            points = np.vstack([points, [(last, -90), (first, -90)]])
        if len(points) < 4:
            return shapely.Polygon()
        return shapely.make_valid(shapely.Polygon(points), method="structure", keep_collapsed=False)

    shapes = []
    for outer, *holes in topology["objects"]["land"]["geometries"][0]["arcs"]:
        shape = ring(outer)
        for hole in holes:
            for turn in (-360, 0, 360):
                shape = shape.difference(affinity.translate(ring(hole), turn))
        shapes.append(shape)
    return shapes


def cut_at_antimeridian(shapes: list[shapely.Geometry]) -> shapely.Geometry:
    """Fold everything into -180..180 and snap it to the stored grid."""
    world = shapely.box(-180, -90, 180, 90)
    pieces = [
        affinity.translate(shape, turn).intersection(world)
        for shape in shapes
        for turn in (-360, 0, 360)
    ]
    parts = [part for part in shapely.get_parts(pieces) if part.area > 0]
    return shapely.union_all(parts, grid_size=1 / STEPS_PER_DEGREE).normalize()


def main(source: str) -> None:
    land = cut_at_antimeridian(read_polygons(json.loads(Path(source).read_text("utf-8"))))
    polygons = [part for part in shapely.get_parts(land) if part.area > 0]
    if not shapely.MultiPolygon(polygons).is_valid:
        raise SystemExit("The repaired land is not valid.")
    _, points, (ring_starts, polygon_starts) = shapely.to_ragged_array(polygons)
    steps = np.diff(np.rint(points * STEPS_PER_DEGREE), axis=0, prepend=0).astype("<i4")
    np.savez_compressed(
        COASTLINES, steps=steps.T.copy(), ring_starts=ring_starts, polygon_starts=polygon_starts
    )
    print(f"{len(polygons)} polygons, {len(points)} points, {COASTLINES.stat().st_size} bytes")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    main(sys.argv[1])
