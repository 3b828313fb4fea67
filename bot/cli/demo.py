"""`flagplot demo`: a whole game through the real referee, with a folder in place of Discord."""

from pathlib import Path
from typing import Annotated

import typer


def demo(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write.")] = Path(
        "flagplot-demo"
    ),
    scenario: Annotated[str | None, typer.Option(help="An id from `flagplot scenarios`.")] = None,
    seed: Annotated[str, typer.Option(help="Another seed plays another game.")] = "demo",
) -> None:
    """Play a whole game, and write every report and plot to a folder."""
    import asyncio

    from bot.referee.demo import play_demo

    written = asyncio.run(play_demo(out, scenario, seed, lambda line: print(line, flush=True)))
    print("\nOpen these first:")
    for path, what in written:
        print(f"  {path}\n      {what}")


COMMANDS = [demo]
