"""What a campaign is played with: its file, tables and seed."""

from hashlib import sha256
from typing import Any

from game.core import registry
from game.core.campaign.file import Campaign
from game.core.common.level import Level
from game.core.common.model import Frozen, added
from game.core.common.pace import Pace
from game.core.turns.state import fingerprint


class CampaignSetup(Frozen):
    """Everything that is fixed when a campaign opens. It is secret until the campaign ends."""

    campaign: Campaign
    tables: dict[str, Any]
    seed: str
    pace: Pace = Pace.EVENTS
    """New campaigns take `schedule`. This default stands because a seal leaves it out."""
    level: Level = added(Level.CAPTAIN)
    """The computer's."""
    tables_revision: int = 0
    """How many of the ruleset's corrections the tables already hold."""
    house_data: bool = False
    """The campaign's author changed the tables."""

    @classmethod
    def of(
        cls, campaign: Campaign, seed: str, pace: Pace = Pace.SCHEDULE, level: Level = Level.CAPTAIN
    ) -> "CampaignSetup":
        tables = dict(registry.tables(campaign.ruleset))
        revision = len(registry.corrections(campaign.ruleset))
        return cls(
            campaign=campaign,
            tables=tables,
            tables_revision=revision,
            seed=seed,
            pace=pace,
            level=level,
        )

    def commitment(self) -> str:
        return fingerprint(self.model_dump(mode="json", exclude_defaults=True))

    def seed_for(self, purpose: str) -> str:
        """One-way, so that a battle's seed gives away no other."""
        return sha256(f"{self.seed}/{purpose}".encode()).hexdigest()
