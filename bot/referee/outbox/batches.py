"""One transaction for several of the outbox's items, which is much cheaper than one for each."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Generic, TypeVar

from bot.referee.outbox.loop import Loop

Given = TypeVar("Given")
Made = TypeVar("Made")


class Batches(Generic[Given, Made]):
    def __init__(
        self, loop: Loop, work: Callable[[Sequence[Given]], Sequence[Made]], wait_s: float
    ) -> None:
        """`work` does all that it is given or nothing. A batch waits `wait_s` to fill."""
        self._loop = loop
        self._work = work
        self._wait_s = wait_s
        self._filling: tuple[list[Given], asyncio.Task[Sequence[Made]]] | None = None

    async def do(self, one: Given, *, together: bool) -> Made:
        """If a batch fails, each of it is done alone, so that a fault is only its owner's."""
        if together:
            if self._filling is None:
                first: list[Given] = []
                self._filling = first, asyncio.create_task(self._when_filled(first))
            batch, done = self._filling
            place = len(batch)
            batch.append(one)
            with suppress(Exception):
                return (await done)[place]
        return (await self._loop.in_thread(self._work, [one]))[0]

    async def _when_filled(self, batch: list[Given]) -> Sequence[Made]:
        try:
            await asyncio.sleep(self._wait_s)
        finally:
            self._filling = None
        return await self._loop.in_thread(self._work, batch)
