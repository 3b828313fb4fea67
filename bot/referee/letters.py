"""Private messages: which game, which turn, and edits."""

from bot.referee.messages import Inbox, Letter


class Letters:
    def receive(self, letter: Letter) -> None:
        """Handle a new or edited letter. Every answer, errors too, goes through the outbox."""
        raise NotImplementedError

    def inboxes(self, door: str) -> list[Inbox]:
        """The conversations to read before `Service.door_open`."""
        raise NotImplementedError
