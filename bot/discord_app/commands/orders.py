"""Orders by command and by form, for those who would rather not send a DM, or cannot."""

import asyncio
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, cast

import discord
from discord import Interaction, app_commands

from bot.discord_app.options import Game, in_game
from bot.discord_app.replies import acknowledge, answer, caller_of, referee_of, reply
from bot.discord_app.uploads import download
from bot.referee import File, explain

FORM = "orders"


def _form(opened_at: datetime, game: str | None) -> discord.ui.Modal:
    form = discord.ui.Modal(
        title="Your orders", custom_id=f"{FORM}:{int(opened_at.timestamp() * 1000)}:{game or ''}"
    )
    field: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
        custom_id="text",
        style=discord.TextStyle.paragraph,
        placeholder="Unit: order, order\n/help has examples for your own units.",
        max_length=4000,
    )
    form.add_item(discord.ui.Label(text="One line for each unit", component=field))
    form.stop()  # routed by custom_id, so that a form outlives a restart
    return form


@app_commands.command()
@in_game
async def orders(
    interaction: Interaction,
    text: str | None = None,
    file: discord.Attachment | None = None,
    game: Game = None,
) -> None:
    """Give orders in private. Send it with no options to get a form.

    Args:
        text: One line of orders
        file: A text file of orders
    """
    if text is None and file is None:
        await interaction.response.send_modal(_form(interaction.created_at, game))
        return
    await acknowledge(interaction)
    files = [await download(file)] if file else []
    await answer(interaction, referee_of(interaction).orders.submit, text or "", files)


async def take_form(interaction: Interaction, details: str) -> None:
    await acknowledge(interaction)
    opened_ms, _, game = details.partition(":")
    text = cast(dict[str, Any], interaction.data)["components"][0]["component"]["value"]
    try:
        message = await asyncio.to_thread(
            referee_of(interaction).orders.submit,
            replace(caller_of(interaction), game=game or None),
            text,
            begun_at=datetime.fromtimestamp(int(opened_ms) / 1000, UTC),
        )
    except Exception as error:
        # Discord keeps no copy of a form, so hand the typing back.
        refusal = explain(error)
        message = replace(
            refusal,
            text=f"{refusal.text}\nWhat you typed is attached.",
            files=(*refusal.files, File("orders.txt", text.encode())),
        )
    await reply(interaction, message)


@app_commands.command()
@in_game
async def ready(interaction: Interaction, game: Game = None) -> None:
    """Let the turn run as soon as everyone else is ready too."""
    await answer(interaction, referee_of(interaction).orders.ready)


@app_commands.command()
@in_game
async def unready(interaction: Interaction, game: Game = None) -> None:
    """Take back Ready. Your orders stay."""
    await answer(interaction, referee_of(interaction).orders.unready)


COMMANDS = [orders, ready, unready]
CONTROLS = {FORM: take_form}
