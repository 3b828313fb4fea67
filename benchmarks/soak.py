"""Kill `flagplot serve` at random moments while Discord misbehaves, and audit its games.

    python -m benchmarks.soak [KILLS [SEED [MOST_TURNS]]]

Two bots run side by side and share the kills: one on SQLite and one on PostgreSQL. Mail goes
through Dovecot, on loopback.
"""

import asyncio
import shutil
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from time import monotonic

from rich.progress import Progress

from tests.faults.soak import Soak
from tests.faults.twins import DM, MAIL, TAPS, Plan
from tests.mail.servers import Dovecot, Smtp
from tests.postgres import KINDS, new_database

PLANS = [
    Plan("sbg/picked-squadrons", (TAPS, MAIL), most_turns=4),
    Plan("upscope/denmark-strait"),
    Plan("harpoon/tutorial", (DM, MAIL)),
    Plan("toaw/makassar-strait", (DM, TAPS), most_turns=4),
    Plan("upscope/wolf-pack", (DM, MAIL), most_turns=4),
    Plan("sbg/missile-duel"),
    Plan("harpoon/ionian-passage", (TAPS, TAPS), most_turns=3),
    Plan("toaw/denmark-strait", (DM, MAIL)),
    Plan("upscope/jacob-jones", (TAPS, DM), most_turns=6),
    Plan("swwas/gulf-of-sirte", (TAPS, MAIL), most_turns=4),
    Plan("swwas/pedestal", most_turns=12),
    Plan("harpoon/gulf-border"),
]


async def soak(kills: int = 200, seed: int = 1, most_turns: int = 1000) -> None:
    began, folder = monotonic(), Path(tempfile.mkdtemp(prefix="flagplot-soak-"))
    print(f"Logs are in {folder}, which is kept if the audit fails.", flush=True)
    with closing(Dovecot()) as dovecot, ExitStack() as stack, Progress() as progress:
        smtp = Smtp(dovecot)
        stack.callback(smtp.stop)
        bar = progress.add_task("Kills", total=kills)

        async def one_bot(kind: str, share: int, plans: list[Plan]) -> Counter[str]:
            (own := folder / kind).mkdir()
            run = Soak(own, new_database(own, kind), f"{kind}-{seed}", plans, smtp)
            return await run.run(share, lambda: progress.advance(bar))

        plans = [replace(one, most_turns=min(one.most_turns, most_turns)) for one in PLANS]
        shares = (kills - kills // 2, kills // 2)
        bots = map(one_bot, KINDS, shares, (plans, plans[3:] + plans[:3]))
        tallies = await asyncio.gather(*bots)
    print(f"{'':40}{KINDS[0]:>12}{KINDS[1]:>12}")
    for name in sorted(set().union(*tallies)):
        print(f"{name:40}{tallies[0][name]:12}{tallies[1][name]:12}")
    print(f"Every audit passed, in {monotonic() - began:.0f} s.")
    shutil.rmtree(folder)


if __name__ == "__main__":
    asyncio.run(soak(*map(int, sys.argv[1:])))
