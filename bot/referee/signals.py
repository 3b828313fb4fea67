"""Messages between players, and to the umpire."""

from bot.referee.messages import Message
from bot.referee.people import Caller


class Signals:
    def send(self, caller: Caller, text: str, to: str | None = None) -> Message:
        """Signal the caller's own side, or the side named."""
        raise NotImplementedError

    def ask_umpire(self, caller: Caller, text: str) -> Message:
        """A free-text request."""
        raise NotImplementedError
