"""When a game's secrets may be shown."""

from bot.referee.table import Table
from storage.campaigns import campaign_with


def fog_has_lifted(table: Table) -> bool:
    """The game is over and, if it is a battle of a campaign, so is the campaign.

    Ask before showing a player the truth, the enemy's papers, the seed or the archive.
    """
    if table.game.phase != "over":
        return False
    campaign = campaign_with(table.session, table.game.id)
    return campaign is None or campaign.over
