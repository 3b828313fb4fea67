"""Up Scope! between battles: torpedoes, repairs (10.54d), and who meets whom (10.54, 10.65)."""

from collections.abc import Mapping, Sequence
from typing import Literal

from game.core.campaign.file import Battle, Campaign
from game.core.campaign.progress import Ship
from game.core.campaign.rules import CampaignRules, Staged
from game.core.common.dice import Dice
from game.core.common.model import Frozen
from game.core.knowledge.contacts import UnitState
from game.core.lookup.entries import Tables
from game.core.scenario import Scenario
from game.core.view import Unit, View
from game.rulesets.upscope import facts
from game.rulesets.upscope.book import open_book
from game.rulesets.upscope.campaign import meetings
from game.rulesets.upscope.campaign.meetings import TORPEDOES
from game.rulesets.upscope.setup import SURFACE

HOURS_A_POINT = {"A": 12, "B": 24, "C": 36}
MOST_REPAIRED = 3


class Terms(Frozen):
    """A campaign's `[rules]`."""

    meeting: Literal["as placed", "patrol line", "wolfpack"] = "as placed"
    repairs: bool = True


class UpScopeCampaign(CampaignRules):
    def __init__(self, campaign: Campaign, tables: Tables) -> None:
        super().__init__(campaign, tables)
        self.book = open_book(tables)
        self.terms = Terms.model_validate(campaign.rules)

    def commission(self, ship: Ship) -> None:
        ship.unit_class = self.book.class_named(ship.unit_class, modern=False)
        spec = self.book.classes[ship.unit_class]
        meetings.check(ship)
        ship.hull = spec.durability
        ship.full = {TORPEDOES: spec.torpedoes} if spec.kind == "submarine" else {}

    def repair_rule(self) -> str:
        if not self.terms.repairs:
            return ""
        return (
            "A submarine or escort that you repair stays out of battle, and regains a point in 12, "
            f"24 or 36 hours with an A, B or C crew, up to {MOST_REPAIRED} in all (10.54)."
        )

    def needs_yard(self, ship: Ship) -> str:
        kind = self.book.classes[ship.unit_class].kind
        if not self.terms.repairs or kind not in ("submarine", "escort"):
            return "cannot be repaired in this campaign"
        if ship.memory.get("repaired", 0) >= MOST_REPAIRED:
            return f"has had her {MOST_REPAIRED} points of repair"
        return super().needs_yard(ship)

    def unfit(self, ship: Ship) -> str:
        if ship.stores.get(TORPEDOES) == 0:
            return "has no torpedoes left"
        stopped = ship.side == SURFACE and not meetings.top_speed(self.book, ship)
        return "is too damaged to steam" if stopped else ""

    def stage(
        self, battle: Battle, scenario: Scenario, forces: Mapping[str, Sequence[Ship]], dice: Dice
    ) -> Staged:
        encounter = meetings.Encounter(self.book, self.campaign, battle, scenario, forces, dice)
        return meetings.MEETINGS[self.terms.meeting](encounter)

    def carry_over(self, ship: Ship, unit: Unit, truth: View, dice: Dice) -> list[str]:
        vessel = facts.of_unit(unit)
        ship.lost, ship.damage = vessel.state == UnitState.LOST, min(vessel.damage, ship.hull - 1)
        if vessel.is_boat:
            ship.stores[TORPEDOES] = vessel.reloads + sum(tube.loaded for tube in vessel.tubes)
        elif self.terms.meeting == "patrol line" and not ship.lost:
            # A battle that stops early, for want of U-boats or by agreement, strands nobody.
            stranded = vessel.in_play and truth.time_s >= truth.limit_s
            if stranded or vessel.left_by not in ("", "east"):
                ship.lost = True
                return ["She did not leave by the east edge, and counts as sunk (10.54)."]
        return []

    def rest(self, ship: Ship, hours: float, seed: str) -> list[str]:
        if not ship.in_yard:
            ship.memory["hours"] = 0
            return []
        needed = HOURS_A_POINT[str(ship.setup.get("crew", "B"))]
        points, ship.memory["hours"] = divmod(ship.memory.get("hours", 0) + hours, needed)
        repaired = ship.memory.get("repaired", 0)
        mended = min(int(points), ship.damage, MOST_REPAIRED - repaired)
        ship.damage, ship.memory["repaired"] = ship.damage - mended, repaired + mended
        return [f"The crew made good {mended} damage (10.54)."] * bool(mended)
