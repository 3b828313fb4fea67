"""The running referee: its clock and its outbox. APScheduler only wakes them."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from time import monotonic

from apscheduler.schedulers.asyncio import AsyncIOScheduler
from sqlalchemy.exc import DBAPIError

from bot.referee.games.upgrades import announce_upgrades
from bot.referee.model.callers import LOCAL
from bot.referee.model.courier import Courier
from bot.referee.model.errors import log, log_fault
from bot.referee.outbox.loop import Loop
from bot.referee.outbox.sender import Sender
from bot.referee.referee import Referee
from bot.referee.service.warming import warming_steps, workers_steps
from bot.referee.store.backend import Backend
from bot.referee.store.open_game import OpenGame
from bot.referee.turns.resolve import attend, is_plainly_due, run_together, run_turn
from storage.games import games_due, next_wake
from storage.kinds import LeaseKind
from storage.leases import OpenDoor

FAULT_PAUSE = timedelta(seconds=30)
MOST_TOGETHER = 8
"""In a rush, so many turns share their transactions."""
WORKER_POLL_S = 1.0
"""Nothing but the database tells a worker that there is work."""
WARMING_S = 10.0
"""The doors wait so long at most for the bot to warm up."""
QUIET_S = 1.0
"""The rest of warming up waits until nothing has been written for so long."""


class Turns(Loop):
    """The clock of `flagplot serve`, which knows for itself whether each door is open."""

    name = "clock"

    def __init__(self, backend: Backend, open_since: dict[str, datetime]) -> None:
        # One more than there are processes, to read the next turn and store the last.
        super().__init__(backend.settings.workers + 1)
        self._backend = backend
        self._open_since = open_since
        self._begun = False
        self._failed_at: dict[int, datetime] = {}
        self._long: dict[int, asyncio.Task[None]] = {}
        self._long_threads = ThreadPoolExecutor(self.slots)
        self.collections: list[Callable[[], Awaitable[None]]] = []

    async def one_pass(self) -> bool:
        games = await self._games()
        for game_id in self._backend.long_turns.intersection(games):
            self._long[game_id] = asyncio.create_task(self._attend_long(game_id))
        due = [game_id for game_id in games if game_id not in self._long]
        size = _batch_size(len(due), self.slots) if self._backend.takes_batches else 1
        batches = (due[at : at + size] for at in range(0, len(due), size))

        async def work() -> bool:
            return any([await self.in_thread(self._attend_all, batch) for batch in batches])

        return any(await asyncio.gather(*(work() for _ in range(self.slots))))

    async def finish_long_turns(self) -> bool:
        running = list(self._long.values())
        await asyncio.gather(*running)
        return bool(running)

    async def stop(self) -> None:
        for task in self._long.values():
            task.cancel()
        self._long_threads.shutdown(wait=False, cancel_futures=True)
        await super().stop()

    async def _attend_long(self, game_id: int) -> None:
        """Outside any pass, as a pass ends only when all its turns have."""
        running = asyncio.get_running_loop()
        await running.run_in_executor(self._long_threads, self._attend, game_id)
        self._backend.long_turns.discard(game_id)
        del self._long[game_id]
        self.woken.set()

    async def _games(self) -> Sequence[int]:
        if not self._begun:
            self._begun = True
            await self.in_thread(announce_upgrades, self._backend)
        now = self._backend.clock()
        await self.in_thread(self._backend.make_up_for_outage)
        games = await self.in_thread(self._due, now)
        if games:
            for collect in self.collections:
                await collect()
            await self.in_thread(
                self._backend.leases.record_open_doors, dict(self._open_since), now
            )
        return games

    def _due(self, now: datetime) -> Sequence[int]:
        with self._backend.database.read() as session:
            self.next_at = next_wake(session, now)
            self._failed_at = {g: at for g, at in self._failed_at.items() if now - at < FAULT_PAUSE}
            due = games_due(session, now)
            return [one for one in due if one not in self._failed_at and one not in self._long]

    def _listening_since(self, door: str, game: OpenGame) -> datetime | None:
        return self._open_since.get(door)

    def _heard_since(self, game: OpenGame) -> datetime | None:
        """None while orders for it could be lying unread behind a shut door. It then waits."""
        doors = {game.player(seat.player_id).door for seat in game.players} - {LOCAL}
        since = [self._listening_since(door, game) for door in doors]
        return None if None in since else max(filter(None, since), default=game.row.created_at)

    def _attend_all(self, game_ids: Sequence[int]) -> bool:
        done: set[int] = set()
        if len(game_ids) > 1:
            done = run_together(self._backend, game_ids, lambda game: bool(self._heard_since(game)))
        alone = [self._attend(game_id) for game_id in game_ids if game_id not in done]
        return bool(done) or any(alone)

    def _attend(self, game_id: int) -> bool:
        try:
            with self._backend.read_game(game_id) as game:
                if game.row.wake_at is None or game.row.wake_at > game.now:
                    return False  # another process has seen to it
                listening_since, is_plain = self._heard_since(game), is_plainly_due(game)
            if listening_since is None:
                return False
            with self._backend.leases.of(LeaseKind.GAME, game_id) as ours:
                if ours and is_plain:
                    run_turn(self._backend, game_id)
                elif ours:
                    attend(self._backend, game_id, listening_since)
            return ours
        except Exception as error:
            log_fault(error, "attending to a game")
            self._failed_at[game_id] = self._backend.clock()
            return False


class WorkersTurns(Turns):
    """The clock of `flagplot worker`, which reads no door and goes by what `serve` has recorded."""

    async def _games(self) -> Sequence[int]:
        games = await self.in_thread(self._due, self._backend.clock())
        self._open_doors: dict[str, OpenDoor] = (
            await self.in_thread(self._backend.leases.open_doors) if games else {}
        )
        return games

    def _listening_since(self, door: str, game: OpenGame) -> datetime | None:
        row, read = game.row, self._open_doors.get(door)
        passed = [m for m in (row.wake_at, row.go_at, row.deadline) if m and m <= game.now]
        return read.since if read and max(passed) <= read.up_to else None


class Service:
    def __init__(
        self, referee: Referee, couriers: Sequence[Courier], *, as_worker: bool = False
    ) -> None:
        self.referee = referee
        backend = referee.backend
        self._open_since: dict[str, datetime] = {}
        self._changed_at = -QUIET_S
        self._turns = (WorkersTurns if as_worker else Turns)(backend, self._open_since)
        self._loops: list[Loop] = [self._turns]
        self._loops += [Sender(backend, one, self._is_open(one.door)) for one in couriers]
        self._poll_s = backend.settings.poll_seconds
        if as_worker:
            self._poll_s = min(self._poll_s, WORKER_POLL_S)
        self._scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
        self._tasks: list[asyncio.Task[None]] = []

    async def start(self) -> None:
        """Start in the background. Every door counts as shut until `door_open`."""
        backend, running = self.referee.backend, asyncio.get_running_loop()

        def changed() -> None:
            self._changed_at = monotonic()
            with suppress(RuntimeError):  # the loop has closed, and the next start will see it
                running.call_soon_threadsafe(self._wake)

        backend.on_change = changed
        self._scheduler.start()
        self._scheduler.add_job(self._on_alarm, "interval", seconds=self._poll_s)
        self._tasks = [asyncio.create_task(self._keep_up(loop)) for loop in self._loops]
        if backend.leases.shared:
            self._tasks.append(asyncio.create_task(self._keep_leases()))

    async def warm_up(self) -> None:
        """Before the doors open. What takes too long is left for when the bot is quiet."""
        until, steps = monotonic() + WARMING_S, iter(list[Callable[[], None]]())
        with suppress(DBAPIError):  # the loops log a database that is away
            for theirs in await asyncio.to_thread(workers_steps, self.referee.backend):
                self._tasks.append(asyncio.create_task(self._warm_worker(theirs)))
            steps = iter(await asyncio.to_thread(warming_steps, self.referee.backend))
        while monotonic() < until and (step := next(steps, None)):
            await _try(step)
        self._tasks.append(asyncio.create_task(self._finish_warming(list(steps))))

    async def stop(self) -> None:
        self.referee.backend.on_change = lambda: None
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for loop in self._loops:
            await loop.stop()
        if self._scheduler.running:
            self._scheduler.shutdown(wait=False)
        if self.referee.backend.leases.shared:
            with suppress(DBAPIError):  # then they lapse
                await asyncio.to_thread(self.referee.backend.leases.give_up_all)

    def door_open(self, door: str) -> None:
        """The door is connected and has passed on its waiting messages: turns may run."""
        self._open_since.setdefault(door, self.referee.backend.clock())
        self._wake()

    def door_shut(self, door: str) -> None:
        """The door lost its connection: hold the turns of its players, and its deliveries."""
        self._open_since.pop(door, None)

    def before_turns(self, collect: Callable[[], Awaitable[None]]) -> None:
        """What came in time must be read before a deadline is acted on."""
        self._turns.collections.append(collect)

    async def settle(self) -> None:
        """Do everything that is due by the referee's clock. It works without `start`."""
        while (
            any([await loop.catch_up() for loop in self._loops])
            or await self._turns.finish_long_turns()
        ):
            pass

    def _is_open(self, door: str) -> Callable[[], bool]:
        return lambda: door in self._open_since

    def _wake(self) -> None:
        for loop in self._loops:
            loop.woken.set()

    async def _on_alarm(self) -> None:
        self._wake()  # a coroutine, so that APScheduler runs it on the event loop

    async def _warm_worker(self, steps: Sequence[Callable[[], None]]) -> None:
        """On the clock's threads, as each thread that warms the bot keeps its own coasts."""
        for step in steps:
            with suppress(Exception):
                await self._turns.in_thread(step)

    async def _finish_warming(self, steps: Sequence[Callable[[], None]]) -> None:
        for step in steps:
            # It would slow the very receipts that it is for, and a rush of turns.
            while (wait_s := self._changed_at + QUIET_S - monotonic()) > 0:
                await asyncio.sleep(wait_s)
            await _try(step)
        log.info("Warmed up.")

    async def _keep_leases(self) -> None:
        backend = self.referee.backend
        while True:
            with suppress(DBAPIError):  # the loops log a database that is away
                await asyncio.to_thread(backend.leases.renew)
            await asyncio.sleep(backend.settings.lease_seconds / 4)

    async def _keep_up(self, loop: Loop) -> None:
        while True:
            loop.woken.clear()
            try:
                await loop.catch_up()
            except Exception as error:
                log_fault(error, f"running the {loop.name}")
                await asyncio.sleep(self.referee.backend.settings.poll_seconds)
                continue
            if loop.next_at:
                at = datetime.now(UTC) + (loop.next_at - self.referee.backend.clock())
                self._scheduler.add_job(
                    self._on_alarm, "date", run_date=at, id=loop.name, replace_existing=True
                )
            await loop.woken.wait()


def _batch_size(due: int, slots: int) -> int:
    """Each slot gets several batches, so that they all finish at much the same time."""
    return max(1, min(due // (4 * slots), MOST_TOGETHER))


async def _try(step: Callable[[], None]) -> None:
    with suppress(Exception):  # whoever needs it in earnest will meet the fault
        await asyncio.to_thread(step)
