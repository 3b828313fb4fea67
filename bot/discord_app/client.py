"""The discord.py client: it routes each event to the module that deals with it."""

import asyncio
import logging
import sys
from time import time
from typing import Any

import discord
from discord import Interaction, app_commands

from bot.discord_app import commands, registration
from bot.discord_app.allowance import Allowance
from bot.discord_app.inbox import DirectMessages
from bot.discord_app.rate_limits import raising_long_waits
from bot.discord_app.replies import apologise
from bot.discord_app.welcome import welcome, welcome_if_missed
from bot.discord_app.wire import DOOR
from bot.referee import Place, Referee, Refusal, Service, log_fault

log = logging.getLogger("flagplot")

_CONTROLS = (discord.InteractionType.component, discord.InteractionType.modal_submit)
_COST_OF_A_TAP = 1 / 3
"""Of a command: an order takes three taps."""
_RETRY_AFTER_S = 5
_REGISTERING_S = 3
_TICK_S = 0.25
_SLEPT_S = 30


class Tree(app_commands.CommandTree):
    allowance: Allowance

    async def interaction_check(self, interaction: Interaction, /) -> bool:
        try:
            if interaction.type != discord.InteractionType.autocomplete:
                self.allowance.spend(interaction.user.id)
        except Refusal as refusal:
            await apologise(interaction, refusal)
            return False
        return True

    async def on_error(
        self, interaction: Interaction, error: app_commands.AppCommandError, /
    ) -> None:
        if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
            await apologise(interaction, Refusal("That command has changed. Reload Discord."))
        else:
            await apologise(interaction, error.__cause__ or error)


class FlagplotClient(discord.Client):
    service: Service
    """Set by the door before logging in."""

    def __init__(self, referee: Referee, **options: Any) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True, dm_messages=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            http_trace=raising_long_waits(),
            **options,
        )
        self.referee = referee
        allowance = Allowance(referee.backend.settings.commands_a_minute)
        self.direct_messages = DirectMessages(self, referee, allowance)
        self.tree = Tree(
            self,
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        self.tree.allowance = allowance
        self._controls = commands.register(self.tree)
        self.opening: asyncio.Task[None] | None = None
        self.registering: asyncio.Task[None] | None = None
        self._watch: asyncio.Task[None] | None = None

    def knows_server(self, server_id: int) -> bool:
        """Whether the gateway has said if the bot is in this server, and what it may do there."""
        return True

    async def setup_hook(self) -> None:
        self.service.before_turns(self.direct_messages.finish)
        self.registering = asyncio.create_task(registration.register(self.tree))
        self._watch = asyncio.create_task(self._watch_for_sleep())
        await asyncio.wait([self.registering], timeout=_REGISTERING_S)  # play does not need it

    async def close(self) -> None:
        for task in filter(None, (self._watch, self.registering)):
            task.cancel()
        self._shut()
        await self.direct_messages.close()
        await super().close()

    async def on_connect(self) -> None:
        self._reopen(missed_some=True)

    async def on_resumed(self) -> None:
        self._reopen(missed_some=False)

    async def on_disconnect(self) -> None:
        self._shut()

    async def _watch_for_sleep(self) -> None:
        """A laptop wakes with a dead connection that looks alive, and with turns overdue."""
        while True:
            before = time()
            await asyncio.sleep(_TICK_S)
            if time() - before > _SLEPT_S and self.opening:
                log.warning("This computer seems to have slept. Turns wait until DMs are read.")
                self._reopen(missed_some=True)

    def _reopen(self, *, missed_some: bool) -> None:
        if missed_some:
            self.direct_messages.fall_behind()
        self._shut()
        self.opening = asyncio.create_task(self._open())

    def _shut(self) -> None:
        if self.opening:
            self.opening.cancel()
            self.opening = None
        self.service.door_shut(DOOR)

    async def _open(self) -> None:
        while True:
            try:
                await self.direct_messages.catch_up()
                break
            except Exception as error:
                log_fault(error, "reading waiting DMs")
                await asyncio.sleep(_RETRY_AFTER_S)
        self.service.door_open(DOOR)
        log.info("Connected to Discord, and up to date with DMs.")

    async def on_message(self, message: discord.Message) -> None:
        self.direct_messages.take(message)

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        if event.message.edited_at:  # a link's preview arrives as an update too
            self.direct_messages.take(event.message)

    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.type not in _CONTROLS:
            return
        prefix, _, rest = (interaction.custom_id or "").partition(":")
        try:
            if prefix not in self._controls:
                raise Refusal("That button no longer works. `/status` shows where you stand.")
            # A form was paid for when it was opened, and what was typed in it must not be lost.
            if interaction.type == discord.InteractionType.component:
                self.tree.allowance.spend(interaction.user.id, _COST_OF_A_TAP)
            await self._controls[prefix](interaction, rest)
        except Exception as error:
            await apologise(interaction, error)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._place_gone(channel.id, channel.guild.id)

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self._place_gone(event.thread_id, event.guild_id)

    async def _place_gone(self, channel_id: int, server_id: int) -> None:
        place = Place(DOOR, str(channel_id), str(server_id))
        await asyncio.to_thread(self.referee.channels.place_gone, place)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await welcome(guild)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        await welcome_if_missed(guild, self.referee.backend.clock())

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await asyncio.to_thread(self.referee.channels.server_gone, DOOR, str(guild.id))

    async def on_error(self, event_method: str, /, *args: Any, **kwargs: Any) -> None:
        """discord.py would log the exception's text, which can quote orders."""
        if error := sys.exception():
            log_fault(error, f"handling {event_method}")


class ShardedClient(FlagplotClient, discord.AutoShardedClient):
    """DMs reach shard 0 alone, so the door is open just when that shard is connected."""

    def __init__(self, referee: Referee, shards: int) -> None:
        super().__init__(referee, shard_count=shards)
        self._shards = shards
        self._introduced: set[int] = set()

    def knows_server(self, server_id: int) -> bool:
        return (server_id >> 22) % self._shards in self._introduced

    async def on_connect(self) -> None:
        """This and the next two are sent for any shard."""

    on_resumed = on_disconnect = on_connect

    async def on_shard_connect(self, shard_id: int) -> None:
        self._introduced.add(shard_id)
        if shard_id == 0:
            await super().on_connect()

    async def on_shard_resumed(self, shard_id: int) -> None:
        if shard_id == 0:
            await super().on_resumed()

    async def on_shard_disconnect(self, shard_id: int) -> None:
        if shard_id == 0:
            await super().on_disconnect()
