"""The umpire's changes."""

from collections.abc import Mapping, Sequence
from functools import partial

from game.core.common.text import listing, squash
from game.core.errors import Refusal
from game.core.geo.grid import Cell
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import UnitState
from game.core.rules.fields import Change
from game.core.rules.names import name_in
from game.core.rules.powers import NewWeather, Part, Powers
from game.core.view import name_of, side_of
from game.rulesets.swwas.book.ratings import BATTERIES
from game.rulesets.swwas.engine import deploy
from game.rulesets.swwas.engine.context import StepContext
from game.rulesets.swwas.engine.views import AIRFIELD
from game.rulesets.swwas.formulas.theatre import Theatre
from game.rulesets.swwas.setup import Mission, Weather
from game.rulesets.swwas.state import PARTS_OF_A_BOX, Base, BattleOrders, Boat, Force, Ship, World

_BOXES = {
    **{f"{battery} guns": battery for battery in BATTERIES},
    "AA": "aa",
    "torpedoes": "torpedoes",
    "flight deck": "deck",
}
_MOST = 99
_MOST_TYPED = 999
"""A figure above what the unit can have gives it the most that it can."""


def edit(
    theatre: Theatre, element: Force | Boat | Base, changes: Mapping[str, str | Point]
) -> None:
    for field, value in changes.items():
        if not isinstance(value, str):
            element.cell = (
                theatre.cell(value) if isinstance(element, Base) else _afloat(theatre, value)
            )
            if not isinstance(element, Base):
                element.trail, element.entered = [element.cell], 0
            if isinstance(element, Force):
                element.plot = []
        elif isinstance(element, Force):
            _edit_ships(theatre, element, Change(field, value))
        else:
            known = ("salvos", "mines") if isinstance(element, Boat) else ("runway", "aa")
            change = Change(field, value)
            if field not in known:
                raise change.unknown(element.name, ("position", *known))
            setattr(element, field, min(_MOST, change.whole(_MOST_TYPED)))


def add(
    theatre: Theatre, world: World, side: str, nation: str, name: str, of: str, point: Point
) -> None:
    book = theatre.book
    of = name_in([*book.ships, *book.boats, AIRFIELD], of.removesuffix(" class"), "class")
    if any(ship.name == name for f in world.forces if f.side == side for ship in f.ships):
        raise Refusal(f"{side} already has a ship called {name}.")
    if of == AIRFIELD:
        world.bases.append(deploy.new_base(book, side, name, nation, theatre.cell(point)))
    elif of in book.boats:
        world.boats.append(deploy.new_boat(book, side, name, of, _afloat(theatre, point)))
    else:
        ship = deploy.new_ship(book, book.ships[of], name, nation)
        world.forces.append(deploy.new_force(side, name, [ship], _afloat(theatre, point)))


def _afloat(theatre: Theatre, point: Point) -> Cell:
    cell = theatre.berth(point)
    if cell in theatre.ice:
        raise Refusal("That is pack ice.")
    return cell


def _edit_ships(theatre: Theatre, force: Force, change: Change) -> None:
    """`fuel=50` is a percentage for every ship; `Hood hull=10` is one ship's boxes."""
    name, _, box = change.field.rpartition(" ")
    ships = [ship for ship in force.ships if squash(name) in ("", squash(ship.name))]
    boxes = ("hull", "primary", "secondary", "tertiary", "aa", "torpedoes", "deck")
    if not ships or box not in ("fuel", "speed", *boxes):
        raise Refusal(
            f"Change position, fuel (percent), speed, {listing(boxes, 'or')}, for every ship or as"
            " in “Hood hull=10”."
        )
    if box == "hull" and not change.whole(_MOST_TYPED):
        raise Refusal("A ship needs one hull box. To sink her, have her scuttled.")
    for ship in ships:
        built = theatre.book.ships[ship.of]
        if box == "fuel":
            fuel = int(built.fuel_boxes * PARTS_OF_A_BOX * change.percent() // 100)
            ship.fuel = None if ship.fuel is None else fuel
        elif box == "speed":
            ship.speed = min(built.speed, round(2 * change.number(_MOST_TYPED)) / 2)
        else:
            ship.boxes[box] = min(built.boxes[box], change.whole(_MOST_TYPED))
            ship.torpedoes = ship.boxes[box] if box == "torpedoes" else ship.torpedoes


class SwwasPowers(Powers):
    def __init__(self, ctx: StepContext) -> None:
        self.ctx, self.world = ctx, ctx.world

    def set_weather(self, changes: Sequence[Change]) -> NewWeather:
        for change in changes:
            if change.field != "weather":
                raise Refusal(f"Write “weather: ” and {listing(list(Weather), 'or')}.")
            self.world.weather, self.world.weather_holds = change.choice(Weather), True
        for element in self.world.elements:
            element.weather = ""
        return NewWeather([self.world.weather])

    def parts(self, unit: str) -> list[Part]:
        """In a force of several ships, each part's name begins with its ship's."""
        element = self._element(unit)
        if not isinstance(element, Force):
            return [_radar("radar", element)]
        parts = []
        for ship in element.ships:
            built, whose = self.ctx.book.ships[ship.of], f"{ship.name} " * bool(element.ships[1:])
            for name, box in _BOXES.items():
                if full := built.boxes[box]:
                    wreck = partial(_set_boxes, ship, box, 0) if ship.boxes[box] else None
                    mend = partial(_set_boxes, ship, box, full) if ship.boxes[box] < full else None
                    parts.append(Part(whose + name, wreck, mend))
            stop = partial(setattr, ship, "speed", 0) if ship.speed else None
            start = partial(_restart, ship, built.speed) if ship.speed < built.speed else None
            parts += [Part(f"{whose}engines", stop, start), _radar(f"{whose}radar", ship)]
        return parts

    def ignite(self, unit: str, detail: str) -> str:
        """Away from a battle, a fire is rolled for until it is out or the ship sinks (14.1)."""
        force = self._element(unit)
        if not isinstance(force, Force):
            raise Refusal("Only a ship can burn.")
        ships = {ship.name: ship for ship in force.ships}
        if not detail and len(ships) > 1:
            raise Refusal(f"Name the ship after a colon: {listing(list(ships), 'or')}.")
        ship = ships[name_in(ships, detail, "ship")] if detail else force.ships[0]
        harm = self.ctx.harm(ship, self.ctx.rolls("umpire's fire", len(self.ctx.turn.log)))
        harm.ignite()
        harm.log.append("fire")
        self.ctx.settle([force], [harm], "14.1", "A fire has broken out.")
        return ""

    def remove(self, unit: str) -> None:
        element = self._element(unit)
        element.state = UnitState.WITHDRAWN
        if isinstance(element, Force):
            element.ships, element.escorts = [], ""
            for escort in self.ctx.forces(element.side):
                if escort.escorts == element.name:
                    escort.escorts, escort.mission = "", Mission.INTERCEPT
        elif isinstance(element, Base):
            element.air = []

    def transfer(self, unit: str, side: str) -> None:
        world = self.world
        new = self._element(unit).model_copy(update={"side": side}, deep=True)
        if isinstance(new, Force):
            own = [ship.name for one in world.forces if one.side == side for ship in one.ships]
            if twice := [ship.name for ship in new.ships if ship.name in own]:
                raise Refusal(f"{side} already has a ship called {twice[0]}.")
            for ship in new.ships:
                ship.old_hull = self.ctx.book.ships[ship.of].boxes["hull"] - ship.boxes["hull"]
            new.mission, new.escorts, new.strayed_from = Mission.INTERCEPT, "", ""
            new.plot, new.legs, new.bound, new.battle_orders = [], [], False, BattleOrders()
            world.forces = [*(one for one in world.forces if one.id != new.id), new]
        elif isinstance(new, Boat):
            world.boats = [*(one for one in world.boats if one.id != new.id), new]
        else:
            world.bases = [*(one for one in world.bases if one.id != new.id), new]
        self.remove(unit)

    def disarm(self, unit: str) -> None:
        element = self._element(unit)
        if isinstance(element, Base):
            raise Refusal("An airfield is no contact. Plant a ship or a submarine.")
        if isinstance(element, Boat):
            element.salvos = element.mines = 0
            return
        for ship in element.ships:
            ship.boxes |= dict.fromkeys((*BATTERIES, "aa", "torpedoes"), 0)
            ship.torpedoes = ship.reloads = ship.cargo = ship.mines = ship.oil = 0
            ship.air, ship.fuel = [], None

    def _element(self, unit: str) -> Force | Boat | Base:
        element = self.world.named(side_of(unit), name_of(unit))
        assert element
        return element


def _radar(name: str, holder: Ship | Boat | Base) -> Part:
    switch = partial(setattr, holder, "radar", not holder.radar)
    return Part(name, switch, None) if holder.radar else Part(name, None, switch, by_name_only=True)


def _set_boxes(ship: Ship, box: str, left: int) -> None:
    ship.boxes[box] = left
    ship.torpedoes = left if box == "torpedoes" else ship.torpedoes
    ship.hopeless = [kind for kind in ship.hopeless if kind != box]


def _restart(ship: Ship, speed: float) -> None:
    ship.speed, ship.towed_by = speed, ""
    ship.hopeless = [kind for kind in ship.hopeless if kind != "engines"]
