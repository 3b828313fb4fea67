"""The log, notes, and a finished game's debrief."""

from discord import Interaction, app_commands
from discord.app_commands import Choice, Range

from bot.discord_app.options import Game, Side, in_game
from bot.discord_app.replies import answer, referee_of
from bot.referee import FORMS, DebriefForm


@app_commands.command()
@in_game
async def log(
    interaction: Interaction,
    search: Range[str, 1, 100] | None = None,
    turn: Range[int, 0, 100_000] | None = None,
    page: Range[int, 1, 100_000] | None = None,
    side: Side | None = None,
    game: Game = None,
) -> None:
    """Your side's log: orders, reports, signals and notes. Only you see it.

    Args:
        search: Only lines with these words
        turn: One turn, with its plot as you saw it
        page: A page; the last unless you say
        side: public; or, once the game is over, another side or truth
    """
    await answer(interaction, referee_of(interaction).logs.log, page, search, turn, side)


@app_commands.command()
@in_game
async def note(interaction: Interaction, text: Range[str, 1, 1000], game: Game = None) -> None:
    """Write in your side's log.

    Args:
        text: What you think, for now and for the debrief
    """
    await answer(interaction, referee_of(interaction).logs.note, text)


@app_commands.command()
@in_game
@app_commands.choices(form=[Choice(name=label, value=form) for form, label in FORMS.items()])
async def debrief(
    interaction: Interaction, form: DebriefForm = DebriefForm.REPLAY, game: Game = None
) -> None:
    """A finished game with the fog lifted: its replay, an export, or its archive.

    Args:
        form: The animated replay unless you say
    """
    await answer(interaction, referee_of(interaction).debriefs.debrief, form)


COMMANDS = [log, note, debrief]
