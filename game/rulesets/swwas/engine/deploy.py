"""Builds the world from a scenario's setup, and makes the units that an umpire adds."""

from collections import Counter
from collections.abc import Mapping
from datetime import date

from game.core.common.dice import Dice
from game.core.common.text import squash
from game.core.errors import Refusal
from game.core.geo.grid import Cell
from game.core.knowledge.contacts import UnitState
from game.core.rules.names import look_up, name_in
from game.core.rules.outcomes import check_bounties
from game.core.scenario import Scenario
from game.rulesets.swwas.book import Book
from game.rulesets.swwas.book.ratings import FLOAT_PLANE, ShipClass, steps_of
from game.rulesets.swwas.formulas.theatre import TURN_S, Theatre
from game.rulesets.swwas.setup import (
    BaseSetup,
    BoatSetup,
    ForceSetup,
    Mission,
    Quality,
    Setup,
    Ships,
)
from game.rulesets.swwas.state import (
    PARTS_OF_A_BOX,
    Base,
    Boat,
    Force,
    Ledger,
    Minefield,
    Ship,
    Squadron,
    World,
)

_DAYS_A_MONTH = 30.5


def check(setup: Setup, scenario: Scenario, theatre: Theatre) -> None:
    sides, chart = list(scenario.sides), setup.chart
    if len(sides) != 2 or sorted(setup.nations) != sorted(sides):
        raise Refusal("This ruleset needs exactly two sides, each listed in setup.nations.")
    if scenario.step_s != TURN_S:
        raise Refusal(f"A turn is four hours, so step_s must be {TURN_S}.")
    if (scenario.start.hour - theatre.first_hour) % 4 or scenario.start.minute:
        raise Refusal(f"In this season turns begin at {theatre.first_hour:02}00 and every 4 hours.")
    units: list[ForceSetup | BoatSetup | BaseSetup] = [
        *setup.forces,
        *setup.submarines,
        *setup.bases,
    ]
    named = [one.side for one in units] + [one.side for one in setup.minefields]
    named += [*setup.bounties, *(one.side for one in chart.objectives)]
    named += [port.side for port in chart.ports.values()]
    for side in named + ([setup.ending.side] if setup.ending else []):
        name_in(sides, side, "side")
        if side not in sides:
            raise Refusal(f"Write the side “{side}” as in [sides].")
    names = Counter((one.side, squash(one.name)) for one in units)
    ships = Counter(
        (force.side, squash(name))
        for force in setup.forces
        for sisters in force.ships
        for name in _names(sisters)
    )
    for (side, name), count in [*names.items(), *ships.items()]:
        if count > 1:
            raise Refusal(f"{side} has {count} units or ships called “{name}”.")
    for side, bounties in setup.bounties.items():
        hulls = [n for f in setup.forces if f.side != side for s in f.ships for n in _names(s)]
        check_bounties(bounties, hulls + [one.name for one in setup.submarines if one.side != side])
    for force in setup.forces:
        leaders = [f.name for f in setup.forces if f.side == force.side and not f.escorts]
        led = force.escorts in leaders if force.mission == Mission.ESCORT else not force.escorts
        if not led:
            raise Refusal(f"{force.name}: an escort mission names a force that is not an escort.")
    if setup.direction_finding not in ["", *(base.name for base in setup.bases)]:
        raise Refusal(f"direction_finding must name a base, not “{setup.direction_finding}”.")
    for objective in chart.objectives:
        theatre.spot(objective.place)


def deploy(setup: Setup, theatre: Theatre, dice: Dice) -> World:
    book = theatre.book
    ledgers = {side: Ledger(bounties=setup.bounties.get(side, {})) for side in setup.nations}
    world = World(weather=setup.weather, ledgers=ledgers)
    for force in setup.forces:
        ships = [
            _ship(book, sisters, name, setup.nations[force.side], theatre.start.date())
            for sisters in force.ships
            for name in _names(sisters)
        ]
        led = next(
            (f for f in setup.forces if (f.side, f.name) == (force.side, force.escorts)), force
        )
        cell = _start(theatre, led if led.at == force.at else force, dice)
        made = new_force(force.side, force.name, ships, cell)
        made.mission, made.speed, made.escorts = force.mission, force.speed, force.escorts
        made.arrives_s = force.arrives_hour * 3600
        world.forces.append(made)
    for boat in setup.submarines:
        sub = new_boat(book, boat.side, boat.name, boat.of, _start(theatre, boat, dice))
        sub.ace, sub.radar, sub.arrives_s = boat.ace, boat.radar, boat.arrives_hour * 3600
        world.boats.append(sub)
    for mover in [*world.forces, *world.boats]:
        mover.state = UnitState.WAITING if mover.arrives_s else UnitState.ACTIVE
    for base in setup.bases:
        cell = theatre.cell(base.at)
        if not theatre.grid.holds(cell):
            raise Refusal(f"{base.name} is off the map.")
        field = new_base(book, base.side, base.name, setup.nations[base.side], cell)
        field.air = squadrons(book, base.air, base.quality)
        field.radar, field.aa, field.capacity = base.radar, base.aa, base.capacity
        for replacement in base.replacements:
            squadrons(book, replacement.air, base.quality)
        world.bases.append(field)
    for mines in setup.minefields:
        cell = theatre.spot(mines.at)
        world.minefields.append(Minefield(side=mines.side, cell=cell, fields=mines.fields))
    return world


def new_force(side: str, name: str, ships: list[Ship], cell: Cell) -> Force:
    laden = any(ship.type == "TR" for ship in ships)
    return Force(
        side=side,
        name=name,
        cell=cell,
        trail=[cell],
        description=f"{ships[0].of} class",
        mission=Mission.TRANSPORT if laden else Mission.INTERCEPT,
        speed=2,
        ships=ships,
    )


def new_ship(book: Book, built: ShipClass, name: str, nation: str) -> Ship:
    spec = built.spec
    floats = [Squadron(type=FLOAT_PLANE, ready=built.float_planes)]
    return Ship(
        name=name,
        of=built.name,
        type=spec.type,
        nation=nation if spec.nation == "any" else spec.nation,
        boxes=dict(built.boxes),
        torpedoes=built.boxes["torpedoes"],
        reloads=int(built.long_lance),
        speed=built.speed,
        fuel=built.fuel_boxes * PARTS_OF_A_BOX or None,
        oil=book.figure("special", "oiler's boxes") * PARTS_OF_A_BOX * (spec.type == "AO"),
        cargo=built.cargo,
        mines=spec.mines,
        air=floats if built.float_planes else [],
    )


def new_boat(book: Book, side: str, name: str, of: str, cell: Cell) -> Boat:
    of = name_in(book.boats, of, "submarine class")
    built = book.boats[of]
    boat = Boat(
        side=side, name=name, of=of, cell=cell, trail=[cell], salvos=built.salvos, mines=built.mines
    )
    boat.doctrine.priority = "biggest"
    return boat


def new_base(book: Book, side: str, name: str, nation: str, cell: Cell) -> Base:
    runway = book.figure("special", "runway boxes")
    return Base(side=side, name=name, nation=nation, cell=cell, aa=4, runway=runway, capacity=24)


def squadrons(book: Book, air: Mapping[str, int], quality: Quality) -> list[Squadron]:
    return [
        Squadron(
            type=look_up(book.aircraft, name, "aircraft").name,
            quality=quality,
            ready=steps_of(aircraft),
        )
        for name, aircraft in air.items()
        if aircraft
    ]


def _names(sisters: Ships) -> list[str]:
    numbered = [f"{sisters.names[0]} {number + 1}" for number in range(sisters.count)]
    return numbered or sisters.names


def _ship(book: Book, sisters: Ships, name: str, nation: str, today: date) -> Ship:
    built = look_up(book.ships, sisters.of, "ship class")
    ship = new_ship(book, built, name, nation)
    ship.radar = sisters.radar
    ship.leader = sisters.leader if name == _names(sisters)[0] else ""
    ship.cargo *= sisters.loaded
    for typed, lost in sisters.lost_boxes.items():
        box = name_in(ship.boxes, typed, "kind of box")
        ship.boxes[box] = max(int(box == "hull"), ship.boxes[box] - lost)
    ship.old_hull = built.boxes["hull"] - ship.boxes["hull"]
    ship.torpedoes, ship.speed = ship.boxes["torpedoes"], max(0, ship.speed - sisters.lost_speed)
    if ship.fuel:
        ship.fuel = ship.fuel * sisters.fuel_pct // 100
    if sisters.commissioned:
        months = (today - sisters.commissioned).days / _DAYS_A_MONTH
        ship.new = months < book.figure("battle", "months a ship is new")
    group = squadrons(book, sisters.air, sisters.quality)
    if sum(squadron.steps for squadron in group) > built.air_steps:
        raise Refusal(f"{name} has room for {built.air_steps} steps of six aircraft.")
    ship.air += group
    return ship


def _start(theatre: Theatre, unit: ForceSetup | BoatSetup, dice: Dice) -> Cell:
    near = list(theatre.sea.reach(theatre.spot(unit.at), unit.scatter_zones, theatre.ice))
    return near[int(dice.fixed("start", unit.side, unit.name) * len(near))]
