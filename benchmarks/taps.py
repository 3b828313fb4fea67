"""How long each kind of tap takes, plots and all: python -m benchmarks.taps [--keep FILE]

In each game, both players open the panel and give their first unit or group its first three
orders. It is timed from the tap to the answer's arrival at the stand-in, through the real
`flagplot serve`, which has been started afresh since it sent the reports.
"""

from contextlib import closing
from pathlib import Path

from sqlmodel import select

from benchmarks._answers import STARTS, Stopwatch, run
from benchmarks.thousand_games import move_in
from bot.referee import Referee
from bot.settings import Settings
from storage.tables import Game, Seat
from tests.discord_app.thumb import gave_an_order
from tests.e2e.host import Host
from tests.standin import StandIn

ORDERS_EACH = 3


class Player:
    def __init__(self, watch: Stopwatch, person, scenario: str, report) -> None:
        self.watch, self.person, self.scenario, self.report = watch, person, scenario, report

    async def press(self, kind: str, message, label: str):
        with self.watch.timing(kind, self.scenario):
            return (await self.person.press(message, label)).message

    async def choose(self, kind: str, message, menu: str, place: int = 0):
        with self.watch.timing(kind, self.scenario):
            await self.person.choose(message, message.menus[menu][place], menu=menu)

    async def give_orders(self) -> None:
        panel = await self.press("open the panel", self.report, "Orders")
        if _lowest(panel).startswith("Unit"):
            await self.choose("pick a unit or group", panel, _lowest(panel))
        for place in range(min(ORDERS_EACH, len(panel.menus[_lowest(panel)]))):
            await self.choose("pick an order", panel, _lowest(panel), place)
            while not _lowest(panel).startswith("Order for"):
                if panel.menus:
                    await self.choose("pick an order", panel, _lowest(panel))
                else:
                    await self.press("pick an order", panel, panel.buttons[0])
            if gave_an_order(panel):
                self.watch.timings[-1].kind = "give it, with the preview"

    async def look(self) -> None:
        plot = await self.press("Plot", self.report, "Plot")
        await self.press("move the plot", plot, "Zoom in")
        details = await self.press("Details", self.report, "Details")
        for menu in list(details.menus):
            if menu in details.menus:
                await self.choose("Details", details, menu)


def _lowest(message) -> str:
    return next(reversed(message.menus), "")


async def measure(folder: Path) -> None:
    async with StandIn() as standin:
        host = Host(standin, folder)
        watch, players = Stopwatch(host), []
        with closing(Referee(Settings(_env_file=None, database_url=host.database_url))) as referee:
            people = move_in(referee.backend, standin)
            with referee.backend.database.read() as session:
                seats = session.exec(select(Seat.player_id, Game.scenario).join(Game)).all()
        async with host:
            for number, scenario in seats:
                person = people[number - 1]
                report = (await person.slash("report")).message
                players.append(Player(watch, person, scenario, report))
        for start in range(STARTS):
            await watch.start_bot()
            try:
                for player in players[start::STARTS]:
                    await player.give_orders()
                    await player.look()
            finally:
                await host.kill()
        watch.show()


if __name__ == "__main__":
    run(measure, __doc__)
