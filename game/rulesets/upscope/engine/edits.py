"""The umpire's changes."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from game.core.errors import Refusal
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import UnitState
from game.core.rules.fields import Change
from game.core.rules.powers import NewWeather, Part, Powers
from game.rulesets.upscope.book import Sea, hexes
from game.rulesets.upscope.book.hexes import Hex
from game.rulesets.upscope.engine import deploy
from game.rulesets.upscope.engine.deploy import store_fields
from game.rulesets.upscope.formulas.theatre import Theatre
from game.rulesets.upscope.setup import Entry
from game.rulesets.upscope.state import Vessel, World


def _placed(theatre: Theatre, point: Point) -> Hex:
    place = theatre.board.hex(point)
    if not theatre.board.holds(place):
        raise Refusal("That position is off the map.")
    return place


def edit(theatre: Theatre, vessel: Vessel, changes: Mapping[str, str | Point]) -> None:
    """All of the changes, or none."""
    stores = {name.lower(): field for name, field in store_fields(theatre, vessel).items()}
    limits = {"speed": theatre.top_speed(vessel), "damage": vessel.durability}
    limits |= {"depth": theatre.scene.deepest} if vessel.tubes else {}
    limits |= dict.fromkeys(stores, 999)
    values: dict[str, object] = {}
    for name, value in changes.items():
        if not isinstance(value, str):
            values["hex"] = _placed(theatre, value)
            if vessel.state == UnitState.WAITING:
                values |= {"state": UnitState.ACTIVE, "zone": None}
        elif name == "facing":
            values["facing"] = hexes.FACINGS.index(Change(name, value).choice(hexes.FACINGS))
        elif name == "damage":
            values[name] = Change(name, value).points(vessel.durability, vessel.durability)
        elif name in limits:
            values[stores.get(name, name)] = Change(name, value).whole(limits[name])
            if name in ("speed", "depth"):
                values[f"ordered_{name}"] = values[name]
        else:
            raise Change(name, value).unknown(vessel.name, ["position", "facing", *limits])
    for field, new in values.items():
        setattr(vessel, field, new)
    if "damage" in values and vessel.state in (UnitState.ACTIVE, UnitState.LOST):
        vessel.state = UnitState.ACTIVE if vessel.left else UnitState.LOST


def add(
    theatre: Theatre, world: World, side: str, nation: str, name: str, unit_class: str, point: Point
) -> None:
    if any(vessel.name == name for vessel in world.vessels):
        raise Refusal(f"There is already a {name}.")
    place = hexes.number(_placed(theatre, point))
    entry = Entry.model_validate({"name": name, "class": unit_class, "hex": place})
    added = deploy.commission(theatre, side, nation, entry)
    added[0].in_convoy = False
    world.vessels += added


class UpScopePowers(Powers):
    def __init__(self, theatre: Theatre, world: World) -> None:
        self.theatre, self.world = theatre, world

    def set_weather(self, changes: Sequence[Change]) -> NewWeather:
        if self.theatre.scene.modern:
            raise Refusal("The contemporary game has no weather.")
        scene: dict[str, Any] = {}
        said = []
        for change in changes:
            if change.field in ("sea", "weather"):
                scene["sea"] = Change("the sea", change.typed).choice(Sea).value
                said.append(f"a {scene['sea']} sea")
            elif change.field == "light":
                light = change.choice(("day", "night"))
                scene["night_from"] = self.world.turn if light == "night" else None
                said.append(light)
            else:
                raise change.unknown("The weather", ("sea", "light"))
        return NewWeather(said, {"scene": scene})

    def parts(self, unit: str) -> list[Part]:
        vessel, modern = self._vessel(unit), self.theatre.scene.modern
        parts = []
        if not vessel.flies and (modern or not vessel.is_boat):
            stop = partial(_stop, vessel) if vessel.top_speed != 0 else None
            start = partial(setattr, vessel, "top_speed", None) if stop is None else None
            parts.append(Part("engines", stop, start))
        if vessel.kind == "escort" and not modern:
            switch = partial(setattr, vessel, "has_sonar", not vessel.has_sonar)
            sound = vessel.has_sonar
            parts.append(Part("sonar", switch, None) if sound else Part("sonar", None, switch))
        return parts

    def remove(self, unit: str) -> None:
        vessel = self._vessel(unit)
        for one in self.world.vessels:
            if one is vessel or (one.parent, one.state) == (vessel.name, UnitState.ABOARD):
                one.state = UnitState.WITHDRAWN

    def transfer(self, unit: str, side: str) -> None:
        raise Refusal("One side is the submarines and the other their hunters, so none can change.")

    def disarm(self, unit: str) -> None:
        vessel = self._vessel(unit)
        vessel.charges = vessel.heavy_charges = vessel.thrower_shots = vessel.reloads = 0
        vessel.guns, vessel.has_sonar = "hold", False
        for tube in vessel.tubes:
            tube.loaded = False

    def _vessel(self, unit: str) -> Vessel:
        vessel = self.world.by_id(unit)
        assert vessel
        return vessel


def _stop(vessel: Vessel) -> None:
    vessel.top_speed = vessel.speed = vessel.ordered_speed = 0
