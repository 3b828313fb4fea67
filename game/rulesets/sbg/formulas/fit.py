"""A unit with its form: what it can do now, after damage. The engine and the staff share it."""

from game.core.knowledge.contacts import Domain, UnitState
from game.core.navigation.steering import Mover
from game.core.orders.model import Command
from game.rulesets.sbg.book import TURN_S, Book, Form, Mount, Weapon, WeaponKind
from game.rulesets.sbg.formulas import Aimer, Noise, whole_steps_kt
from game.rulesets.sbg.state import Craft, Fault, Morale


def faults_of(form: Form) -> dict[str, Fault]:
    """The special damage that a unit can bring into a battle, by name."""
    kinds = ("engine", "jammed rudder", "power", "radar", "sonar", "ECM", "TCM")
    faults = [Fault(kind=kind) for kind in kinds]
    faults += [Fault(kind="mount", part=mount.name) for mount in form.mounts]
    faults += [Fault(kind="director", part=name) for name in form.directors]
    return {fault.name: fault for fault in faults}


class Fit:
    def __init__(self, book: Book, craft: Craft, sea_state: int) -> None:
        self.book, self.craft, self.sea_state = book, craft, sea_state
        self.form = book.forms[craft.form]
        self.id, self.name, self.side = craft.id, craft.name, craft.side

    @property
    def active(self) -> bool:
        return self.craft.state == UnitState.ACTIVE

    @property
    def domain(self) -> Domain:
        if self.form.flies:
            return Domain.AIR
        if self.form.ashore:
            return Domain.LAND
        return Domain.SUBMARINE if self.craft.markers.submerged else Domain.SURFACE

    @property
    def afloat(self) -> bool:
        return not (self.form.flies or self.form.ashore)

    def faults(self, kind: str, part: str | None = None) -> int:
        return sum(f.kind == kind and part in (None, f.part) for f in self.craft.faults)

    # Hull and engines

    @property
    def hull(self) -> int:
        return self.form.of.submerged_hull if self.craft.markers.submerged else self.form.hull

    @property
    def damage_pct(self) -> float:
        return min(100.0, 100 * self.craft.damage / self.hull)

    @property
    def can_dive(self) -> bool:
        return self.craft.damage < self.form.of.submerged_hull

    @property
    def weatherbound(self) -> bool:
        return self.form.of.fast_craft and not self.book.sea(self.sea_state).fast_craft

    @property
    def top_kt(self) -> float:
        form, house = self.form, self.book.movement.house
        if form.flies:
            return form.top_kt
        if self.craft.hove_to or self.craft.morale == Morale.SURRENDERED or not form.of.engines:
            return 0
        rated_kt = form.top_kt
        if form.dives and not self.craft.markers.submerged:
            rated_kt = house.surfaced_kt
        elif form.of.hydrofoil and self.weatherbound:
            rated_kt = house.hullborne_kt
        return whole_steps_kt(self.book, rated_kt * (1 - self.faults("engine") / form.of.engines))

    def pace_kt(self, pace: str) -> float:
        share = {"slow": 1 / 3, "cruise": 2 / 3, "full": 1}[pace]
        rated_kt = self.form.top_kt * share
        return max(self.form.of.least_kt, whole_steps_kt(self.book, rated_kt))

    def ordered_kt(self, command: Command) -> float:
        pace = command.word("pace")
        return self.pace_kt(pace) if pace else command.number("speed")

    @property
    def stopped(self) -> bool:
        return self.afloat and self.craft.markers.speed_kt == 0

    @property
    def circling(self) -> bool:
        return self.form.of.least_kt > 0 and self.craft.markers.speed_kt == 0

    def mover(self) -> Mover:
        """A unit that has no speed set takes up its tasks at cruising speed."""
        craft, top_kt = self.craft, self.top_kt
        wanted_kt = max(craft.orders.speed_kt or self.pace_kt("cruise"), self.form.of.least_kt)
        course_deg = craft.markers.course_deg
        return Mover(craft.point, course_deg, min(wanted_kt, top_kt), top_kt, TURN_S, self.afloat)

    # Sensors

    def radar_for(self, domain: Domain) -> str:
        if self.craft.markers.submerged or self.faults("radar"):
            return ""
        of = self.form.of
        return of.air_radar if domain in (Domain.AIR, Domain.MISSILE) else of.surface_radar

    @property
    def sonars(self) -> list[str]:
        """A helicopter's is in the water only while it hovers."""
        flying_past = self.form.role == "helicopter" and self.craft.markers.speed_kt > 0
        return [] if flying_past or self.faults("sonar") else self.form.of.sonars

    @property
    def shares(self) -> bool:
        return self.craft.orders.share and not self.craft.markers.submerged

    @property
    def noise(self) -> Noise:
        craft, markers = self.craft, self.craft.markers
        loud, stealth = craft.loud or markers.sonar, self.form.of.sonar_stealth
        return Noise(markers.speed_kt, markers.submerged, loud, craft.changed_depth, stealth)

    @property
    def ecm(self) -> int:
        return self.form.of.ecm - self.faults("ECM")

    @property
    def tcm(self) -> int:
        return 0 if self.craft.decoy_lost else self.form.of.tcm - self.faults("TCM")

    # Weapons

    def rounds(self, place: int, weapon: Weapon) -> int:
        """What one mount could fire of a weapon in a turn, were it free to."""
        mount = self.form.mounts[place]
        carried = any(one.name == weapon.name for one in mount.weapons)
        if not carried or self.faults("mount", mount.name):
            return 0
        if not self.directed(mount) and weapon.kind != WeaponKind.GUN:
            return 0
        return min(mount.rof, self.craft.loads[place].get(weapon.name, mount.rof))

    def per_turn(self, weapon: Weapon) -> int:
        return sum(self.rounds(place, weapon) for place in range(len(self.form.mounts)))

    def directed(self, mount: Mount) -> bool:
        lost = self.faults("power") or self.faults("director", mount.director)
        return mount.control == "local" or not lost

    def set_for(self, mount: Mount, attack: bool) -> bool:
        """A gun in local control answers either need."""
        if mount.control == "local" or not self.directed(mount):
            return True
        if mount.control == "A or D":
            return (mount.director in self.craft.markers.attack) == attack
        return (mount.control == "A") == attack

    def set_directors(self, command: Command) -> None:
        orders = self.craft.orders
        either = [name for name, control in self.form.directors.items() if control == "A or D"]
        named = [command.word("director")] if command.has("director") else either
        modes = orders.directors | dict.fromkeys(named, command.word("mode"))
        orders.directors = {name: mode for name, mode in modes.items() if mode != "auto"}

    def aimer(self, mount: Mount | None = None) -> Aimer:
        local = mount is not None and not self.directed(mount)
        return Aimer(self.craft.crew, self.craft.jammed, local, self.sea_state)

    @property
    def stores(self) -> dict[str, int]:
        stores: dict[str, int] = {}
        for load in self.craft.loads:
            for name, rounds in load.items():
                stores[name] = stores.get(name, 0) + rounds
        return stores

    def arms_against(self, domain: Domain) -> list[Weapon]:
        """The weapons that it could still use on such a target."""
        weapons = self.form.weapons.values()
        return [one for one in weapons if domain in one.targets and self.per_turn(one)]

    @property
    def cannot_fight(self) -> str:
        """Why it can fire nothing at all, if so."""
        if not self.book.sea(self.sea_state).combat:
            return "the sea is too high for any combat"
        if self.weatherbound:
            return "the sea is too high for so small a craft"
        return "it has surrendered" if self.craft.morale == Morale.SURRENDERED else ""

    @property
    def cannot_attack(self) -> str:
        steady = self.craft.morale == Morale.STEADY
        return self.cannot_fight or ("" if steady else "its crew must rally first")

    @property
    def cannot_ram(self) -> str:
        limit_pct = self.book.movement.contact.ram_over_damage_pct
        reasons = (
            (self.domain != Domain.SURFACE, "only a vessel on the surface can"),
            (self.craft.flagship, "the flagship never does"),
            (self.damage_pct <= limit_pct, f"it must be over {limit_pct}% damaged"),
            (bool(self.arms_against(Domain.SURFACE)), "it still has a weapon to use"),
            (self.top_kt == 0, "it cannot move"),
            (self.craft.morale != Morale.STEADY, "its crew must rally first"),
        )
        return next((why for barred, why in reasons if barred), "")

    @property
    def deck_closed(self) -> str:
        limit_pct = self.book.movement.contact.deck_closed_over_damage_pct
        if not self.active or self.craft.morale == Morale.SURRENDERED:
            return "is out of the battle"
        if self.damage_pct > limit_pct:
            return f"is over {limit_pct}% damaged"
        return "is on fire" if self.craft.fires else ""
