"""The whole bot in this process, logged in to the stand-in through discord.py, on a test's clock.

    async def test_something(club):  # the fixture in conftest.py, or `async with Club(tmp_path)`
        blue, red = await club.game("harpoon/gulf-border")
        receipt = await club.order(blue, "all: speed 20")
        await club.turn(blue, red)  # or: await club.wait(hours=24)
        report = await blue.slash("report")
        await club.play_out(blue, red)

After anything that a person does, the bot has finished all that follows from it, so a test can
also assert that nothing was sent.
"""

import asyncio
from datetime import UTC, datetime, timedelta

from bot.discord_app.door import DiscordDoor
from bot.referee import Referee, Service
from bot.settings import Settings
from tests.standin import StandIn, until

NAMES = ("Ann", "Bob", "Cat", "Dan", "Eve", "Fay")


class Club(StandIn):
    def __init__(self, folder, **settings):
        super().__init__()
        quick = {"workers": 0, "take_back_seconds": 0, "send_gap_seconds": 0}
        self.settings = quick | {"database_url": f"sqlite:///{folder}/club.db"} | settings
        self.lounge = self.channel("wargames")
        self.world.now = self.now
        self._ahead = timedelta()
        self._running = None
        self._settling = asyncio.Lock()

    def now(self):
        return datetime.now(UTC) + self._ahead

    async def __aenter__(self):
        await super().__aenter__()
        await self.start()
        return self

    async def __aexit__(self, *error):
        await self.stop()
        await super().__aexit__(*error)

    async def start(self):
        """Start the bot, with nothing in memory but its database."""
        addresses = {
            name.removeprefix("FLAGPLOT_").lower(): value
            for name, value in self.environment.items()
        }
        settings = Settings(_env_file=None, **addresses, **self.settings)
        self.referee = Referee(settings, clock=self.now)
        self.door = DiscordDoor(settings, self.referee)
        self.service = Service(self.referee, [self.door.courier])
        self._running = asyncio.create_task(self.door.run(self.service, lambda text: None))
        await self.connected()

    async def connected(self):
        """Wait until the bot is online and has read its waiting DMs."""
        client = self.door.client
        await until(lambda: self._running.done() or (client.opening and client.opening.done()))
        if self._running.done():
            self._running.result()
        await self.settle()

    async def stop(self):
        if self._running:
            running, self._running = self._running, None
            running.cancel()
            await asyncio.wait([running])
            self.referee.close()

    async def restart(self):
        await self.stop()
        await self.start()

    async def settle(self):
        if not self._running:
            return
        client = self.door.client
        if self.gateway.connected:
            await until(lambda: client.ws.sequence == self.gateway.sequence, "the bot to hear")
            await asyncio.sleep(0)
            await client.direct_messages.catch_up()
        async with self._settling:
            await self.service.settle()

    async def wait(self, **duration):
        """Move the clock on, as `timedelta` takes it. For a stopped bot that is an outage."""
        self._ahead += timedelta(**duration)
        await self.settle()

    def status_message(self, where=None):
        """The message with the join buttons, of the newest game in a channel."""
        messages = reversed((where or self.lounge).messages)
        return next(m for m in messages if any(b.startswith("Join") for b in m.buttons))

    async def game(self, scenario, where=None, players=None, organiser=None, **options):
        """Open a game, seat a player on each side by its button, and return the players."""
        where = where or self.lounge
        given = list(players or [])
        organiser = organiser or (given[0] if given else self.person(NAMES[0]))
        given = given or ([] if organiser.name != NAMES[0] else [organiser])
        await organiser.slash("game new", where, scenario=scenario, **options)
        status = self.status_message(where)
        seats = [label for label in status.buttons if label.startswith("Join")]
        players = given + [self.person(name) for name in NAMES[len(given) : len(seats)]]
        for player, label in zip(players, seats, strict=True):
            await player.press(status, label)
        return players

    async def order(self, player, text, files=None):
        """Send a DM and return the bot's first answer."""
        before = len(player.inbox)
        await player.dm(text, files)
        assert len(player.inbox) > before, f"No answer to {text!r}"
        return player.inbox[before]

    async def turn(self, *players):
        """Everyone is ready, so the turn runs."""
        for player in players:
            await player.dm("ready")

    async def play_out(self, *players, where=None, orders=lambda player: "", limit=200):
        """Play by DM until the channel hears the result. Returns the number of turns."""
        for turn in range(1, limit + 1):
            for player in players:
                await player.dm(f"{orders(player)}\nready".strip())
            if is_over(where or self.lounge):
                return turn
        raise AssertionError(f"Not over after {limit} turns")


def is_over(channel):
    """The seed is posted only when a game has ended."""
    return any("seed:" in message.content.lower() for message in channel.messages)
