"""The true state of an operation."""

from enum import StrEnum
from math import ceil
from typing import Literal

from game.core.common.model import Model, added
from game.core.geo.grid import Cell
from game.core.knowledge.contacts import UnitState
from game.core.view import Inset, side_of, unit_id
from game.rulesets.swwas.book.ratings import BATTERIES, CARRIERS, ESCORTS, FLOAT_PLANE, ShipType
from game.rulesets.swwas.setup import Mission, Quality, Weather

VOYAGES = (
    Mission.TRANSPORT,
    Mission.BOMBARDMENT,
    Mission.MINELAYING,
    Mission.MINESWEEPING,
    Mission.ABORT,
)
"""Missions that are plotted whole (2.5)."""
OPERATIONS = {
    "unload": Mission.TRANSPORT,
    "load": Mission.TRANSPORT,
    "bombard": Mission.BOMBARDMENT,
    "lay": Mission.MINELAYING,
    "minesweep": Mission.MINESWEEPING,
}
"""The mission that each special operation needs."""

PARTS_OF_A_BOX = 24
TOWING_SPEED = 0.5


class Squadron(Model):
    """The steps of one type at one home. Between turns none is in the air."""

    type: str
    quality: Quality = Quality.NORMAL
    ready: int = 0
    hangar: int = 0
    flying: int = 0
    salvage: int = 0
    """Just lost, and not yet entered in its side's ledger."""

    @property
    def steps(self) -> int:
        return self.ready + self.hangar + self.flying


class Ship(Model):
    name: str
    of: str
    type: ShipType
    nation: str
    boxes: dict[str, int]
    """Intact boxes, as in its class."""
    torpedoes: int
    """Factors still loaded, never more than the mounts left."""
    reloads: int = 0
    speed: float
    fuel: int | None = None
    """In 24ths of a box. None for a transport, which keeps no record."""
    oil: int = 0
    cargo: int = 0
    mines: int = 0
    bombardments: int = 0
    radar: bool = False
    leader: str = ""
    new: bool = False
    air: list[Squadron] = []
    fires: list[str] = []
    """Each one's kind of box, or empty for a fire that spreads at random."""
    hopeless: list[str] = []
    towed_by: str = ""
    old_hull: int = added(0)
    """Hull boxes lost before this operation, which score nothing."""
    deck_hit_s: int = -1
    sailed: bool = False
    reached: list[str] = []

    @property
    def afloat(self) -> bool:
        return self.boxes["hull"] > 0

    @property
    def way(self) -> float:
        """The speed that it can make by itself."""
        return 0 if self.fuel == 0 else self.speed

    @property
    def is_carrier(self) -> bool:
        return self.type in CARRIERS

    @property
    def guns(self) -> dict[str, int]:
        return {battery: self.boxes[battery] for battery in BATTERIES if self.boxes[battery]}


class Doctrine(Model):
    """Standing choices, made before the tabletop would ask for them."""

    stance: str = "fight"
    range_hexes: int | None = None
    priority: str = "nearest"
    torpedo_hexes: int | None = 2
    """None holds them."""
    smoke: bool = True
    break_off_pct: int = 50
    detach_cripples: bool = True
    search_steps: int | None = None
    """None: half the patrol aircraft, so that the search never stops."""
    sector: tuple[float, float] | None = None
    shadow: bool = True
    cap_steps: int | None = None
    cap_over: str = ""
    asw_steps: int = 0
    asw_over: str = ""
    strike_at: str = "any"
    strike_zones: int | None = None
    high: bool = False
    flying: str = "normal"


class BattleOrders(Model):
    """For one action, in place of doctrine (10.8)."""

    range_hexes: int | None = None
    target: str = ""
    """An enemy ship as the lookouts have named her, or a kind such as `cruisers`."""
    torpedo_attack: bool = False
    smoke_screen: bool = False
    break_off: bool = False


class Element(Model):
    """Anything that takes orders."""

    side: str
    name: str
    cell: Cell
    weather: Weather | Literal[""] = ""
    """Its own, under the Individual Weather option."""
    doctrine: Doctrine = Doctrine()
    state: UnitState = UnitState.ACTIVE

    @property
    def id(self) -> str:
        return unit_id(self.side, self.name)


class Mover(Element):
    arrives_s: int = 0
    trail: list[Cell] = []
    """Zones entered, oldest first, ending where it is."""
    entered: int = 0
    """Zones entered in the latest turn."""
    work: int = 0
    """Turns spent on the special operation in hand."""


class LegKind(StrEnum):
    GOTO = "goto"
    STAY = "stay"
    UNLOAD = "unload"
    LOAD = "load"
    BOMBARD = "bombard"
    LAY = "lay"
    MINESWEEP = "minesweep"


class Leg(Model):
    kind: LegKind
    cell: Cell | None = None
    turns: int = 0
    """How long it lasts; 0 until the work is done. Minus N is until N turns have been played."""


class Force(Mover):
    description: str
    mission: Mission
    speed: float
    """As ordered. The slowest ship may allow less."""
    ships: list[Ship]
    plot: list[list[Cell]] = []
    """Turns already written, the next first."""
    legs: list[Leg] = []
    """A whole voyage."""
    bound: bool = False
    """Its plot is written, so that a new order has to wait."""
    escorts: str = ""
    strayed_from: str = ""
    disengaged: bool = False
    """It broke off a battle last turn, out of the enemy's sight."""
    battle_orders: BattleOrders = added(BattleOrders())

    @property
    def doctrine_in_battle(self) -> Doctrine:
        orders = self.battle_orders
        changes: dict[str, object] = {}
        if orders.range_hexes is not None:
            changes = {"stance": "fight", "range_hexes": orders.range_hexes}
        if orders.break_off:
            changes["stance"] = "avoid"
        return self.doctrine.model_copy(update=changes) if changes else self.doctrine

    @property
    def on_voyage(self) -> bool:
        return self.mission in VOYAGES

    @property
    def best_speed(self) -> float:
        return min((TOWING_SPEED if s.towed_by else s.way for s in self.ships), default=0)

    @property
    def pace(self) -> float:
        return min(self.speed, self.best_speed)

    @property
    def screen(self) -> int:
        return sum(ship.type in ESCORTS for ship in self.ships)

    def ship(self, name: str) -> Ship | None:
        return next((ship for ship in self.ships if ship.name == name), None)

    @property
    def has_transports(self) -> bool:
        return any(ship.type == "TR" for ship in self.ships)


class Boat(Mover):
    of: str
    salvos: int
    mines: int = 0
    ace: bool = False
    radar: bool = False


class Base(Element):
    nation: str
    air: list[Squadron] = []
    radar: bool = False
    aa: int
    runway: int
    capacity: int
    deck_hit_s: int = -1


class Minefield(Model):
    side: str
    cell: Cell
    fields: int
    known: bool = False
    """To the enemy."""


class BattlePlot(Model):
    time_s: int
    side: str
    forces: list[str]
    inset: Inset


class Engagement(Model):
    """A battle that has been joined, and is fought as the next turn begins (10.8)."""

    cell: Cell
    weather: Weather
    surprising: str
    leading: str
    """The side with the first initiative."""
    headings: dict[str, int]
    """Each side's hexside."""
    ships: dict[str, str]
    """Every ship's id, with what the enemy calls her if she is in its sight."""

    def holds(self, force: Force) -> bool:
        """By its ships, since forces may be split or merged before the guns open."""
        ours = (unit_id(force.side, ship.name) in self.ships for ship in force.ships)
        return force.cell == self.cell and any(ours)

    def seen_by(self, side: str) -> list[str]:
        return sorted(name for ship, name in self.ships.items() if name and side_of(ship) != side)


class Ledger(Model):
    """One side's losses and gains. The enemy sees it only when the game is over."""

    sunk: dict[str, int] = {}
    """Its own ships and boats, with their points."""
    salvage: dict[str, int] = {}
    """Air steps lost and not recovered, by type (16.8)."""
    cargo: int = 0
    objectives: dict[str, int] = {}
    bounties: dict[str, int] = added({})
    """Further points for sinking these ships of the enemy's."""


class World(Model):
    weather: Weather
    forces: list[Force] = []
    boats: list[Boat] = []
    bases: list[Base] = []
    minefields: list[Minefield] = []
    ledgers: dict[str, Ledger]
    plots: list[BattlePlot] = []
    engagements: list[Engagement] = added([])
    weather_holds: bool = added(False)
    """The umpire has set it, so the coming turn's roll is not made."""

    def engagement_of(self, force: Force) -> Engagement | None:
        return next((one for one in self.engagements if one.holds(force)), None)

    @property
    def elements(self) -> list[Force | Boat | Base]:
        return [*self.forces, *self.boats, *self.bases]

    def named(self, side: str, name: str) -> Force | Boat | Base | None:
        return next((p for p in self.elements if p.name == name and p.side == side), None)

    def force(self, side: str, name: str) -> Force | None:
        """Only one that is on the map."""
        found = self.named(side, name)
        return found if isinstance(found, Force) and found.state == UnitState.ACTIVE else None

    def salvage(self, side: str, squadron: Squadron) -> None:
        box = self.ledgers[side].salvage
        if squadron.salvage and squadron.type != FLOAT_PLANE:
            box[squadron.type] = box.get(squadron.type, 0) + squadron.salvage
        squadron.salvage = 0


def zones_this_turn(speed: float, turn_number: int) -> int:
    """An alternating class takes its longer move on even turns (4.2)."""
    return int(speed) + (speed % 1 > 0 and turn_number % 2 == 0)


def fuel_burnt(zones: int) -> int:
    """In 24ths of a box (4.2)."""
    return zones * zones


def fuel_a_turn(speed: float) -> float:
    return (fuel_burnt(int(speed)) + fuel_burnt(ceil(speed))) / 2
