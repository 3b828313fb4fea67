"""Filling the caches that every plot needs, before a player is waiting."""

from functools import cache

from game.core.geo.spaces import OpenSea
from renders.plot import Frame
from renders.plot.compose import compose
from renders.plot.png import encode
from renders.plot.scene import Scene


@cache
def load_everything() -> None:
    whole = compose(Scene(OpenSea()), [], ("", "", ""), frame=Frame((56, 26), 100), small=True)
    encode(whole.canvas.pixels)
