"""Campaigns: damage, planes and supply carry over, and ships mend at the printed rates."""

from collections.abc import Mapping, Sequence
from typing import Any

from game.core.campaign.file import Battle, Campaign, merged
from game.core.campaign.progress import Ship
from game.core.campaign.rules import CampaignRules, Staged
from game.core.common.dice import Dice
from game.core.common.text import counted
from game.core.errors import Refusal
from game.core.knowledge.contacts import UnitState
from game.core.lookup.entries import Tables
from game.core.scenario import Scenario
from game.core.view import Unit, View
from game.rulesets.toaw.book import TRANSPORTS, open_book
from game.rulesets.toaw.campaign import repairs
from game.rulesets.toaw.setup import UnitSetup

_PLANES = "planes"


class ToawCampaign(CampaignRules):
    """A ship's `memory` holds its `[setup]` fields. Its damage and planes override them."""

    spending = "lost"

    def __init__(self, campaign: Campaign, tables: Tables) -> None:
        super().__init__(campaign, tables)
        self.book = open_book(tables)

    def commission(self, ship: Ship) -> None:
        ship.unit_class = self.book.class_named(ship.unit_class)
        listed = UnitSetup.model_validate(
            ship.setup | {"name": ship.name, "class": ship.unit_class}
        )
        ship.hull, ship.damage = 100, int(listed.damage)
        if ship.unit_class in self.book.planes:
            ship.full = {_PLANES: listed.count}

    def stage(
        self, battle: Battle, scenario: Scenario, forces: Mapping[str, Sequence[Ship]], dice: Dice
    ) -> Staged:
        setup: dict[str, Any] = merged(scenario.setup)
        defaulters = []
        for side, ships in forces.items():
            own = setup.setdefault("sides", {}).setdefault(side, {})
            own["units"] = [*self._entries(battle, ships), *own.get("units", [])]
            classes = [self.book.class_named(str(unit.get("class"))) for unit in own["units"]]
            if not any(name in self.book.ships or name == TRANSPORTS for name in classes):
                defaulters.append(side)
        if defaulters:
            return Staged(None, defaulters=defaulters)
        sailed = [unit.get("name") for own in setup["sides"].values() for unit in own["units"]]
        for own in setup["sides"].values():
            own["reported"] = [name for name in own.get("reported", []) if name in sailed]
        return Staged(scenario.model_copy(update={"setup": setup}))

    def carry_over(self, ship: Ship, unit: Unit, truth: View, dice: Dice) -> list[str]:
        if unit.state == UnitState.LOST:
            ship.lost = True
            return []
        before = _ships_in(self._fields(ship))
        fields = repairs.carried_over(unit)
        if ship.full:
            ship.stores[_PLANES] = fields.pop("count")
        self._keep(ship, fields)
        sunk = 0 if ship.full else before - _ships_in(fields)
        return [f"{counted(sunk, 'ship')} of the unit sunk."] * (sunk > 0)

    def rest(self, ship: Ship, hours: float, seed: str) -> list[str]:
        before, rests = ship.damage, ship.memory.get("rests", 0)
        ship.memory["rests"] = rests + 1
        key, fields = f"{ship.side}/{ship.name}/{rests}", self._fields(ship)
        # A ship that was not in the yard still comes home between battles to take on stores.
        mended = repairs.repaired(
            self.book, Dice(seed), key, ship.unit_class, fields, hours, ship.in_yard
        )
        self._keep(ship, mended | {"supply": 100})
        who = "The yard" if ship.in_yard else "The crew"
        return [f"{who} made good {before - ship.damage} damage."] * (ship.damage < before)

    def repair_rule(self) -> str:
        return (
            "A ship under repair misses the battle and mends ten times as fast: about 1 point a"
            " week for a battleship, 3 for a heavy cruiser, 5 for a carrier or light cruiser and 14"
            " for a destroyer."
        )

    def unfit(self, ship: Ship) -> str:
        return "has no planes" if ship.full and not ship.stores[_PLANES] else ""

    def _fields(self, ship: Ship) -> dict[str, Any]:
        fields = {"class": ship.unit_class, **ship.setup, **ship.memory.get("fields", {})}
        fields["damage"] = min(99, ship.damage) if ship.unit_class in self.book.ships else 0
        return fields | ({"count": ship.stores[_PLANES]} if ship.full else {})

    def _keep(self, ship: Ship, fields: dict[str, Any]) -> None:
        ship.damage = min(99, round(fields.get("damage", 0)))
        ship.memory["fields"] = fields

    def _entries(self, battle: Battle, ships: Sequence[Ship]) -> list[dict[str, Any]]:
        """Ships with no place of their own sail as one group, from `deploy.SIDE.at`."""
        entries, leader = [], ""
        for ship in ships:
            entry = self._fields(ship) | {"name": ship.name}
            if ship.base:
                entry["base"] = ship.base
            elif "at" not in entry and leader:
                entry["with"] = leader
            elif "at" not in entry:
                station = battle.deploy.get(ship.side)
                if not isinstance(station, dict) or list(station) != ["at"]:
                    raise Refusal(
                        f"battle {battle.id}: deploy.{ship.side} takes `at`, and no more."
                    )
                entry["at"], leader = station["at"], ship.name
            entries.append(entry)
        return entries


def _ships_in(fields: Mapping[str, Any]) -> int:
    return sum(line.get("count", 1) for line in (fields, *fields.get("more", [])))
