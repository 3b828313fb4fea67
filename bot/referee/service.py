"""The running referee: its clock and its outbox. APScheduler only wakes them."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bot.referee.courier import Courier, InboxClosed, Parcel, Room, Sent, TryLater
from bot.referee.errors import log, log_fault
from bot.referee.outbox import Attempt, Outbox
from bot.referee.people import LOCAL
from bot.referee.referee import Referee
from bot.referee.turns import attend
from bot.referee.upgrades import announce_upgrades
from storage import queries

REFUSALS_IN_A_ROW = 5
"""So many inboxes do not close at once: the door itself is refusing the bot."""
REFUSED_PAUSE = timedelta(minutes=30)
FAULT_PAUSE = timedelta(seconds=30)


class Loop:
    """Work that is done in passes. A pass says whether it did anything."""

    name: str

    def __init__(self) -> None:
        self.woken = asyncio.Event()
        self.busy = asyncio.Lock()
        self.next_at: datetime | None = None

    async def one_pass(self) -> bool:
        raise NotImplementedError

    async def catch_up(self) -> bool:
        async with self.busy:
            worked = False
            while await self.one_pass():
                worked = True
            return worked


class Turns(Loop):
    name = "clock"

    def __init__(self, referee: Referee, open_since: dict[str, datetime]) -> None:
        super().__init__()
        self._office = referee.office
        self._open_since = open_since
        self._begun = False
        self._failed_at: dict[int, datetime] = {}
        self.collections: list[Callable[[], Awaitable[None]]] = []

    async def one_pass(self) -> bool:
        if not self._begun:
            self._begun = True
            await asyncio.to_thread(announce_upgrades, self._office)
        games = await asyncio.to_thread(self._due)
        for collect in self.collections if games else ():
            await collect()
        due = iter(games)

        async def work() -> bool:
            return any([await asyncio.to_thread(self._attend, game_id) for game_id in due])

        hands = max(1, self._office.settings.workers)
        return any(await asyncio.gather(*(work() for _ in range(hands))))

    def _due(self) -> Sequence[int]:
        with self._office.database.read() as session:
            now = self._office.clock()
            self.next_at = queries.next_wake(session, now)
            self._failed_at = {g: at for g, at in self._failed_at.items() if now - at < FAULT_PAUSE}
            return [one for one in queries.games_due(session, now) if one not in self._failed_at]

    def _attend(self, game_id: int) -> bool:
        """A game waits while orders for it could be lying unread behind a shut door."""
        try:
            with self._office.looking_at(game_id) as table:
                doors = {table.player(seat.player_id).door for seat in table.players} - {LOCAL}
            since = [self._open_since.get(door) for door in doors]
            if None in since:
                return False
            attend(self._office, game_id, max(filter(None, since), default=table.game.created_at))
        except Exception as error:
            log_fault(error, "attending to a game")
            self._failed_at[game_id] = self._office.clock()
            return False
        return True


class Deliveries(Loop):
    def __init__(self, referee: Referee, courier: Courier, is_open: Callable[[], bool]) -> None:
        super().__init__()
        self.name = f"{courier.door} outbox"
        self._office = referee.office
        self._outbox = Outbox(referee.office)
        self._courier = courier
        self._is_open = is_open
        self._quiet_until = self._no_letters_until = datetime.min.replace(tzinfo=UTC)
        self._refused: list[int] = []

    async def one_pass(self) -> bool:
        now = self._office.clock()
        self.next_at = self._quiet_until if self._quiet_until > now else None
        if self.next_at or not self._is_open():
            return False
        halted = self._no_letters_until > now
        post = await asyncio.to_thread(
            self._outbox.next_post, self._courier.door, places_only=halted
        )
        if post is None or post[1] > self._office.clock():
            moments = [post[1] if post else None, self._no_letters_until if halted else None]
            self.next_at = min(filter(None, moments), default=None)
            return False
        if attempt := await asyncio.to_thread(self._outbox.prepare, post[0]):
            await self._deliver(attempt)
            await asyncio.sleep(self._office.settings.send_gap_seconds)
        return True

    async def _deliver(self, attempt: Attempt) -> None:
        try:
            sent = await self._carry(attempt.load)
        except Exception as error:
            if isinstance(error, TryLater):
                self._quiet_until = self._office.clock() + timedelta(seconds=error.seconds)
            await asyncio.to_thread(self._outbox.failed, attempt, error)
            if isinstance(error, InboxClosed) and attempt.inbox_was_open:
                await self._count_refusal(attempt.post_id)
        else:
            await asyncio.to_thread(self._outbox.sent, attempt, sent)
            if attempt.inbox_was_open:
                self._refused.clear()

    async def _carry(self, load: Parcel | Room) -> Sent:
        if isinstance(load, Room):
            return Sent(await self._courier.arrange(load))
        return await self._courier.send(load)

    async def _count_refusal(self, post_id: int) -> None:
        self._refused.append(post_id)
        if len(self._refused) < REFUSALS_IN_A_ROW:
            return
        log.error(
            "%s refused private messages to %d people in a row, so it may be limiting this bot. "
            "They are held for %s. Players can still fetch their reports.",
            self._courier.door,
            len(self._refused),
            REFUSED_PAUSE,
        )
        self._no_letters_until = self._office.clock() + REFUSED_PAUSE
        refused, self._refused = self._refused, []
        await asyncio.to_thread(self._outbox.try_again, refused)


class Service:
    def __init__(self, referee: Referee, couriers: Sequence[Courier]) -> None:
        self.referee = referee
        self._open_since: dict[str, datetime] = {}
        self._turns = Turns(referee, self._open_since)
        self._loops: list[Loop] = [self._turns]
        self._loops += [Deliveries(referee, one, self._is_open(one.door)) for one in couriers]
        self._scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
        self._tasks: list[asyncio.Task[None]] = []

    async def start(self) -> None:
        """Start in the background. Every door counts as shut until `door_open`."""
        office, running = self.referee.office, asyncio.get_running_loop()

        def changed() -> None:
            with suppress(RuntimeError):  # the loop has closed, and the next start will see it
                running.call_soon_threadsafe(self._wake)

        office.on_change = changed
        self._scheduler.start()
        self._scheduler.add_job(self._ring, "interval", seconds=office.settings.poll_seconds)
        self._tasks = [asyncio.create_task(self._keep_up(loop)) for loop in self._loops]

    async def stop(self) -> None:
        self.referee.office.on_change = lambda: None
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        if self._scheduler.running:
            self._scheduler.shutdown(wait=False)

    def door_open(self, door: str) -> None:
        """The door is connected and has passed on its waiting letters: turns may run."""
        self._open_since.setdefault(door, self.referee.office.clock())
        self._wake()

    def door_shut(self, door: str) -> None:
        """The door lost its connection: hold the turns of its players, and its deliveries."""
        self._open_since.pop(door, None)

    def before_turns(self, collect: Callable[[], Awaitable[None]]) -> None:
        """For a door that polls: what came in time must be read before a deadline is acted on."""
        self._turns.collections.append(collect)

    async def settle(self) -> None:
        """Do everything that is due by the referee's clock. It works without `start`."""
        while any([await loop.catch_up() for loop in self._loops]):
            pass

    def _is_open(self, door: str) -> Callable[[], bool]:
        return lambda: door in self._open_since

    def _wake(self) -> None:
        for loop in self._loops:
            loop.woken.set()

    async def _ring(self) -> None:
        self._wake()  # a coroutine, so that APScheduler runs it on the event loop

    async def _keep_up(self, loop: Loop) -> None:
        while True:
            loop.woken.clear()
            try:
                await loop.catch_up()
            except Exception as error:
                log_fault(error, f"running the {loop.name}")
                await asyncio.sleep(self.referee.office.settings.poll_seconds)
                continue
            if loop.next_at:
                at = datetime.now(UTC) + (loop.next_at - self.referee.office.clock())
                self._scheduler.add_job(
                    self._ring, "date", run_date=at, id=loop.name, replace_existing=True
                )
            await loop.woken.wait()
