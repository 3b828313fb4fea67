"""What a player or spectator may look at."""

from bot.referee.messages import Choice, Message
from bot.referee.people import Caller


class Intel:
    def report(self, caller: Caller, turn: int | None = None) -> Message:
        """The latest report with its plot, or an earlier one."""
        raise NotImplementedError

    def briefing(self, caller: Caller) -> Message:
        """The side's briefing."""
        raise NotImplementedError

    def plot(self, caller: Caller, zoom: float = 1.0, centre: str | None = None) -> Message:
        """The current plot."""
        raise NotImplementedError

    def measure(self, caller: Caller, origin: str, target: str) -> Message:
        """Range, bearing, closest approach and time to intercept."""
        raise NotImplementedError

    def status(self, caller: Caller) -> Message:
        """The game's state, and the caller's own orders."""
        raise NotImplementedError

    def help(self, caller: Caller, topic: str | None = None) -> Message:
        """This ruleset's orders, or how to begin if the caller has no game."""
        raise NotImplementedError

    def name_choices(self, caller: Caller, typed: str) -> list[Choice]:
        """Own units, tracks, marks and places."""
        raise NotImplementedError
