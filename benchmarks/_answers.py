"""Timing the real `flagplot serve` from a player's side, over several starts."""

import argparse
import asyncio
import shutil
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from benchmarks._games import fill
from tests.e2e.host import Host

GAMES = 25
STARTS = 3
FIRST_S = 5
TARGET_MS = 300


@dataclass
class Timing:
    kind: str
    scenario: str
    is_early: bool
    clock_ms: float = 0
    cpu_ms: float = 0


class Stopwatch:
    def __init__(self, host: Host) -> None:
        self._host = host
        self.timings: list[Timing] = []

    async def start_bot(self) -> None:
        began = time.monotonic()
        await self._host.serve()
        self._connected_at = time.monotonic()
        took_s = self._connected_at - began
        print(f"connected {took_s:.1f} s after the start, with {self._cpu_s():.1f} s of CPU")

    @contextmanager
    def timing(self, kind: str, scenario: str) -> Iterator[Timing]:
        cpu_s, began = self._cpu_s(), time.monotonic()
        yield (one := Timing(kind, scenario, began - self._connected_at < FIRST_S))
        one.clock_ms, one.cpu_ms = 1000 * (time.monotonic() - began), 1000 * (self._cpu_s() - cpu_s)
        self.timings.append(one)

    def show(self) -> None:
        rows = {
            "all": self.timings,
            f"within {FIRST_S} s of connecting": [one for one in self.timings if one.is_early],
        }
        for one in self.timings:
            rows.setdefault(one.kind, []).append(one)
        print(f"Milliseconds: median, 95th percentile and slowest. The target is {TARGET_MS}.")
        print(f"{'':32}{'count':>6}{'on the clock':>18}{'CPU':>18}  most CPU")
        for title, timings in rows.items():
            clock, cpu = (_spread([getattr(t, m) for t in timings]) for m in ("clock_ms", "cpu_ms"))
            worst = max(timings, key=lambda one: one.cpu_ms).scenario
            print(f"{title:32}{len(timings):6}{clock}{cpu}  {worst}")

    def _cpu_s(self) -> float:
        """Of the bot and its children."""
        bot = psutil.Process(self._host.process.pid)
        return sum(sum(one.cpu_times()[:2]) for one in (bot, *bot.children()))


def _spread(values: list[float]) -> str:
    high = sorted(values)[ceil(0.95 * len(values)) - 1]
    return f"{median(values):6.0f}{high:6.0f}{max(values):6.0f}"


def run(measure: Callable[[Path], Awaitable[None]], description: str | None) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--keep", type=Path, help="make the games once, and keep them in this file")
    with TemporaryDirectory() as scratch:
        made = parser.parse_args().keep or Path(scratch, "made.db")
        if not made.exists():
            fill(f"sqlite:///{made}", GAMES)
        shutil.copy(made, Path(scratch, "host.db"))
        asyncio.run(measure(Path(scratch)))
