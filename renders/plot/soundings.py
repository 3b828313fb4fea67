"""The sea shaded by depth: the shallower, the paler."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from game.core.geo.depths import depths_m
from game.core.geo.spaces import OpenSea, Space
from renders.plot.canvas import Canvas
from renders.plot.projection import Window
from renders.plot.theme import SEA, SHOAL, Box, Colour

_SAMPLED_EVERY_PX = 8


def contours_of(space: Space) -> tuple[int, ...]:
    return space.contours_m if isinstance(space, OpenSea) else ()


def shades(contours_m: Sequence[int]) -> list[Colour]:
    """One more than there are contours, shallowest first."""
    ramp = np.linspace(SHOAL, SEA, len(contours_m) + 1).round().astype(int)
    return [(red, green, blue) for red, green, blue in ramp.tolist()]


def shade_sea(canvas: Canvas, window: Window, contours_m: Sequence[int]) -> None:
    """Cover a canvas with a Mercator chart's sea. Hard edges keep the PNG's palette small."""
    words, every = canvas.pixels.view("<u4")[:, :, 0], _SAMPLED_EVERY_PX
    height, width = words.shape
    xs = (np.arange(count := width // every) + 0.5) * width / count / canvas.scale
    ys = (np.arange(0, height + every, every) + 0.5) / canvas.scale
    lons = window.points(np.column_stack([xs, np.zeros_like(xs)]))[:, 0]
    lats = window.points(np.column_stack([np.zeros_like(ys), ys]))[:, 1]
    # Bytes are far quicker to enlarge than depths. Each band gets an equal run of them.
    run = 256 // (len(contours_m) + 1)
    edges_m = [contours_m[0] / 2, *contours_m, contours_m[-1] * 2]
    levels = np.interp(
        np.log(depths_m(lons, lats[:, None])), np.log(edges_m), np.arange(len(edges_m)) * run
    )
    small = Image.fromarray(levels.clip(0, 255).astype(np.uint8))
    colours = np.array([(*shade, 255) for shade in shades(contours_m)], np.uint8).view("<u4")
    table = colours.ravel()[np.minimum(np.arange(256) // run, len(contours_m))]
    widened = np.asarray(small.resize((width, len(ys)), Image.Resampling.BILINEAR))
    # Only where a contour passes between two sampled rows do the rows between them differ.
    sampled = table.take(widened)
    crossed = np.flatnonzero(sampled[:-1] != sampled[1:])
    above, below = (widened.take(crossed + down).astype(np.uint16) for down in (0, width))
    for step in range(every):
        sampled.put(crossed, table.take((above * (every - step) + below * step) // every))
        words[step::every] = sampled[: len(words[step::every])]


def draw_key(contours_m: Sequence[int], canvas: Canvas, x: float, y: float) -> None:
    colours = shades(contours_m)
    across = 45 / len(colours)
    for number, colour in enumerate(colours):
        left = x - 22 + number * across
        canvas.paint(Box(left, y - 12, left + across, y + 12), colour)
