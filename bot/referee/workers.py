"""Resolving a turn, in another process if the host allows one."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field

from bot.referee.record import match_from, result_from
from game.core.match import TurnInputs, TurnResult


@dataclass(frozen=True)
class Job:
    """All that a turn needs, so that a worker never opens the database."""

    setup: tuple[bytes, ...] = field(repr=False)
    before: tuple[bytes, int] = field(repr=False)
    inputs: TurnInputs = field(repr=False)
    computer: tuple[str, ...]
    """The viewpoints that the computer plays."""


def resolve(job: Job) -> tuple[TurnInputs, TurnResult]:
    """The result, and the inputs with the computer's orders among them."""
    match, before = match_from(*job.setup), result_from(*job.before)
    orders = dict(job.inputs.orders)
    for viewpoint in job.computer:
        view = before.views[viewpoint]
        if not view.asleep and not orders.get(viewpoint):
            orders[viewpoint] = match.read_orders(view, match.computer_orders(view)).orders
    inputs = job.inputs.model_copy(update={"orders": orders})
    return inputs, match.resolve(before.state, inputs)


class Workers:
    def __init__(self, count: int) -> None:
        self._count = count
        self._pool: ProcessPoolExecutor | None = None
        self._lock = threading.Lock()

    def resolve(self, job: Job) -> tuple[TurnInputs, TurnResult]:
        if self._count == 0:
            return resolve(job)
        try:
            return self._in_pool(job)
        except BrokenProcessPool:
            # Something killed a worker, perhaps over another game. This one gets a second try.
            return self._in_pool(job)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None

    def _in_pool(self, job: Job) -> tuple[TurnInputs, TurnResult]:
        with self._lock:
            pool = self._pool = self._pool or ProcessPoolExecutor(
                self._count, multiprocessing.get_context("spawn"), _begin_work
            )
        try:
            return pool.submit(resolve, job).result()
        except BrokenProcessPool:
            with self._lock:
                if self._pool is pool:
                    self._pool = None
            raise


def _begin_work() -> None:
    """A worker leaves Ctrl+C to the bot, and does not outlive it even after `kill -9`."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    threading.Thread(target=follow_parent, daemon=True).start()
