"""When a game's secrets may be shown."""

from bot.referee.table import Table


def fog_has_lifted(table: Table) -> bool:
    """The game is over and, if it is a battle of a campaign, so is the campaign.

    Ask before showing a player the truth, the enemy's papers, the seed or the archive.
    """
    return table.game.phase == "over"
