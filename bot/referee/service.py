"""The running referee: its clock and its outbox."""

from collections.abc import Sequence

from bot.referee.courier import Courier
from bot.referee.referee import Referee


class Service:
    def __init__(self, referee: Referee, couriers: Sequence[Courier]) -> None:
        self.referee = referee

    async def start(self) -> None:
        """Start in the background. Every door counts as shut until `door_open`."""
        raise NotImplementedError

    async def stop(self) -> None:
        raise NotImplementedError

    def door_open(self, door: str) -> None:
        """The door is connected and has passed on its waiting letters: turns may run."""
        raise NotImplementedError

    def door_shut(self, door: str) -> None:
        """The door lost its connection: hold the turns of its players, and its deliveries."""
        raise NotImplementedError

    async def settle(self) -> None:
        """Do everything that is due by the referee's clock. It works without `start`."""
        raise NotImplementedError
