"""Resolving turns, drawing and checking files, in other processes if the host allows them.

Pebble and loky are not used: docs/hosting.md has the measurements.
"""

import multiprocessing
import pickle
import sys
import threading
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from time import monotonic
from typing import TypeVar, TypeVarTuple

from bot import child
from bot.referee.worker.packed import PackedTurn, match_from, state_from
from game.core.match import Match, Setup, TurnInputs, TurnResult
from storage.packing import unpack

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

BORROW_FROM = 2
"""So much work must wait before it takes an idle lender. A quiet bot then draws in one process."""
COMPETE_FROM = 8
"""From so much, it queues with the lender's own work. Less would run out during a long turn."""
COMPETE_FROM_IN_BATCHES = 24
"""Where turns are stored several at a time, less would run out between two batches."""
SHORT_TURN_S = 3.0
"""A turn that needs more processor time starts again in a process for long turns."""
_WATCH_S = 0.05


@dataclass(frozen=True)
class Job:
    """All that a turn needs, so that a worker never opens the database."""

    setup: tuple[bytes, bytes, bytes] = field(repr=False)
    before: tuple[bytes, int] = field(repr=False)
    inputs: TurnInputs = field(repr=False)
    again: bool = False
    """The turn has run before, and the computer's orders are among the inputs already."""


def resolve(job: Job) -> PackedTurn:
    """The computer's orders are among the inputs that it returns."""
    match = match_from(*job.setup)
    state = state_from(*job.before)
    if job.again:
        packed = PackedTurn.of(job.inputs, match.resolve(state, job.inputs))
    else:
        packed = PackedTurn.of(*match.play(state, job.inputs, in_place=True))
    # A turn that cannot be read back must not be stored.
    TurnResult.model_validate_json(unpack(packed.result))
    return packed


def deploy(setup: Setup) -> PackedTurn:
    return PackedTurn.of(TurnInputs(), Match(setup).start())


class Overran(Exception):
    """The work passed its time limit, and its process was killed."""


class OverBudget(Overran):
    """The limit was that on its processor time or its memory."""


@dataclass(frozen=True)
class _Limits:
    clock_s: float | None
    cpu_s: float | None
    """Unlike the clock's time, it does not depend on what else the machine is doing."""
    memory_bytes: int | None


class Stopped(BaseException):
    """The bot is stopping. It is no Exception, as no game or post is at fault."""


class Workers:
    """With a count of 0 the work is done by the caller, where no time limit can stop it."""

    def __init__(
        self,
        count: int,
        limit_s: float | None = None,
        lender: "Workers | None" = None,
        *,
        lasting: bool = True,
        cpu_s: float | None = None,
        memory_bytes: int | None = None,
        forked: bool = False,
        compete_from: int = COMPETE_FROM,
    ) -> None:
        """When work piles up here, the `lender`'s processes take their share of it.

        Unless `lasting`, a process ends with each piece of work, and frees its memory. A
        `forked` one starts at once, where the system allows, but is only for a program with no
        other threads.
        """
        self._lasting = lasting
        self._limits = _Limits(limit_s, cpu_s, memory_bytes)
        self.own = [_Worker(forked) for _ in range(count)]
        self.lender = lender
        self.compete_from = compete_from
        self._queue: _Queue = lender._queue if lender else _Queue()

    def resolve(self, job: Job) -> PackedTurn:
        return self.call(resolve, job)

    def call(self, function: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        """Both must pickle. Time spent waiting for a process does not count towards the limit."""
        if not self.own:
            return function(*arguments)
        work, worker = partial(function, *arguments), self._queue.take(self)
        try:
            return worker.do(work, self._limits)
        except BrokenProcessPool:
            # Something killed the process, perhaps before this work came. It gets a second try.
            return worker.do(work, self._limits)
        finally:
            if not self._lasting:
                worker.end()
            self._queue.give_back(worker)

    def close(self) -> None:
        """Work in hand is dropped. The database still has it as due."""
        for worker in self.own:
            worker.closed = True
            worker.end()


class _Queue:
    """Hands each free process to the first in line who may use it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: list[tuple[Workers, Future[_Worker]]] = []

    def take(self, workers: Workers) -> "_Worker":
        promise: Future[_Worker] = Future()
        with self._lock:
            self._waiting.append((workers, promise))
            self._hand_out()
        return promise.result()

    def give_back(self, worker: "_Worker") -> None:
        with self._lock:
            worker.busy = False
            self._hand_out()

    def _hand_out(self) -> None:
        for workers, promise in list(self._waiting):
            usable = workers.own
            if lender := workers.lender:
                waiting = Counter(one for one, _ in self._waiting)
                if waiting[workers] >= (workers.compete_from if waiting[lender] else BORROW_FROM):
                    usable = usable + lender.own
            # Always the first that is free, so that a quiet bot starts only one.
            if worker := next((one for one in usable if not one.busy), None):
                worker.busy = True
                self._waiting.remove((workers, promise))
                promise.set_result(worker)


class _Worker:
    """One process and its pipe. A ProcessPoolExecutor hangs if its process dies while answering."""

    def __init__(self, forked: bool) -> None:
        self._forked = forked and sys.platform == "linux"
        self._running: tuple[BaseProcess, Connection] | None = None
        self.pid: int | None = None
        self.busy = self.closed = False

    def do(self, work: Callable[[], Result], limits: _Limits) -> Result:
        try:
            pipe = self._started()
            pipe.send(work)
            self._watch(pipe, limits)
            answer = pipe.recv_bytes()
        except Overran:
            self.end()
            raise
        except (EOFError, OSError) as error:
            self.end()
            raise (Stopped if self.closed else BrokenProcessPool) from error
        result: Result
        result, fault = pickle.loads(answer)
        if fault:
            raise fault
        return result

    def _watch(self, pipe: Connection, limits: _Limits) -> None:
        """Until there is an answer. From outside, as work can hold its own interpreter's lock."""
        if pipe.poll(_WATCH_S):
            return
        import psutil  # short work, and a command with no workers, need not load it

        begun = monotonic()
        with suppress(psutil.NoSuchProcess):  # then the pipe says so
            process = psutil.Process(self.pid)
            before_s = sum(process.cpu_times()[:2])
            inherited = psutil.Process().memory_info().rss if self._forked else 0
            while not pipe.poll(_WATCH_S):
                if limits.clock_s and monotonic() - begun > limits.clock_s:
                    raise Overran
                if limits.cpu_s and sum(process.cpu_times()[:2]) - before_s > limits.cpu_s:
                    raise OverBudget
                used = process.memory_info().rss - inherited
                if limits.memory_bytes and used > limits.memory_bytes:
                    raise OverBudget

    def end(self) -> None:
        running, self._running = self._running, None
        if running:
            running[0].kill()
            running[0].join()

    def _started(self) -> Connection:
        running = self._running
        if running is None and not self.closed:
            context = (
                multiprocessing.get_context("fork")
                if self._forked
                else multiprocessing.get_context("spawn")
            )
            ours, theirs = context.Pipe()
            with theirs:
                process = context.Process(target=child.work, args=(theirs,), daemon=True)
                process.start()
            running = self._running = process, ours
            self.pid = process.pid
            ours.recv()  # starting does not count towards the limit
        if running is None or self.closed:
            raise EOFError
        return running[1]
