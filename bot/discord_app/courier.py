"""Carries the outbox's messages to Discord, and keeps the sides' rooms."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import discord

from bot.discord_app import permissions
from bot.discord_app.error_codes import ErrorCode
from bot.discord_app.failures import BACK_OFF_S, Failures
from bot.discord_app.wire import (
    DOOR,
    FILES_REFUSED,
    edit_arguments,
    mark_of_posted,
    post_arguments,
    ready_to_post,
    with_less,
)
from bot.referee import Delivery, Message, NotPermitted, Person, Room, Sent, TryLater

_CLOCK_SKEW = timedelta(seconds=30)
_STALE_INBOX = (ErrorCode.UNKNOWN_CHANNEL, ErrorCode.MISSING_ACCESS)


class DiscordCourier:
    door = DOOR

    def __init__(
        self,
        client: discord.Client,
        knows_server: Callable[[int], bool],
        clock: Callable[[], datetime],
    ) -> None:
        self._client = client
        self._failures = Failures(client, knows_server)
        self._clock = clock
        self._no_new_dms_until = datetime.min.replace(tzinfo=UTC)

    async def send(self, delivery: Delivery) -> Sent:
        to = delivery.to
        with self._failures.named(to):
            if not isinstance(to, Person):
                return Sent(await self._put(to.id, delivery))
            if delivery.inbox:
                try:
                    return Sent(await self._put(delivery.inbox, delivery), delivery.inbox)
                except discord.HTTPException as error:
                    if error.code not in _STALE_INBOX:  # as it is after a change of bot account
                        raise
            inbox = await self._open_dm(to)
            return Sent(await self._put(inbox, delivery), inbox)

    async def arrange(self, room: Room) -> str:
        if room.address:
            itself = replace(room.parent, id=room.address)
            with self._failures.named(itself, permissions.FOR_A_ROOM):
                if thread := await self._existing(int(room.address)):
                    return await self._seat(thread, room)
        with self._failures.named(room.parent, permissions.FOR_A_ROOM):
            return await self._seat(await self._create(room), room)

    async def _open_dm(self, person: Person) -> str:
        """Discord may block a bot that goes on opening DMs after a warning."""
        wait_s = (self._no_new_dms_until - self._clock()).total_seconds()
        if wait_s > 0:
            raise TryLater(wait_s, whole_door=False)
        try:
            # Not `create_dm`, which could answer from its cache with the channel that has failed.
            return str((await self._client.http.start_private_message(int(person.id)))["id"])
        except discord.HTTPException as error:
            if error.code != ErrorCode.OPENING_DMS_TOO_FAST:
                raise
            self._no_new_dms_until = self._clock() + timedelta(seconds=BACK_OFF_S)
            raise TryLater(BACK_OFF_S, whole_door=False) from error

    async def _put(self, channel_id: str, delivery: Delivery) -> str:
        """Edit, find or post the message, and return its id."""
        channel = self._client.get_partial_messageable(int(channel_id))
        message_id = None
        if delivery.replaces:
            message_id = await self._edit(channel, int(delivery.replaces), delivery.message)
        if message_id is None and delivery.tried_at:
            message_id = await self._find(channel, delivery, delivery.tried_at)
        return str(message_id or await self._post(channel, delivery.message, delivery.nonce))

    async def _post(self, channel: discord.PartialMessageable, message: Message, nonce: str) -> int:
        try:
            return (await channel.send(**post_arguments(message), nonce=nonce)).id
        except discord.HTTPException as error:
            if not (less := with_less(message, error.code)):
                raise
            # Waiting for the files to be allowed would hold up every notice behind them.
            return await self._post(channel, less, nonce)

    async def _edit(
        self, channel: discord.PartialMessageable, message_id: int, message: Message
    ) -> int | None:
        """Edit a message in place. None if someone has deleted it."""
        posted, message = channel.get_partial_message(message_id), ready_to_post(message)
        try:
            return (await posted.edit(**edit_arguments(message))).id
        except discord.HTTPException as error:
            if error.code == ErrorCode.UNKNOWN_MESSAGE:
                return None
            if less := with_less(message, error.code):
                return await self._edit(channel, message_id, less)
            if error.code != ErrorCode.THREAD_ARCHIVED:
                raise
        await self._awake_thread(channel.id)
        return (await posted.edit(**edit_arguments(message))).id

    async def _find(
        self, channel: discord.PartialMessageable, delivery: Delivery, tried_at: datetime
    ) -> int | None:
        """Look for an earlier attempt. Discord forgets a nonce within minutes, and hides it."""
        forms = [delivery.message, delivery.message.without_cards()]
        forms += [less for one in forms for code in FILES_REFUSED if (less := with_less(one, code))]
        wanted = {mark for one in forms for mark in ready_to_post(one).marks} | {*delivery.tried_as}
        async for posted in channel.history(after=tried_at - _CLOCK_SKEW, limit=200):
            if posted.author == self._client.user and mark_of_posted(posted) in wanted:
                return posted.id
        return None

    async def _awake_thread(self, thread_id: int) -> discord.Thread | None:
        thread = await self._client.fetch_channel(thread_id)
        if not isinstance(thread, discord.Thread):
            return None
        return await thread.edit(archived=False) if thread.archived else thread

    async def _existing(self, thread_id: int) -> discord.Thread | None:
        with suppress(discord.NotFound):
            return await self._awake_thread(thread_id)
        return None

    async def _create(self, room: Room) -> discord.Thread:
        channel = await self._client.fetch_channel(int(room.parent.id))
        if isinstance(channel, discord.Thread):
            channel = await self._client.fetch_channel(channel.parent_id)
        if not isinstance(channel, discord.TextChannel):
            raise NotPermitted(
                "Discord has private threads only in text channels, so a game that lives here "
                "cannot have side rooms. Use `/signal`, or `/game move` in a text channel."
            )
        return await channel.create_thread(
            name=room.name[:100],
            type=discord.ChannelType.private_thread,
            invitable=False,
            auto_archive_duration=10080,
        )

    async def _seat(self, thread: discord.Thread, room: Room) -> str:
        for person in room.former:
            if person.door == DOOR and person not in room.members:
                with suppress(discord.NotFound):  # they have left the server, and so the room
                    await thread.remove_user(discord.Object(int(person.id)))
        left_out = []
        for person in room.members:
            if person.door == DOOR and not await _add(thread, person):
                left_out.append(person)
        if left_out:
            raise NotPermitted(
                f"Discord lets into <#{thread.id}> only members of the server who can see "
                f"<#{thread.parent_id}>.",
                left_out=tuple(left_out),
            )
        return str(thread.id)


async def _add(thread: discord.Thread, person: Person) -> bool:
    """False if the obstacle is this person's. One that is the bot's is raised."""
    try:
        await thread.add_user(discord.Object(int(person.id)))
    except discord.HTTPException as error:
        if error.status == 404 or error.code == ErrorCode.MISSING_ACCESS:
            return False
        raise
    return True
