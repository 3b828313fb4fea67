"""What anyone may read of a battle before choosing a side."""

from dataclasses import replace

from bot.referee.model.messages import Card, Field, Message, literal
from bot.referee.store.open_game import OpenGame
from bot.referee.store.status import public_status
from bot.referee.worker.charts import CHART
from game.core import registry
from game.core.campaign.file import Campaign
from game.core.campaign.setup import CampaignSetup
from game.core.common.text import listing
from game.core.scenario import Scenario
from renders.markup import paragraphs
from storage.campaigns import campaign_with
from storage.kinds import Phase
from storage.packing import unpack


def card_of(scenario: Scenario | Campaign) -> Card:
    is_campaign = isinstance(scenario, Campaign)
    sides = [side.name for side in scenario.sides.values() if not getattr(side, "neutral", False)]
    length = scenario.length.rstrip(".")
    facts = {
        "Sides": listing(sides),
        "Length": f"A campaign of {length}".removesuffix(" of ") if is_campaign else length,
        "Rules": registry.ruleset(scenario.ruleset).title,
    }
    fields = tuple(Field(name, literal(fact), is_short=True) for name, fact in facts.items())
    return Card(literal(scenario.title), paragraphs(scenario.summary), fields, CHART)


def shows_card(game: OpenGame) -> bool:
    return game.row.phase == Phase.LOBBY


def status_post(game: OpenGame) -> Message:
    """While a battle waits for players, its status message says what they would be joining."""
    status = public_status(game)
    if not shows_card(game):
        return status
    if campaign := campaign_with(game.session, game.row.id):
        setup = CampaignSetup.model_validate_json(unpack(campaign.charter, campaign.format))
        return replace(status, cards=(card_of(setup.campaign),))
    _, scenario, _ = game.history.packed_setup
    return replace(status, cards=(card_of(Scenario.model_validate_json(unpack(scenario))),))
