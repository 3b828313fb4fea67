"""Watching a game."""

from bot.referee.messages import Message
from bot.referee.people import Caller


class Spectators:
    def watch(self, caller: Caller, what: str = "public") -> Message:
        """Follow `public`, a side, or `truth`."""
        raise NotImplementedError

    def stop(self, caller: Caller) -> Message:
        """Stop watching."""
        raise NotImplementedError

    def log(self, caller: Caller) -> Message:
        """The public log."""
        raise NotImplementedError
