"""The plot. Importing this is cheap: the drawing libraries load when the first plot is drawn."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from game.core.chart import Shape
from game.core.geo.sphere import Point
from game.core.view import View

MIN_ZOOM, MAX_ZOOM = 0.1, 100.0


@dataclass(frozen=True)
class Plot:
    name: str
    """A file name made from the viewpoint and the turn, with nothing of the game in it."""
    png: bytes = field(repr=False)
    alt: str = field(repr=False)
    """At most 1,000 characters."""
    turn: int
    viewpoint: str


@dataclass(frozen=True)
class Frame:
    """The part of the map that a plot shows."""

    centre: Point
    width: float
    """In miles on real coasts, in hexes on a plain hex map."""


def draw_plot(
    view: View,
    *,
    zoom: float = 1.0,
    centre: Point | None = None,
    extra: Sequence[Shape] = (),
    frame: Frame | None = None,
    small: bool = False,
    caption: str = "",
) -> Plot:
    """Draw a view, 1600×1200 or `small` at 800×600. Safe to call from any thread.

    `extra` shapes, such as the tracks of new orders, are drawn and framed too. A `frame` fixes
    what is shown, as between the frames of an animation. `caption` replaces the viewpoint's name.
    """
    raise NotImplementedError


def draw_insets(view: View) -> list[Plot]:
    """A further plot for each of the view's insets, such as a battle fought within the turn."""
    raise NotImplementedError


def frame_for(views: Iterable[View]) -> Frame:
    """One frame that holds all these views of one game."""
    raise NotImplementedError
