"""Campaigns: each ship keeps her lost boxes and speed, until a dockyard gives them back."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import Field

from game.core.campaign.file import Battle, Campaign, merged
from game.core.campaign.progress import Ship
from game.core.campaign.rules import CampaignRules, Staged
from game.core.common.dice import Dice
from game.core.common.model import Frozen
from game.core.common.text import listing
from game.core.errors import Refusal
from game.core.knowledge.contacts import Domain, UnitState
from game.core.lookup.entries import Tables
from game.core.rules.names import look_up
from game.core.scenario import Scenario
from game.core.view import Unit, View
from game.rulesets.swwas.book import open_book
from game.rulesets.swwas.facts import OwnShip, of_unit
from game.rulesets.swwas.formulas import repair_bonus
from game.rulesets.swwas.formulas.theatre import TURN_S
from game.rulesets.swwas.setup import ForceSetup, Ships

_ENGINES = "engines"
_MOST_TRIES = 42
"""A week of four-hour turns."""


class _Rules(Frozen):
    yard_boxes_a_week: float = Field(default=1, ge=0, le=100)
    """House: the charts have no dockyard repairs."""


class SwwasCampaign(CampaignRules):
    """`damage` is hull boxes. `broken` has an entry for each other box, or half a speed, lost."""

    def __init__(self, campaign: Campaign, tables: Tables) -> None:
        super().__init__(campaign, tables)
        self.book = open_book(tables)
        self.rules = _Rules.model_validate(campaign.rules)

    def commission(self, ship: Ship) -> None:
        built = look_up(self.book.ships, ship.unit_class, "ship class")
        if ship.base:
            raise Refusal("aircraft go in their ship's `setup.air`, and are replaced each time.")
        Ships.model_validate(ship.setup | {"of": built.name, "names": [ship.name]})
        ship.unit_class, ship.hull = built.name, built.boxes["hull"]

    def stage(
        self, battle: Battle, scenario: Scenario, forces: Mapping[str, Sequence[Ship]], dice: Dice
    ) -> Staged:
        """A side's ships sail as the one task force that `deploy.SIDE` describes."""
        listed = [side for side, navy in self.campaign.sides.items() if navy.units]
        if defaulters := [side for side in listed if not forces[side]]:
            return Staged(None, defaulters=defaulters)
        setup: dict[str, Any] = merged(scenario.setup)
        setup["forces"] = list(setup.get("forces", []))
        for side in listed:
            station = battle.deploy.get(side)
            if not isinstance(station, dict):
                raise Refusal(f"battle {battle.id}: deploy.{side} needs a `name` and `at`.")
            force = {**station, "side": side, "ships": [*map(self._entry, forces[side])]}
            ForceSetup.model_validate(force)
            setup["forces"].append(force)
        return Staged(scenario.model_copy(update={"setup": setup}))

    def hidden(self, battle: Battle, side: str) -> list[str]:
        station = battle.deploy.get(side)
        names = [str(station.get("name"))] if isinstance(station, dict) else []
        return [*names, *(f"{name}/air" for name in names)]

    def units_after(self, truth: View, own: View) -> list[Unit]:
        """Each ship, whichever force she ended in. One that was sunk has left her force."""
        hull = Unit(name="", side=own.side, domain=Domain.SURFACE, description="", point=None)
        afloat = [
            hull.model_copy(update={"name": ship.name, "facts": ship.model_dump(mode="json")})
            for force in super().units_after(truth, own)
            for ship in of_unit(force).ships
        ]
        sunk = own.picture.losses or []
        return afloat + [
            hull.model_copy(update={"name": name, "state": UnitState.LOST}) for name in sunk
        ]

    def carry_over(self, ship: Ship, unit: Unit, truth: View, dice: Dice) -> list[str]:
        if unit.state == UnitState.LOST:
            ship.lost = True
            return []
        now = OwnShip.model_validate(unit.facts)
        lost = dict(now.lost_boxes)
        ship.damage = lost.pop("hull", 0)
        ship.broken = [box for box, count in lost.items() for _ in range(count)]
        ship.broken += [_ENGINES] * round(2 * now.lost_speed)
        return ["Towed home."] * self._is_stopped(ship)

    def rest(self, ship: Ship, hours: float, seed: str) -> list[str]:
        boxes = int(self.rules.yard_boxes_a_week * hours / 168)
        if not (ship.in_yard and boxes):
            return self._emergency_repairs(ship, hours, seed)
        hull = min(boxes, ship.damage)
        done = [f"{hull} of her hull boxes"] * bool(hull) + list(dict.fromkeys(ship.broken))
        ship.damage, ship.broken = ship.damage - hull, []
        return [f"The dockyard made good: {listing(done)}."] * bool(done)

    def _emergency_repairs(self, ship: Ship, hours: float, seed: str) -> list[str]:
        """Rule 14.3, once a turn for each kind, until it is mended or found hopeless."""
        built, rests = self.book.ships[ship.unit_class], ship.memory.get("rests", 0)
        ship.memory["rests"] = rests + 1
        bonus, lines = repair_bonus(built.spec.nation, self.campaign.battles[0].start), []
        for kind in (_ENGINES, "deck"):
            hopeless, mended = self.book.numbers("repairs", kind)
            for turn in range(min(_MOST_TRIES, int(hours * 3600 // TURN_S))):
                if not (self._is_stopped(ship) if kind == _ENGINES else kind in ship.broken):
                    break
                total = Dice(seed).d6(ship.side, ship.name, rests, kind, turn) + bonus
                if total <= hopeless:
                    lines.append(f"Her crew cannot repair the {kind}.")
                    break
                if total >= mended and kind == _ENGINES:
                    others = [one for one in ship.broken if one != kind]
                    ship.broken = others + [kind] * round(2 * max(0, built.speed - 1))
                    lines.append("Her crew got her under way.")
                elif total >= mended:
                    ship.broken.remove(kind)
                    lines.append("Her crew repaired a flight deck box.")
        return lines

    def repair_rule(self) -> str:
        return (
            "A ship in the dockyard misses the operation. She regains her guns, engines and flight"
            f" deck, and hull boxes at {self.rules.yard_boxes_a_week:g} a week until the next."
        )

    def unfit(self, ship: Ship) -> str:
        return "cannot move" if self._is_stopped(ship) else ""

    def parts(self, ship: Ship) -> list[str]:
        boxes = self.book.ships[ship.unit_class].boxes
        return [_ENGINES, *(box for box, count in boxes.items() if count and box != "hull")]

    def _is_stopped(self, ship: Ship) -> bool:
        return ship.broken.count(_ENGINES) / 2 >= self.book.ships[ship.unit_class].speed

    def _entry(self, ship: Ship) -> dict[str, Any]:
        lost = {box: ship.broken.count(box) for box in ship.broken if box != _ENGINES}
        return {
            **ship.setup,
            "of": ship.unit_class,
            "names": [ship.name],
            "lost_boxes": lost | {"hull": ship.damage},
            "lost_speed": ship.broken.count(_ENGINES) / 2,
        }
