"""Campaigns: hull damage and ammunition carry over, and crews mend what rule 6 lets them."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import Field

from game.core.campaign.file import Battle, Campaign, merged
from game.core.campaign.progress import Ship
from game.core.campaign.rules import CampaignRules, Staged
from game.core.common.dice import Dice
from game.core.common.model import Frozen
from game.core.common.text import counted, listing
from game.core.errors import Refusal
from game.core.geo.sphere import offset
from game.core.knowledge.contacts import UnitState
from game.core.lookup.entries import Tables
from game.core.scenario import Scenario
from game.core.view import Unit, View
from game.rulesets.sbg.book import TURN_S, open_book
from game.rulesets.sbg.formulas import repair_need
from game.rulesets.sbg.formulas.fit import faults_of
from game.rulesets.sbg.setup import Place, Placed
from game.rulesets.sbg.state import Craft, Morale

_MOST_TRIES = 288
"""A day of five-minute turns."""


class _Rules(Frozen):
    yard_pct_a_day: float = Field(default=10, ge=0, le=100)
    """House: the book says only that a hull is not repaired in battle."""


class _Station(Frozen):
    at: Place
    course: float = Field(default=0, ge=0, le=360)
    speed: float = Field(default=12, ge=0)
    spacing_nm: float = Field(default=1, ge=0.1, le=20)
    radar: bool = False


class SbgCampaign(CampaignRules):
    def __init__(self, campaign: Campaign, tables: Tables) -> None:
        super().__init__(campaign, tables)
        self.book = open_book(tables)
        self.rules = _Rules.model_validate(campaign.rules)

    def commission(self, ship: Ship) -> None:
        form = self.book.form(ship.unit_class)
        ship.unit_class, ship.hull, ship.damage = form.name, form.hull, _listed(ship).damage
        for mount in form.mounts:
            ship.full |= {name: ship.full.get(name, 0) + n for name, n in mount.load.items()}

    def stage(
        self, battle: Battle, scenario: Scenario, forces: Mapping[str, Sequence[Ship]], dice: Dice
    ) -> Staged:
        setup: dict[str, Any] = merged(scenario.setup)
        for side, ships in forces.items():
            own = setup.setdefault("sides", {}).setdefault(side, {})
            own["units"] = [*self._entries(battle, ships), *own.get("units", [])]
        if defaulters := [side for side in forces if not setup["sides"][side]["units"]]:
            return Staged(None, defaulters=defaulters)
        return Staged(scenario.model_copy(update={"setup": setup}))

    def carry_over(self, ship: Ship, unit: Unit, truth: View, dice: Dice) -> list[str]:
        craft = Craft.model_validate(unit.facts["craft"])
        ship.stores |= {name: min(unit.stores[name], full) for name, full in ship.full.items()}
        ship.lost = unit.state == UnitState.LOST or craft.morale == Morale.SURRENDERED
        if ship.lost:
            return ["Surrendered, and not recovered."] * (unit.state != UnitState.LOST)
        ship.damage = min(craft.damage, ship.hull)
        ship.broken = [fault.name for fault in craft.faults]
        return ["Her fires were put out after the battle."] * bool(craft.fires)

    def rest(self, ship: Ship, hours: float, seed: str) -> list[str]:
        """Each piece of special damage gets its roll every turn (6.3), until it is mended."""
        form, rests = self.book.form(ship.unit_class), ship.memory.get("rests", 0)
        ship.memory["rests"] = rests + 1
        dice, faults, crew, mended = Dice(seed), faults_of(form), _listed(ship).crew, []
        for turn in range(min(_MOST_TRIES, int(hours * 3600 // TURN_S))):
            for attempt, name in enumerate(list(ship.broken), 1):
                need = repair_need(self.book, faults[name].kind, crew, attempt, form.dcc)
                if dice.roll(20, ship.side, ship.name, rests, turn, attempt) >= need.needed:
                    ship.broken.remove(name)
                    mended.append(name)
        lines = [f"The crew repaired: {listing(list(dict.fromkeys(mended)))}."] * bool(mended)
        if ship.in_yard and ship.damage:
            share = self.rules.yard_pct_a_day / 100 * hours / 24
            points = min(ship.damage, max(int(share > 0), round(form.hull * share)))
            ship.damage -= points
            lines += [f"The yard made good {counted(points, 'hull point')}."] * bool(points)
        return lines

    def repair_rule(self) -> str:
        return (
            f"A ship under repair misses the battle, and regains {self.rules.yard_pct_a_day:g}% of"
            " her hull a day until the next. Crews mend special damage by themselves."
        )

    def needs_yard(self, ship: Ship) -> str:
        return "" if ship.damage else "has no hull damage, and her crew mends the rest"

    def unfit(self, ship: Ship) -> str:
        form = self.book.form(ship.unit_class)
        hull = form.of.submerged_hull if form.dives else form.hull
        return "is too badly holed to sail" if ship.damage and ship.damage >= hull else ""

    def parts(self, ship: Ship) -> list[str]:
        return list(faults_of(self.book.form(ship.unit_class)))

    def _entries(self, battle: Battle, ships: Sequence[Ship]) -> list[dict[str, Any]]:
        """Ships with no place of their own sail in line ahead, from `deploy.SIDE.at`."""
        entries, place = [], 0
        for ship in ships:
            entry: dict[str, Any] = {"name": ship.name, "class": ship.unit_class}
            if ship.base:
                entry["base"] = ship.base
            elif "at" not in ship.setup:
                if ship.side not in battle.deploy:
                    raise Refusal(f"battle {battle.id}: deploy.{ship.side} needs `at`.")
                station = _Station.model_validate(battle.deploy[ship.side])
                astern_nm, place = place * station.spacing_nm, place + 1
                entry |= {
                    "at": list(offset(station.at, station.course + 180, astern_nm)),
                    "course": station.course,
                    "speed": min(station.speed, self.book.form(ship.unit_class).top_kt),
                    "radar": station.radar,
                }
            state = {"damage": ship.damage, "stores": dict(ship.stores), "broken": [*ship.broken]}
            entries.append(entry | ship.setup | state)
        return entries


def _listed(ship: Ship) -> Placed:
    return Placed.model_validate(ship.setup | {"name": ship.name, "class": ship.unit_class})
