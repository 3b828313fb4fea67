"""The umpire's changes to a unit."""

from collections.abc import Mapping, Sequence
from functools import partial

from game.core.common.text import squash
from game.core.errors import Refusal
from game.core.geo.sphere import Point
from game.core.knowledge.contacts import Domain, UnitState
from game.core.rules.fields import Change
from game.core.rules.powers import NewWeather, Part, Powers
from game.rulesets.sbg.engine import damage
from game.rulesets.sbg.engine.context import StepContext
from game.rulesets.sbg.formulas.fit import Fit
from game.rulesets.sbg.setup import Crew, check_berth
from game.rulesets.sbg.state import Craft, Fault, Morale, Orders

_FIELDS = ("position", "course", "speed", "damage", "fires", "crew", "morale", "radar", "faults")


def edit(fit: Fit, changes: Mapping[str, str | Point]) -> None:
    for field, value in changes.items():
        if isinstance(value, str):
            _change(fit, Change(field, value))
        else:
            check_berth(fit.form, fit.name, value)
            fit.craft.point, fit.craft.trail = value, []


def _change(fit: Fit, change: Change) -> None:
    craft, stores = fit.craft, {squash(name): name for name in fit.stores}
    match change.field:
        case field if squash(field) in stores:
            _restock(fit, stores[squash(field)], change.whole(999))
        case "course":
            craft.markers.course_deg = craft.orders.course_deg = round(change.number(360)) % 360
        case "speed":
            speed_kt = fit.book.rated_kt(change.number(fit.form.top_kt, unit="kt"))
            craft.markers.speed_kt = craft.orders.speed_kt = speed_kt
        case "damage":
            craft.damage = change.points(fit.hull, 999)
            craft.hove_to = craft.damage == fit.hull
            if craft.damage > fit.hull or (craft.hove_to and fit.domain != Domain.SURFACE):
                craft.state, craft.fate = UnitState.LOST, "sunk" if fit.afloat else "destroyed"
        case "fires":
            craft.fires = [0] * change.whole(0 if fit.form.flies else 9)
        case "crew":
            craft.crew = change.choice(Crew)
        case "morale":
            craft.morale = change.choice(Morale)
        case "radar":
            craft.orders.radar = change.switch()
            craft.markers.radar = craft.orders.radar and bool(fit.radar_for(Domain.SURFACE))
        case "faults":
            change.choice(["none"])
            craft.faults, craft.bridge_turns, craft.decoy_lost = [], 0, False
        case _:
            raise change.unknown(fit.name, [*_FIELDS, *(name.lower() for name in fit.stores)])


def _restock(fit: Fit, weapon: str, total: int) -> None:
    """Rounds are added to, or taken from, the fullest mount."""
    loads = [load for load in reversed(fit.craft.loads) if weapon in load]
    while change := total - fit.stores[weapon]:
        fullest = max(loads, key=lambda load: load[weapon])
        fullest[weapon] = max(0, fullest[weapon] + change)


_BREAKABLE = ("engine", "jammed rudder", "radar", "sonar", "mount", "director", "ECM", "TCM")


class SbgPowers(Powers):
    def __init__(self, ctx: StepContext) -> None:
        self.ctx, self.world = ctx, ctx.world

    def set_weather(self, changes: Sequence[Change]) -> NewWeather:
        said = []
        for change in changes:
            if change.field in ("sea", "sea state", "weather"):
                self.world.sea_state = Change("the sea state", change.typed).whole(10)
                said.append(f"sea state {self.world.sea_state}")
            elif change.field == "wind":
                from_deg = change.whole(360)
                self.world.wind_to_deg = (from_deg + 180) % 360
                said.append(f"wind from {from_deg:03}")
            else:
                raise change.unknown("The weather", ("sea", "wind"))
        return NewWeather(said)

    def parts(self, unit: str) -> list[Part]:
        fit = self.ctx.fits[unit]
        craft = fit.craft
        sound = {one.name: one for kind in _BREAKABLE for one in damage.could_suffer(fit, kind)}
        out = [fault.name for fault in craft.faults]
        parts = [
            Part(
                name,
                partial(_wreck, craft, sound[name]) if name in sound else None,
                partial(_mend, craft, name) if name in out else None,
            )
            for name in dict.fromkeys([*sound, *out])
        ]
        return parts + [Part("fire", None, craft.fires.clear)] * bool(craft.fires)

    def ignite(self, unit: str, detail: str) -> str:
        fit = self.ctx.fits[unit]
        if fit.form.flies:
            raise Refusal("An aircraft cannot burn.")
        if detail:
            raise Refusal("In these rules all fires are alike. Write no more after the unit.")
        fit.craft.fires.append(0)
        return f"A fire has broken out in {fit.name}."

    def remove(self, unit: str) -> None:
        fit = self.ctx.fits[unit]
        fit.craft.state, fit.craft.fate = UnitState.WITHDRAWN, "left the battle"
        self.world.take_passengers(fit.craft)
        self.world.flags[self.ctx.enemy(fit.side)].holds.pop(unit, None)
        damage.let_go(self.ctx, fit)

    def transfer(self, unit: str, side: str) -> None:
        craft = self.ctx.fits[unit].craft
        aboard = ("aboard", craft.side, craft.name)
        coming = [craft, *(c for c in self.world.crafts if (c.state, c.side, c.base) == aboard)]
        changes = {"side": side, "flagship": False, "morale": Morale.STEADY, "trail": []}
        for old in coming:
            new = old.model_copy(update=changes, deep=True)
            kept = {"course_deg", "speed_kt", "halted", "radar", "submerged"}
            new.orders, new.old_damage = Orders(**old.orders.model_dump(include=kept)), old.damage
            new.base = new.base * (old is not craft)
            self.world.crafts = [*(one for one in self.world.crafts if one.id != new.id), new]
        self.remove(unit)

    def disarm(self, unit: str) -> None:
        craft = self.ctx.fits[unit].craft
        craft.loads = [dict.fromkeys(load, 0) for load in craft.loads]
        craft.orders.charges = False


def _wreck(craft: Craft, fault: Fault) -> None:
    craft.faults.append(fault)
    craft.markers.radar &= fault.kind != "radar"


def _mend(craft: Craft, name: str) -> None:
    craft.faults = [fault for fault in craft.faults if fault.name != name]
