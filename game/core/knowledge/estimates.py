"""What a side is told of the others before the game. None of it depends on the seed."""

from game.core.common.model import Frozen, added
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Domain


class Whereabouts(Frozen):
    """A start is equally likely anywhere in it, on water for a vessel."""

    centre: Point
    radius: float
    """In the map's own unit. 0 is exactly there."""
    chance: float = 1
    """Of this area, among the estimate's."""
    outline: list[Point] = []
    """For a zone in which the owner picks the place, inside the circle."""
    text: str = ""
    """That zone in words."""


class Strength(Frozen):
    unit_class: str
    domain: Domain
    least: int
    most: int
    price: str = added("")
    """On a list of secret forces, its cost in words."""
    word: str = added("")
    """What a sighting calls it, where a sighting names every kind of ship in a force."""


class Estimate(Frozen):
    """A force of another side's: what may be in it, and where and when it may start."""

    side: str
    label: str
    neutral: bool = False
    strengths: list[Strength] = []
    chosen: bool = False
    """The side adds units of its own choice, which `strengths` leaves out."""
    areas: list[Whereabouts] = []
    apart: bool = False
    """Its units are scattered over the areas. Otherwise one, its guide, is in one of them."""
    spread: float = 0
    """How far the rest may be from their guide."""
    earliest_s: int = 0
    latest_s: int = 0
    """When it comes into play."""
    points: int = added(0)
    """What the side has to spend, where this is its list of secret forces, or a part of it."""
    share: float = added(1.0)
    """Of the whole list, how much those points can buy."""
    steams_kt: float | None = added(None)
    """The speed of its slowest ship, where the rules keep a force together at that."""
    bound_for: list[Point] = added([])
    """Places at any of which it scores by arriving."""


class Terms(Frozen):
    """How one side scores."""

    side: str
    certain: list[str] = []
    possible: list[str] = []
    """Terms that another side has in some games only."""
