"""Discord as one of the doors that `flagplot serve` runs."""

import logging
from collections.abc import Callable

import discord

from bot.discord_app.client import FlagplotClient
from bot.discord_app.connection import log_in
from bot.discord_app.courier import DiscordCourier
from bot.discord_app.permissions import invite_link
from bot.referee import Referee, Refusal, Service
from bot.settings import Settings


class DiscordDoor:
    def __init__(self, settings: Settings, referee: Referee) -> None:
        self._settings = settings
        self.client = FlagplotClient(referee)
        self.courier = DiscordCourier(self.client)

    async def run(self, service: Service, say: Callable[[str], None]) -> None:
        """Serve until cancelled. discord.py reconnects by itself."""
        # At DEBUG discord.py logs every message in full, orders and reports included.
        logging.getLogger("discord").setLevel(logging.WARNING)
        token = self._settings.discord_token
        async with self.client as client:
            client.service = service
            await log_in(client, token.get_secret_value() if token else "", self._settings)
            say(
                f"Logged in to Discord as {client.user}. Invite the bot to a server with:\n"
                f"{invite_link(client.application_id or 0)}\n"
                "Then type /tutorial or /game new there. Ctrl+C stops the bot; games keep."
            )
            try:
                await client.connect()
            except discord.ConnectionClosed as error:
                raise Refusal(
                    f"Discord closed the connection for good (code {error.code}). If the token "
                    "was reset, run `flagplot setup` to enter the new one."
                ) from None
