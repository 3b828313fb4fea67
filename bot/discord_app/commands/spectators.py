"""Watching a game."""

from discord import Interaction, app_commands

from bot.discord_app.options import Game, Human, Suggested, in_game
from bot.discord_app.replies import answer, referee_of
from bot.referee import Caller, Choice, Referee


def _views(referee: Referee, caller: Caller, typed: str) -> list[Choice]:
    sides = referee.lobby.side_choices(caller, "")
    views = [
        Choice("The public log", "public"),
        *(Choice(f"What {side.label} sees, if they agree", side.value) for side in sides),
        Choice("The truth, if every side agrees. You can then never play in this game", "truth"),
    ]
    return [view for view in views if typed.lower() in f"{view.label} {view.value}".lower()]


_suggested = Suggested(_views)
View = app_commands.Transform[str, _suggested]


@app_commands.command()
@in_game
async def watch(interaction: Interaction, what: View = "public", game: Game = None) -> None:
    """Follow a game as a spectator.

    Args:
        what: The public log, one side's view, or the truth
    """
    await answer(interaction, referee_of(interaction).spectators.watch, what)


@app_commands.command()
@in_game
async def unwatch(
    interaction: Interaction, spectator: Human | None = None, game: Game = None
) -> None:
    """Stop following a game, or take back your consent to a spectator.

    Args:
        spectator: Commander: someone who sees your side's secrets
    """
    spectators = referee_of(interaction).spectators
    if spectator:
        await answer(interaction, spectators.dismiss, spectator)
    else:
        await answer(interaction, spectators.stop)


COMMANDS = [watch, unwatch]
