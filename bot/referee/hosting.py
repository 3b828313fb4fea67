"""People and places that go away."""

from bot.referee.messages import Message
from bot.referee.people import Caller, Place


class Hosting:
    def place_gone(self, place: Place) -> None:
        """A channel or thread was deleted."""
        raise NotImplementedError

    def server_gone(self, door: str, server: str) -> None:
        """The bot was removed from a server."""
        raise NotImplementedError

    def forget(self, caller: Caller) -> Message:
        """Remove the caller's personal data, after a confirming button."""
        raise NotImplementedError
