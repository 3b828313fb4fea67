"""Several players on a side."""

from bot.referee.messages import Message
from bot.referee.people import Caller, Person


class Teams:
    def assign(self, caller: Caller, captain: Person, units: str) -> Message:
        """Commander: give units, separated by commas, to a captain."""
        raise NotImplementedError

    def roster(self, caller: Caller) -> Message:
        """Who on the caller's side commands what."""
        raise NotImplementedError

    def open_room(self, caller: Caller) -> Message:
        """Commander: open the side's private room."""
        raise NotImplementedError
