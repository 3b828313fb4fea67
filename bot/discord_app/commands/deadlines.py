"""A player's own say over the clock."""

from discord import Interaction, app_commands
from discord.app_commands import Range

from bot.discord_app.options import Game, in_game
from bot.discord_app.replies import answer, referee_of


@app_commands.command()
@in_game
async def extend(
    interaction: Interaction, by: Range[str, 1, 40] = "24h", game: Game = None
) -> None:
    """Put the deadline back. Each side has only a few extensions.

    Args:
        by: How long, such as 12h (24h unless you say)
    """
    await answer(interaction, referee_of(interaction).deadlines.extend, by)


@app_commands.command()
async def remind(interaction: Interaction, before: Range[str, 1, 100]) -> None:
    """Choose when you are reminded, if you have sent nothing.

    Args:
        before: How long before the deadline, such as 12h, 1h. Or off
    """
    await answer(interaction, referee_of(interaction).deadlines.remind, before)


@app_commands.command()
@app_commands.rename(start="from")
@in_game
async def away(
    interaction: Interaction,
    until: Range[str, 1, 40],
    start: Range[str, 1, 40] | None = None,
    game: Game = None,
) -> None:
    """Say that you will be away.

    Args:
        until: A date such as 2027-01-05, or a length such as 5d
        start: The first day, if it is not today
    """
    await answer(interaction, referee_of(interaction).deadlines.away, until, start)


@app_commands.command()
@in_game
async def back(interaction: Interaction, game: Game = None) -> None:
    """Say that you are back early."""
    await answer(interaction, referee_of(interaction).deadlines.back)


COMMANDS = [extend, remind, away, back]
