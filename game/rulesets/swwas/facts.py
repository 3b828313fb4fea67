"""What a view carries for the staff beyond the core's own fields. All of it is the side's own."""

from game.core.common.model import Frozen
from game.core.geo.grid import Cell
from game.core.view import Unit, View
from game.rulesets.swwas.book import Book
from game.rulesets.swwas.book.ratings import ShipType
from game.rulesets.swwas.formulas.theatre import Theatre, theatre_of
from game.rulesets.swwas.setup import Mission, Weather
from game.rulesets.swwas.state import Doctrine, Leg


class OwnShip(Frozen):
    name: str
    of: str
    type: ShipType
    way: float
    radar: bool
    guns: dict[str, int]
    lost_boxes: dict[str, int] = {}
    lost_speed: float = 0
    reached: list[str] = []
    """The objectives for which she has scored."""


class UnitFacts(Frozen):
    """`Unit.spec`."""

    cell: Cell
    nation: str
    weather: Weather
    doctrine: Doctrine
    mission: Mission | None = None
    free: bool = True
    speed: float = 0
    best_speed: float = 0
    fuel: int | None = None
    """Of the ship that has least, in 24ths of a box."""
    plot: list[list[Cell]] = []
    legs: list[Leg] = []
    escorts: str = ""
    ships: list[OwnShip] = []
    air: dict[str, int] = {}
    search_steps: int = 0
    ace: bool = False
    torpedoes: int = 0
    in_action: bool = False
    """Battle is joined, and waits for orders."""
    radar: bool = False

    @property
    def start(self) -> Cell:
        """Where its written plot ends, and a new order begins."""
        return [self.cell, *(cell for cells in self.plot for cell in cells)][-1]


class SideFacts(Frozen):
    chart: str
    """The setup's chart as JSON, which keys the cache of theatres."""


def of_unit(unit: Unit) -> UnitFacts:
    return UnitFacts.model_validate(unit.facts)


def theatre_in(book: Book, view: View) -> Theatre:
    return theatre_of(book, SideFacts.model_validate(view.picture.facts).chart, view.clock.start)
