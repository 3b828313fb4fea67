"""One four-hour turn in progress: what every phase needs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from game.core.common.dice import Key
from game.core.geo.grid import Cell
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import UnitState
from game.core.knowledge.events import EventKind, Step, Workings
from game.core.rules.reporter import Reporter
from game.core.rules.rolls import Rolls
from game.core.turns.turn import Turn
from game.core.view import name_of, side_of
from game.rulesets.swwas.engine.damage import Harm
from game.rulesets.swwas.formulas import Environment
from game.rulesets.swwas.formulas.theatre import TURN_S, Theatre
from game.rulesets.swwas.setup import Setup
from game.rulesets.swwas.state import Boat, Element, Force, LegKind, Ship, World


@dataclass
class StepContext(Reporter):
    theatre: Theatre
    setup: Setup
    options: Mapping[str, bool]
    world: World
    turn: Turn
    engaged: list[str] = field(default_factory=list)
    """Forces and boats that have attacked or been attacked this turn."""
    turns_back: int = 0
    """1 while a battle is fought: it keeps the light and dice of the turn that it was joined in."""

    def __post_init__(self) -> None:
        self.book, self.now_s = self.theatre.book, self.turn.time_s
        self.began_s = self.turn.time_s - self.turns_back * TURN_S
        self.date = self.theatre.moment(self.began_s)
        self.number = self.began_s // TURN_S + 1

    def begin_phase(self, phase_s: int) -> None:
        self.now_s = self.turn.time_s + phase_s

    def rolls(self, *key: Key) -> Rolls:
        return Rolls(self.turn.dice, self.began_s, *key)

    def environment(self, element: Element, cell: Cell | None = None) -> Environment:
        night = self.theatre.is_night(cell or element.cell, self.began_s)
        return Environment(self.book, element.weather or self.world.weather, night, self.date.year)

    def point_of(self, unit: Element) -> Point:
        return self.theatre.point(unit.cell)

    def enemy_of(self, side: str) -> str:
        return next(other for other in self.setup.nations if other != side)

    def forces(self, side: str = "") -> list[Force]:
        return [
            f for f in self.world.forces if f.state == UnitState.ACTIVE and side in ("", f.side)
        ]

    def boats(self, side: str = "") -> list[Boat]:
        return [b for b in self.world.boats if b.state == UnitState.ACTIVE and side in ("", b.side)]

    def leader(self, force: Force) -> Force:
        """The force that it is escorting, if it is with it."""
        led = self.world.force(force.side, force.escorts) if force.escorts else None
        return led if led and led.cell == force.cell and not led.escorts else force

    def leaders(self, side: str = "") -> list[Force]:
        return [force for force in self.forces(side) if self.leader(force) is force]

    def company(self, force: Force) -> list[Force]:
        """A force and its escorts, which sail, fight and are sighted as one (2.5)."""
        escorts = [f for f in self.forces(force.side) if f.escorts == force.name]
        return [force, *(one for one in escorts if self.leader(one) is force)]

    def ships(self, force: Force) -> list[Ship]:
        return [ship for one in self.company(force) for ship in one.ships]

    def quarry(self, element: Element, track: str) -> Force | None:
        """What a track of ships has become."""
        subject = self.turn.subject_of(element.id, track)
        force = self.world.named(side_of(subject), name_of(subject))
        while isinstance(force, Force) and force.state == UnitState.WITHDRAWN:
            force = self.world.named(force.side, force.escorts)
        return (
            self.leader(force)
            if isinstance(force, Force) and force.state == UnitState.ACTIVE
            else None
        )

    def in_port(self, element: Element) -> bool:
        return bool(self.theatre.port_at(element.cell, element.side))

    def is_working(self, force: Force, *kinds: LegKind) -> bool:
        return bool(force.legs) and force.legs[0].kind in kinds and not force.entered

    def harm(self, ship: Ship, rolls: Rolls) -> Harm:
        return Harm(self.book, ship, rolls, self.began_s, self.options["fixed-fires"])

    def settle(self, forces: Iterable[Force], harms: Iterable[Harm], rule: str, cause: str) -> None:
        """Let fires burn out, tell the owners, and take sunken ships off the map (2.9)."""
        harms, forces = list(harms), list(forces)
        for force in forces:
            own = [harm for harm in harms if any(harm.ship is ship for ship in force.ships)]
            for harm in own:
                harm.burn_out()
            if own := sorted((h for h in own if h.log), key=lambda h: h.ship.afloat):
                said = " ".join(f"{harm.ship.name}: {harm.summary()}." for harm in own)
                rolls = [Step(label=h.ship.name, value="; ".join(h.log), rule=rule) for h in own]
                self.tell(
                    force, EventKind.DAMAGE, f"{cause} {said}".strip(), rule, Workings(steps=rolls)
                )
        for force in forces:
            self.remove_wrecks(force)

    def remove_wrecks(self, force: Force) -> None:
        ledger = self.world.ledgers[force.side]
        for ship in [ship for ship in force.ships if not ship.afloat]:
            force.ships.remove(ship)
            if self.turn.is_phantom(force.id):
                continue
            ledger.sunk[ship.name] = self.book.ships[ship.of].points
            for squadron in ship.air:
                squadron.salvage += squadron.ready + squadron.hangar
                squadron.ready = squadron.hangar = 0
                self.world.salvage(force.side, squadron)
            rolls = self.rolls("leader", force.side, ship.name)
            if ship.leader and force.ships and rolls.die() <= 2:
                heir = force.ships[0]
                heir.leader = heir.leader or ship.leader
                self.tell(
                    force, EventKind.NOTE, f"{ship.leader} shifts his flag to {heir.name}.", "13.7"
                )
        for ship in force.ships:
            if ship.towed_by and not ((tug := force.ship(ship.towed_by)) and tug.way):
                ship.towed_by = ""
        if not force.ships:
            force.state = UnitState.LOST

    def sink_boat(self, boat: Boat) -> None:
        boat.state = UnitState.LOST
        if not self.turn.is_phantom(boat.id):
            self.world.ledgers[boat.side].sunk[boat.name] = self.book.boats[boat.of].points
