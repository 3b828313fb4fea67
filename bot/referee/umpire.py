"""What a non-playing umpire may see and do."""

from bot.referee.messages import Message
from bot.referee.people import Caller, Person


class Umpire:
    def appoint(self, caller: Caller, umpire: Person) -> Message:
        """Organiser: name an umpire; in a running game every side must agree."""
        raise NotImplementedError

    def view(self, caller: Caller, side: str | None = None) -> Message:
        """The true plot, or a side's."""
        raise NotImplementedError

    def review(self, caller: Caller, on: bool) -> Message:
        """Hold each turn until it is released."""
        raise NotImplementedError

    def release(self, caller: Caller) -> Message:
        """Send out the held turn."""
        raise NotImplementedError

    def edit(self, caller: Caller, text: str) -> Message:
        """Change or add a unit, or plant a false contact. Empty text gives the syntax."""
        raise NotImplementedError

    def inject(self, caller: Caller, side: str, text: str) -> Message:
        """Send a side a message."""
        raise NotImplementedError

    def answer(self, caller: Caller, request: int, text: str) -> Message:
        """Answer a numbered request."""
        raise NotImplementedError

    def force(self, caller: Caller) -> Message:
        """Run the turn now."""
        raise NotImplementedError

    def roll_back(self, caller: Caller, turn: int | None = None) -> Message:
        """Reopen a turn (default: the last). With no umpire, a commander proposes it."""
        raise NotImplementedError

    def declare(self, caller: Caller, winner: str | None, reason: str = "") -> Message:
        """End the game; no winner is a draw."""
        raise NotImplementedError
