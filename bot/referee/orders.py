"""Taking orders."""

from collections.abc import Sequence

from bot.referee.messages import File, Message
from bot.referee.people import Caller


class Orders:
    def submit(self, caller: Caller, text: str, files: Sequence[File] = ()) -> Message:
        """Take orders now and return the receipt."""
        raise NotImplementedError

    def ready(self, caller: Caller) -> Message:
        """Let the turn go early."""
        raise NotImplementedError

    def unready(self, caller: Caller) -> Message:
        """Take Ready back."""
        raise NotImplementedError
