"""A stored campaign, as the objects of `game.core.campaign`."""

from dataclasses import dataclass
from functools import lru_cache

from bot.referee.model.errors import Refusal
from bot.referee.model.messages import literal
from bot.referee.store.open_game import OpenGame
from game.core.campaign.progress import Progress
from game.core.campaign.runner import CampaignRunner
from game.core.campaign.setup import CampaignSetup
from game.core.campaign.situation import Situation, situation_of
from game.core.view import TRUTH
from storage.campaigns import Campaign, campaign_with
from storage.kinds import Role
from storage.packing import FORMAT, pack, unpack
from storage.tables import Seat


@dataclass
class StoredCampaign:
    """It is changed only under the lock on the campaign's latest game."""

    row: Campaign
    runner: CampaignRunner
    progress: Progress

    @property
    def name(self) -> str:
        return f"**{literal(self.row.name)}**"

    def save(self) -> None:
        self.row.progress, self.row.format = pack(self.progress.model_dump_json()), FORMAT
        self.row.over = self.progress.over

    def known_to(self, seat: Seat | None) -> Situation:
        """The one way from a seat to a situation. A spectator's leave was for one battle only."""
        viewpoint = None
        if seat and seat.active and seat.has_seen and seat.role != Role.SPECTATOR:
            viewpoint = TRUTH if seat.role == Role.UMPIRE else seat.side
        situation = situation_of(self.runner, self.progress, viewpoint)
        return situation.model_copy(update={"on_table": self.row.on_table})

    @property
    def part_name(self) -> str:
        """Of the game for the coming battle. One on a table has had its number too."""
        past = sum(bool(one.fought or one.grades) for one in self.progress.chapters)
        return f"{self.row.name} part {past + 1}"


def campaign_of(game: OpenGame) -> StoredCampaign | None:
    row = campaign_with(game.session, game.row.id)
    if row is None:
        return None
    progress = Progress.model_validate_json(unpack(row.progress, row.format))
    return StoredCampaign(row, _runner(row.charter, row.format), progress)


def campaign_at(game: OpenGame) -> StoredCampaign:
    if campaign := campaign_of(game):
        return campaign
    raise Refusal(f"{game.name} is a single battle, not part of a campaign.")


@lru_cache(maxsize=16)
def _runner(setup: bytes, stored_format: int) -> CampaignRunner:
    return CampaignRunner(CampaignSetup.model_validate_json(unpack(setup, stored_format)))
