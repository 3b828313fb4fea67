"""Emptying one door's outbox: several recipients at once, and each one's posts in order."""

import asyncio
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from time import monotonic

from bot.referee.model.callers import MAIL
from bot.referee.model.courier import Courier, Delivery, InboxClosed, Sent, TryLater
from bot.referee.model.errors import log
from bot.referee.outbox.batches import Batches
from bot.referee.outbox.loop import Loop
from bot.referee.outbox.queue import DRAWN, SLOW, Attempt, Outbox, Prepared
from bot.referee.store.backend import Backend
from storage.database import Unavailable
from storage.kinds import LeaseKind, OutboxKind
from storage.outbox import Head

AT_ONCE = 16
AT_ONCE_IN_BATCHES = 48
"""Many of them are then only waiting for a batch to fill."""
FOR_ANSWERS = 8
"""Further slots, so that an answer does not wait for room for a whole batch."""
RUSH_FROM = 12
"""With so many items in hand, those for which nobody is waiting share their transactions."""
BATCH_S = 0.2
HELD_UP_S = 1.0
"""A send that takes longer is waiting, most likely for its route's rate limit to reset."""
MOST_HELD_UP = 64
"""So many of those may give their slots to others. Each keeps its pictures in memory."""
REFUSALS_IN_A_ROW = 5
"""So many inboxes do not close at once: the door itself is refusing the bot."""
REFUSED_PAUSE = timedelta(minutes=30)


class Sender(Loop):
    def __init__(self, backend: Backend, courier: Courier, is_open: Callable[[], bool]) -> None:
        at_once = AT_ONCE_IN_BATCHES if backend.takes_batches else AT_ONCE
        # Mail servers limit the connections of one account.
        super().__init__(at_once if backend.settings.workers and courier.door != MAIL else 1)
        self.name = f"{courier.door} outbox"
        self._backend = backend
        self._outbox = Outbox(backend)
        self._writing = Batches(self, self._outbox.written, 0)
        self._beginning = Batches(self, self._outbox.begin, BATCH_S)
        self._recording = Batches[tuple[Attempt, Sent], None](
            self, lambda some: self._outbox.sent(some), BATCH_S
        )
        self._courier = courier
        self._is_open = is_open
        self._quiet_until = self._no_private_until = datetime.min.replace(tzinfo=UTC)
        self._refused: list[int] = []
        self._in_flight: dict[asyncio.Task[None], Head] = {}
        self._held_up: set[int] = set()
        self._next_send = 0.0
        self._line = asyncio.Lock()

    async def one_pass(self) -> bool:
        """Start what there are free slots for, then wait until more might be started."""
        has_news = self.woken.is_set()
        self.woken.clear()
        if self._has_room:
            await self._start_some(self._free_slots)
        elif has_news and self.slots == AT_ONCE_IN_BATCHES and self._free_slots > -FOR_ANSWERS:
            await self._start_some(self._free_slots + FOR_ANSWERS, only_answers=True)
        if not self._in_flight:
            return False
        news = asyncio.create_task(self.woken.wait())
        try:
            awaited = [*self._in_flight, news]
            wait_s = None
            if self.next_at and self._has_room:
                wait_s = max(0.1, (self.next_at - self._backend.clock()).total_seconds())
            await asyncio.wait(awaited, timeout=wait_s, return_when=asyncio.FIRST_COMPLETED)
        finally:
            news.cancel()
        for task in [task for task in self._in_flight if task.done()]:
            del self._in_flight[task]
            task.result()
        return True

    async def stop(self) -> None:
        for task in self._in_flight:
            task.cancel()
        await asyncio.gather(*self._in_flight, return_exceptions=True)
        await super().stop()

    @property
    def _free_slots(self) -> int:
        """A slow or held-up item takes no slot, so that it delays only its own queue."""
        heads = self._in_flight.values()
        return self.slots - sum(h.kind not in SLOW and h.id not in self._held_up for h in heads)

    @property
    def _has_room(self) -> bool:
        """Searching a long outbox costs as much as a send, so it is done for several items."""
        return self._free_slots * 4 >= self.slots

    def _may_send(self, head: Head) -> bool:
        now = self._backend.clock()
        halted = head.is_private and self._no_private_until > now
        return self._is_open() and self._quiet_until <= now and not halted

    async def _start_some(self, most: int, *, only_answers: bool = False) -> None:
        now = self._backend.clock()
        self.next_at = self._quiet_until if self._quiet_until > now else None
        if self.next_at or not self._is_open():
            return
        halted = self._no_private_until > now
        in_flight = list(self._in_flight.values())
        heads, later = await self.in_thread(
            self._outbox.next_items, self._courier.door, most, in_flight, halted
        )
        moments = [later, self._no_private_until if halted else None]
        self.next_at = min(filter(None, moments), default=None)
        for head in (one for one in heads if one.is_urgent or not only_answers):
            self._in_flight[asyncio.create_task(self._send_item(head))] = head
            if head.kind in SLOW:
                self.woken.set()  # it has left a slot free
                break

    async def _send_item(self, head: Head) -> None:
        leases = self._backend.leases
        if leases.shared and not await self.in_thread(leases.take, LeaseKind.OUTBOX_ITEM, head.id):
            return
        try:
            if attempt := await self._prepare(head):
                await self._keep_the_gap(head)
                if self._may_send(head):
                    await self._deliver(head, attempt)
                else:
                    await self.in_thread(self._outbox.failed, attempt, TryLater(0))
        finally:
            if leases.shared:
                await self.in_thread(leases.give_up, LeaseKind.OUTBOX_ITEM, head.id)

    def _can_share(self, head: Head) -> bool:
        is_rush = self._backend.takes_batches and len(self._in_flight) >= RUSH_FROM
        return is_rush and not (head.is_urgent or head.kind in SLOW)

    async def _prepare(self, head: Head) -> Attempt | None:
        """Write and draw an item, and record the attempt. None if it is no longer to go."""
        outbox, prepared = self._outbox, Prepared(head)
        try:
            if head.kind in DRAWN:
                if undrawn := await self._writing.do(head, together=self._can_share(head)):
                    prepared = Prepared(head, await self.in_thread(outbox.draw, head, undrawn))
            elif head.kind == OutboxKind.STATUS and head.in_lobby:
                prepared = Prepared(head, chart=await self.in_thread(outbox.chart, head))
            return await self._beginning.do(prepared, together=self._can_share(head))
        except Unavailable:
            raise  # the database is at fault, not the item
        except Exception as error:
            await self.in_thread(outbox.put_off, head, error)
            return None

    async def _keep_the_gap(self, head: Head) -> None:
        """A door's rate limit is on the bot, so its processes divide it. Answers do not queue."""
        gap_s = self._backend.settings.send_gap_seconds * self._backend.leases.processes
        async with nullcontext() if head.is_urgent else self._line:
            while (wait_s := self._next_send - monotonic()) > 0:
                await asyncio.sleep(wait_s)
            # Waking is always a little late, which would otherwise widen every gap.
            now = monotonic()
            self._next_send = (self._next_send if now - self._next_send < gap_s else now) + gap_s

    async def _deliver(self, head: Head, attempt: Attempt) -> None:
        try:
            sent = await self._carry(attempt)
        except Exception as error:
            if isinstance(error, TryLater) and error.whole_door:
                self._quiet_until = self._backend.clock() + timedelta(seconds=error.seconds)
            await self.in_thread(self._outbox.failed, attempt, error)
            if isinstance(error, InboxClosed) and attempt.inbox_was_open:
                await self._count_refusal(attempt.item_id)
        else:
            if attempt.inbox_was_open:
                self._refused.clear()
            await self._recording.do((attempt, sent), together=self._can_share(head))

    async def _carry(self, attempt: Attempt) -> Sent:
        payload, item_id = attempt.payload, attempt.item_id
        timer = asyncio.get_running_loop().call_later(HELD_UP_S, self._give_up_slot, item_id)
        try:
            if isinstance(payload, Delivery):
                return await self._courier.send(payload)
            # The address is stored before anyone is let in, so that no failure makes a second room.
            address = await self._courier.arrange(replace(payload, members=(), former=()))
            await self.in_thread(self._outbox.room_made, attempt, address)
            return Sent(await self._courier.arrange(replace(payload, address=address)))
        finally:
            timer.cancel()
            self._held_up.discard(item_id)

    def _give_up_slot(self, item_id: int) -> None:
        if self._courier.door != MAIL and len(self._held_up) < MOST_HELD_UP:
            self._held_up.add(item_id)
            self.woken.set()

    async def _count_refusal(self, item_id: int) -> None:
        self._refused.append(item_id)
        # Those that were already on their way when the halt came are put back too.
        if self._no_private_until <= self._backend.clock():
            if len(self._refused) < REFUSALS_IN_A_ROW:
                return
            log.error(
                "%s refused private messages to %d people in a row, so it may be limiting this "
                "bot. They are held for %s. Players can still fetch their reports.",
                self._courier.door,
                len(self._refused),
                REFUSED_PAUSE,
            )
            self._no_private_until = self._backend.clock() + REFUSED_PAUSE
        refused, self._refused = self._refused, []
        await self.in_thread(self._outbox.try_again, refused)
