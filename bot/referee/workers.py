"""Resolving a turn, in another process if the host allows one."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field
from functools import partial
from queue import LifoQueue
from typing import TypeVar, TypeVarTuple

from bot.referee.record import match_from, result_from
from game.core.match import TurnInputs, TurnResult

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")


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


class Overran(Exception):
    """The work passed its time limit, and its process was killed."""


class Workers:
    """With a count of 0 the work is done by the caller, where no time limit can stop it."""

    def __init__(self, count: int, limit_s: float | None = None) -> None:
        self._limit_s = limit_s
        self._all = [_Worker() for _ in range(count)]
        # Last in, first out, so that a quiet bot starts only one process.
        self._idle: LifoQueue[_Worker] = LifoQueue()
        for worker in self._all:
            self._idle.put(worker)

    def resolve(self, job: Job) -> tuple[TurnInputs, TurnResult]:
        return self.call(resolve, job)

    def call(self, function: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        """Both must pickle. Time spent waiting for a process does not count towards the limit."""
        if not self._all:
            return function(*arguments)
        work, worker = partial(function, *arguments), self._idle.get()
        try:
            return worker.do(work, self._limit_s)
        except BrokenProcessPool:
            # Something killed the process, perhaps before this work came. It gets a second try.
            return worker.do(work, self._limit_s)
        finally:
            self._idle.put(worker)

    def close(self) -> None:
        for worker in self._all:
            worker.close()


class _Worker:
    """A pool of one, because killing a process breaks every job in its pool."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self.pid = 0

    def do(self, work: Callable[[], Result], limit_s: float | None) -> Result:
        try:
            if self._pool is None:
                spawn = multiprocessing.get_context("spawn")
                self._pool = ProcessPoolExecutor(1, spawn, _begin_work)
                self.pid = self._pool.submit(os.getpid).result()
            future = self._pool.submit(work)
            if wait([future], limit_s).done:
                return future.result()
        except BrokenProcessPool:
            self.close()
            raise
        for process in multiprocessing.active_children():
            if process.pid == self.pid:
                process.kill()
        self.close()
        raise Overran

    def close(self) -> None:
        pool, self._pool = self._pool, None
        if pool:
            pool.shutdown(cancel_futures=True)


def _begin_work() -> None:
    """A worker leaves Ctrl+C to the bot, and does not outlive it even after `kill -9`."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(20_000)  # a turn makes many objects and few cycles
    if hasattr(os, "nice"):
        os.nice(5)  # a command must be acknowledged in three seconds, and a turn can wait

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    threading.Thread(target=follow_parent, daemon=True).start()
