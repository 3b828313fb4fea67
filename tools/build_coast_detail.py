"""Build game/core/geo/coast_detail.npz: python -m tools.build_coast_detail

For each point of the coastlines, it holds how many of `TOLERANCES_DEG` keep it in a Douglas-Peucker
simplification. Only plots use it. Run this again whenever the coastlines change.
"""

import numpy as np
import shapely

from game.core.geo.shores import DETAIL, TOLERANCES_DEG, read_coastlines


def main() -> None:
    points, starts, _ = read_coastlines()
    sizes = np.diff(starts)
    rings = np.arange(len(sizes)).repeat(sizes)
    # Each side is given its true width, so that the tolerance is the same in every direction.
    x = np.cumsum(np.diff(points[:, 0], prepend=0) * np.cos(np.radians(points[:, 1])))
    lines = shapely.linestrings(x, points[:, 1], np.arange(len(points)), indices=rings)
    detail = np.zeros(len(points), np.uint8)
    for tolerance in TOLERANCES_DEG:
        simple = shapely.simplify(lines, tolerance, preserve_topology=False)
        detail[shapely.get_coordinates(simple, include_z=True)[:, 2].astype(int)] += 1
    detail[starts[:-1] + np.outer(range(4), sizes - 1) // 3] = len(TOLERANCES_DEG)  # Every islet.
    np.savez_compressed(DETAIL, detail=detail)
    print(f"{np.bincount(detail)} points at each level, {DETAIL.stat().st_size} bytes")


if __name__ == "__main__":
    main()
