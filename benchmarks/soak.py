"""Kill `flagplot serve` at random moments while Discord misbehaves, and audit its games.

    python -m benchmarks.soak [KILLS [SEED]]

Two bots run side by side and share the kills: one on SQLite and one on PostgreSQL.
"""

import asyncio
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path
from time import monotonic

from rich.progress import Progress

from tests.faults.soak import Soak
from tests.postgres import KINDS, new_database

SCENARIOS = [
    "upscope/denmark-strait",
    "harpoon/tutorial",
    "toaw/denmark-strait",
    "sbg/missile-duel",
    "upscope/jacob-jones",
    "swwas/pedestal",
    "harpoon/gulf-border",
]


async def soak(kills: int = 200, seed: int = 1) -> None:
    began, folder = monotonic(), Path(tempfile.mkdtemp(prefix="flagplot-soak-"))
    print(f"Logs are in {folder}, which is kept if the audit fails.", flush=True)
    with Progress() as progress:
        bar = progress.add_task("Kills", total=kills)

        async def one_bot(kind: str, share: int, scenarios: list[str]) -> Counter[str]:
            (own := folder / kind).mkdir()
            run = Soak(own, new_database(own, kind), f"{kind}-{seed}", scenarios)
            return await run.run(share, lambda: progress.advance(bar))

        shares = (kills - kills // 2, kills // 2)
        bots = map(one_bot, KINDS, shares, (SCENARIOS, SCENARIOS[3:] + SCENARIOS[:3]))
        tallies = await asyncio.gather(*bots)
    print(f"{'':40}{KINDS[0]:>12}{KINDS[1]:>12}")
    for name in sorted(set().union(*tallies)):
        print(f"{name:40}{tallies[0][name]:12}{tallies[1][name]:12}")
    print(f"Every audit passed, in {monotonic() - began:.0f} s.")
    shutil.rmtree(folder)


if __name__ == "__main__":
    asyncio.run(soak(*map(int, sys.argv[1:])))
