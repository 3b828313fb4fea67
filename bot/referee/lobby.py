"""Opening a game and taking seats in it."""

from bot.referee.messages import Choice, Message
from bot.referee.people import Caller
from bot.referee.terms import NewGame


class Lobby:
    def scenario_choices(self, typed: str) -> list[Choice]:
        """Scenarios for autocomplete, at most 25."""
        raise NotImplementedError

    def scenarios(self) -> Message:
        """The scenario list."""
        raise NotImplementedError

    def game_choices(self, caller: Caller, typed: str) -> list[Choice]:
        """The caller's games and those of this place."""
        raise NotImplementedError

    def side_choices(self, caller: Caller, typed: str) -> list[Choice]:
        """The sides of the caller's game."""
        raise NotImplementedError

    def open(self, caller: Caller, wanted: NewGame) -> Message:
        """Open a game in the caller's place; its status message carries the join buttons."""
        raise NotImplementedError

    def join(self, caller: Caller, side: str) -> Message:
        """Take a free side, or ask its commander for a captain's seat."""
        raise NotImplementedError

    def leave(self, caller: Caller) -> Message:
        """Give up a seat."""
        raise NotImplementedError

    def seat_computer(self, caller: Caller, side: str) -> Message:
        """Organiser: give a free side to the computer."""
        raise NotImplementedError

    def start(self, caller: Caller) -> Message:
        """Organiser: start a team game. Others start when full."""
        raise NotImplementedError

    def games(self, caller: Caller) -> Message:
        """List the caller's games, with buttons to choose the one that their messages go to."""
        raise NotImplementedError

    def move(self, caller: Caller) -> Message:
        """Organiser: make the caller's place the game's home."""
        raise NotImplementedError

    def tutorial(self, caller: Caller) -> Message:
        """Start the solo teaching battle."""
        raise NotImplementedError
