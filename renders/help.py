"""Help with the order language, in the player's own units."""

from collections.abc import Sequence

from game.core.orders.verbs import Verb
from game.core.view import View


def write_help(view: View, verbs: Sequence[Verb], topic: str = "") -> str:
    """An overview that fits one message, or one of `help_topics`. Refuses an unknown topic."""
    raise NotImplementedError


def help_topics(verbs: Sequence[Verb]) -> list[str]:
    raise NotImplementedError
