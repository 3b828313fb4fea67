"""DMs, passed to the referee in the order in which each person sent them.

Discord replays nothing to a new session, so the DMs sent meanwhile are read from history. Live
ones wait for that, or a later order could be overwritten by an earlier one.
"""

import asyncio
import logging
import secrets
from collections.abc import Iterator
from contextlib import suppress
from weakref import WeakValueDictionary

import aiohttp
import discord

from bot.discord_app.allowance import Allowance
from bot.discord_app.rate_limits import asked_wait_s
from bot.discord_app.uploads import files_of
from bot.discord_app.wire import DOOR, arguments, parts_of, person_of
from bot.referee import (
    DirectMessage,
    Inbox,
    Message,
    Referee,
    TurnedAway,
    Unavailable,
    explain,
)

log = logging.getLogger("flagplot")

_READERS = 4
_RETRY_AFTER_S = (1, 2, 4, 8, 15, 30, 60, 60, 60)
_FINISH_WITHIN_S = 10
"""One DM that is stuck must not stop every game."""
_TYPED = (discord.MessageType.default, discord.MessageType.reply)


class DirectMessages:
    def __init__(self, client: discord.Client, referee: Referee, allowance: Allowance) -> None:
        self._allowance = allowance
        self._client = client
        self._referee = referee
        self._caught_up = asyncio.Event()
        self._queues: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._in_flight: set[asyncio.Task[None]] = set()

    def fall_behind(self) -> None:
        """A new session has begun: hold live DMs until `catch_up`."""
        self._caught_up.clear()

    def take(self, message: discord.Message) -> None:
        """A live message or edit, from anywhere."""
        if message.guild is None and isinstance(message.channel, discord.DMChannel):
            task = asyncio.create_task(self._take_in_turn(message))
            self._in_flight.add(task)
            task.add_done_callback(self._in_flight.discard)

    async def catch_up(self) -> None:
        """Return once every DM sent so far has been passed on."""
        if not self._caught_up.is_set():
            inboxes = iter(await asyncio.to_thread(self._referee.direct_messages.inboxes, DOOR))

            async def read_some() -> None:
                for inbox in inboxes:
                    await self._read(inbox)

            readers = (read_some() for _ in range(_READERS))
            # All must have stopped before a failure has the reading begun again.
            for failure in await asyncio.gather(*readers, return_exceptions=True):
                if failure:
                    raise failure
            self._caught_up.set()
        if self._in_flight:
            await asyncio.wait(self._in_flight)

    async def finish(self) -> None:
        """A DM that came before a deadline must count, though it is still being read."""
        if self._in_flight and self._caught_up.is_set():
            await asyncio.wait(self._in_flight, timeout=_FINISH_WITHIN_S)

    async def close(self) -> None:
        """Drop unfinished DMs. They are still in the history at the next start."""
        for task in self._in_flight:
            task.cancel()
        await asyncio.gather(*self._in_flight, return_exceptions=True)

    async def _take_in_turn(self, message: discord.Message) -> None:
        async with self._queues.setdefault(message.channel.id, asyncio.Lock()):
            await self._caught_up.wait()
            await self._pass_on(message, live=True)

    async def _read(self, inbox: Inbox) -> None:
        channel = self._client.get_partial_messageable(int(inbox.address))
        for pause_s in (0, *_RETRY_AFTER_S):
            await asyncio.sleep(pause_s)
            try:
                history = [one async for one in channel.history(after=inbox.since, limit=None)]
                for message, refusal in _with_refusals(history):
                    if refusal is None:
                        await self._pass_on(message)
                    else:  # the referee ignores it if its refusal was recorded
                        self._referee.note_turned_away(_turned_away(message))
            except (discord.Forbidden, discord.NotFound):
                return
            except (discord.DiscordException, aiohttp.ClientError, OSError) as error:
                log.warning("Could not read waiting DMs (%s). Turns wait.", type(error).__name__)
                await asyncio.sleep(asked_wait_s(error))
            else:
                return
        log.error("Gave up reading one person's waiting DMs, so that the games can go on.")

    async def _pass_on(self, message: discord.Message, *, live: bool = False) -> None:
        if message.author.bot or message.type not in _TYPED:
            return
        try:
            if live:
                self._allowance.spend(message.author.id)
            dm = DirectMessage(
                person_of(message.author),
                str(message.id),
                "\n".join(filter(None, (part.content for part in parts_of(message)))),
                message.created_at,
                message.edited_at,
                await files_of(message),
                inbox=str(message.channel.id),
            )
            await asyncio.to_thread(self._referee.direct_messages.receive, dm)
        except Exception as error:
            is_outage = isinstance(error, Unavailable)
            if is_outage:
                if not live:
                    raise  # it may have had its receipt long ago, so it is read again instead
                self._referee.note_turned_away(_turned_away(message))
            if await _turn_away(message, explain(error)) and not is_outage:
                with suppress(Unavailable):  # then it counts as lost to the outage
                    mark = self._referee.direct_messages.mark_refused
                    await asyncio.to_thread(mark, _turned_away(message))


def _turned_away(message: discord.Message) -> TurnedAway:
    written_at = message.edited_at or message.created_at
    return TurnedAway(person_of(message.author), written_at, str(message.id))


async def _turn_away(message: discord.Message, why: Message) -> bool:
    """Whether they were told. The referee lacks this DM, so its outbox cannot answer."""
    reference, nonce = message.to_reference(fail_if_not_exists=False), secrets.token_hex(8)
    for pause_s in (0, *_RETRY_AFTER_S):
        await asyncio.sleep(pause_s)
        try:
            await message.channel.send(**arguments(why), reference=reference, nonce=nonce)
        except (discord.Forbidden, discord.NotFound):
            break
        except (discord.DiscordException, aiohttp.ClientError, OSError) as error:
            await asyncio.sleep(asked_wait_s(error))
            continue
        return True
    log.warning("Could not tell a player that their DM was not taken.")
    return False


def _with_refusals(
    history: list[discord.Message],
) -> Iterator[tuple[discord.Message, discord.Message | None]]:
    """The bot uses Reply only to say that a DM was not taken. That DM must not count later."""
    replies = {one.reference.message_id: one for one in history if one.author.bot and one.reference}
    for one in history:
        refusal = replies.get(one.id)
        edited_since = refusal and one.edited_at and one.edited_at > refusal.created_at
        yield one, None if edited_since else refusal
