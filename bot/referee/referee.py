"""The referee: every use case, grouped by subject."""

from collections.abc import Callable
from datetime import UTC, datetime

from bot.referee.deadlines import Deadlines
from bot.referee.hosting import Hosting
from bot.referee.intel import Intel
from bot.referee.letters import Letters
from bot.referee.lobby import Lobby
from bot.referee.messages import Message
from bot.referee.orders import Orders
from bot.referee.people import Caller
from bot.referee.seats import Seats
from bot.referee.signals import Signals
from bot.referee.spectators import Spectators
from bot.referee.teams import Teams
from bot.referee.umpire import Umpire
from bot.settings import Settings


class Referee:
    """Use cases block, so call them off the event loop. They raise Refusal, or return a Message."""

    def __init__(
        self, settings: Settings, clock: Callable[[], datetime] = lambda: datetime.now(UTC)
    ) -> None:
        self.lobby = Lobby()
        self.orders = Orders()
        self.letters = Letters()
        self.intel = Intel()
        self.deadlines = Deadlines()
        self.seats = Seats()
        self.teams = Teams()
        self.signals = Signals()
        self.umpire = Umpire()
        self.spectators = Spectators()
        self.hosting = Hosting()

    def press(self, caller: Caller, action: str) -> Message:
        """Act on a button, checking afresh who pressed it and for which turn."""
        raise NotImplementedError

    def close(self) -> None:
        """Release the database and the worker processes."""
