"""Absence, substitutes and ending a game early."""

from bot.referee.messages import Message
from bot.referee.people import Caller, Person
from bot.referee.terms import Absence


class Seats:
    def absence(self, caller: Caller, policy: Absence, after_turns: int = 2) -> Message:
        """Organiser: what happens when orders are missing."""
        raise NotImplementedError

    def substitute(self, caller: Caller, old: Person, new: Person) -> Message:
        """Hand a seat to someone else."""
        raise NotImplementedError

    def resign(self, caller: Caller) -> Message:
        """Commander: concede, after a confirming button."""
        raise NotImplementedError

    def draw(self, caller: Caller) -> Message:
        """Commander: offer a draw."""
        raise NotImplementedError

    def abandon(self, caller: Caller) -> Message:
        """End the game with no result."""
        raise NotImplementedError
