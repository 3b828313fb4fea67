"""Deadlines, extensions, pauses and being away."""

from bot.referee.messages import Message
from bot.referee.people import Caller


class Deadlines:
    def schedule(self, caller: Caller, deadline: str) -> Message:
        """Organiser: `24h`, `19:00 Europe/London mon thu` or `none`."""
        raise NotImplementedError

    def extend(self, caller: Caller, by: str = "24h") -> Message:
        """Spend one of the side's extensions."""
        raise NotImplementedError

    def pause(self, caller: Caller) -> Message:
        """Organiser or umpire: stop the clock."""
        raise NotImplementedError

    def resume(self, caller: Caller) -> Message:
        """Organiser or umpire: restart the clock."""
        raise NotImplementedError

    def remind(self, caller: Caller, before: str) -> Message:
        """The caller's reminders, such as `12h, 1h` or `off`."""
        raise NotImplementedError

    def away(self, caller: Caller, until: str, start: str | None = None) -> Message:
        """Away dates, such as `2027-01-05` or `5d`."""
        raise NotImplementedError

    def back(self, caller: Caller) -> Message:
        """End the caller's away dates."""
        raise NotImplementedError
