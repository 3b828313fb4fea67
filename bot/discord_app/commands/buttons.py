"""The referee's buttons: join, Ready, consents and confirmations."""

from discord import Interaction

from bot.discord_app.replies import answer, referee_of
from bot.discord_app.wire import PRESS


async def press(interaction: Interaction, action: str) -> None:
    await answer(interaction, referee_of(interaction).press, action)


CONTROLS = {PRESS: press}
