"""A side's private briefing."""

from game.core.view import View


def write_briefing(view: View) -> str:
    raise NotImplementedError
