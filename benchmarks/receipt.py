"""How long an order's receipt takes, preview and all: python -m benchmarks.receipt [--keep FILE]

It is timed from the player's DM to the answer's arrival at the stand-in, through the real
`flagplot serve`. The orders are all that the computer would give in that position.
"""

import asyncio
from contextlib import closing
from pathlib import Path

from sqlmodel import delete, select

from benchmarks._answers import STARTS, Stopwatch, run
from benchmarks.thousand_games import move_in
from bot.referee import Referee
from bot.settings import Settings
from storage.tables import Game, Submission
from tests.e2e.host import Host
from tests.standin import StandIn, until


def letters(backend) -> list[tuple[str, int, str]]:
    """For each player with orders to give: the scenario, the player's number and the text."""
    found = []
    with backend.database.read() as session:
        for game in session.exec(select(Game)).all():
            table = backend.open_game(session, game.id)
            for seat in table.players:
                text = table.history.match.computer_orders(table.history.view(seat.viewpoint))
                if text.strip():
                    found.append((game.scenario, seat.player_id, text))
    return found


async def measure(folder: Path) -> None:
    async with StandIn() as standin:
        host = Host(standin, folder, FLAGPLOT_SEND_GAP_SECONDS=None)
        watch = Stopwatch(host)
        with closing(Referee(Settings(_env_file=None, database_url=host.database_url))) as referee:
            people, to_send = move_in(referee.backend, standin), letters(referee.backend)
            for start in range(STARTS):
                with referee.backend.transaction() as session:
                    session.exec(delete(Submission))
                first = start * len(to_send) // STARTS
                await watch.start_bot()
                try:
                    for scenario, number, text in to_send[first:] + to_send[:first]:
                        await send(watch, scenario, people[number - 1], text)
                finally:
                    await host.kill()
        watch.show()


async def send(watch: Stopwatch, scenario: str, person, text: str) -> None:
    before = len(person.inbox)
    with watch.timing("without a preview", scenario) as timing:
        await person.dm(text)
        await until(lambda: len(person.inbox) > before)
    if person.inbox[before].pictures:
        timing.kind = "with a preview"
    await asyncio.sleep(0.1)


if __name__ == "__main__":
    run(measure, __doc__)
