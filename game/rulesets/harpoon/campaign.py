"""Harpoon between battles: repairs at sea (7.4, 7.5), aircraft (8.2, 8.3) and a house yard."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from math import ceil
from typing import Any

from pydantic import Field, TypeAdapter

from game.core.campaign.file import Battle, Campaign, merged
from game.core.campaign.progress import Ship
from game.core.campaign.rules import CampaignRules, Staged
from game.core.common.dice import Dice
from game.core.common.model import Frozen
from game.core.common.text import listing
from game.core.errors import Refusal
from game.core.geo.sphere import distance_nm
from game.core.knowledge.contacts import UnitState
from game.core.lookup.entries import Tables
from game.core.scenario import Scenario
from game.core.view import Unit, View
from game.rulesets.harpoon.book import open_book
from game.rulesets.harpoon.facts import UnitFacts
from game.rulesets.harpoon.formulas import damage, repairs
from game.rulesets.harpoon.setup import Setup, Spot

LAST_ROLL_HOURS = 48
_SHOT_DOWN = "was brought down"


class Terms(Frozen):
    """A campaign's `[rules]`."""

    yard_pct_a_day: float = Field(default=10, ge=0, le=100)
    """House: the book leaves structural damage to a port, and gives no rate."""
    aircraft_damage: bool = True
    """Chapter 8, which is optional. Without it a hit destroys, and nothing else grounds."""


class Station(Frozen):
    """Where a side's allotted ships start: round a point, or round a unit of the scenario's."""

    at: Spot | None = None
    near: str = ""
    scatter_nm: float = Field(default=0, ge=0, le=500)
    spacing_nm: float = Field(default=3, gt=0, le=100)
    course: float = Field(default=0, ge=0, le=360)
    speed: float = Field(default=15, ge=0)
    radar: bool = False


_STATIONS = TypeAdapter(dict[str, Station])


def carried_over(unit: Unit) -> dict[str, Any]:
    """A survivor as the battle left it. Pumping out gives back half the flooding (7.4.3)."""
    facts = UnitFacts.model_validate(unit.facts)
    fields = {
        "damage": facts.damage - facts.flooded // 2,
        "broken": facts.broken,
        "stores": dict(unit.stores),
        "fuel_pct": 100 if unit.fuel_pct is None else unit.fuel_pct,
    }
    return fields | ({"loadout": facts.loadout} if facts.altitude else {})


class HarpoonCampaign(CampaignRules):
    def __init__(self, campaign: Campaign, tables: Tables) -> None:
        super().__init__(campaign, tables)
        self.book = open_book(tables)
        self.terms = Terms.model_validate(campaign.rules)

    def commission(self, ship: Ship) -> None:
        platform = self.book.platform(ship.unit_class)
        if platform.flies != bool(ship.base):
            raise Refusal("an aircraft needs a `base`, and nothing else may have one.")
        if not platform.flies:  # an aircraft is armed and fuelled afresh by its base
            ship.hull, ship.full = damage.damage_points(self.book, platform), platform.full_stores()

    def repair_rule(self) -> str:
        return (
            "Crews mend equipment at sea for 48 hours (7.4). A ship that you repair misses this "
            "battle, and regains all her equipment and, for each day until the next, "
            f"{self.terms.yard_pct_a_day:g}% of her hull (house)."
        )

    def unfit(self, ship: Ship) -> str:
        state = ship.memory.get("grounded")
        return f"is grounded with {state} damage" if state else ""

    def parts(self, ship: Ship) -> list[str]:
        platform = self.book.platform(ship.unit_class)
        fitted = [*platform.sensors, *(mount.weapon for mount in platform.mounts)]
        return [] if platform.flies else ["engines", "rudder", *dict.fromkeys(fitted)]

    def stage(
        self, battle: Battle, scenario: Scenario, forces: Mapping[str, Sequence[Ship]], dice: Dice
    ) -> Staged:
        stations = _STATIONS.validate_python(battle.deploy)
        setup = merged({"sides": {side: {} for side in forces}}, scenario.setup)
        given = Setup.model_validate(setup)
        for side, ships in forces.items():
            own = setup["sides"][side].get("units", [])
            setup["sides"][side]["units"] = [*own, *_placed(battle, ships, stations.get(side))]
        empty = [side for side, ships in forces.items() if not (ships or given.sides[side].units)]
        if empty:
            return Staged(None, defaulters=empty)
        return Staged(scenario.model_copy(update={"setup": setup}))

    def carry_over(self, ship: Ship, unit: Unit, truth: View, dice: Dice) -> list[str]:
        if ship.base:
            return self._land(ship, unit, truth, dice)
        ship.lost = _gone(unit)
        fields = carried_over(unit)
        pumped = UnitFacts.model_validate(unit.facts).damage - fields["damage"]
        ship.damage = min(fields["damage"], ship.hull - 1)
        ship.broken = list(fields["broken"])
        ship.stores = {store: fields["stores"].get(store, 0) for store in ship.full}
        return [f"Pumping out won back {pumped} damage (7.4.3)."] * (pumped > 0 and not ship.lost)

    def rest(self, ship: Ship, hours: float, seed: str) -> list[str]:
        ship.memory["rests"] = ship.memory.get("rests", 0) + 1
        if ship.base:
            return self._in_the_hangar(ship, hours, seed)
        return self._in_the_yard(ship, hours) if ship.in_yard else self._at_sea(ship, hours, seed)

    @cached_property
    def _first(self) -> Scenario:
        """The first battle's navies and options hold for repairs throughout."""
        return self.campaign.scenario_of(self.campaign.battles[0])

    @property
    def _by_teams(self) -> bool:
        return bool(self._first.options.get("aircraft-maintenance"))

    def _navy(self, ship: Ship) -> str:
        force = Setup.model_validate({"sides": {}} | self._first.setup).sides.get(ship.side)
        return force.navy if force else "western"

    def _land(self, ship: Ship, unit: Unit, truth: View, dice: Dice) -> list[str]:
        base = next(one for one in truth.units if (one.side, one.name) == (ship.side, ship.base))
        state, note = "", ""
        if not self.terms.aircraft_damage:
            state = "destroyed" * (unit.state == UnitState.LOST)
        elif unit.state == UnitState.LOST:
            hit = any(phrase.startswith(_SHOT_DOWN) for phrase in unit.status)
            state = "destroyed"
            if hit and unit.point and base.point and not _gone(base):
                home_nm = distance_nm(unit.point, base.point)
                state = repairs.after_a_hit(self.book, dice, unit.id, home_nm)
            note = f"Given up for lost, it came back with {state} damage (8.2.1)."
        elif self._by_teams and unit.state != UnitState.ACTIVE:  # it was rolled for as it landed
            state = UnitFacts.model_validate(unit.facts).fault
            note = f"It is still under repair for {state} damage (8.3.2)."
        elif unit.state == UnitState.ACTIVE or len(unit.trail) > 1:
            roll = dice.d100("sortie", unit.id)
            state = repairs.after_a_sortie(self.book, roll, self._navy(ship) != "other")
            note = f"It landed with a fault that counts as {state} damage (8.2.2)."
        ship.lost = state == "destroyed" or _gone(base)
        if ship.lost or not state:
            return []
        ship.memory["grounded"] = state
        return [note]

    def _in_the_hangar(self, ship: Ship, hours: float, seed: str) -> list[str]:
        if not (state := ship.memory.get("grounded")):
            return []
        if self._by_teams:
            return self._in_the_workshop(ship, state, hours, seed)
        chance = repairs.nightly_repair_pct(self.book, state, self._navy(ship) != "other")
        nights, ship.memory["hours"] = divmod(ship.memory.get("hours", 0) + hours, 24)
        rolls = Dice(seed).several(int(nights), 100, ship.side, ship.name, ship.memory["rests"])
        if all(roll > chance for roll in rolls):
            return []
        del ship.memory["grounded"], ship.memory["hours"]
        return ["It is fit to fly again (8.3.1)."]

    def _in_the_workshop(self, ship: Ship, state: str, hours: float, seed: str) -> list[str]:
        if "work_hours" not in ship.memory:
            d6 = Dice(seed).d6("repair work", ship.side, ship.name, ship.memory["rests"])
            cycles = repairs.workshop_cycles(repairs.repair_work(state, d6), repairs.TEAMS_EACH, 1)
            ship.memory["work_hours"] = cycles * 24 / repairs.SHIFTS_A_DAY
        ship.memory["work_hours"] -= hours
        if (left := ship.memory["work_hours"]) > 0:
            return [f"Its maintenance teams need {left:g} hours more (8.3.2)."]
        del ship.memory["grounded"], ship.memory["work_hours"]
        return ["It is fit to fly again (8.3.2)."]

    def _in_the_yard(self, ship: Ship, hours: float) -> list[str]:
        mended = min(ship.damage, ceil(ship.hull * self.terms.yard_pct_a_day * hours / 2400))
        done = [f"{mended} damage"] * bool(mended) + list(dict.fromkeys(ship.broken))
        ship.damage, ship.broken, ship.memory["faults"] = ship.damage - mended, [], []
        return [f"The yard made good {listing(done)}."] * bool(done)

    def _at_sea(self, ship: Ship, hours: float, seed: str) -> list[str]:
        """Each fault keeps its own clock and dice, so that a battle in between rolls none twice."""
        navy = self._navy(ship) if self._first.options.get("breakdowns") else None
        earlier, faults, mended, hopeless = list(ship.memory.get("faults", [])), [], [], []
        for number, part in enumerate(ship.broken):
            fault = next((one for one in earlier if one["part"] == part), None)
            if fault:
                earlier.remove(fault)
            else:
                key = f"{ship.side}/{ship.name}/{ship.memory['rests']}/{number}"
                fault = {"part": part, "hours": 0, "damage": ship.damage, "key": key}
            before, fault["hours"] = fault["hours"], fault["hours"] + hours
            fields, dice = (
                {"damage": fault["damage"], "broken": [part]},
                Dice(f"{seed}/{fault['key']}"),
            )
            after = repairs.repaired(
                self.book, dice, ship.name, ship.unit_class, fields, fault["hours"], navy
            )
            if not after["broken"]:
                mended.append(part)
                continue
            faults.append(fault)
            hopeless += [part] * (before < LAST_ROLL_HOURS <= fault["hours"])
        ship.broken, ship.memory["faults"] = [fault["part"] for fault in faults], faults
        notes = [f"The crew mended {listing(mended)} (7.4)."] * bool(mended)
        return notes + [f"Only the yard can mend {listing(hopeless)} now (7.4)."] * bool(hopeless)


def _gone(unit: Unit) -> bool:
    """A ship that is sinking takes no orders."""
    return unit.state == UnitState.LOST or not unit.takes_orders


def _placed(battle: Battle, ships: Sequence[Ship], station: Station | None) -> list[dict[str, Any]]:
    """The first ship is at the station, and the others abeam of it by turns."""
    entries, guide, rank = [], station.near if station else "", 0
    for ship in ships:
        entry: dict[str, Any] = {"base": ship.base} if ship.base else {}
        if not ship.base and "at" not in ship.setup:
            if station is None or not (station.at or station.near):
                raise Refusal(f"battle {battle.id}: deploy.{ship.side} needs `at` or `near`.")
            entry = station.model_dump(mode="json", include={"course", "speed", "radar"})
            if guide:
                bearing = (station.course + (-60 if rank % 2 else 60)) % 360
                entry |= {"near": guide, "bearing": bearing}
                entry["nm"] = station.spacing_nm * (rank // 2 + 1)
                rank += 1
            else:
                entry |= station.model_dump(mode="json", include={"at", "scatter_nm"})
                guide = ship.name
        state = {"damage": ship.damage, "stores": dict(ship.stores), "broken": list(ship.broken)}
        entries.append(entry | ship.setup | state | {"name": ship.name, "class": ship.unit_class})
    return entries
